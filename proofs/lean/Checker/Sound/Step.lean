import Checker.Sound.Values

/-!
# One symbolic step is one real step

If `Sym.step` succeeds then the `Op` executes, the relation holds again, and its accesses are
allowed and the same in all calls that are alike.
-/

namespace Checker
open Cpu X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {σ σ' : Sym} {s : State}

theorem Sym.Holds.execute {p : Place} {op : Op} (holds : σ.Holds c w ρ origin s)
    (place : ∀ writes a size, access op = some (writes, a, size) → p.Holds c w ρ (a.eval w.tables s) size)
    (h : σ.execute c p op = some σ') : ∃ s', op.execute w.tables s = some s' ∧ σ'.Holds c w ρ origin s' := by
  have valid := holds.valid
  have ho := holds.origin_eq
  cases op
  all_goals simp only [Sym.execute, Option.bind_eq_some_iff, Option.map_eq_some_iff, Option.some.injEq] at h
  case mov dst src =>
    have place a (is : src = .mem a) := place false a 8 (is ▸ rfl)
    obtain ⟨v, found, rfl⟩ := h
    exact ⟨_, rfl, holds.setGpr dst (holds.operand place found)⟩
  case store dst src =>
    obtain ⟨heap, found, rfl⟩ := h
    exact ⟨_, rfl, holds.setHeap (holds.heap.storeWord valid (place _ _ _ rfl) (holds.gpr src) found)⟩
  case lea dst src =>
    obtain ⟨⟨base, l⟩, found, rfl⟩ := h
    exact ⟨_, rfl, holds.setGpr dst (v := .offset base l) (Sym.address_sound holds found)⟩
  case alu op dst left src =>
    have place a (is : src = .mem a) := place false a 8 (is ▸ rfl)
    obtain ⟨v, found, _, result, rfl⟩ := h
    exact ⟨_, rfl, (holds.alu (holds.gpr left) (holds.operand place found) result).dropFlags⟩
  case cmp left right =>
    have place a (is : right = .mem a) := place false a 8 (is ▸ rfl)
    obtain ⟨v, found, _, result, rfl⟩ := h
    exact ⟨_, rfl, holds.setFlags
      (Sym.compare_sound (holds.gpr left) (holds.operand place found) result)⟩
  case shift op dst src count =>
    obtain ⟨t, term, rfl⟩ := h
    refine ⟨_, rfl, (holds.setGpr dst ?_).dropFlags⟩
    rw [Scalar.toTerm_sound (holds.gpr src) term]; rfl
  case bswap dst src =>
    obtain ⟨t, term, rfl⟩ := h
    exact ⟨_, rfl, holds.setGpr dst (v := .secret _) (congrArg byteSwap (Scalar.toTerm_sound (holds.gpr src) term))⟩
  case select cond dst yes no =>
    obtain ⟨v, found, rfl⟩ := h
    obtain ⟨b, test, value⟩ := holds.select (holds.gpr yes) (holds.gpr no) found
    exact ⟨_, congrArg (Option.map _) test, holds.setGpr dst value⟩
  case load8 _ dst src =>
    obtain ⟨d, found, rfl⟩ := h
    exact ⟨_, rfl, holds.setGpr dst (v := .lowByte d)
      ((byteOf_append ..).trans (holds.heap.loadByte ho holds.facts (place _ _ _ rfl) found))⟩
  case xor8 dst src =>
    have old := holds.gpr dst
    split at h <;> simp only [reduceCtorEq, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨y, found, d, result, rfl⟩ := h
    simp only [‹σ.getGpr dst = _›, Scalar.Holds] at old
    refine ⟨_, rfl, (holds.setGpr dst (v := .lowByte d) ((byteOf_append ..).trans ?_)).dropFlags⟩
    rw [Data.xor_sound result, old, holds.heap.loadByte ho holds.facts (place _ _ _ rfl) found]
  case store8 dst src =>
    have old := holds.gpr src
    split at h <;> simp only [reduceCtorEq, Option.map_eq_some_iff] at h
    obtain ⟨heap, found, rfl⟩ := h
    simp only [‹σ.getGpr src = _›, Scalar.Holds] at old
    exact ⟨_, rfl, holds.setHeap (holds.heap.storeData valid (by omega) (place _ _ _ rfl)
      (fun i hi => Nat.lt_one_iff.1 hi ▸ old) found)⟩
  case jmp target => exact ⟨_, rfl, h ▸ holds.setPc target⟩
  case jcc cond target =>
    obtain ⟨b, known, rfl⟩ := h
    refine ⟨_, congrArg (Option.map _) (holds.condition known), ?_⟩
    cases b
    · exact holds
    · exact holds.setPc target
  case ret => cases h
  case nop => exact ⟨_, rfl, h ▸ holds⟩
  case vector f lanes dst left right =>
    obtain ⟨_, found, rfl⟩ := h
    exact ⟨_, rfl, holds.setVec dst found fun _ among _ => holds.result place among⟩
  case vstore lanes dst src =>
    obtain ⟨_, found, rfl⟩ := h
    exact ⟨_, rfl, holds.setHeap (holds.heap.storeLanes valid ho (place _ _ _ rfl) (holds.vec src) (Nat.le_refl _) found)⟩
  case toVector dst src =>
    have old := holds.gpr src
    split at h <;> cases h
    rw [‹σ.getGpr src = _›] at old
    exact ⟨_, rfl, holds.setVec dst (n := 1) (lane := fun _ => some (.lowWord ..)) rfl
      fun _ _ _ is => Option.some.inj is ▸ (Lane.word_ofWords ..).trans old⟩
  case test left right =>
    have low := holds.vec left 0
    have high := holds.vec left 1
    split at h <;> simp only [reduceCtorEq, Option.ite_some_none_eq_some] at h
    obtain ⟨rfl, rfl⟩ := h
    simp only [‹σ.getLane left 0 = _›, ‹σ.getLane left 1 = _›, Vec.Holds] at low high
    refine ⟨_, rfl, holds.setFlags ?_⟩
    simp only [Flags.Holds, Term.eval, BitVec.and_self, ← low, ← high]
    cases (s.vec left 0).isZero <;> cases (s.vec left 1).isZero <;> rfl

theorem Sym.step_eq {size : Nat} {op : Op} (h : σ.step c size op = some σ') : ∃ p, σ.place c op = some p ∧
    σ.aboveStack c p = true ∧ (σ.setPc (σ.pc.add size)).execute c p op = some σ' := by
  simpa only [Sym.step, Option.bind_eq_some_iff, Bool.cond_eq_ite, Option.ite_none_right_eq_some] using h

theorem Sym.Holds.place {op : Op} {p : Place} (holds : σ.Holds c w ρ origin s) (placed : σ.place c op = some p)
    (writes : Bool) (a : Address) (size : Nat) (operand : access op = some (writes, a, size)) :
    p.Holds c w ρ (a.eval w.tables s) size := by
  simp only [Sym.place, operand, Option.bind_eq_some_iff, Option.filter_eq_some_iff] at placed
  obtain ⟨⟨base, l⟩, address, located, -⟩ := placed
  exact Sym.address_sound holds address ▸ locate_sound holds.valid holds.length holds.facts located

theorem Sym.step_sound {length : Nat} {op : Op} (h : σ.step c length op = some σ') (ρ : Valuation) (reference : World) :
    op ≠ .ret ∧ ∃ events, ∀ w origin s, w.Alike c.task reference → σ.Holds c w ρ origin s →
      op.accesses w.tables s = events ∧ (∀ event ∈ events, w.allows c.task event) ∧
      ∃ s', op.execute w.tables { s with pc := s.pc + length } = some s' ∧ σ'.Holds c w ρ origin s' := by
  obtain ⟨p, placed, -, h⟩ := Sym.step_eq h
  have other : op ≠ .ret := fun is => by rw [is] at h; cases h
  have moved {w origin s} (holds : σ.Holds c w ρ origin s) :
      (σ.setPc (σ.pc.add length)).Holds c w ρ origin { s with pc := s.pc + length } := holds.pc ▸ holds.setPc _
  refine ⟨other, ?_⟩
  simp only [Op.accesses]
  unfold Sym.place at placed
  split at placed <;> rename_i operand
  · exact ⟨[], fun w origin s _ holds => ⟨by rw [operand]; rfl, by simp, (moved holds).execute (by simp [operand]) h⟩⟩
  · rename_i writes a size
    simp only [Option.bind_eq_some_iff, Option.filter_eq_some_iff] at placed
    obtain ⟨⟨base, l⟩, address, located, writable⟩ := placed
    refine ⟨[eventOf writes (reference.base c base + .ofInt 64 (l.eval ρ)) size], fun w origin s alike holds => ?_⟩
    have place := locate_sound holds.valid holds.length holds.facts located
    rw [← locate_public alike located]
    rw [← Sym.address_sound holds address] at place ⊢
    refine ⟨by rw [operand]; rfl, List.forall_mem_singleton.2 ?_, (moved holds).execute (fun _ _ _ same => ?_) h⟩
    · cases writes
      · exact place.mayRead holds.valid
      · exact place.mayWrite holds.valid writable
    · cases operand.symm.trans same; exact place

end Checker
