import Checker.Meaning
import Checker.Sound.Bytes

/-!
# The tweakey schedule by shuffles

`h` permutes bytes and has order 8. `L` is linear, so `L^r` of a byte is the XOR of two look-ups, one
for each nibble. Hence `Sum.keyed` is the specification's `STK`, and `Sum.shuffle` is `vpshufb`.
-/

namespace Checker
open Cpu X86

variable {e : Secrets} {origin : Nat}

@[simp] theorem toLane_ofFn (x : Lane) : toLane (List.ofFn x) = x := by
  funext i
  simp only [toLane, List.getD_eq_getElem?_getD, List.getElem?_ofFn, i.isLt, dite_true, Option.getD_some]

theorem toLane_range (f : Nat → Byte) (i : Fin 16) : toLane ((List.range 16).map f) i = f i := by
  simp [toLane]

theorem toLane_xor (a b : Spec.Block) (i : Fin 16) : toLane (Spec.xor a b) i = toLane a i ^^^ toLane b i :=
  toLane_range _ i

/-- Byte `i` of `h^p(x)` is this byte of `x`. -/
def source : Nat → Fin 16 → Fin 16
  | 0, i => i
  | p + 1, i => source p (Fin.ofNat 16 (Spec.H.getD i 0))

theorem toLane_h (a : Spec.Block) (i : Fin 16) : toLane (Spec.h a) i = toLane a (Fin.ofNat 16 (Spec.H.getD i 0)) := by
  have small : ∀ i : Fin 16, Spec.H.getD i 0 < 16 := by decide
  rw [Spec.h, toLane_range, toLane, Fin.val_ofNat, Nat.mod_eq_of_lt (small i)]; rfl

theorem toLane_tk1 (a : Spec.Block) (r : Nat) (i : Fin 16) : toLane (Spec.tk1 a r) i = toLane a (source r i) := by
  induction r generalizing i with
  | zero => rfl
  | succ r ih =>
    rw [show Spec.tk1 a (r + 1) = Spec.h (Spec.tk1 a r) by simp [Spec.tk1, List.range_succ], toLane_h, ih, source]

theorem toLane_tk2 (a : Spec.Block) (r : Nat) (i : Fin 16) :
    toLane (Spec.tk2 a r) i = Nat.repeat Spec.lfsr r (toLane a (source r i)) := by
  induction r generalizing i with
  | zero => rfl
  | succ r ih =>
    rw [Spec.tk2, List.range_succ (n := r), List.foldl_append, List.foldl_cons, List.foldl_nil, toLane_h, toLane_range]
    exact congrArg Spec.lfsr (ih _)

theorem permuted_apply (p : Nat) (x : Lane) (i : Fin 16) : permuted p x i = x (source p i) := by
  rw [permuted, toLane_tk1, toLane_ofFn]

@[simp] theorem permuted_zero (x : Lane) : permuted 0 x = x := funext (permuted_apply 0 x)

theorem lfsr_xor (a b : Byte) : Spec.lfsr (a ^^^ b) = Spec.lfsr a ^^^ Spec.lfsr b := by
  ext k hk
  cases k with
  | zero => simp [Spec.lfsr]; grind
  | succ k => simp [Spec.lfsr]

theorem lfsr_nibbles (r : Nat) (b : Byte) :
    Nat.repeat Spec.lfsr r b = Nat.repeat Spec.lfsr r (b &&& 0x0f) ^^^ Nat.repeat Spec.lfsr r (b &&& 0xf0) := by
  induction r with
  | zero => revert b; decide +kernel
  | succ r ih => simp only [Nat.repeat]; rw [← lfsr_xor, ← ih]

@[simp] theorem Sum.eval_const (c : Nat) : (Sum.mk c []).eval e origin = constLane c := rfl

@[simp] theorem constLane_zero (i : Fin 16) : constLane 0 i = 0#8 := by simp [constLane]

theorem Sum.eval_cons (c : Nat) (a : Atom) (atoms : List Atom) (i : Fin 16) :
    (Sum.mk c (a :: atoms)).eval e origin i = a.eval e origin i ^^^ (Sum.mk c atoms).eval e origin i := rfl

@[simp] theorem Sum.eval_atom (a : Atom) : (Sum.atom a).eval e origin = a.eval e origin := by
  funext i; simp [Sum.atom, Sum.eval_cons]

