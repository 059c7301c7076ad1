import Security.Bytes
import SkyePaper.Updates

/-! Theorem D.1: the first step is one challenge in Skye's game, and a later one is a query to FExp or to its dual. -/

namespace SkyePaper
open Security Dist

variable (source : Dist (Sized 32)) (dh : Dh) (n r : Nat) (A : PrngAdversary)

def toCcs : CcsAdversary := fun publics => .draw (A.first publics) fun start => .ask ⟨true, start.1, 16 + n⟩ fun answer =>
  .draw (answer.elim (pure true) fun y => onward (specStep n) source (A.rest start.2) (Spec.split_state y n)) .done

/-- The adversary's memory and its first output, in the ideal game. -/
def started : Dist (A.Memory × Bytes) := do return ((← A.first (← x3dh dh).1).2, ← randomBytes n)

/-- The query is chosen at random. -/
def attacks : Dist Attacks := do
  let start ← started dh n A
  attacksAt (specStep n) source n (A.rest start.1 start.2) (← below r) none

def toFExp : FExpAdversary Bool :=
  .draw (attacks source dh n r A) fun a => .ask (a.1.1, 16 + n) fun y => .draw (a.1.2 (Spec.split_state y n)) .done

def toDual : Dist (Bytes × Test) := (·.2) <$> attacks source dh n r A

theorem split_random (test : Test) :
    (randomBytes (16 + n)).mean (fun y => wins (test (Spec.split_state y n))) = wins (randomStep n >>= test) := by
  simp only [randomBytes_add, randomStep, wins_bind, mean_bind, mean_pure]
  refine (randomBytes_length 16).mean_congr fun a ha => (randomBytes_length n).mean_congr fun b hb => ?_
  rw [Spec.split_state, Spec.block_at, range_map_getD (by simp [ha]), range_map_getD (by simp [ha, hb])]
  simp [List.take_left' ha, List.drop_left' ha, ← hb]

theorem toFExp_gap : wins (fexpReal (toFExp source dh n r A)) - wins (fexpIdeal (toFExp source dh n r A))
    = (attacks source dh n r A).mean fun a => keyedGap (specStep n) n a.1 := by
  simp only [keyedGap, mean_sub, ← split_random]
  simp only [fexpReal, fexpIdeal, toFExp, play_draw, play_ask, play_done, function, randomStreams, pure_bind, bind_pure,
    bind_assoc, List.length_nil, Nat.sub_zero, List.nil_append, wins_bind, specStep, Spec.prf_prng_update]
  rw [mean_swap]
  refine congrArg _ (mean_congr _ fun a => (randomBytes_length _).mean_congr fun y length => ?_)
  rw [List.take_of_length_le (Nat.le_of_eq length)]

theorem wins_guess (game : Dist Bool) (real : Bool) :
    game.mean (fun b => wins (pure (b == real))) = if real then wins game else 1 - wins game := by
  cases real
  · exact (Pr_congr (d := game) (p := fun b => (b == false) = true) (by simp)).trans Pr_not
  · exact Pr_congr (d := game) (p := fun b => (b == true) = true) (by simp)

theorem toCcs_gap (v : Nat) (handshake : List Point × List Bytes) :
    (2 : Rat) * wins (ccs skye v (toCcs source n A) handshake) - (1 : Rat) = (A.first handshake.1).mean fun start =>
      wins (match Spec.prf_prng_init (handshake.2.take v) start.1.bytes n with
        | .ok (state, output) => play (realOracle (specStep n) source) (A.rest start.2 output) state
        | .error _ => pure true)
      - (randomBytes n).mean fun y => realWins (specStep n) source (A.rest start.2 y) none := by
  simp only [← wins_random, ← split_random, mean_sub]
  simp only [ccs, challenged, toCcs, Adversary.via, challenger, List.not_mem_nil, false_and, exists_false, if_false,
    Adversary.pure_eq, Adversary.draw_bind, Adversary.ask_bind, play_draw, play_ask, function, pure_bind, wins_bind, mean_coin,
    Bool.false_eq_true, not_false_eq_true, not_true, and_true, and_false, if_true, Adversary.done_bind, play_done, wins_guess,
    mean_sub, mean_const, Option.elim_some]
  rw [show ∀ a b : Rat, 2 * ((1 - a + b) / 2) - 1 = b - a by grind]
  refine congrArg (· - _) (mean_congr _ fun start => ?_)
  simp only [skye, Spec.prf_prng_init]
  cases Spec.skye (handshake.2.take v) start.1.bytes (16 + n) <;> rfl

theorem attacks_gap (few : ∀ memory output, (A.rest memory output).Asks (·.length ≤ r)) :
    (started dh n A).mean (fun s => realWins (specStep n) source (A.rest s.1 s.2) none
      - wins (play (idealOracle (specStep n) n) (A.rest s.1 s.2) none))
    = r * (attacks source dh n r A).mean (gaps (specStep n) source n) := by
  rw [attacks, mean_bind, ← mean_mul]
  refine mean_congr _ fun s => ?_
  rw [updates _ _ _ _ r (few ..)]
  obtain rfl | positive := r.eq_zero_or_pos
  · simp
  have : (0 : Rat) < r := Rat.natCast_pos.2 positive
  rw [mean_bind, mean_below positive]; grind

theorem d1 : TheoremD1 toCcs toFExp toDual := by
  refine fun source dh v n r A few => ⟨?_, fun _ => always_of_forall fun _ _ => always_of_forall fun _ => rfl,
    always_of_forall fun _ _ => always_of_forall fun _ => rfl⟩
  have sum {all first keyed dual : Rat} (h : all = first + r * (keyed + dual)) :
      all.abs ≤ first.abs + r * (keyed.abs + dual.abs) := by
    rw [Rat.mul_add, ← abs_mul_of_nonneg Rat.natCast_nonneg, ← abs_mul_of_nonneg Rat.natCast_nonneg]
    rw [Rat.mul_add] at h
    generalize (r : Rat) * keyed = a, (r : Rat) * dual = b at *
    grind [Rat.abs]
  refine sum ?_
  have first := (x3dh dh).mean_congr (toCcs_gap source n A v)
  have later := attacks_gap source dh n r A few
  unfold gaps at later
  rw [mean_add, ← toFExp_gap] at later
  simp only [← wins.eq_1]
  simp only [started, dualGap, toDual, wins_bind, mean_sub, mean_mul, mean_const, mean_bind, mean_pure, mean_map] at first later ⊢
  rw [first, ← later]
  grind

end SkyePaper
