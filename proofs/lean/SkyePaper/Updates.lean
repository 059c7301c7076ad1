import Security.Probability.Oracles
import SkyePaper.Statements

/-! The PRF-PRNG's updates, by a hybrid over the queries. It holds for any step. -/

namespace SkyePaper
open Security Dist

variable (step : Step) (source : Dist (Sized 32)) (n : Nat)

/-- An attack on a step under a secret state, and one on a step with a secret input. -/
abbrev Attacks := (Sized 32 × Test) × (Bytes × Test)

def idle : Attacks := ((fit 32 [], fun _ => pure true), [], fun _ => pure true)

/-- The rest of the real game, from a state and an output. -/
def onward (next : Bytes → Adversary PrngQuery Bytes Bool) : Test := fun y => play (realOracle step source) (next y.2) y.1

/-- Answers `j` queries ideally, and leaves the next to its challenger. -/
def attacksAt : Adversary PrngQuery Bytes Bool → Nat → Option Bytes → Dist Attacks
  | .done _, _, _ => pure idle
  | .draw d next, j, state => d >>= fun b => attacksAt (next b) j state
  | .ask q next, j + 1, state => idealOracle step n q state >>= fun r => attacksAt (next r.1) j r.2
  | .ask q next, 0, state =>
    match q, state with
    | .chosen input, none => pure ((input, onward step source next), idle.2)
    | .secret, _ => do return (idle.1, ← state.elim (randomBytes 16) pure, onward step source next)
    | _, _ => pure idle

noncomputable def wins (game : Dist Bool) : Rat := Pr game (· = true)

theorem wins_bind {α : Type} (d : Dist α) (game : α → Dist Bool) : wins (d >>= game) = d.mean fun a => wins (game a) := rfl

noncomputable def keyedGap (a : Sized 32 × Test) : Rat :=
  wins (do a.2 (step (← randomBytes 16) a.1)) - wins (randomStep n >>= a.2)

noncomputable def dualGap (a : Bytes × Test) : Rat := wins (do a.2 (step a.1 (← source))) - wins (randomStep n >>= a.2)

noncomputable def gaps (a : Attacks) : Rat := keyedGap step n a.1 + dualGap step source n a.2

theorem keyedGap_idle : keyedGap step n idle.1 = 0 := by simp [keyedGap, idle, Rat.sub_self]

theorem dualGap_idle : dualGap step source n idle.2 = 0 := by simp [dualGap, idle, Rat.sub_self]

/-- The real game, from a state that may be yet to draw. -/
noncomputable def realWins (A : Adversary PrngQuery Bytes Bool) (state : Option Bytes) : Rat :=
  wins (state.elim (randomBytes 16) pure >>= play (realOracle step source) A)

theorem wins_random (next : Bytes → Adversary PrngQuery Bytes Bool) :
    wins (randomStep n >>= onward step source next) = (randomBytes n).mean fun y => realWins step source (next y) none := by
  simp only [randomStep, bind_assoc, pure_bind, onward, realWins, wins_bind, Option.elim]
  exact mean_swap ..

theorem first_query (q : PrngQuery) (next : Bytes → Adversary PrngQuery Bytes Bool) (state : Option Bytes) :
    realWins step source (.ask q next) state - (idealOracle step n q state).mean (fun r => realWins step source (next r.1) r.2)
      = (attacksAt step source n (.ask q next) 0 state).mean (gaps step source n) := by
  cases q <;> cases state <;>
    simp only [attacksAt, idealOracle, mean_bind, mean_pure, gaps, keyedGap_idle, dualGap_idle, Rat.add_zero, Rat.zero_add] <;>
    try simp only [keyedGap, dualGap, wins_random, mean_sub, mean_const]
  all_goals simp only [realWins, wins_bind, play_ask, realOracle, onward, Option.elim, mean_pure, mean_bind, Prod.swap, Rat.sub_self]

theorem updates (A : Adversary PrngQuery Bytes Bool) (r : Nat) (few : A.Asks (·.length ≤ r)) (state : Option Bytes) :
    realWins step source A state - wins (play (idealOracle step n) A state)
      = sumOver (List.range r) fun j => (attacksAt step source n A j state).mean (gaps step source n) := by
  induction A generalizing r state with
  | done =>
    simp [realWins, wins_bind, attacksAt, gaps, keyedGap_idle, dualGap_idle, Rat.sub_self, Rat.add_zero]
  | draw d next ih =>
    simp only [attacksAt, mean_bind, ← mean_sumOver]
    rw [← Always.mean_congr few fun b few => ih b r few state, mean_sub]
    simp only [realWins, play_draw, wins_bind]
    rw [mean_swap]
  | ask q next ih =>
    obtain _ | r := r
    · exact (few []).exists.elim (by simp)
    rw [List.range_succ_eq_map, sumOver_cons, sumOver_map, ← first_query]
    simp only [attacksAt, mean_bind]
    rw [← mean_sumOver, ← mean_congr _ fun y : Bytes × Option Bytes => ih y.1 r ((few y.1).mono (by simp)) y.2, mean_sub,
      play_ask, wins_bind]
    grind

end SkyePaper
