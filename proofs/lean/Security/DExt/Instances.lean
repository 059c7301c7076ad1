import Security.DExt.Flips
import Security.Games

/-! `dext3` and `dext4` are the generic extractor with `c = 2` on bits `8, …, w + 7` of the samples, packed into bytes. -/

namespace Security.DExt
open Spec

/-- The number with these bits, the lowest first. -/
def number : List Bool → Nat
  | [] => 0
  | b :: bits => b.toNat + 2 * number bits

theorem testBit_number (bits : List Bool) (t : Nat) : (number bits).testBit t = bits.getD t false := by
  induction bits generalizing t with
  | nil => simp [number]
  | cons b bits ih =>
    cases t with
    | zero => cases b <;> simp [number]
    | succ t =>
      have : (b.toNat + 2 * number bits) / 2 = number bits := by have := b.toNat_lt; omega
      simp [number, Nat.testBit_succ, this, ih]

/-- The first `8 * n` bits as `n` bytes. -/
def pack : Nat → List Bool → List (BitVec 8)
  | 0, _ => []
  | n + 1, bits => .ofNat 8 (number (bits.take 8)) :: pack n (bits.drop 8)

theorem pack_eq (n : Nat) (bits : List Bool) :
    pack n bits = (List.range n).map fun j => .ofNat 8 (number ((bits.drop (8 * j)).take 8)) := by
  induction n generalizing bits with
  | zero => rfl
  | succ n ih => simp [pack, ih, List.range_succ_eq_map, Nat.mul_add, Nat.add_comm]

/-- Bit `n` of a big-endian key, counted byte by byte, is this bit of its number. -/
def bigEndian (n : Nat) : Nat := 8 * (15 - n / 8) + n % 8

theorem be_bytes_eq (x : BitVec 128) (f : Nat → Bool) (same : ∀ t < 128, x.getLsbD t = f t) :
    u128_to_be_bytes x = pack 16 ((List.range 128).map fun n => f (bigEndian n)) := by
  rw [pack_eq, u128_to_be_bytes]
  refine List.map_congr_left fun j hj => BitVec.eq_of_getLsbD_eq fun t ht => ?_
  have hj := List.mem_range.1 hj
  have inside : 8 * j + t < 128 := by omega
  have : bigEndian (8 * j + t) = 8 * (15 - j) + t := by unfold bigEndian; omega
  rw [BitVec.getLsbD_extractLsb', BitVec.getLsbD_ofNat, testBit_number, same _ (by omega),
    List.getD_eq_getElem?_getD, List.getElem?_take_of_lt ht, List.getElem?_drop, List.getElem?_map,
    List.getElem?_range inside]
  simp [this]

theorem getLsbD_from_le_bytes (bytes : List (BitVec 8)) {t : Nat} (ht : t < 128) :
    (u128_from_le_bytes bytes).getLsbD t = (bytes.getD (t / 8) 0).getLsbD (t % 8) := by
  induction bytes generalizing t with
  | nil => simp [u128_from_le_bytes]
  | cons byte bytes ih =>
    rw [u128_from_le_bytes, List.foldr_cons, ← u128_from_le_bytes, BitVec.getLsbD_or, BitVec.getLsbD_shiftLeft,
      BitVec.getLsbD_setWidth, ih (by omega)]
    by_cases low : t < 8
    · simp [low, ht, Nat.div_eq_of_lt low, Nat.mod_eq_of_lt low]
    · rw [show t / 8 = (t - 8) / 8 + 1 by omega, show (t - 8) % 8 = t % 8 by omega,
        BitVec.getLsbD_of_ge byte t (by omega)]
      simp [low, ht]

