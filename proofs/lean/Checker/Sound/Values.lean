import Checker.Sound.Store

/-! # The setters, conditions and operations of `Checker.Step` are sound -/

namespace Checker
open X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {facts : List Lin} {σ σ' : Sym} {s : State}

theorem entry_update {α β : Type} {P : β → α → Prop} {l : List α} {f : Nat → β} {d x : α} {y : β} (r : Nat)
    (default : ∀ y, P y d) (old : ∀ q, P (f q) (entry l d q)) (new : P y x) (q : Nat) :
    P (if q = r then y else f q) (entry (update l x r) d q) := by
  have := old q
  simp only [entry_eq, update_eq] at this ⊢
  grind

theorem Vec.zero_holds : Vec.zero.Holds c w ρ origin .zero := funext fun i => (constLane_zero i).symm

theorem settle_sound {l : Lin} {b : Bool} (hold : Lin.Hold ρ facts) (h : settle facts l = some b) :
    b = decide (0 ≤ l.eval ρ) := by
  obtain ⟨depth, -, found⟩ := List.exists_of_findSome?_eq_some h
  have yes := Lin.followsWithin_sound (goal := l) (depth := depth) hold
  have no := Lin.followsWithin_sound (goal := below l (.of 0)) (depth := depth) hold
  simp only [below, Lin.eval_plus, Lin.eval_sub, Lin.eval_of] at no found
  grind

theorem settle_below {x y : Lin} {b : Bool} (hold : Lin.Hold ρ facts) (h : settle facts (below x y) = some b) :
    b = decide (x.eval ρ < y.eval ρ) := by
  simp only [settle_sound hold h, below, Lin.eval_plus, Lin.eval_sub, decide_eq_decide]; omega

theorem settleEqual_sound {x y : Lin} {b : Bool} (hold : Lin.Hold ρ facts) (h : settleEqual facts x y = some b) :
    b = decide (x.eval ρ = y.eval ρ) := by
  have less := @settle_below ρ facts x y
  have more := @settle_below ρ facts y x
  unfold settleEqual at h
  split at h <;> cases h <;> grind

theorem isWord_sound {l : Lin} (hold : Lin.Hold ρ facts) (h : isWord facts l = true) :
    ((BitVec.ofInt 64 (l.eval ρ)).toNat : Int) = l.eval ρ := by
  obtain ⟨k, hk, fits⟩ := within_sound hold h
  rw [Lin.eval_of] at fits
  rw [BitVec.toNat_ofInt]; omega

theorem Vec.apply_sound {op : LaneOp} {u v r : Vec} {x y : Lane} {o : Lin} (valid : w.Valid c) (ho : o.eval ρ = origin)
    (hu : u.Holds c w ρ origin x) (hv : v.Holds c w ρ origin y) (h : Vec.apply c o op u v = some r) :
    r.Holds c w ρ origin (op.apply x y) := by
  have low (k : Nat) : (constLane k).word 0 = .ofNat 64 k := word_ext fun i hi => by
    rw [Lane.byteOf_word _ hi]
    apply BitVec.eq_of_getLsbD_eq
    intro j hj
    simp only [constLane, byteOf, BitVec.getLsbD_extractLsb', BitVec.getLsbD_ofNat, Nat.testBit_shiftRight]
    rw [decide_eq_true (p := _ < 64) (by omega), Bool.true_and]
  unfold Vec.apply at h
  split at h
  · obtain ⟨z, result, rfl⟩ := Option.map_eq_some_iff.1 h
    rw [hu, hv]; exact (Sum.apply_sound valid.seeded result).symm
  · simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨a, ha, b, hb, d, h, rfl⟩ := h
    intro i
    rw [Data.xor_sound h, ← Vec.toData_sound ho hu ha, ← Vec.toData_sound ho hv hb]; rfl
  iterate 2
    cases h
    simp only [Vec.Holds, Sum.eval_const] at hu hv
    simp only [Vec.Holds, LaneOp.apply, Lane.word_ofWords, hu, hv, low, Lin.eval_plus, BitVec.ofInt_add, BitVec.ofInt_natCast]
    ac_rfl
  · rw [Option.ite_none_right_eq_some] at h
    obtain ⟨⟨rfl, rfl⟩, h⟩ := h
    simp only [Vec.Holds, Sum.eval_const, ← valid.first c] at hu hv
    rw [hv, shuffle_bigEndian, hu]
    simp only [Bool.cond_eq_ite, Bool.and_eq_true] at h
    split at h
    · rename_i indexed
      cases h
      simp [Vec.Holds, Atom.eval, valid.indexed indexed.1, Lin.same_sound indexed.2]
    · obtain ⟨k, hk, rfl⟩ := Option.map_eq_some_iff.1 h
      have hk := Lin.toNat?_sound hk ρ
      rw [Lin.eval_sub] at hk
      simp only [Vec.Holds, Sum.eval_atom, Atom.eval, ← BitVec.ofInt_natCast]
      congr 3; omega
  · cases h

theorem Vec.shiftWords_sound {v : Vec} {x : Lane} {count : Nat} (holds : v.Holds c w ρ origin x) (r : Vec)
    (h : v.shiftWords count = some r) : r.Holds c w ρ origin (x.shiftWords count) := by
  cases v <;> simp only [Vec.shiftWords, reduceCtorEq, Option.map_eq_some_iff] at h
  obtain ⟨z, h, rfl⟩ := h
  rw [holds]; exact (Sum.shiftWords_sound h).symm

theorem Vec.broadcast_sound {v : Vec} {x : Lane} (holds : v.Holds c w ρ origin x) (r : Vec)
    (h : v.broadcast = some r) : r.Holds c w ρ origin (.ofWords (x.word 0) (x.word 0)) := by
  cases v <;> cases h
  exact (Lane.word_ofWords ..).trans holds

theorem Sym.compare_sound {u v : Scalar} {x y : Word} {f : Flags} (hu : u.Holds c w ρ origin x)
    (hv : v.Holds c w ρ origin y) (h : Sym.compare u v = some f) :
    f.Holds w ρ origin (decide (x.toNat < y.toNat)) (x == y) := by
  unfold Sym.compare at h
  split at h
  · cases h; rw [Scalar.number.1 hu, Scalar.number.1 hv]; exact ⟨rfl, rfl⟩
  · simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨a, ha, b, hb, rfl⟩ := h
    simp only [Flags.Holds, Term.eval, AluOp.apply, ← Scalar.toTerm_sound hu ha, ← Scalar.toTerm_sound hv hb]
    exact congrArg some (Bool.eq_iff_iff.2 (by simp))

namespace Sym.Holds
variable (holds : σ.Holds c w ρ origin s)
include holds

theorem setPc (pc : Nat) : (σ.setPc pc).Holds c w ρ origin { s with pc } := { holds with pc := rfl }

theorem setGpr (r : Reg) {v : Scalar} {x : Word} (h : v.Holds c w ρ origin x) :
    (σ.setGpr r v).Holds c w ρ origin (s.setGpr r x) :=
  { holds with gpr := entry_update (P := Scalar.Holds c w ρ origin) r (fun _ => by trivial) holds.gpr h }

theorem setFlags {f : Flags} {cf zf : Option Bool} (h : f.Holds w ρ origin cf zf) :
    (σ.setFlags f).Holds c w ρ origin (s.setFlags cf zf) := { holds with flags := h }

theorem dropFlags {cf zf : Option Bool} : (σ.setFlags .unknown).Holds c w ρ origin (s.setFlags cf zf) :=
  holds.setFlags (f := .unknown) trivial

theorem setHeap {heap : Heap} {m : Memory} (h : heap.Holds c w ρ origin m) :
    (σ.setHeap heap).Holds c w ρ origin { s with mem := m } := { holds with heap := h }

theorem assume {fact : Lin} (h : 0 ≤ fact.eval ρ) : (σ.assume fact).Holds c w ρ origin s :=
  { holds with facts := List.forall_mem_cons.2 ⟨h, holds.facts⟩ }

theorem setYmm (r : Reg) {u v : Vec} {x y : Lane} (hu : u.Holds c w ρ origin x) (hv : v.Holds c w ρ origin y) :
    (σ.setYmm r u v).Holds c w ρ origin (s.setYmm .ymm r x y) :=
  have both := entry_update (P := fun (x : Lane × Lane) (v : Vec × Vec) => v.1.Holds c w ρ origin x.1 ∧ v.2.Holds c w ρ origin x.2)
    (x := (u, v)) (y := (x, y)) (d := (.unknown, .unknown)) (l := σ.ymm) (f := s.ymm) r
    (fun _ => ⟨trivial, trivial⟩) (fun q => ⟨holds.low q, holds.high q⟩) ⟨hu, hv⟩
  { holds with low := fun q => (both q).1, high := fun q => (both q).2 }

theorem setLanes {width : Width} {r : Reg} {u v : Option Vec} {x y : Lane} (h : σ.setLanes width r u v = some σ')
    (hu : ∀ low, u = some low → low.Holds c w ρ origin x)
    (hv : width = .ymm → ∀ high, v = some high → high.Holds c w ρ origin y) :
    σ'.Holds c w ρ origin (s.setYmm width r x y) := by
  unfold Sym.setLanes at h
  split at h
  · cases h
  · cases h; exact holds.setYmm r (hu _ rfl) Vec.zero_holds
  · obtain ⟨high, known, rfl⟩ := Option.map_eq_some_iff.1 h
    exact holds.setYmm r (hu _ rfl) (hv rfl _ known)

theorem condition {cond : Cond} {b : Bool} (h : σ.condition cond = some b) : cond.test s.cf s.zf = some b := by
  have flags := holds.flags
  unfold Sym.condition at h
  split at h
  case h_2 => cases h
  rename_i x y known
  rw [known] at flags
  simp only [Bool.cond_eq_ite, Option.ite_none_right_eq_some, Bool.and_eq_true] at h
  obtain ⟨⟨hx, hy⟩, h⟩ := h
  have hx := isWord_sound holds.facts hx
  have hy := isWord_sound holds.facts hy
  have cf : s.cf = some (decide (x.eval ρ < y.eval ρ)) :=
    flags.1.trans (congrArg some (decide_eq_decide.2 (by omega)))
  have zf : s.zf = some (decide (x.eval ρ = y.eval ρ)) :=
    flags.2.trans (congrArg some (Bool.eq_iff_iff.2 (by rw [beq_iff_eq, ← BitVec.toNat_inj, decide_eq_true_eq]; omega)))
  clear hx hy flags
  cases cond <;> simp only [settleCond, Option.map_eq_some_iff] at h <;> try obtain ⟨_, h, rfl⟩ := h
  all_goals
    first | rw [settle_below holds.facts h] | rw [settleEqual_sound holds.facts h]
    simp only [Cond.test, cf, zf, Option.map_some, bind, Option.bind_some, Option.some.injEq] <;> grind

theorem select {cond : Cond} {u v r : Scalar} {x y : Word} (hu : u.Holds c w ρ origin x) (hv : v.Holds c w ρ origin y)
    (h : σ.select cond u v = some r) :
    ∃ b, cond.test s.cf s.zf = some b ∧ r.Holds c w ρ origin (if b then x else y) := by
  have flags := holds.flags
  unfold Sym.select at h
  split at h
  case h_3 =>
    obtain ⟨b, known, rfl⟩ := Option.map_eq_some_iff.1 h
    exact ⟨b, holds.condition known, by cases b <;> assumption⟩
  all_goals
    simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨a, ha, b, hb, rfl⟩ := h
    simp only [‹σ.flags = _›, Flags.Holds] at flags
    simp [Cond.test, flags, Scalar.Holds, Term.eval, ← Scalar.toTerm_sound hu ha, ← Scalar.toTerm_sound hv hb] <;> grind

theorem roundDown {dst : Reg} {mask l : Lin} {base : Base} (h : σ.roundDown c dst mask base l = some σ') :
    σ'.Holds c w ρ origin (s.setGpr dst ((w.base c base + .ofInt 64 (l.eval ρ)) &&& .ofInt 64 (mask.eval ρ))) := by
  cases base <;> simp only [Sym.roundDown, reduceCtorEq, Option.ite_some_none_eq_some] at h
  case entry r =>
    obtain ⟨⟨rfl, hmask, whole⟩, rfl⟩ := h
    apply holds.setGpr
    simp only [Scalar.Holds, Lin.eval_plus, Lin.same_sound hmask, Lin.eval_of]
    rw [Lin.same_sound whole, Lin.eval_scale, and_neg_pow_add _ _ holds.valid.alignLog, BitVec.ofInt_add, BitVec.ofInt_natCast]
    simp only [World.base, World.frame]
    grind
  case zero =>
    obtain ⟨⟨hmask, nonneg, rest⟩, rfl⟩ := h
    have nonneg := Lin.follows_sound holds.facts nonneg
    obtain ⟨k, hk, small⟩ := within_sound holds.facts rest
    simp only [Lin.eval_sub, Lin.eval_scale, Lin.eval_of] at hk small
    have bound : 2 ^ c.shape.vectorLog ≤ 2 ^ 6 := Nat.pow_le_pow_right (by omega) holds.valid.vectorLog
    refine (holds.setGpr dst ?_).assume ?_
    · rw [Scalar.number, Lin.same_sound hmask, Lin.eval_of, Lin.eval_scale, Int.sub_eq_iff_eq_add.1 hk, BitVec.ofInt_add,
        BitVec.ofInt_natCast, ← BitVec.add_assoc, and_neg_pow_add _ _ holds.valid.vectorLog]
      simp [World.base, Nat.mod_eq_of_lt (show k < 2 ^ 64 by omega), Nat.mod_eq_of_lt (show k < 2 ^ c.shape.vectorLog by omega)]
    · rw [Lin.eval_scale]
      generalize 2 ^ c.shape.vectorLog = unit at hk small
      refine Int.mul_nonneg (by omega) (Int.not_lt.1 fun negative => ?_)
      have := Int.mul_le_mul_of_nonneg_left (Int.le_sub_one_of_lt negative) (Int.natCast_nonneg unit)
      omega

theorem alu {dst : Reg} {op : AluOp} {u v : Scalar} {x y : Word} (hu : u.Holds c w ρ origin x)
    (hv : v.Holds c w ρ origin y) (h : σ.alu c dst op u v = some σ') :
    σ'.Holds c w ρ origin (s.setGpr dst (op.apply x y)) := by
  have zero : w.base c .zero = 0 := rfl
  unfold Sym.alu at h
  split at h
  iterate 3
    cases h
    apply holds.setGpr
    simp only [Scalar.Holds, zero] at hu hv
    simp only [Scalar.Holds, AluOp.apply, hu, hv, Lin.eval_add, Lin.eval_sub, BitVec.ofInt_add, ofInt_sub]
    grind
  · rw [hu, Scalar.number.1 hv]; exact holds.roundDown h
  · simp only [Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨a, ha, b, hb, rfl⟩ := h
    rw [Scalar.toTerm_sound hu ha, Scalar.toTerm_sound hv hb]
    exact holds.setGpr dst (v := .secret _) rfl

theorem operand {p : Place} {src : Operand} {v : Scalar}
    (place : ∀ a, src = .mem a → p.Holds c w ρ (a.eval w.tables s) 8) (h : σ.operand c p src = some v) :
    v.Holds c w ρ origin (src.eval w.tables s) := by
  cases src <;> simp only [Sym.operand] at h
  case reg r => cases h; exact holds.gpr r
  case imm => cases h; exact Scalar.number.2 (by rw [Lin.eval_of]; rfl)
  case mem a => exact holds.heap.loadWord holds.valid (place a rfl) h

theorem lowLane {p : Place} {src : VOperand} {width : Width}
    (place : ∀ a, src = .mem a → p.Holds c w ρ (a.eval w.tables s) width.bytes) (v : Vec)
    (h : σ.lowLane c p src = some v) : v.Holds c w ρ origin (src.eval w.tables s).1 := by
  cases src
  case reg r => cases h; exact holds.low r
  case mem a =>
    refine holds.heap.loadLane holds.valid holds.origin_eq holds.facts ?_ h
    cases width
    · exact place a rfl
    · exact (place a rfl).low

theorem highLane {p : Place} {src : VOperand} {width : Width}
    (place : ∀ a, src = .mem a → p.Holds c w ρ (a.eval w.tables s) width.bytes) (wide : width = .ymm) (v : Vec)
    (h : σ.highLane c p src = some v) : v.Holds c w ρ origin (src.eval w.tables s).2 := by
  subst wide
  cases src
  case reg r => cases h; exact holds.high r
  case mem a => exact holds.heap.loadLane holds.valid holds.origin_eq holds.facts (place a rfl).high h

end Sym.Holds
end Checker
