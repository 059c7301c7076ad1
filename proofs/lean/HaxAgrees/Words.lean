import HaxAgrees.Rules

/-! For each operation on integers in hax's output: when it does not panic, and what it returns. -/

namespace HaxAgrees
open rust_primitives.hax core_models.num

/-! ## `usize` -/

section
variable (a b : usize)

theorem view_inj : a = b ↔ (view a : Nat) = view b := USize64.toNat_inj.symm

theorem add_returns (h : (view a : Nat) + view b < 2 ^ 64) : Returns (a +? b) ((view a : Nat) + view b) :=
  ⟨a + b, if_neg (by rw [USize64.uaddOverflow_iff]; exact Nat.not_le.2 h), USize64.toNat_add_of_lt h⟩

theorem sub_returns (h : (view b : Nat) ≤ view a) : Returns (a -? b) ((view a : Nat) - view b) :=
  ⟨a - b, if_neg fun over => Nat.not_lt.2 h (of_decide_eq_true over), USize64.toNat_sub_of_le' h⟩

theorem mul_returns (h : (view a : Nat) * view b < 2 ^ 64) : Returns (a *? b) ((view a : Nat) * view b) :=
  ⟨a * b, if_neg (by rw [USize64.umulOverflow_iff]; exact Nat.not_le.2 h), USize64.toNat_mul_of_lt h⟩

theorem ne_zero (h : 0 < (view b : Nat)) : ¬ b = 0 := by rintro rfl; exact Nat.lt_irrefl 0 h

theorem div_returns (h : 0 < (view b : Nat)) : Returns (a /? b) ((view a : Nat) / view b) :=
  ⟨a / b, if_neg (ne_zero b h), USize64.toNat_div a b⟩

theorem rem_returns (h : 0 < (view b : Nat)) : Returns (a %? b) ((view a : Nat) % view b) :=
  ⟨a % b, if_neg (ne_zero b h), USize64.toNat_mod a b⟩

theorem eq_returns : Returns (a ==? b) ((view a : Nat) == view b) :=
  ⟨_, rfl, Bool.eq_iff_iff.2 (by simpa [view] using view_inj a b)⟩

theorem ne_returns : Returns (a !=? b) ((view a : Nat) != view b) :=
  ⟨_, rfl, Bool.eq_iff_iff.2 (by simpa [view] using not_congr (view_inj a b))⟩

theorem lt_returns : Returns (a <? b) (decide ((view a : Nat) < view b)) := ⟨_, rfl, rfl⟩
theorem le_returns : Returns (a <=? b) (decide ((view a : Nat) ≤ view b)) := ⟨_, rfl, rfl⟩
theorem ge_returns : Returns (a >=? b) (decide ((view b : Nat) ≤ view a)) := ⟨_, rfl, rfl⟩

theorem div_ceil_returns (h : (view b : Nat) = 2 ∨ (view b : Nat) = 128) :
    Returns (Impl_11.div_ceil a b) (Spec.div_ceil (view a) (view b)) := by
  refine ⟨_, if_neg (ne_zero b (by omega)), ?_⟩
  have := a.toNat_lt
  show _ = (a.toNat + b.toNat - 1) / b.toNat
  rcases (h : b.toNat = 2 ∨ b.toNat = 128) with h | h <;>
    rw [show b.toNat = _ from h, view_ofNat (by split <;> omega)] <;> split <;> omega

theorem saturating_sub_returns : Returns (Impl_11.saturating_sub a b) (Spec.saturating_sub (view a) (view b)) := by
  refine ⟨_, rfl, ?_⟩
  split <;> rename_i h <;> rw [USize64.lt_iff_toNat_lt] at h
  · exact (Nat.sub_eq_zero_of_le (Nat.le_of_lt h)).symm
  · exact USize64.toNat_sub_of_le' (Nat.not_lt.1 h)

end

/-! ## Casts -/

theorem cast_u8_usize (x : u8) : Returns (cast_op x : RustM usize) (view x : BitVec 8).toNat := ⟨_, rfl, rfl⟩
theorem cast_usize_u8 (x : usize) : Returns (cast_op x : RustM u8) (BitVec.ofNat 8 (view x)) := ⟨_, rfl, rfl⟩
theorem cast_usize_u128 (x : usize) : Returns (cast_op x : RustM u128) (BitVec.ofNat 128 (view x)) := ⟨_, rfl, rfl⟩

theorem cast_u64_u128 (x : u64) : Returns (cast_op x : RustM u128) ((view x : BitVec 64).setWidth 128) :=
  ⟨_, rfl, BitVec.ofNat_toNat 128 x.toBitVec⟩

/-! ## Words -/

