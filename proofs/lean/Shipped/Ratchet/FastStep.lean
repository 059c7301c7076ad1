import KnownAnswers.Fast
import Shipped.Ratchet.Runs

/-! # The chain step in a form that the kernel can evaluate, for the controls -/

namespace Shipped.Ratchet
open Rust KnownAnswers KnownAnswers.Fast

/-- `n` bytes of ButterKnife's output, from `offset` on, for a packed key, tweak and state at the fork. -/
noncomputable def output (k t fork offset n : Nat) : Bytes n :=
  ⟨((List.range n).map fun i => strict ((offset + i) / 16) fun j =>
    BitVec.ofNat 8 (byte (branch k t fork (BitVec.ofNat 8 (j + 1))) ((offset + i) % 16))).toArray, by simp⟩

noncomputable def fastStep (state : Bytes 32) (i : U64) (_ : Bytes 80) : Bytes 32 × Bytes 80 :=
  let id := Bytes.part 16 16 state
  strict (pack (Bytes.part 0 16 state).toList) fun k => strict (pack id.toList) fun t =>
  strict (pack (Spec.u128_to_be_bytes (BitVec.setWidth 128 i))) fun block =>
  strict (rounds k t 0#8 (List.range 7) block) fun fork =>
  (Bytes.join (output k t fork 32 16) id, output k t fork 48 80)

theorem halves (a b : Spec.Block) (first : a.length = 16) (second : b.length = 16) :
    Spec.block_at (Spec.join a b) 0 = a ∧ Spec.block_at (Spec.join a b) 16 = b := by
  constructor <;> refine List.ext_getElem (by simp [Spec.block_at, *]) fun n _ within => ?_ <;>
    simp only [Spec.block_at, Spec.join, List.getElem_map, List.getElem_range] <;> rw [getD_map_range _ _ (by omega)]
  · rw [if_pos (by omega), Nat.zero_add, ← List.getElem_eq_getD]
  · rw [if_neg (by omega), Nat.add_sub_cancel_left, ← List.getElem_eq_getD]

theorem chain_step_fast : FExp.chain_step = fastStep := by
  funext state i _
  have gamma := halves (Bytes.part 16 16 state).toList (Spec.u128_to_be_bytes (BitVec.setWidth 128 i)) Vector.length_toList
    (by simp [Spec.u128_to_be_bytes])
  simp only [FExp.chain_step, fastStep, gamma, strict_eq, Spec.chain_step, Spec.fexp_step, Spec.first_call, butterknife_eq]
  refine Prod.ext (congrArg (Bytes.join · _) ?_) ?_ <;> refine Vector.ext fun n within => ?_ <;>
    simp only [FExp.first, output, Vector.getElem_ofFn, Vector.getElem_mk, List.getElem_toArray, List.getElem_map, List.getElem_range]
  · rw [Spec.block_at, getD_map_range _ _ within, getD_map_range _ _ (by omega), getD_map_range _ _ (by omega), Nat.zero_add]
    simp only [outputByte, strict_eq]
  · rw [getD_map_range _ _ within, getD_map_range _ _ (by omega), getD_map_range _ _ (by omega), ← Nat.add_assoc]
    simp only [outputByte, strict_eq]

theorem stateAfter_eq : stateAfter = fun chain n =>
    Nat.rec chain.state (fun n state => (chainStep state (chain.index + BitVec.ofNat 64 n)).1) n := by
  funext chain n
  induction n with
  | zero => rfl
  | succ n ih => rw [stateAfter, ih]

end Shipped.Ratchet
