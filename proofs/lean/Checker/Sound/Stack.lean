import Checker.Sound.Step

/-! # A step that the checker takes keeps the stack pointer in the frame, and touches no stack below it -/

namespace Checker
open Cpu X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {σ σ' : Sym} {s : State}

/-- How far an address is above the lowest byte that the function may use. -/
def World.height (w : World) (a : Word) : Nat := (a - (w.top - .ofNat 64 stackSize)).toNat

def World.AboveStack (w : World) (sp : Word) (events : List Event) : Prop :=
  w.height sp ≤ stackSize ∧ ∀ event ∈ events, ∀ x, event.Touches x → w.height sp ≤ w.height x

theorem World.height_entry {k : Nat} (small : k ≤ stackSize) : w.height (w.top - .ofNat 64 k) = stackSize - k := by
  simp only [height, stackSize] at small ⊢
  bv_omega

theorem World.Valid.height_frame (valid : w.Valid c) :
    ∃ lowest, lowest + frameSize ≤ stackSize ∧ ∀ k ≤ frameSize, w.height (w.frame c + .ofNat 64 k) = lowest + k := by
  have : w.top.toNat % 2 ^ c.shape.alignLog < 2 ^ 6 :=
    Nat.lt_of_lt_of_le (Nat.mod_lt _ (Nat.two_pow_pos _)) (Nat.pow_le_pow_right (by omega) valid.alignLog)
  simp only [height, frame, stackSize, frameSize]
  generalize w.top.toNat % 2 ^ c.shape.alignLog = lost at this
  exact ⟨64 - lost, by omega, fun k _ => by bv_omega⟩

theorem Place.Holds.height {p : Place} {a : Word} {size i : Nat} (valid : w.Valid c) (h : p.Holds c w ρ a size)
    (other : ∀ l, p ≠ .frame l) (hi : i < size) : stackSize ≤ w.height (a + .ofNat 64 i) := by
  refine Nat.le_of_not_lt fun (inside : w.inStack _) => ?_
  cases p
  case frame l => exact other l rfl
  case table k =>
    rw [h.1, add_ofNat_add] at inside
    exact (valid.apart _ (valid.tables _ (by have := h.2; omega)).1).1 inside
  case input => exact (valid.apart _ (h.2 i hi)).1 inside
  case output =>
    obtain ⟨-, x, -, _, bytes⟩ := h
    exact valid.place_stack (x + i) (by omega) (bytes i hi ▸ inside)

theorem Sym.Holds.aboveStack {p : Place} (holds : σ.Holds c w ρ origin s) (h : σ.aboveStack c p = true) :
    w.height (s.gpr c.sp) ≤ stackSize ∧
      ∀ a size, p.Holds c w ρ a size → ∀ i < size, w.height (s.gpr c.sp) ≤ w.height (a + .ofNat 64 i) := by
  have value := holds.gpr c.sp
  obtain ⟨lowest, room, frame⟩ := holds.valid.height_frame
  unfold Sym.aboveStack at h
  split at h <;> simp only [reduceCtorEq, Option.any_eq_true, Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq] at h
  all_goals simp only [‹σ.getGpr c.sp = _›, Scalar.Holds, World.base] at value
  · obtain ⟨top, known, small, above⟩ := h
    rw [value, Lin.toNat?_sound known, BitVec.ofInt_natCast, frame top small]
    refine ⟨by omega, fun a size place i hi => ?_⟩
    split at above
    · obtain ⟨k, hk, rfl, _⟩ := place
      have := Lin.follows_sound holds.facts above
      rw [Lin.eval_plus] at this
      rw [add_ofNat_add, frame _ (by omega)]; omega
    · have := place.height holds.valid ‹_› hi; omega
  · obtain ⟨⟨rfl, depth, known, small⟩, other⟩ := h
    have known := Lin.toNat?_sound known ρ
    rw [Lin.eval_scale, Int.neg_one_mul, Int.neg_eq_comm] at known
    rw [value, Context.sp, ← holds.valid.top_eq, ← known, BitVec.ofInt_neg, BitVec.ofInt_natCast, ← BitVec.sub_eq_add_neg, World.height_entry (by omega)]
    refine ⟨by omega, fun a size place i hi => ?_⟩
    have := place.height holds.valid (fun l is => by rw [is] at other; cases other) hi; omega

theorem Sym.step_aboveStack {size : Nat} {op : Op} (h : σ.step c size op = some σ') (holds : σ.Holds c w ρ origin s) :
    w.AboveStack (s.gpr c.sp) (op.accesses w.tables s) := by
  obtain ⟨p, placed, above, h⟩ := Sym.step_eq h
  obtain ⟨inside, above⟩ := holds.aboveStack above
  refine ⟨inside, fun event mem x touches => ?_⟩
  obtain ⟨⟨writes, a, size⟩, operand, rfl⟩ := List.mem_map.1 mem
  obtain ⟨i, hi, rfl⟩ : ∃ i < size, x = a.eval w.tables s + .ofNat 64 i := by cases writes <;> exact touches
  exact above _ _ (holds.place placed _ _ _ (Option.mem_toList.1 operand)) i hi

theorem World.Valid.ret_aboveStack (valid : w.Valid c) : w.AboveStack w.top (retAccesses c.program.arch w.top) := by
  have top : w.height w.top = stackSize := by simpa using w.height_entry (Nat.zero_le _)
  refine ⟨Nat.le_of_eq top, fun event mem x touches => ?_⟩
  obtain ⟨i, hi, rfl⟩ := (mem_retAccesses mem ▸ touches : (Event.load ..).Touches x)
  exact top ▸ Nat.le_of_not_lt (valid.apart _ (valid.returnAddress i hi)).1

end Checker
