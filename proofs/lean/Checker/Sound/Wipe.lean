import Checker.Sound.Step
import Checker.Sound.Writes

/-!
# Every byte of the stack that was stored to is marked dirty, or is zero

`Covers` says so of the bytes in `stored`, and each step preserves it with its own stores added.
-/

namespace Checker
open Cpu X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {stored : Word → Prop}

def Covers (c : Context) (w : World) (stored : Word → Prop) (m : Memory) (dirty : Nat) : Prop :=
  ∀ x, w.inStack x → stored x → m x = 0 ∨ ∃ i, dirty.testBit i = true ∧ x = w.frame c + .ofNat 64 i

theorem Covers.mono {fewer : Word → Prop} {m : Memory} {dirty : Nat} (covers : Covers c w stored m dirty)
    (subset : ∀ x, fewer x → stored x) : Covers c w fewer m dirty := fun x inside h => covers x inside (subset x h)

namespace Covers
variable {m : Memory} {h h' : Heap} {a : Word} {p : Place} {size : Nat} {bytes : Nat → Byte}

local notation:max stored " ∪ " a:max ", " size:max => fun x => stored x ∨ ∃ i < size, x = a + BitVec.ofNat 64 i

theorem markFinal {r : Reg} {l pos : Lin} (covers : Covers c w stored m h.dirty) (valid : w.Valid c)
    (place : (Place.output r l pos).Holds c w ρ a size) (found : h.markFinal pos size = some h') :
    Covers c w (stored ∪ a, size) (m.write a size bytes) h'.dirty := by
  obtain ⟨-, y, -, fits, at_⟩ := place
  have same : h'.dirty = h.dirty := by
    obtain ⟨_, -, rfl⟩ := Option.map_eq_some_iff.1 found
    simp only [Heap.advance, Bool.cond_eq_ite]; split <;> rfl
  intro x inside was
  have apart (i) (hi : i < size) : x ≠ a + .ofNat 64 i := fun is =>
    valid.place_stack (y + i) (by omega) (at_ i hi ▸ is ▸ inside)
  rw [m.write_outside _ apart, same]
  exact covers x inside (was.resolve_right fun ⟨i, hi, is⟩ => apart i hi is)

theorem storeData {d : Data} (covers : Covers c w stored m h.dirty) (valid : w.Valid c) (place : p.Holds c w ρ a size)
    (found : h.storeData c d size p = some h') : Covers c w (stored ∪ a, size) (m.write a size bytes) h'.dirty := by
  cases p <;> simp only [Heap.storeData, reduceCtorEq, Bool.cond_eq_ite, Option.ite_none_right_eq_some] at found
  exact covers.markFinal valid place found.2

theorem storeCell {k : Nat} {cell : Cell} (covers : Covers c w stored m h.dirty)
    (zero : cell = .lane ⟨0, []⟩ → ∀ i, bytes i = 0) :
    Covers c w (stored ∪ (w.frame c + .ofNat 64 k), cell.size) (m.write (w.frame c + .ofNat 64 k) cell.size bytes)
      (h.storeCell k cell).dirty := by
  obtain ⟨cells, dirty, written, ahead⟩ := h
  intro x inside was
  simp only [Heap.storeCell, Bool.cond_decide, Nat.lor_eq, Nat.xor_eq]
  by_cases here : ∃ i < cell.size, x = w.frame c + .ofNat 64 k + .ofNat 64 i
  · obtain ⟨i, hi, rfl⟩ := here
    rw [m.write_inside _ _ (by cases cell <;> simp [Cell.size]) hi]
    split
    · exact .inl (zero ‹_› i)
    · exact .inr ⟨k + i, by simp [testBit_bits, hi], add_ofNat_add ..⟩
  · rw [m.write_outside _ fun i hi is => here ⟨i, hi, is⟩]
    refine (covers x inside (was.resolve_right here)).imp_right fun ⟨j, set, is⟩ => ⟨j, ?_, is⟩
    have apart : ¬ (k ≤ j ∧ j < k + cell.size) := fun _ =>
      here ⟨j - k, by omega, by rw [is, add_ofNat_add]; congr 2; omega⟩
    split <;> simp only [Nat.testBit_xor, Nat.testBit_or, testBit_bits, apart, set] <;> rfl

theorem storeLane {o : Lin} {v : Vec} {x : Lane} (covers : Covers c w stored m h.dirty) (valid : w.Valid c)
    (place : p.Holds c w ρ a 16) (value : v.Holds c w ρ origin x) (found : h.storeLane c o p v = some h') :
    Covers c w (stored ∪ a, 16) (m.write a 16 x.get) h'.dirty := by
  unfold Heap.storeLane at found
  split at found
  · obtain ⟨k, hk, rfl⟩ := Option.map_eq_some_iff.1 found
    obtain ⟨k', hk', rfl, -⟩ := place
    obtain rfl : k' = k := by have := Lin.toNat?_sound hk ρ; omega
    exact covers.storeCell (cell := .lane _) fun is i => by cases is; rw [value]; exact constLane_zero _
  · obtain ⟨d, -, found⟩ := Option.bind_eq_some_iff.1 found
    exact covers.storeData valid place found

theorem storeLanes {o : Lin} {v : Nat → Vec} {x : Nat → Lane} {lanes n : Nat} (covers : Covers c w stored m h.dirty)
    (valid : w.Valid c) (place : p.Holds c w ρ a (16 * lanes)) (value : ∀ i, (v i).Holds c w ρ origin (x i)) (among : n ≤ lanes)
    (found : h.storeLanes c o p v n = some h') : Covers c w (stored ∪ a, (16 * n)) (writeLanes m a x n) h'.dirty := by
  induction n generalizing h' with
  | zero => cases found; exact covers.mono (by simp)
  | succ n ih =>
    obtain ⟨_, before, found⟩ := Option.bind_eq_some_iff.1 found
    refine ((ih (by omega) before).storeLane valid (place.lane among) (value n) found).mono ?_
    rintro _ (was | ⟨i, hi, rfl⟩)
    · exact .inl (.inl was)
    · by_cases earlier : i < 16 * n
      · exact .inl (.inr ⟨i, earlier, rfl⟩)
      · exact .inr ⟨i - 16 * n, by omega, by rw [add_ofNat_add]; congr 2; omega⟩

theorem storeWord {v : Scalar} (covers : Covers c w stored m h.dirty) (valid : w.Valid c) (place : p.Holds c w ρ a 8)
    (found : h.storeWord c p v = some h') : Covers c w (stored ∪ a, 8) (m.write a 8 bytes) h'.dirty := by
  unfold Heap.storeWord at found
  split at found <;> simp only [reduceCtorEq, Bool.cond_eq_ite, Option.ite_none_right_eq_some,
    Option.bind_eq_some_iff, Option.map_eq_some_iff] at found
  · obtain ⟨k, hk, n, -, rfl⟩ := found
    obtain ⟨k', hk', rfl, -⟩ := place
    obtain rfl : k' = k := by have := Lin.toNat?_sound hk ρ; omega
    exact covers.storeCell (cell := .word _ n) nofun
  · obtain ⟨_, -, -, found⟩ := found
    exact covers.markFinal valid place found

end Covers

variable {σ σ' : Sym} {s s' : State}

theorem Sym.alu_heap {dst : Reg} {op : AluOp} {x y : Scalar} (h : σ.alu c dst op x y = some σ') : σ'.heap = σ.heap := by
  unfold Sym.alu at h
  split at h
  iterate 3 cases h; rfl
  · unfold Sym.roundDown at h
    split at h <;> simp only [reduceCtorEq, Option.ite_some_none_eq_some] at h <;> exact h.2 ▸ rfl
  · obtain ⟨_, -, rfl⟩ := Option.map_eq_some_iff.1 h; rfl
  · simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨_, -, _, -, rfl⟩ := h; rfl

theorem Sym.execute_heap {p : Place} {op : Op} (quiet : op.stores = false) (h : σ.execute c p op = some σ') :
    σ'.heap = σ.heap := by
  cases op
  case store | store8 | vstore => cases quiet
  all_goals simp only [Sym.execute] at h
  case alu => obtain ⟨_, -, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, done, rfl⟩ := Option.map_eq_some_iff.1 h; exact (alu_heap done :)
  case jcc => obtain ⟨b, -, rfl⟩ := Option.map_eq_some_iff.1 h; cases b <;> rfl
  all_goals
    repeat' split at h
    all_goals
      try replace ⟨_, _, h⟩ := Option.bind_eq_some_iff.1 h
      first
      | cases h <;> rfl
      | obtain ⟨_, -, rfl⟩ := Option.map_eq_some_iff.1 h; rfl

theorem Covers.execute {p : Place} {op : Op} (covers : Covers c w stored s.mem σ.heap.dirty)
    (holds : σ.Holds c w ρ origin s)
    (place : ∀ writes a size, access op = some (writes, a, size) → p.Holds c w ρ (a.eval w.tables s) size)
    (h : σ.execute c p op = some σ') (executes : op.execute w.tables s = some s') :
    Covers c w (fun x => stored x ∨ Stored (op.accesses w.tables s) x) s'.mem σ'.heap.dirty := by
  have valid := holds.valid
  cases quiet : op.stores
  · rw [Op.execute_mem quiet executes, Sym.execute_heap quiet h]
    exact covers.mono fun _ was => was.resolve_right (Op.not_stored quiet)
  cases op <;> cases quiet <;> cases executes <;> have place := place _ _ _ rfl <;>
    simp only [Op.accesses, access, Option.toList, List.map, eventOf, if_true, stored_store, State.write]
  · obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.1 h
    exact covers.storeWord valid place found
  · simp only [Sym.execute] at h
    split at h <;> simp only [reduceCtorEq, Option.map_eq_some_iff] at h
    obtain ⟨_, found, rfl⟩ := h
    exact covers.storeData valid place found
  · obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.1 h
    exact covers.storeLanes valid place (holds.vec _) (Nat.le_refl _) found

theorem Covers.step {size : Nat} {op : Op} (covers : Covers c w stored s.mem σ.heap.dirty) (holds : σ.Holds c w ρ origin s)
    (h : σ.step c size op = some σ') (executes : op.execute w.tables { s with pc := s.pc + size } = some s') :
    Covers c w (fun x => stored x ∨ Stored (op.accesses w.tables s) x) s'.mem σ'.heap.dirty := by
  obtain ⟨p, placed, -, h⟩ := Sym.step_eq h
  have moved : (σ.setPc (σ.pc.add size)).Holds c w ρ origin { s with pc := s.pc + size } := by
    rw [holds.pc]; exact holds.setPc _
  exact Covers.execute (s := { s with pc := s.pc + size }) (σ := σ.setPc (σ.pc.add size)) covers
    moved (holds.place placed) h executes

end Checker
