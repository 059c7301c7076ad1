import Shipped.Hypersc.Open
import Shipped.Hypersc.Seal

/-! # A receiver recovers the sender's Z, so opening gives what was sealed -/

namespace Shipped.Hypersc
open Rust Rust.NistP256

variable [NistP256] [Algebra]

private theorem mul_ne_zero {a b : Scalar} (nonzero : a ≠ 0) (nonzero' : b ≠ 0) : a * b ≠ 0 := by
  have := Algebra.mul_invert a nonzero
  grind

private theorem quotient_zero (r t x : Scalar) : is_zero (times r (invert (plus t x))) ↔ r = 0 ∨ t + x = 0 := by
  rw [Algebra.is_zero_iff, Algebra.times_eq, Algebra.plus_eq]
  by_cases zero : t + x = 0
  · simp only [zero, Algebra.invert_zero, Lean.Grind.Semiring.mul_zero, or_true]
  · have := Algebra.mul_invert _ zero
    grind

private theorem recovers {a b : Own} (honest : Honest a b) {r t s : Scalar}
    (quotient : s = times r (invert (plus t (ofBytes a.x.toList)))) (nonzero : is_zero s = false) :
    recovered b a.«public» t s = scale b.«public».y.point r ∧ is_infinity (scale b.«public».y.point r) = false := by
  subst quotient
  have ⟨r_nonzero, invertible⟩ := not_or.1 (mt (quotient_zero ..).2 (Bool.eq_false_iff.1 nonzero))
  simp only [recovered, honest.sender, honest.receiver, Algebra.scale_base, Algebra.sum_base, Algebra.times_eq, Algebra.plus_eq]
  have := Algebra.mul_invert _ invertible
  exact ⟨congrArg _ (by grind), Bool.eq_false_iff.2 (mt (Algebra.infinity_base _) (mul_ne_zero honest.nonzero r_nonzero))⟩

variable [Hashes]

theorem Wraps.unwraps {mode a b seed d payload header masked} (wraps : Wraps mode a b.«public» seed d payload header masked)
    (honest : Honest a b) : Unwraps mode b a.«public» header masked d payload := by
  obtain ⟨nonzero, encoded, rfl⟩ := wraps
  let w := sent mode a b.«public» seed d
  obtain ⟨same, finite⟩ := recovers honest (r := w.r) (t := w.t) (s := w.s) rfl nonzero
  refine ⟨w.t, w.s, encoded, ?_⟩
  rw [same, honest.k_ctx, honest.ad]
  exact ⟨finite, (mask_twice ..).symm, rfl⟩

theorem agrees (codec : Codec) : Agrees where
  one _ _ _ _ _ _ honest h := ((accepts codec).open ..).2 ((seal_eq_ok.1 h).unwraps honest)
  many _ b receivers _ _ _ _ blocks _ j honest listed h := by
    obtain ⟨committed, body, _, count, made⟩ := sends.seal_multi _ _ _ _ _ _ _ _ h
    have within : j < blocks.length := count ▸ (List.getElem?_eq_some_iff.1 listed).1
    have found := List.getElem?_eq_getElem within
    obtain ⟨header, masked, block, wraps⟩ :=
      made (⟨b.«public»⟩, blocks[j]) (List.mem_of_getElem? (List.getElem?_zip_eq_some.2 ⟨listed, found⟩))
    obtain ⟨rfl, rfl⟩ := (eq_join_iff (n := 64) (m := 32)).1 block
    exact ⟨_, found, ((accepts codec).open_multi ..).2 ⟨_, committed, by rw [body, mask_body_twice], wraps.unwraps honest⟩⟩
  unusable _ _ _ _ _ := quotient_zero ..

end Shipped.Hypersc