theorem getLsbD_lsb (d : Sample) {w : Nat} (narrow : w ≤ 64) (t : Nat) :
    (lsb d w).getLsbD t = (sampleBits w d).getD t false := by
  have mask : ∀ w ≤ 64, (1#128 <<< w) - 1#128 = .ofNat 128 (2 ^ w - 1) := by decide
  rw [lsb, mask w narrow, BitVec.getLsbD_and, BitVec.getLsbD_ofNat, Nat.testBit_two_pow_sub_one]
  by_cases inside : t < w
  · rw [getLsbD_from_le_bytes _ (by omega)]
    simp [sampleBits, block_at, inside, show t < 128 by omega, show t / 8 < 16 by omega]
  · simp [sampleBits, inside]

theorem getD_sampleBits (w : Nat) (d : Sample) (t : Nat) :
    (sampleBits w d).getD t false = (decide (t < w) && (d.getD (1 + t / 8) 0).getLsbD (t % 8)) := by
  by_cases inside : t < w <;> simp [sampleBits, inside]

theorem xor_of_pair (samples : List (List Bool)) {w j t p : Nat} (inside : t < w) (position : p = w * j + t) :
    xor_of_group samples (p / w * div_ceil 2 2) 2 (p % w)
      = ((samples.getD j []).getD t false ^^ (samples.getD (j + 1) []).getD t false) := by
  rw [position, Nat.mul_add_div (by omega), Nat.mul_add_mod, Nat.div_eq_of_lt inside, Nat.mod_eq_of_lt inside]
  simp [xor_of_group_eq, parity_succ, div_ceil]

/-- Bit `t` of the number of `dext3`'s key is this bit of the blocks. -/
def position3 (t : Nat) : Nat := if t < 64 then 64 + t else t - 64

/-- The same for `dext4`. -/
def position4 (t : Nat) : Nat := if t < 42 then 86 + t else if t < 85 then 43 + (t - 42) else t - 85

/-- The key made of the bits at `position 0, …, position 127`. -/
def keyAt (w : Nat) (position : Nat → Nat) (samples : List Sample) : Block :=
  pack 16 (keptBits w 2 ((List.range 128).map fun n => position (bigEndian n)) (samples.map (sampleBits w)))

theorem keyAt_eq {w : Nat} {position : Nat → Nat} {samples : List Sample} {x : BitVec 128}
    (same : ∀ t < 128, x.getLsbD t
      = xor_of_group (samples.map (sampleBits w)) (position t / w * div_ceil 2 2) 2 (position t % w)) :
    u128_to_be_bytes x = keyAt w position samples := by
  rw [be_bytes_eq x _ same, keyAt, keptBits, List.map_map]; rfl

theorem dext3_eq (a b c : Sample) : dext3 a b c = keyAt 64 position3 [a, b, c] := by
  refine keyAt_eq fun t ht => ?_
  simp only [BitVec.getLsbD_or, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_xor, getLsbD_lsb _ (Nat.le_refl 64)]
  by_cases low : t < 64
  · rw [xor_of_pair _ (j := 1) low (by simp [position3, low])]
    simp [low]
  · rw [xor_of_pair _ (j := 0) (t := t - 64) (by omega) (by simp [position3, low])]
    simp [-List.getD_eq_getElem?_getD, List.getD_cons_zero, List.getD_cons_succ, getD_sampleBits,
      low, ht]

theorem dext4_eq (a b c d : Sample) : dext4 a b c d = keyAt 43 position4 [a, b, c, d] := by
  refine keyAt_eq fun t ht => ?_
  simp only [BitVec.getLsbD_or, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_xor,
    getLsbD_lsb _ (show 43 ≤ 64 by omega), getLsbD_lsb _ (show 42 ≤ 64 by omega)]
  by_cases low : t < 42
  · rw [xor_of_pair _ (j := 2) (t := t) (by omega) (by simp [position4, low])]
    simp [-List.getD_eq_getElem?_getD, List.getD_cons_zero, List.getD_cons_succ, getD_sampleBits,
      low, show t < 85 by omega, show t < 43 by omega]
  by_cases middle : t < 85
  · rw [xor_of_pair _ (j := 1) (t := t - 42) (by omega) (by simp [position4, low, middle])]
    simp [-List.getD_eq_getElem?_getD, List.getD_cons_zero, List.getD_cons_succ, getD_sampleBits,
      low, middle, ht]
  · rw [xor_of_pair _ (j := 0) (t := t - 85) (by omega) (by simp [position4, low, middle])]
    simp [-List.getD_eq_getElem?_getD, List.getD_cons_zero, List.getD_cons_succ, getD_sampleBits,
      low, middle, ht, show ¬ t - 42 < 43 by omega]

end Security.DExt
