import Checker.Sound.Values

/-!
# One symbolic step is one real step

If `Sym.step` succeeds then the instruction executes, the relation holds again, and its accesses are
allowed and the same in all calls that are alike.
-/

namespace Checker
open X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {σ σ' : Sym} {s : State}

theorem Sym.Holds.execute {p : Place} {instr : Instr} (holds : σ.Holds c w ρ origin s)
    (place : ∀ writes a size, access instr = some (writes, a, size) → p.Holds c w ρ (a.eval w.tables s) size)
    (h : σ.execute c p instr = some σ') : ∃ s', X86.execute w.tables s instr = some s' ∧ σ'.Holds c w ρ origin s' := by
  have valid := holds.valid
  have ho := holds.origin_eq
  cases instr
  case vstore width dst src =>
    refine ⟨_, rfl, ?_⟩
    have place := place _ _ _ rfl
    cases width <;> simp only [Sym.execute, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    · obtain ⟨heap, low, rfl⟩ := h
      refine holds.setHeap ?_
      rw [Width.bytes, Memory.write_lane]
      exact holds.heap.storeLane valid ho place (holds.low src) low
    · obtain ⟨_, low, heap, high, rfl⟩ := h
      refine holds.setHeap ?_
      rw [Width.bytes, Memory.write_lanes]
      exact (holds.heap.storeLane valid ho place.low (holds.low src) low).storeLane valid ho place.high (holds.high src) high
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
  case alu op dst src =>
    have place a (is : src = .mem a) := place false a 8 (is ▸ rfl)
    obtain ⟨v, found, _, result, rfl⟩ := h
    exact ⟨_, rfl, (holds.alu (holds.gpr dst) (holds.operand place found) result).dropFlags⟩
  case cmp left right =>
    have place a (is : right = .mem a) := place false a 8 (is ▸ rfl)
    obtain ⟨v, found, _, result, rfl⟩ := h
    exact ⟨_, rfl, holds.setFlags
      (Sym.compare_sound (holds.gpr left) (holds.operand place found) result)⟩
  case inc dst =>
    obtain ⟨_, result, rfl⟩ := h
    exact ⟨_, rfl, (holds.alu (y := 1) (holds.gpr dst) (Scalar.number.2 (by simp)) result).dropFlags⟩
  case shift op dst count =>
    simp only [Option.ite_none_left_eq_some, Option.map_eq_some_iff] at h
    obtain ⟨moves, t, term, rfl⟩ := h
    refine ⟨_, if_neg moves, (holds.setGpr dst ?_).dropFlags⟩
    rw [Scalar.toTerm_sound (holds.gpr dst) term]; rfl
  case bswap dst =>
    obtain ⟨t, term, rfl⟩ := h
    exact ⟨_, rfl, holds.setGpr dst (v := .secret _) (congrArg byteSwap (Scalar.toTerm_sound (holds.gpr dst) term))⟩
  case cmov cond dst src =>
    obtain ⟨v, found, rfl⟩ := h
    obtain ⟨b, test, value⟩ := holds.select (holds.gpr src) (holds.gpr dst) found
    exact ⟨_, congrArg (Option.map _) test, holds.setGpr dst value⟩
  case load8 dst src =>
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
  case lfence => exact ⟨_, rfl, h ▸ holds⟩
  case vmovdqu width dst src =>
    have place a (is : src = .mem a) := place false a width.bytes (is ▸ rfl)
    exact ⟨_, rfl, holds.setLanes h (holds.lowLane place) (holds.highLane place)⟩
  case vmovq dst src =>
    have old := holds.gpr src
    split at h <;> cases h
    rw [‹σ.getGpr src = _›] at old
    exact ⟨_, rfl, holds.setYmm dst (u := .lowWord ..) ((Lane.word_ofWords ..).trans old) Vec.zero_holds⟩
  case vpbroadcastq width dst src =>
    exact ⟨_, rfl, holds.setLanes h (Vec.broadcast_sound (holds.low src)) fun _ => Vec.broadcast_sound (holds.low src)⟩
  case vbroadcasti128 dst src =>
    obtain ⟨v, found, rfl⟩ := h
    have value := holds.heap.loadLane valid ho holds.facts (place _ _ _ rfl) found
    exact ⟨_, rfl, holds.setYmm dst value value⟩
  case vextracti128 dst src lane =>
    refine ⟨_, rfl, h ▸ holds.setYmm dst ?_ Vec.zero_holds⟩
    split
    · exact holds.low src
    · exact holds.high src
  case lanewise op width dst left right =>
    have place a (is : right = .mem a) := place false a width.bytes (is ▸ rfl)
    refine ⟨_, rfl, ?_⟩
    cases clears : Sym.clears op left right <;> rw [clears] at h
    · refine holds.setLanes h (fun r h => ?_) fun wide r h => ?_ <;> obtain ⟨v, found, h⟩ := Option.bind_eq_some_iff.1 h
      · exact Vec.apply_sound valid ho (holds.low left) (holds.lowLane place v found) h
      · exact Vec.apply_sound valid ho (holds.high left) (holds.highLane place wide v found) h
    · cases h
      unfold Sym.clears at clears
      split at clears <;> simp only [Nat.beq_eq, reduceCtorEq] at clears
      simp only [clears, VOperand.eval, LaneOp.apply, BitVec.xor_self]
      cases width <;> exact holds.setYmm dst Vec.zero_holds Vec.zero_holds
  case vpsrlw width dst src count =>
    exact ⟨_, rfl, holds.setLanes h (Vec.shiftWords_sound (holds.low src)) fun _ => Vec.shiftWords_sound (holds.high src)⟩
  case vptest left right =>
    have low := holds.low left
    have high := holds.high left
    split at h <;> simp only [reduceCtorEq, Option.ite_some_none_eq_some] at h
    obtain ⟨rfl, rfl⟩ := h
    simp only [‹σ.getYmm left = _›, Vec.Holds] at low high
    refine ⟨_, rfl, holds.setFlags ?_⟩
    simp only [Flags.Holds, Term.eval, BitVec.and_self, ← low, ← high]
    cases (s.ymm left).1.isZero <;> cases (s.ymm left).2.isZero <;> rfl

def eventOf (writes : Bool) (a : Word) (size : Nat) : Event := if writes then .store a size else .load a size

theorem accesses_eq {instr : Instr} (tables : Word) (s : State) (other : instr ≠ .ret) :
    instr.accesses tables s = (access instr).toList.map fun (writes, a, size) => eventOf writes (a.eval tables s) size := by
  cases instr
  case ret => contradiction
  case mov _ src | alu _ _ src | cmp _ src | vmovdqu _ _ src | lanewise _ _ _ _ src => cases src <;> rfl
  all_goals rfl

theorem Sym.step_eq {line : Line} (h : σ.step c line = some σ') : ∃ p, σ.place c line.instr = some p ∧
    σ.aboveStack p = true ∧ (σ.setPc (σ.pc.add line.size)).execute c p line.instr = some σ' := by
  simpa only [Sym.step, Option.bind_eq_some_iff, Bool.cond_eq_ite, Option.ite_none_right_eq_some] using h

theorem Sym.Holds.place {instr : Instr} {p : Place} (holds : σ.Holds c w ρ origin s) (placed : σ.place c instr = some p)
    (writes : Bool) (a : Address) (size : Nat) (operand : access instr = some (writes, a, size)) :
    p.Holds c w ρ (a.eval w.tables s) size := by
  simp only [Sym.place, operand, Option.bind_eq_some_iff, Option.filter_eq_some_iff] at placed
  obtain ⟨⟨base, l⟩, address, located, -⟩ := placed
  exact Sym.address_sound holds address ▸ locate_sound holds.valid holds.length holds.facts located

theorem Sym.step_sound {line : Line} (h : σ.step c line = some σ') (ρ : Valuation) (reference : World) :
    line.instr ≠ .ret ∧ ∃ events, ∀ w origin s, w.Alike c.task reference → σ.Holds c w ρ origin s →
      line.instr.accesses w.tables s = events ∧ (∀ event ∈ events, w.allows c.task event) ∧
      ∃ s', X86.execute w.tables { s with pc := s.pc + line.size } line.instr = some s' ∧ σ'.Holds c w ρ origin s' := by
  obtain ⟨p, placed, -, h⟩ := Sym.step_eq h
  have other : line.instr ≠ .ret := fun is => by rw [is] at h; cases h
  have moved {w origin s} (holds : σ.Holds c w ρ origin s) :
      (σ.setPc (σ.pc.add line.size)).Holds c w ρ origin { s with pc := s.pc + line.size } := holds.pc ▸ holds.setPc _
  refine ⟨other, ?_⟩
  simp only [accesses_eq _ _ other]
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
