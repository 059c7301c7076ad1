import Checker.Sound.Step
import X86.Facts

/-!
# Every byte of the stack that was stored to is marked dirty, or is zero

`Covers` says so of the bytes in `stored`, and each step preserves it with its own stores added.
-/

namespace Checker
open X86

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
  · simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨_, -, _, -, rfl⟩ := h; rfl

theorem Sym.setLanes_heap {width : Width} {dst : Reg} {low high : Option Vec} (h : σ.setLanes width dst low high = some σ') :
    σ'.heap = σ.heap := by
  cases low <;> cases width <;> cases high <;> cases h <;> rfl

theorem Sym.execute_heap {p : Place} {instr : Instr} (quiet : instr.stores = false) (h : σ.execute c p instr = some σ') :
    σ'.heap = σ.heap := by
  cases instr
  case store | store8 | vstore => cases quiet
  case vmovdqu | vpbroadcastq | vpsrlw => exact setLanes_heap h
  all_goals simp only [Sym.execute, Bool.cond_eq_ite] at h
  case alu => obtain ⟨_, -, h⟩ := Option.bind_eq_some_iff.1 h; obtain ⟨_, done, rfl⟩ := Option.map_eq_some_iff.1 h; exact (alu_heap done :)
  case inc => obtain ⟨_, done, rfl⟩ := Option.map_eq_some_iff.1 h; exact (alu_heap done :)
  case jcc => obtain ⟨b, -, rfl⟩ := Option.map_eq_some_iff.1 h; cases b <;> rfl
  case lanewise => split at h; cases h; rfl; exact setLanes_heap h
  all_goals
    repeat' split at h
    all_goals
      try replace ⟨_, _, h⟩ := Option.bind_eq_some_iff.1 h
      first
      | cases h <;> rfl
      | obtain ⟨_, -, rfl⟩ := Option.map_eq_some_iff.1 h; rfl

theorem Covers.execute {p : Place} {instr : Instr} (covers : Covers c w stored s.mem σ.heap.dirty)
    (holds : σ.Holds c w ρ origin s)
    (place : ∀ writes a size, access instr = some (writes, a, size) → p.Holds c w ρ (a.eval w.tables s) size)
    (h : σ.execute c p instr = some σ') (executes : X86.execute w.tables s instr = some s') :
    Covers c w (fun x => stored x ∨ Stored (instr.accesses w.tables s) x) s'.mem σ'.heap.dirty := by
  have valid := holds.valid
  cases quiet : instr.stores
  · rw [execute_mem quiet executes, Sym.execute_heap quiet h]
    exact covers.mono fun _ was => was.resolve_right (Instr.not_stored quiet)
  cases instr <;> cases quiet <;> cases executes <;> have place := place _ _ _ rfl <;>
    simp only [Instr.accesses, stored_store, State.write]
  · obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.1 h
    exact covers.storeWord valid place found
  · simp only [Sym.execute] at h
    split at h <;> simp only [reduceCtorEq, Option.map_eq_some_iff] at h
    obtain ⟨_, found, rfl⟩ := h
    exact covers.storeData valid place found
  · rename_i width dst src _
    cases width <;> simp only [Sym.execute, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    · obtain ⟨_, low, rfl⟩ := h
      rw [Width.bytes, Memory.write_lane]
      exact covers.storeLane valid place (holds.low src) low
    · obtain ⟨_, low, _, high, rfl⟩ := h
      rw [Width.bytes, Memory.write_lanes]
      refine ((covers.storeLane valid place.low (holds.low src) low).storeLane valid place.high (holds.high src) high).mono ?_
      rintro x (was | ⟨i, hi, rfl⟩)
      · exact .inl (.inl was)
      · by_cases first : i < 16
        · exact .inl (.inr ⟨i, first, rfl⟩)
        · exact .inr ⟨i - 16, by omega, .trans (by congr 2; omega) (add_ofNat_add _ 16 _).symm⟩

theorem Covers.step {line : Line} (covers : Covers c w stored s.mem σ.heap.dirty) (holds : σ.Holds c w ρ origin s)
    (h : σ.step c line = some σ') (executes : X86.execute w.tables { s with pc := s.pc + line.size } line.instr = some s') :
    Covers c w (fun x => stored x ∨ Stored (line.instr.accesses w.tables s) x) s'.mem σ'.heap.dirty := by
  obtain ⟨p, placed, -, h⟩ := Sym.step_eq h
  have moved : (σ.setPc (σ.pc.add line.size)).Holds c w ρ origin { s with pc := s.pc + line.size } := by
    rw [holds.pc]; exact holds.setPc _
  exact Covers.execute (s := { s with pc := s.pc + line.size }) (σ := σ.setPc (σ.pc.add line.size)) covers
    moved (holds.place placed) h executes

end Checker
