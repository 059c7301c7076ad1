import Security.Games
import Security.Probability.Uniform

/-! A slip in the chain's step, and an adversary that wins its game against it. -/

namespace Security.Chain
open Dist

/-- The message key is cut from offset 0 and not 16, so it starts with the next chain key. -/
def overlapping (key id : Bytes) (i : BitVec 64) : Bytes × Bytes :=
  let step := Spec.chain_step key id i
  (step.1, step.1 ++ step.2.take 64)

def comparing : ChainAttack := ⟨[], 0, fun messages key => pure (key = (messages.headD []).take 16)⟩

theorem overlapping_broken :
    1 - 1 / 2 ^ 128 ≤ advantage (chainReal 1 (pure comparing) overlapping) (chainIdeal 1 (pure comparing)) := by
  refine le_advantage (always_bind (d := randomBytes 16) fun key => always_pure.2 (decide_eq_true ?_)) ?_
  · exact (List.take_left' (l₁ := (Spec.chain_step key [] 0).1)
      (by simp only [Spec.chain_step, Spec.block_at, List.length_map, List.length_range])).symm
  · simp only [chainIdeal, pure_bind, comparing, bind_pure_comp, Pr_bind, Pr_map, decide_eq_true_eq]
    exact mean_le _ fun _ => Pr_randomBytes_le 16 _

end Security.Chain
