import Security.Games
import Security.Probability.Oracles
import Security.Probability.Uniform

/-! An adaptive adversary that meets the premises of the bound, and wins if it knows the secret. So the bound needs its
term for guessing. -/

namespace Security.GeneralKdf
open Dist

/-- Computes the output for one guess at the secret, and compares. -/
def guessing (expand : Bytes → Nat → Bytes) (guess : Bytes) : KdfAdversary Bool :=
  .ask (.hkdf guess (fit 64 [], fit 32 [])) fun okm =>
    .ask (.derive (fit 64 [], fit 32 []) 32) fun output => .done (output = expand okm 32)

theorem guessing_derives (expand guess) : (guessing expand guess).Asks (Derives 1 1 0) := fun _ _ => by
  simp [Adversary.Asks, Derives, guessesOf, readsOf, contexts, List.eraseDups_cons, calls, Spec.div_ceil]

/-- Sixteen uniform bytes are a secret for which the bound is small. -/
theorem premises_met (expand guess) :
    (guessing expand guess).Asks (Derives 1 1 0) ∧ ∀ guess, Pr (randomBytes 16) (· = guess) ≤ 1 / 2 ^ 128 :=
  ⟨guessing_derives expand guess, Pr_randomBytes_le 16⟩

theorem known_secret_broken (expand secret) :
    1 - 1 / 2 ^ 256 ≤ kdfAdvantage expand (pure secret) (guessing expand secret) := by
  refine le_advantage ?_ ?_
  · simp [guessing, kdfReal, randomFunction]
  · simp only [guessing, play_ask, play_done, kdfIdeal, randomFunction, randomStreams, bind_assoc, pure_bind,
      List.nil_append, List.length_nil, Nat.sub_zero]
    rw [Pr_bind]
    refine mean_le _ fun okm => Rat.le_trans ((randomBytes_length 32).mean_mono fun z length => ?_)
      (Pr_randomBytes_le 32 (expand okm 32))
    simp [List.take_of_length_le (Nat.le_of_eq length)]

end Security.GeneralKdf
