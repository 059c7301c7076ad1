import Security.Machine.Simulation
import Security.Probability.Oracles
import Security.Probability.Uniform

/-! # From the specification's FExp to the machine code

`simulate` answers a call by asking for its output alone. It wins against the specification exactly as its adversary
wins against the code, with the same queries. -/

namespace Security.Machine.FExp
open Dist

variable {α : Type} {code : BackEnd}

noncomputable def simulate (A : FExpCaller code α) : FExpAdversary α :=
  A.via (fun x _ => .ask x.query fun output => .done (x.call.ideal output, ())) ()

@[simp] theorem simulate_done (a : α) : simulate (code := code) (.done a) = .done a := rfl

@[simp] theorem simulate_draw {β : Type} (d : Dist β) (next : β → FExpCaller code α) :
    simulate (.draw d next) = .draw d fun b => simulate (next b) := rfl

@[simp] theorem simulate_ask (x : Expansion code) (next : View → FExpCaller code α) :
    simulate (.ask x next) = .ask x.query fun output => simulate (next (x.call.ideal output)) := rfl

theorem real_eq (meets : code.Meets) (A : FExpCaller code α) : fexpReal A = Security.fexpReal (simulate A) :=
  (randomBytes_length 16).bind_congr fun key sized => by
    induction A <;> simp_all [function, Expansion.real_eq meets _ sized]

theorem ideal_eq (A : FExpCaller code α) : fexpIdeal A = Security.fexpIdeal (simulate A) := by
  unfold fexpIdeal Security.fexpIdeal
  generalize (fun _ => [] : Sized 32 → Bytes) = drawn
  induction A generalizing drawn <;> simp_all

theorem queries_eq (A : FExpCaller code α) :
    Security.fexpIdeal (simulate A).queries = List.map Expansion.query <$> fexpIdeal A.queries := by
  unfold fexpIdeal Security.fexpIdeal
  generalize (fun _ => [] : Sized 32 → Bytes) = drawn
  induction A generalizing drawn <;> simp_all [Adversary.queries]

theorem simulate_asks {A : FExpCaller code α} {allowed : List (Sized 32 × Nat) → Prop}
    (asks : A.Asks fun calls => allowed (calls.map Expansion.query)) : (simulate A).Asks allowed := by
  induction A generalizing allowed with
  | done => exact asks
  | draw d next ih => exact Always.mono asks fun b => ih b
  | ask call next ih => exact fun _ => ih _ (asks _)

theorem secure {B : FExpAdversary Bool → PrfAdversary Bool} (bound : FExpBound B) (meets : code.Meets) :
    FExpSecure code fun A => B (simulate A) := by
  refine fun A q τ => ⟨fun within => ?_, fun asks => (bound _ q τ).2 (simulate_asks asks)⟩
  rw [real_eq meets, ideal_eq]
  exact (bound _ q τ).1 (queries_eq A ▸ within)

end Security.Machine.FExp
