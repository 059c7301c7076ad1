import HaxAgrees.Expand

/-! The modules `dext` and `skye`, function by function. -/

namespace HaxAgrees
open skye_specs.dext skye_specs.fexp skye_specs.skye

abbrev Bits := alloc.vec.Vec Bool alloc.alloc.Global

theorem xor_of_group_agrees (samples : RustSlice Bits) (start c t : usize)
    (inside : (view start : Nat) + view c ≤ (view samples : List _).length)
    (long : ∀ i < (view samples : List _).length, view t < ((view samples : List (List Bool)).getD i []).length) :
    Returns (xor_of_group samples start c t) (Spec.xor_of_group (view samples) (view start) (view c) (view t)) := by
  have := length_lt samples
  unfold xor_of_group Spec.xor_of_group; rw [List.range_eq_range']; run []
  views [*]; exact long _ (by omega)

/-- The last group of samples ends inside the list. -/
theorem group_inside {v c stride w p : Nat} (h : p < ((v - c) / stride + 1) * w) : p / w * stride ≤ v - c :=
  Nat.le_trans (Nat.mul_le_mul_right _ (Nat.le_of_lt_succ (Nat.div_lt_of_lt_mul (Nat.mul_comm _ _ ▸ h))))
    (Nat.div_mul_le_self _ _)

theorem dext_agrees (samples : RustSlice Bits) (w c : usize) (kept : RustSlice usize)
    (small : (view samples : List _).length * view w < 2 ^ 64) :
    Returns (dext samples w c kept) (Spec.dext (view samples) (view w) (view c) (view kept)) := by
  unfold dext Spec.dext; flatten
  refine (slice_len_returns samples).bind fun v hv => ?_
  refine any_returns (fun i => ((view samples : List (List Bool)).getD i []).length != view w)
    (fun i _ => by run []) fun _ ragged hragged => ?_
  refine (eq_returns c 0).bind fun _ zero => (le_returns v c).bind fun _ few => ?_
  views [] at hragged zero few
  refine Returns.ite (by same) (fun _ => by run []) fun valid => ?_
  clear hragged zero few
  simp only [Bool.or_eq_true, not_or, beq_iff_eq, decide_eq_true_eq, List.any_eq_true, not_exists, not_and,
    List.mem_range, bne_iff_ne, Decidable.not_not] at valid
  obtain ⟨⟨_, _⟩, wide⟩ := valid
  refine (div_ceil_returns c 2 (.inl rfl)).bind fun stride (hstride : _ = Spec.div_ceil (view c) 2) => ?_
  have : 0 < (view stride : Nat) := by rw [hstride, Spec.div_ceil]; omega
  rw [← hstride, ← hv]; clear hstride
  have := view_lt v
  have := Nat.div_le_self (view v - view c) (view stride)
  refine (sub_returns v c (by omega)).bind fun d hd => (div_returns d stride ‹_›).bind fun q hq => ?_
  rw [hd] at hq
  refine (add_returns q 1 (by bound)).bind fun b (hb : _ = (view q : Nat) + 1) => ?_
  rw [hq] at hb
  have : (view b : Nat) * view w < 2 ^ 64 := Nat.lt_of_le_of_lt (Nat.mul_le_mul_right _ (by omega)) small
  have inside {p : Nat} (h : p < view b * view w) : p / view w * view stride ≤ view v - view c := group_inside (hb ▸ h)
  rw [← hb]; clear hb hq hd
  refine (mul_returns b w ‹_›).bind fun count hcount => ?_
  refine (collect_returns hcount (g := fun p =>
    Spec.xor_of_group (view samples) (p / view w * view stride) (view c) (p % view w)) fun p less => ?_).bind
    fun bits hbits => ?_
  · have := inside less
    have positive : 0 < (view w : Nat) := Nat.pos_of_lt_mul_left less
    refine (div_returns p w positive).bind fun j hj => ?_
    rw [← hj] at this ⊢; clear hj
    run [xor_of_group_agrees]
    intro i less
    rw [wide i less]; views [*, Nat.mod_lt _ positive]
  refine (slice_len_returns kept).bind fun length hlength => ?_
  refine any_returns (fun i => decide (view b * view w ≤ (view kept : List Nat).getD i 0))
    (fun i _ => by run []) fun _ outside houtside => ?_
  views [] at houtside
  refine Returns.ite (by same) (fun _ => by run []) fun exist => ?_
  simp only [List.any_eq_true, not_exists, not_and, List.mem_range, decide_eq_true_eq, Nat.not_le] at exist
  rw [← hbits]
  replace hbits := congrArg List.length hbits
  rw [List.length_map, List.length_range] at hbits
  run []
  next_is ((List.range (view kept : List Nat).length).map fun i =>
    (view bits : List Bool).getD ((view kept : List Nat).getD i 0) false) <;> run []
  views [*]

theorem lsb_agrees (d : Sample) (w : usize) (h : (view w : Nat) < 128) :
    Returns (lsb d w) (Spec.lsb (view d) (view w)) := by
  unfold lsb Spec.lsb; run [block_at_agrees]
  views [*]
  exact (by decide +kernel : ∀ w < 128, (1#128).toNat ≤ (1#128 <<< w).toNat) _ h

theorem lsb_panics (d : Sample) (value : BitVec 128) : ¬ Returns (lsb d 128) value := by
  obtain ⟨bytes, unsized, same⟩ := unsize_returns d
  obtain ⟨block, read, _⟩ := block_at_agrees bytes 1 (by rw [same]; bound)
  have panics : lsb d 128 = .fail .integerOverflow := by
    rw [lsb, unsized]
    show skye_specs.block.block_at bytes 1 >>= _ = _
    rw [read]; rfl
  rintro ⟨_, returns, _⟩
  cases panics.symm.trans returns

theorem dext3_agrees (d1 d2 d3 : Sample) : Returns (dext3 d1 d2 d3) (Spec.dext3 (view d1) (view d2) (view d3)) := by
  unfold dext3 Spec.dext3; run [lsb_agrees]

theorem dext4_agrees (d1 d2 d3 d4 : Sample) :
    Returns (dext4 d1 d2 d3 d4) (Spec.dext4 (view d1) (view d2) (view d3) (view d4)) := by
  unfold dext4 Spec.dext4; run [lsb_agrees]

theorem has_zero_agrees (samples : RustSlice Sample) : Returns (has_zero samples) (Spec.has_zero (view samples)) := by
  unfold has_zero Spec.has_zero; run []
  any_is (fun i => (view samples : List Spec.Sample).getD i [] == List.replicate 32 0#8) <;> run []

theorem has_repeat_agrees (samples : RustSlice Sample) :
    Returns (has_repeat samples) (Spec.has_repeat (view samples)) := by
  unfold has_repeat Spec.has_repeat; run []
  any_is (fun i => (List.range i).any fun j =>
    (view samples : List Spec.Sample).getD j [] == (view samples : List _).getD i []) <;> run []
  rename_i i _
  any_is (fun j => (view samples : List Spec.Sample).getD j [] == (view samples : List _).getD (view i) []) <;> run []

theorem extract_agrees (samples : RustSlice Sample) : Returns (extract samples) (Spec.extract (view samples)) := by
  unfold extract Spec.extract; run [has_zero_agrees, has_repeat_agrees, dext3_agrees, dext4_agrees]
  all_goals first | rfl | (simp only [Bool.and_eq_true, bne_iff_ne] at *; bound)

theorem skye_agrees (samples : RustSlice Sample) (gamma : Gamma) (n : usize) (h : (view n : Nat) ≤ 2 ^ 64 - 32) :
    Returns (skye samples gamma n) (Spec.skye (view samples) (view gamma) (view n)) := by
  unfold skye Spec.skye
  refine (extract_agrees samples).bind fun key known => ?_
  rw [← known]
  cases key <;> simp only [view_ok, view_err, Except.bind] <;> run [fexp_agrees]

end HaxAgrees
