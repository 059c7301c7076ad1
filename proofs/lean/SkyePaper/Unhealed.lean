import Security.Probability.Reductions
import Security.Probability.Tables
import SkyePaper.Statements

/-! Two PRF-PRNGs that lose the game. In the first the step is a PRF, but whoever had the old state can check the tag on the
new one. -/

namespace SkyePaper
open Security Dist

def twice (input : Sized 32) (_ : Unit) : Adversary (Sized 32 ⊕ Bytes) Bytes ((Bytes × Bytes) × Unit) :=
  .ask (.inl input) fun state => .ask (.inr state) fun tag => .done ((state, tag), ())

/-- The tables agree, and only the states in `used` have tags. -/
private def Agree (inner : Sized 32 ⊕ Bytes → Option Bytes) (outer : Sized 32 → Option (Bytes × Bytes)) (used : List Bytes) : Prop :=
  (∀ x, outer x = none → inner (.inl x) = none) ∧
  (∀ x y, outer x = some y → inner (.inl x) = some y.1 ∧ inner (.inr y.1) = some y.2) ∧ ∀ y ∉ used, inner (.inr y) = none

/-- On a random function the tags are independent until a state repeats. -/
private theorem birthday (A : Adversary (Sized 32) (Bytes × Bytes) Bool) (q total : Nat) (few : A.Asks (·.length ≤ q))
    {inner outer used} (agree : Agree inner outer used) (room : used.length + q ≤ total) :
    advantage (play (randomFunction (randomBytes 16)) (A.via twice ()) inner) (play (randomFunction (randomStep 16)) A outer)
      ≤ (q * total : Nat) / 2 ^ 128 := by
  induction A generalizing q inner outer used with
  | done => simpa [Adversary.via, Rat.div_def] using natCast_div_le (Nat.zero_le (q * total)) 128
  | draw d next ih =>
    rw [Adversary.via, play_draw, play_draw]
    refine Rat.le_trans (advantage_bind fun _ => Rat.le_refl) ?_
    exact Always.mean_le (d := d) few fun b few => ih b q few agree room
  | ask x next ih =>
    obtain _ | q := q
    · exact (few default).exists.elim (by simp)
    have ih y {inner outer used} := ih y q (inner := inner) (outer := outer) (used := used) ((few y).mono (by simp))
    simp only [Adversary.via, twice, Adversary.ask_bind, Adversary.done_bind, play_ask]
    cases found : outer x with
    | some y =>
      simp only [randomFunction, found, agree.2.1 x y found, pure_bind]
      exact Rat.le_trans (ih y agree (by omega)) (natCast_div_le (by grind) _)
    | none =>
      rw [randomFunction_eq _ x, randomFunction_eq _ (Sum.inl x), found, agree.1 x found]
      conv => enter [1, 2, 1, 1]; rw [Option.elim, randomStep]
      simp only [Option.elim, bind_assoc, pure_bind]
      refine Rat.le_trans (advantage_bind (bound := fun y => (q * total : Nat) / 2 ^ 128 + indicator (y ∈ used)) fun y => ?_) ?_
      · by_cases repeated : y ∈ used
        · have any (a b : Dist Bool) : advantage a b ≤ 1 := by
            have := @Pr_nonneg _ a (· = true); have := @Pr_le_one _ a (· = true)
            have := @Pr_nonneg _ b (· = true); have := @Pr_le_one _ b (· = true)
            rw [advantage, abs_le]; grind
          have := natCast_div_le (Nat.zero_le (q * total)) 128
          exact Rat.le_trans (any ..) (by rw [indicator_of repeated]; clear ih; grind)
        rw [randomFunction_eq, update_other _ _ (by simp), agree.2.2 y repeated, indicator_of_not repeated, Rat.add_zero]
        simp only [Option.elim, bind_assoc, pure_bind]
        refine Rat.le_trans (advantage_bind fun tag => ih (y, tag) (used := y :: used) ?_ (by simp; omega)) (by simp)
        clear ih few
        obtain ⟨a, b, c⟩ := agree
        have := c y repeated
        refine ⟨?_, ?_, ?_⟩ <;> grind [update]
      · have := Rat.le_trans (Pr_guessed 16 used) (natCast_div_le (by omega : used.length ≤ total) _)
        rw [mean_add, mean_const, Nat.succ_mul, Rat.natCast_add, Rat.div_def (_ + _), Rat.add_mul]
        exact Rat.add_le_add_left.2 this

/-- Takes the state, lets a secret input in, and checks the output against the new state. -/
def checking (F : Bytes → Sized 32 ⊕ Bytes → Bytes) : PrngAdversary where
  Memory := Unit
  first _ := pure (fit 32 [], ())
  rest _ _ := .ask .take fun old => .ask .secret fun tag => .ask .take fun new => .done (tag = F old (.inr new))

theorem tagged_broken : PrfIsNotEnough (·.via twice ()) checking := fun F => by
  refine ⟨fun A q few => ⟨?_, ?_⟩, fun _ _ _ _ _ => Nat.le_refl 3, fun source dh v => le_advantage ?_ ?_⟩
  · exact few.simulated (fun log _ own => own.length = 2 * log.length) rfl
      (fun _ _ _ _ h _ _ => by simp [Adversary.Ends]; omega) (by intros; omega)
  · have real key : play (function (tagged F key)) A () = play (function (F key)) (A.via twice ()) () := by
      clear few; induction A <;> simp [Adversary.via, twice, function, tagged, *]
    simp only [keyedAdvantage, real]
    exact Rat.le_trans (advantage_triangle ..) (Rat.add_le_add_left.2
      (birthday A q q few (inner := fun _ => none) (used := []) (by simp [Agree]) (by simp)))
  · refine always_bind fun handshake => always_bind fun start => ?_
    dsimp only; split
    · simp [checking, realOracle, tagged]
    · simp
  · simp only [checking, play_ask, play_done, idealOracle, Option.elim, pure_bind, bind_assoc, bind_const]
    refine mean_le (randomBytes 16) fun old => ?_
    dsimp only; rw [bind_swap]
    exact mean_le (randomBytes 16) fun new => by simpa [Pr] using Pr_randomBytes_le 16 (F old (.inr new))

/-- The specification's step does not heal either if the "secret" input is known. -/
theorem known_input_broken (input : Sized 32) (dh : Dh) (v : Nat) :
    ∃ A : PrngAdversary, (∀ memory output, (A.rest memory output).Asks (·.length ≤ 2)) ∧
      1 - 1 / 2 ^ 128 ≤ prngAdvantage (specStep 16) (pure input) dh v 16 A := by
  generalize specStep 16 = step
  refine ⟨⟨Unit, fun _ => pure (input, ()), fun _ _ => .ask .take fun old => .ask .secret fun output =>
    .done (output = (step old input).2)⟩, fun _ _ _ _ => Nat.le_refl 2, le_advantage ?_ ?_⟩
  · refine always_bind fun handshake => always_bind fun start => ?_
    dsimp only; split <;> simp [realOracle]
  · simp only [play_ask, play_done, idealOracle, Option.elim, pure_bind, bind_assoc, bind_const]
    exact mean_le (randomBytes 16) fun old => by simpa [Pr] using Pr_randomBytes_le 16 (step old input).2

end SkyePaper
