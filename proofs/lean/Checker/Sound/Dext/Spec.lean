import Checker.Sound.Dext.Terms

/-!
# The specification of DExt, in terms of tests and bits

`has_zero` and `has_repeat` say that one of their tests passes, and bit by bit the key is `keyBit`.
-/

namespace Checker
open Cpu X86
variable {e : Secrets} {origin : Nat}

def Secrets.nth (e : Secrets) (k : Nat) : Spec.Sample := (List.range 32).map fun i => e.sample (32 * k + i)

@[simp] theorem Secrets.length_samples (count : Nat) : (e.samples count).length = count := by
  simp [samples]

theorem Secrets.getD_samples {count k : Nat} (h : k < count) : (e.samples count).getD k [] = e.nth k := by
  simp [samples, nth, h]

/-! ## The refusals -/

theorem has_zero_iff (count : Nat) :
    Spec.has_zero (e.samples count) ↔ ∃ test ∈ zeroTests count, test.passes e origin := by
  have zero (k) : e.nth k = List.replicate 32 0#8 ↔ Test.passes e origin [k] := by
    simp [Test.passes_iff, Secrets.nth, List.eq_replicate_iff, -List.reduceReplicate]
  simp only [Spec.has_zero, zeroTests, List.any_eq_true, List.mem_map, List.mem_range, beq_iff_eq,
    Secrets.length_samples]
  constructor
  · exact fun ⟨k, hk, h⟩ => ⟨_, ⟨k, hk, rfl⟩, (zero k).1 (e.getD_samples hk ▸ h)⟩
  · rintro ⟨_, ⟨k, hk, rfl⟩, h⟩
    exact ⟨k, hk, e.getD_samples hk ▸ (zero k).2 h⟩

theorem has_repeat_iff (count : Nat) :
    Spec.has_repeat (e.samples count) ↔ ∃ test ∈ repeatTests count, test.passes e origin := by
  have equal {i j} (hi : i < count) (hj : j < i) :
      (e.samples count).getD j [] = (e.samples count).getD i [] ↔ Test.passes e origin [j, i] := by
    rw [e.getD_samples hi, e.getD_samples (by omega)]
    simp [Test.passes_iff, Secrets.nth]
  simp only [Spec.has_repeat, repeatTests, List.any_eq_true, List.mem_flatMap, List.mem_map, List.mem_range,
    beq_iff_eq, Secrets.length_samples]
  constructor
  · exact fun ⟨i, hi, j, hj, h⟩ => ⟨_, ⟨i, hi, j, hj, rfl⟩, (equal hi hj).1 h⟩
  · rintro ⟨_, ⟨i, hi, j, hj, rfl⟩, h⟩
    exact ⟨i, hi, j, hj, (equal hi hj).2 h⟩

/-! ## The key -/

theorem getLsbD_from_le_bytes (bytes : List Byte) {t : Nat} (h : t < 128) :
    (Spec.u128_from_le_bytes bytes).getLsbD t = (bytes.getD (t / 8) 0).getLsbD (t % 8) := by
  induction bytes generalizing t with
  | nil => simp [Spec.u128_from_le_bytes]
  | cons byte rest ih =>
    rw [Spec.u128_from_le_bytes, List.foldr_cons, ← Spec.u128_from_le_bytes, BitVec.getLsbD_or,
      BitVec.getLsbD_shiftLeft, BitVec.getLsbD_setWidth, ih (by omega)]
    by_cases low : t < 8
    · simp [low, h, Nat.div_eq_of_lt, Nat.mod_eq_of_lt]
    · rw [show t / 8 = (t - 8) / 8 + 1 by omega, show t % 8 = (t - 8) % 8 by omega,
        BitVec.getLsbD_of_ge byte t (by omega)]
      simp [low, h]

theorem getLsbD_lsb (k t : Nat) {w : Nat} (width : w ≤ 64) :
    (Spec.lsb (e.nth k) w).getLsbD t = (decide (t < w) && e.bit (256 * k + 8 + t)) := by
  have mask : ∀ w ≤ 64, (1#128 <<< w) - 1#128 = .ofNat 128 (2 ^ w - 1) := by decide
  rw [Spec.lsb, mask w width, BitVec.getLsbD_and, BitVec.getLsbD_ofNat, Nat.testBit_two_pow_sub_one]
  by_cases low : t < w
  · rw [getLsbD_from_le_bytes _ (by omega), Secrets.bit,
      show (256 * k + 8 + t) / 8 = 32 * k + (1 + t / 8) by omega, show (256 * k + 8 + t) % 8 = t % 8 by omega]
    simp [Spec.block_at, Secrets.nth, low, show t < 128 by omega, show t / 8 < 16 by omega,
      show 1 + t / 8 < 32 by omega]
  · simp [low]

theorem getLsbD_difference (k t : Nat) {w : Nat} (width : w ≤ 64) :
    (Spec.lsb (e.nth k) w ^^^ Spec.lsb (e.nth (k + 1)) w).getLsbD t =
      (decide (t < w) && e.parity (difference k t)) := by
  by_cases low : t < w <;> simp [getLsbD_lsb _ _ width, difference, low]

theorem getLsbD_to_be_bytes (w : BitVec 128) {j b : Nat} (hj : j < 16) (hb : b < 8) :
    ((Spec.u128_to_be_bytes w).getD j 0).getLsbD b = w.getLsbD (8 * (15 - j) + b) := by
  simp [Spec.u128_to_be_bytes, hj, hb]

/-- The key from three or four samples that are accepted. -/
def Secrets.extracted (e : Secrets) (count : Nat) : Spec.Block :=
  if count = 3 then Spec.dext3 (e.nth 0) (e.nth 1) (e.nth 2)
  else Spec.dext4 (e.nth 0) (e.nth 1) (e.nth 2) (e.nth 3)

theorem Secrets.getLsbD_extracted (count : Nat) {j b : Nat} (hj : j < 16) (hb : b < 8) :
    ((e.extracted count).getD j 0).getLsbD b = e.parity (keyBit count (8 * (15 - j) + b)) := by
  have small : 8 * (15 - j) + b < 128 := by omega
  unfold extracted keyBit
  split <;>
  · simp (disch := omega) only [Spec.dext3, Spec.dext4, getLsbD_to_be_bytes, BitVec.getLsbD_or,
      BitVec.getLsbD_shiftLeft, getLsbD_difference 0, getLsbD_difference 1, getLsbD_difference 2]
    generalize 8 * (15 - j) + b = n at small
    grind

theorem Secrets.extract_eq (count : Nat) :
    Spec.extract (e.samples count) =
      if ¬(count = 3 ∨ count = 4) then .error .SampleCount
      else if Spec.has_zero (e.samples count) then .error .ZeroSample
      else if Spec.has_repeat (e.samples count) then .error .RepeatedSample
      else .ok (e.extracted count) := by
  by_cases valid : count = 3 ∨ count = 4
  · obtain rfl | rfl := valid <;> simp [Spec.extract, extracted, getD_samples, -List.getD_eq_getElem?_getD]
  · simp_all [Spec.extract]

end Checker
