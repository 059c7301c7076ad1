import HaxAgrees.Tactic

/-! The modules `block`, `aes` and `butterknife`, function by function. -/

namespace HaxAgrees
open skye_specs.block skye_specs.aes skye_specs.butterknife

theorem xor_agrees (a b : Block) : Returns (skye_specs.block.xor a b) (Spec.xor (view a) (view b)) := by
  unfold skye_specs.block.xor Spec.xor; run []

theorem block_at_agrees (bytes : RustSlice u8) (offset : usize)
    (h : (view offset : Nat) + 16 ≤ (view bytes : List _).length) :
    Returns (block_at bytes offset) (Spec.block_at (view bytes) (view offset)) := by
  have := length_lt bytes
  unfold block_at Spec.block_at; run []

theorem join_agrees (a b : Block) : Returns (join a b) (Spec.join (view a) (view b)) := by
  unfold join Spec.join; run []

theorem sbox_agrees (b : u8) : Returns (sbox b) (Spec.sbox (view b)) := by
  have table : view SBOX = Spec.SBOX := by decide +kernel
  have := (view b : BitVec 8).isLt
  unfold sbox Spec.sbox; run []

theorem sub_bytes_agrees (s : Block) : Returns (sub_bytes s) (Spec.sub_bytes (view s)) := by
  unfold sub_bytes Spec.sub_bytes; run [sbox_agrees]

theorem shift_rows_agrees (s : Block) : Returns (shift_rows s) (Spec.shift_rows (view s)) := by
  unfold shift_rows Spec.shift_rows; run []

theorem xtime_agrees (b : u8) : Returns (xtime b) (Spec.xtime (view b)) := by
  unfold xtime Spec.xtime; rw [apply_ite (_ ^^^ ·)]; run []

theorem below_agrees (s : Block) (i k : usize) (h : (view i : Nat) < 16 ∧ (view k : Nat) < 4) :
    Returns (below s i k) (Spec.below (view s) (view i) (view k)) := by
  unfold below Spec.below; run []

theorem mix_columns_agrees (s : Block) : Returns (mix_columns s) (Spec.mix_columns (view s)) := by
  unfold mix_columns Spec.mix_columns; run [below_agrees, xtime_agrees]

theorem round_agrees (s : Block) : Returns (round s) (Spec.round (view s)) := by
  unfold round Spec.round; run [sub_bytes_agrees, shift_rows_agrees, mix_columns_agrees]

theorem h_agrees (s : Block) : Returns (h s) (Spec.h (view s)) := by
  have table : view H = Spec.H := by decide +kernel
  unfold h Spec.h; run []
  views [*]
  exact (by decide : ∀ i < 16, Spec.H.getD i 0 < 16) _ ‹_›

theorem lfsr_agrees (b : u8) : Returns (lfsr b) (Spec.lfsr (view b)) := by
  unfold lfsr Spec.lfsr; run []

theorem tk1_agrees (tweak : Block) (r : usize) : Returns (tk1 tweak r) (Spec.tk1 (view tweak) (view r)) := by
  unfold tk1 Spec.tk1; rw [List.range_eq_range']; run [h_agrees]

theorem tk2_agrees (key : Block) (r : usize) : Returns (tk2 key r) (Spec.tk2 (view key) (view r)) := by
  unfold tk2 Spec.tk2; rw [List.range_eq_range' (n := view r)]; run []
  rename_i word _ _
  next_is ((List.range 16).map fun i => Spec.lfsr ((view word : List _).getD i 0#8)) <;> run [lfsr_agrees, h_agrees]

theorem rc_agrees (r : usize) (j : u8) (h : (view r : Nat) < 16) : Returns (rc r j) (Spec.rc (view r) (view j)) := by
  have table : view C = Spec.C := by decide +kernel
  unfold rc Spec.rc; run []
  rename_i c known
  rw [← table, ← known]; rfl

theorem stk_agrees (key tweak : Block) (r : usize) (j : u8) (h : (view r : Nat) < 16) :
    Returns (stk key tweak r j) (Spec.stk (view key) (view tweak) (view r) (view j)) := by
  unfold stk Spec.stk; run [tk1_agrees, tk2_agrees, rc_agrees, xor_agrees]

theorem trunk_agrees (key tweak block : Block) :
    Returns (trunk key tweak block) (Spec.trunk (view key) (view tweak) (view block)) := by
  unfold trunk Spec.trunk; rw [List.range_eq_range']; run [stk_agrees, xor_agrees, round_agrees]

theorem branch_agrees (key tweak fork : Block) (j : u8) :
    Returns (branch key tweak fork j) (Spec.branch (view key) (view tweak) (view fork) (view j)) := by
  unfold branch Spec.branch; flatten
  next_is ((List.range' 7 8).foldl (fun u r => Spec.round (Spec.xor u (Spec.stk (view key) (view tweak) r (view j))))
    (view fork)) <;> run [stk_agrees, xor_agrees, round_agrees]

theorem butterknife_agrees (key tweak block : Block) :
    Returns (butterknife key tweak block) (Spec.butterknife (view key) (view tweak) (view block)) := by
  unfold butterknife Spec.butterknife; run [trunk_agrees]
  rename_i fork _ _
  next_is ((List.range 8).map fun j => Spec.branch (view key) (view tweak) (view fork) (BitVec.ofNat 8 (j + 1)))
    <;> run [branch_agrees]

end HaxAgrees