theorem eq_u8 (a b : u8) : Returns (a ==? b) (decide ((view a : BitVec 8) = view b)) :=
  ⟨_, rfl, decide_eq_decide.2 UInt8.toBitVec_inj.symm⟩

theorem eq_u64 (a b : u64) : Returns (a ==? b) (decide ((view a : BitVec 64) = view b)) :=
  ⟨_, rfl, decide_eq_decide.2 UInt64.toBitVec_inj.symm⟩

theorem shl_u8 (x : u8) (k : i32) (h : 0 ≤ k ∧ k < 8 ∧ k.toNatClampNeg < 8) :
    Returns (x <<<? k) ((view x : BitVec 8) <<< k.toNatClampNeg) := by
  refine ⟨_, if_pos (by simp [h]), congrArg (x.toBitVec <<< ·) (?_ : k.toNatClampNeg % 256 % 8 = _)⟩
  omega

theorem shr_u8 (x : u8) (k : i32) (h : 0 ≤ k ∧ k < 8 ∧ k.toNatClampNeg < 8) :
    Returns (x >>>? k) ((view x : BitVec 8) >>> k.toNatClampNeg) := by
  refine ⟨_, if_pos (by simp [h]), congrArg (x.toBitVec >>> ·) (?_ : k.toNatClampNeg % 256 % 8 = _)⟩
  omega

theorem view_shl (x : u128) {k : Nat} (h : k < 128) : view (x <<< k.toUInt128) = (view x : BitVec 128) <<< k :=
  congrArg (x.toBitVec <<< ·) (by omega : k % 2 ^ 128 % 128 = k)

theorem shl_u128 (x : u128) (k : i32) (h : 0 ≤ k ∧ k < 128 ∧ k.toNatClampNeg < 128) :
    Returns (x <<<? k) ((view x : BitVec 128) <<< k.toNatClampNeg) :=
  ⟨_, if_pos (by simp [h]), view_shl x h.2.2⟩

theorem shl_u128_usize (x : u128) (k : usize) (h : (view k : Nat) < 128) :
    Returns (x <<<? k) ((view x : BitVec 128) <<< (view k : Nat)) :=
  ⟨_, if_pos (by simpa [USize64.lt_iff_toNat_lt, USize64.le_iff_toNat_le, view] using h), view_shl x h⟩

theorem add_u128 (a b : u128) (h : (view a : BitVec 128).toNat + (view b : BitVec 128).toNat < 2 ^ 128) :
    Returns (a +? b) ((view a : BitVec 128) + view b) :=
  ⟨a + b, if_neg fun over => Nat.not_le.2 h (of_decide_eq_true over), rfl⟩

theorem sub_u128 (a b : u128) (h : (view b : BitVec 128).toNat ≤ (view a : BitVec 128).toNat) :
    Returns (a -? b) ((view a : BitVec 128) - view b) :=
  ⟨a - b, if_neg fun over => Nat.not_lt.2 h (of_decide_eq_true over), rfl⟩

theorem to_be_bytes_returns (x : u128) : Returns (Impl_10.to_be_bytes x) (Spec.u128_to_be_bytes (view x)) := by
  refine ⟨_, rfl, ?_⟩
  simp only [view, Vector.toList_map, Vector.toList_range, List.map_map, Spec.u128_to_be_bytes]
  refine List.map_congr_left (l := List.range 16) fun i _ => BitVec.eq_of_toNat_eq ?_
  simp [Nat.shiftRight_eq_div_pow, Nat.pow_mul, UInt128.toNat]

theorem from_le_bytes_returns (bytes : RustArray u8 16) :
    Returns (Impl_10.from_le_bytes bytes) (Spec.u128_from_le_bytes (view bytes)) := by
  refine ⟨_, rfl, ?_⟩
  simp only [view, Spec.u128_from_le_bytes, UInt128.ofNat]
  induction bytes.toVec.toList with
  | nil => rfl
  | cons byte rest ih =>
    rw [List.map_cons, List.foldr_cons, List.foldr_cons, ← ih]
    generalize List.foldr _ _ rest = high
    apply BitVec.eq_of_toNat_eq
    have small : byte.toNat < 2 ^ 8 := byte.toNat_lt
    have shifted : (high % 2 ^ 128) <<< 8 % 2 ^ 128 = (high % 2 ^ 120) <<< 8 := by omega
    rw [BitVec.toNat_or, BitVec.toNat_shiftLeft, BitVec.toNat_ofNat, BitVec.toNat_ofNat, shifted,
      BitVec.toNat_setWidth_of_le (by decide), UInt8.toNat_toBitVec, ← Nat.shiftLeft_add_eq_or_of_lt small]
    omega

end HaxAgrees
