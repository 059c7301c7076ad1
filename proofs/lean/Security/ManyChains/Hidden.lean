import Security.Chain.Bound
import Security.Probability.Lazy

/-! Until a step gives ButterKnife a key and an input that it gets at another time too, every step's output is new. Then
the adversary sees the ideal game, and the steps' keys can be drawn when that game is over. -/

namespace Security.ManyChains
open Dist

variable {α : Type} (input : StepInput)

abbrev Call := Bytes × Sized 32

/-- The ideal game's table, the adversary's queries, and what the steps gave to ButterKnife, the last first. -/
abbrev Record := ((Call → Option Bytes) × List ChainQuery) × List Call

def clash (calls used : List Call) : Prop := ¬used.Nodup ∨ ∃ call ∈ used, call ∈ calls

def Record.bad (r : Record) : Prop := clash (callsOf r.1.2) r.2

/-- The real game, but a step takes new bytes for ButterKnife's output. -/
def newOutputs : Oracle ((Nat → Dist Bytes) × Record) ChainQuery Bytes
  | q@(.call key x), (keys, (table, log), used) => do
    let r ← randomFunction (randomBytes 128) (key, x) table
    return (r.1, keys, (r.2, log ++ [q]), used)
  | q@(.step chain id i), (keys, (table, log), used) => do
    let key ← keys chain
    let y ← randomBytes 128
    return ((kept y).2, update keys chain (pure (kept y).1), (table, log ++ [q]), (key, input id i) :: used)
  | q@(.take chain), (keys, (table, log), used) => do
    return (← keys chain, update keys chain (randomBytes 16), (table, log ++ [q]), used)

/-- The ideal game, with a key drawn for each step and shown to nobody. -/
def newKeys : Oracle Record ChainQuery Bytes := fun q r => do
  let answer ← logged randomKeys q r.1
  match q with
  | .step _ id i => return (answer.1, answer.2, (← randomBytes 16, input id i) :: r.2)
  | _ => return (answer.1, answer.2, r.2)

/-- The result and the record of `newOutputs`. -/
def outcome (A : ChainsAdversary α) (keys : Nat → Dist Bytes) (r : Record) : Dist (α × Record) := do
  let last ← run (newOutputs input) A (keys, r)
  return (last.1, last.2.2)

theorem outcome_draw {β : Type} (d : Dist β) (next : β → ChainsAdversary α) (keys r) :
    outcome input (.draw d next) keys r = d >>= fun b => outcome input (next b) keys r := rfl

theorem outcome_ask (q : ChainQuery) (next : Bytes → ChainsAdversary α) (keys r) :
    outcome input (.ask q next) keys r =
      newOutputs input q (keys, r) >>= fun a => outcome input (next a.1) a.2.1 a.2.2 := rfl

/-- A chain's key may be drawn at its next use. -/
theorem key_late (A : ChainsAdversary α) (keys : Nat → Dist Bytes) (r : Record) (c : Nat) (d : Dist Bytes) :
    (d >>= fun key => outcome input A (update keys c (pure key)) r) = outcome input A (update keys c d) r := by
  induction A generalizing keys r with
  | done => simp [outcome, run]
  | draw e next ih => simp only [outcome_draw, ← ih]; exact bind_swap ..
  | ask q next ih =>
    cases q <;> simp only [outcome_ask, newOutputs, bind_assoc, pure_bind]
    case call => simp only [← ih]; exact bind_swap ..
    case step chain _ _ =>
      by_cases same : chain = c
      · simp only [same, update_same, update_update, pure_bind]
      · simp only [update_other _ _ same, update_comm _ _ _ same, bind_swap d, ih]
    case take chain =>
      by_cases same : chain = c
      · simp only [same, update_same, update_update, pure_bind]
      · simp only [update_other _ _ same, update_comm _ _ _ same, bind_swap d, ih]

theorem outcome_eq (A : ChainsAdversary α) (r : Record) :
    outcome input A (fun _ => randomBytes 16) r = run (newKeys input) A r := by
  have unchanged (c : Nat) : update (fun _ => randomBytes 16) c (randomBytes 16) = fun _ => randomBytes 16 :=
    update_self (fun _ => randomBytes 16) c
  induction A generalizing r with
  | done => rfl
  | draw e next ih => simp only [outcome_draw, run, ih]
  | ask q next ih =>
    cases q <;> simp only [outcome_ask, newOutputs, run, newKeys, logged, randomKeys, bind_assoc, pure_bind, unchanged, ih]
    rename_i chain id i
    rw [bind_swap (randomBytes 80)]
    refine bind_congr fun key => ?_
    rw [Chain.kept_random fun later message => outcome input (next message) (update _ chain (pure later)) _]
    simp only [key_late, unchanged, ih]

/-- A uniform key for each of these inputs. -/
def withKeys : List (Sized 32) → Dist (List Call)
  | [] => pure []
  | x :: rest => do let used ← withKeys rest; return (← randomBytes 16, x) :: used

def inputs (log : List ChainQuery) : List (Sized 32) := ((stepsOf log).map fun place => input place.1 place.2).reverse

theorem keys_last (A : ChainsAdversary α) :
    run (newKeys input) A ((fun _ => none, []), []) =
      run (logged randomKeys) A (fun _ => none, []) >>= fun r =>
        (r.1, ·) <$> (r.2, ·) <$> withKeys (inputs input r.2.2) := by
  refine run_hidden (O := logged randomKeys) (s := (fun _ => none, [])) (fun s => (s, ·) <$> withKeys (inputs input s.2))
    (fun _ => True) (fun _ _ _ => always_of_forall fun _ => trivial) (fun q s _ => ?_) A trivial
  simp only [newKeys, logged, bind_map_left, bind_assoc, pure_bind]
  rw [bind_swap]
  cases q <;> simp [inputs, stepsOf, withKeys]

end Security.ManyChains
