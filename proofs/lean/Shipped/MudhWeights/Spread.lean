import Security.Probability.Tables
import Shipped.MudhWeights.Statements

/-! # At most 16 digests give the same weight -/

namespace Shipped.MudhWeights
open Rust Security

theorem littleEndian_cons (byte : U8) (rest : List U8) : littleEndian (byte :: rest) = byte.toNat + 256 * littleEndian rest := rfl

theorem littleEndian_lt (bytes : List U8) : littleEndian bytes < 256 ^ bytes.length := by
  induction bytes with
  | nil => decide
  | cons byte rest ih => have := byte.isLt; rw [littleEndian_cons, List.length_cons, Nat.pow_succ]; omega

def digits : Nat → Nat → List U8
  | 0, _ => []
  | n + 1, value => .ofNat 8 value :: digits n (value / 256)

theorem digits_littleEndian (bytes : List U8) : digits bytes.length (littleEndian bytes) = bytes := by
  induction bytes with
  | nil => rfl
  | cons byte rest ih =>
    have := byte.isLt
    rw [littleEndian_cons, List.length_cons, digits, show (byte.toNat + 256 * littleEndian rest) / 256 = littleEndian rest by omega, ih]
    exact congrArg (· :: rest) (BitVec.eq_of_toNat_eq (by rw [BitVec.toNat_ofNat]; omega))

theorem spread : ReductionSpreads := by
  intro a
  generalize order : 2 ^ 252 + 27742317777372353535851937790883648493 = ℓ
  refine Rat.le_trans (Pr_le_of_always ((randomBytes_length 32).mono fun bytes length same => ?_))
    (Rat.le_trans (Pr_guessed 32 ((List.range 16).map fun k => digits 32 (a + ℓ * k))) ?_)
  · have small := littleEndian_lt bytes
    rw [length] at small
    refine List.mem_map.2 ⟨littleEndian bytes / ℓ, List.mem_range.2 (Nat.div_lt_of_lt_mul (by omega)), ?_⟩
    rw [← same, Nat.mod_add_div, ← length, digits_littleEndian]
  · rw [List.length_map, List.length_range]
    decide +kernel

end Shipped.MudhWeights