@[simp] theorem Sum.eval_key : Sum.key.eval e origin = e.key := by
  funext i
  simp only [Sum.key, Sum.eval_cons, Atom.eval, permuted_zero, Sum.eval_const, constLane_zero, BitVec.xor_zero]
  exact (lfsr_nibbles 0 _).symm

theorem Sum.keyed_cons (a : Atom) (front : List Atom) (call j r : Nat) (i : Fin 16) :
    (Sum.keyed (a :: front) call j r).eval e origin i = a.eval e origin i ^^^ (Sum.keyed front call j r).eval e origin i :=
  rfl

theorem Sum.keyed_nil (call : Nat) {j r : Nat} (hj : j ≤ 8) (hr : r < 16) (i : Fin 16) :
    (Sum.keyed [] call j r).eval e origin i =
      toLane (Spec.stk (List.ofFn e.key) (e.tweakOf (absolute origin call)) r (.ofNat 8 j)) i := by
  have order : ∀ r < 16, ∀ i, source (r.mod 8) i = source r i := by decide +kernel
  have rc : ∀ r < 16, ∀ j ≤ 8, List.ofFn (constLane (packedRc r j)) = Spec.rc r (.ofNat 8 j) := by decide +kernel
  simp only [Spec.stk, toLane_xor, toLane_tk1, toLane_tk2, toLane_ofFn, ← rc r hr j hj]
  rw [lfsr_nibbles]
  cases call <;>
    simp only [Sum.keyed, List.nil_append, Sum.eval_cons, Sum.eval_const, Nat.beq, cond_true, cond_false, Atom.eval,
      permuted_apply, order r hr, absolute, Secrets.tweakOf, toLane_ofFn] <;> ac_rfl

theorem indexOf_sound {x r : Nat} {l : List Nat} (h : indexOf x l = some r) : r < l.length ∧ x = l.getD r 0 := by
  induction l generalizing r with
  | nil => cases h
  | cons y rest ih =>
    simp only [indexOf, Bool.cond_eq_ite, Nat.beq_eq] at h
    split at h
    · cases h; simp [*]
    · obtain ⟨k, found, rfl⟩ := Option.map_eq_some_iff.1 h
      simpa using ih found

/-- A table whose rows follow one another by `L` has `L^r` of its first row in row `r`. -/
theorem table_row {tables : List Nat} {r : Nat} (hr : r < 16) (x : Fin 16)
    (next : ∀ r < 15, ∀ x, constLane (tables.getD (r + 1) 0) x = Spec.lfsr (constLane (tables.getD r 0) x)) :
    constLane (tables.getD r 0) x = Nat.repeat Spec.lfsr r (constLane (tables.getD 0 0) x) := by
  induction r with
  | zero => rfl
  | succ r ih => rw [next r (by omega), ih (by omega)]; rfl

theorem Atom.permute_sound {p : Nat} {a b : Atom} (h : a.permute p = some b) (i : Fin 16) :
    b.eval e origin i = a.eval e origin (source p i) := by
  unfold Atom.permute at h
  split at h <;> cases h <;> simp only [Atom.eval, permuted_apply, source]

