import Cpu.Runs

/-! # Facts about words and flat memory -/

namespace Cpu

theorem byteOf_wordOf (b : Nat → Byte) {i : Nat} (h : i < 8) : byteOf (wordOf b) i = b i := by
  ext k hk
  simp only [byteOf, wordOf, BitVec.getElem_extractLsb', BitVec.getLsbD_append]
  rw [← BitVec.getLsbD_eq_getElem]
  obtain rfl | rfl | rfl | rfl | rfl | rfl | rfl | rfl : i = 0 ∨ i = 1 ∨ i = 2 ∨ i = 3 ∨ i = 4 ∨ i = 5 ∨ i = 6 ∨ i = 7 := by omega
  all_goals
    repeat rw [if_neg (by omega)]
    try rw [if_pos (by omega)]
    congr 1; omega

theorem byteOf_xor (x y : Word) (i : Nat) : byteOf (x ^^^ y) i = byteOf x i ^^^ byteOf y i := BitVec.extractLsb'_xor

theorem word_ext {x y : Word} (h : ∀ i < 8, byteOf x i = byteOf y i) : x = y := by
  apply BitVec.eq_of_getLsbD_eq
  intro k hk
  have := congrArg (·.getLsbD (k % 8)) (h (k / 8) (by omega))
  simpa [byteOf, Nat.div_add_mod, Nat.mod_lt] using this

theorem wordOf_congr {b b' : Nat → Byte} (h : ∀ i < 8, b i = b' i) : wordOf b = wordOf b' :=
  word_ext fun i hi => by rw [byteOf_wordOf _ hi, byteOf_wordOf _ hi, h i hi]

theorem Lane.get_of_lt (x : Lane) {i : Nat} (h : i < 16) : x.get i = x ⟨i, h⟩ := by
  simp [Lane.get, Fin.ofNat, Nat.mod_eq_of_lt h]

theorem Lane.byteOf_word (x : Lane) {i : Nat} (h : i < 8) : byteOf (x.word 0) i = x ⟨i, by omega⟩ := by
  simp only [Lane.word, byteOf_wordOf _ h, Nat.mul_zero, Nat.zero_add]
  exact x.get_of_lt _

@[simp] theorem Lane.word_ofWords (low high : Word) : (Lane.ofWords low high).word 0 = low :=
  word_ext fun i hi => by simp [Lane.byteOf_word _ hi, Lane.ofWords, hi, Nat.mod_eq_of_lt hi]

theorem byteOf_append (high : BitVec 56) (low : Byte) : byteOf (high ++ low) 0 = low := by
  ext k hk
  simp only [byteOf, BitVec.getElem_extractLsb', Nat.mul_zero, Nat.zero_add]
  rw [BitVec.getLsbD_append (x := high) (y := low)]
  simp [hk]

theorem add_ofNat_add (a : Word) (i j : Nat) : a + .ofNat 64 i + .ofNat 64 j = a + .ofNat 64 (i + j) := by
  rw [BitVec.ofNat_add, BitVec.add_assoc]

theorem add_ofNat_inj {a : Word} {i j : Nat} (hi : i < 2 ^ 64) (hj : j < 2 ^ 64)
    (h : a + .ofNat 64 i = a + .ofNat 64 j) : i = j := by
  bv_omega

theorem Memory.write_inside (m : Memory) (a : Word) {size i : Nat} (b : Nat → Byte) (small : size ≤ 32)
    (h : i < size) : m.write a size b (a + .ofNat 64 i) = b i := by
  have : (a + .ofNat 64 i - a).toNat = i := by bv_omega
  simp only [Memory.write, this, h, if_true]

theorem Memory.write_outside (m : Memory) {a x : Word} {size : Nat} (b : Nat → Byte)
    (h : ∀ i < size, x ≠ a + .ofNat 64 i) : m.write a size b x = m x :=
  if_neg fun inside => h _ inside (by bv_omega)

/-- `and` with `-2 ^ k` rounds down. -/
theorem and_neg_pow (x : Word) {k : Nat} (small : k ≤ 6) :
    (x &&& .ofInt 64 (-(2 ^ k : Nat))).toNat = x.toNat / 2 ^ k * 2 ^ k := by
  have mask : ∀ k ≤ 6, BitVec.ofInt 64 (-(2 ^ k : Nat)) = BitVec.allOnes 64 <<< k := by decide
  rw [mask k small, ← BitVec.shiftLeft_ushiftRight, BitVec.toNat_shiftLeft, BitVec.toNat_ushiftRight,
    Nat.shiftLeft_eq, Nat.shiftRight_eq_div_pow]
  exact Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (Nat.div_mul_le_self ..) x.isLt)

theorem and_neg_pow_add (x : Word) (q : Int) {k : Nat} (small : k ≤ 6) :
    (x + .ofInt 64 ((2 ^ k : Nat) * q)) &&& .ofInt 64 (-(2 ^ k : Nat)) =
      x - .ofNat 64 (x.toNat % 2 ^ k) + .ofInt 64 ((2 ^ k : Nat) * q) := by
  apply BitVec.eq_of_toNat_eq
  rw [and_neg_pow _ small]
  simp only [BitVec.toNat_add, BitVec.toNat_sub, BitVec.toNat_ofInt, BitVec.toNat_ofNat]
  have := x.isLt
  obtain rfl | rfl | rfl | rfl | rfl | rfl | rfl : k = 0 ∨ k = 1 ∨ k = 2 ∨ k = 3 ∨ k = 4 ∨ k = 5 ∨ k = 6 := by omega
  all_goals omega

theorem seek_next {Instr : Type} {code rest : List (Line Instr)} {line : Line Instr} {pc : Nat} (h : seek code pc = line :: rest)
    (size : 1 ≤ line.size) : seek code (pc + line.size) = rest := by
  have skip (l : Line Instr) (ls : List (Line Instr)) (k : Nat) (pos : 1 ≤ k) :
      seek (l :: ls) k = if k < l.size then [] else seek ls (k - l.size) := by
    cases k with
    | zero => omega
    | succ k => rfl
  have start (ls : List (Line Instr)) : seek ls 0 = ls := by cases ls <;> rfl
  induction code generalizing pc with
  | nil => cases pc <;> simp [seek] at h
  | cons l ls ih =>
    rw [skip _ _ _ (by omega)]
    cases pc with
    | zero => rw [start] at h; cases h; simp [start]
    | succ pc =>
      rw [skip _ _ _ (by omega)] at h
      split at h
      · cases h
      · rw [if_neg (by omega), ← ih h]; congr 1; omega

end Cpu
