import Shipped.Rules
import Shipped.Hypersc.Statements

/-! # A pad keeps the length of what it masks, and undoes itself -/

namespace Shipped.Hypersc
open Rust

theorem length_fexp_xor (data : List U8) (key : Bytes 16) (gamma : Bytes 32) :
    (FExp.fexp_xor data key gamma).length = data.length := by
  simp only [FExp.fexp_xor, Spec.fexp_xor, Spec.xor_bytes, List.length_map, List.length_range]

theorem fexp_xor_twice (data : List U8) (key : Bytes 16) (gamma : Bytes 32) :
    FExp.fexp_xor (FExp.fexp_xor data key gamma) key gamma = data := by
  rw [FExp.fexp_xor, Spec.fexp_xor, length_fexp_xor, FExp.fexp_xor, Spec.fexp_xor]
  generalize Spec.fexp _ _ _ = pad
  refine List.ext_getElem (by simp [Spec.xor_bytes]) fun i _ within => ?_
  simp [Spec.xor_bytes, within, BitVec.xor_assoc]

variable [Hashes] (z : Compressed) (ctx k_m : Digest) (data : List U8)

@[simp] theorem length_mask : (mask z ctx data).length = data.length := length_fexp_xor ..
@[simp] theorem length_mask_body : (mask_body k_m data).length = data.length := length_fexp_xor ..
theorem mask_twice : mask z ctx (mask z ctx data) = data := fexp_xor_twice ..
theorem mask_body_twice : mask_body k_m (mask_body k_m data) = data := fexp_xor_twice ..

theorem mask_digest : ∃ masked : Digest, mask z ctx k_m.toList = masked.toList :=
  ⟨⟨(mask z ctx k_m.toList).toArray, by simp⟩, rfl⟩

end Shipped.Hypersc