theorem Sum.shuffle_sound {x y z : Sum} (h : x.shuffle y = some z) :
    z.eval e origin = LaneOp.vpshufb.apply (x.eval e origin) (y.eval e origin) := by
  funext i
  unfold Sum.shuffle at h
  split at h
  · obtain ⟨r, found, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨hr, rfl⟩ := indexOf_sound found
    have first : ∀ b : Byte, (b &&& 0x0f).msb = false ∧
        constLane (lowTables.getD 0 0) (Fin.ofNat 16 (b &&& 0x0f).toNat) = b &&& 0x0f := by decide +kernel
    rw [← Sum.atom]
    simp only [Sum.eval_atom, Sum.eval_const, Atom.eval, permuted_zero, LaneOp.apply, Nat.repeat, Lane.get]
    rw [table_row hr _ (by decide +kernel), (first _).1, (first _).2]; rfl
  · obtain ⟨r, found, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨hr, rfl⟩ := indexOf_sound found
    have first : ∀ b : Byte, (b >>> 4).msb = false ∧
        constLane (highTables.getD 0 0) (Fin.ofNat 16 (b >>> 4).toNat) = b &&& 0xf0 := by decide +kernel
    rw [← Sum.atom]
    simp only [Sum.eval_atom, Sum.eval_const, Atom.eval, permuted_zero, LaneOp.apply, Lane.get]
    rw [table_row hr _ (by decide +kernel), (first _).1, (first _).2]; rfl
  · rename_i atoms _ _ _
    simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨p, found, moved, all, rfl⟩ := h
    obtain ⟨hp, rfl⟩ := indexOf_sound found
    have mask : ∀ p < 8, ∀ i, (constLane (hMasks.getD p 0) i).msb = false ∧
        Fin.ofNat 16 (constLane (hMasks.getD p 0) i).toNat = source p i := by decide +kernel
    simp only [LaneOp.apply, Sum.eval_const, Lane.get, mask p hp i, Bool.false_eq_true, if_false]
    have each (atoms moved) (all : List.mapM (Atom.permute p) atoms = some moved) :
        (Sum.mk 0 moved).eval e origin i = (Sum.mk 0 atoms).eval e origin (source p i) := by
      induction atoms generalizing moved with
      | nil => cases all; simp
      | cons a rest ih =>
        simp only [List.mapM_cons, bind, Option.bind_eq_some_iff, pure, Option.some.injEq] at all
        obtain ⟨b, one, others, all, rfl⟩ := all
        rw [Sum.eval_cons, Sum.eval_cons, Atom.permute_sound one, ih _ all]
    exact each _ _ all
  · cases h

theorem Sum.nibbles_sound {x y z : Sum} (h : x.nibbles y = some z) (i : Fin 16) :
    z.eval e origin i = x.eval e origin i &&& y.eval e origin i := by
  have mask : ∀ i, constLane (everyByte 0x0f) i = 0x0f := by decide +kernel
  simp only [Sum.nibbles, Option.ite_none_left_eq_some, Decidable.not_not] at h
  obtain ⟨rfl, h⟩ := h
  rw [Sum.eval_const, mask]
  split at h
  · cases h; simp [‹x = _›, Atom.eval, Nat.repeat]
  · obtain ⟨rfl, rfl⟩ := Option.ite_some_none_eq_some.1 h
    have shift (high low : Byte) (half : Nat) (small : half < 2) :
        ((high ++ low) >>> 4).extractLsb' (8 * half) 8 &&& (0x0f : Byte) = (if half = 0 then low else high) >>> 4 := by
      apply BitVec.eq_of_getLsbD_eq
      intro k hk
      have bit : ∀ k < 8, (0x0f : Byte).getLsbD k = decide (k < 4) := by decide
      simp only [BitVec.getLsbD_and, BitVec.getLsbD_extractLsb', BitVec.getLsbD_ushiftRight, BitVec.getLsbD_append, bit k hk]
      grind
    simp only [Sum.eval_atom, Atom.eval, Lane.shiftWords]
    rw [shift _ _ _ (Nat.mod_lt _ (by omega))]
    split <;> exact congrArg (e.key · >>> 4) (Fin.ext (by simp only [Fin.val_ofNat]; omega))

theorem Sum.shiftWords_sound {x z : Sum} {count : Nat} (h : x.shiftWords count = some z) :
    z.eval e origin = (x.eval e origin).shiftWords count := by
  obtain ⟨⟨rfl, rfl⟩, rfl⟩ := Option.ite_some_none_eq_some.1 h
  simp [Atom.eval]

theorem shuffle_bigEndian (x : Lane) : LaneOp.vpshufb.apply x (constLane bigEndianMask) = bigEndian (x.word 0) := by
  funext i
  have mask : ∀ i, (constLane bigEndianMask i).msb = decide (i.val < 8) ∧
      (8 ≤ i.val → (constLane bigEndianMask i).toNat = 15 - i) := by decide +kernel
  simp only [LaneOp.apply, (mask i).1, decide_eq_true_eq, bigEndian, Spec.u128_to_be_bytes, toLane_range]
  split
  · ext k hk
    simp [BitVec.getLsbD_of_ge (x.word 0) (8 * (15 - i) + k) (by omega)]
  · rw [(mask i).2 (by omega), x.get_of_lt (by omega), ← x.byteOf_word (by omega)]
    ext k hk
    simp only [byteOf, BitVec.getElem_extractLsb', BitVec.getLsbD_setWidth]
    rw [decide_eq_true (p := _ < 128) (by omega), Bool.true_and]

end Checker
