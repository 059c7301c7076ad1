import Checker.Sound.Lower
import Checker.Sound.Store

/-! # The setters, conditions and operations of `Checker.Step` are sound -/

namespace Checker
open Cpu X86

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

theorem Vec.isIndex_sound {v : Vec} {y : Lane} (holds : v.Holds c w ρ origin y) (h : v.isIndex = true) (i : Fin 16) :
    (y i).msb = !decide ((y i).toNat < 16) := by
  have small : ∀ b : Byte, b.toNat < 16 → b.msb = !decide (b.toNat < 16) := by decide +kernel
  have nibbles : ∀ b : Byte, (b &&& 0x0f).toNat < 16 ∧ (b >>> 4).toNat < 16 := by decide +kernel
  have masks : ∀ k < (bigEndianMask :: hMasks).length, ∀ i,
      (constLane ((bigEndianMask :: hMasks).getD k 0) i).msb = !decide ((constLane ((bigEndianMask :: hMasks).getD k 0) i).toNat < 16) := by
    decide +kernel
  unfold Vec.isIndex at h
  split at h
  · rw [holds, ← Sum.atom, Sum.eval_atom, Atom.eval, permuted_zero]; exact small _ (nibbles _).1
  · rw [holds, ← Sum.atom, Sum.eval_atom]; exact small _ (nibbles _).2
  · obtain ⟨k, found⟩ := Option.isSome_iff_exists.1 h
    obtain ⟨among, rfl⟩ := indexOf_sound found
    rw [holds, Sum.eval_const]
    exact masks k among i
  · cases h

theorem aesmc_aese (x key : Lane) : Arm.aesmc (Arm.aese x key) = toLane (Spec.round (.ofFn fun i => x i ^^^ key i)) := by
  have same (block : Spec.Block) : (fun i : Fin 16 => block.getD i 0) = toLane block := rfl
  unfold Arm.aesmc Arm.aese Spec.round
  rw [same, same, ofFn_toLane (by rw [Spec.shift_rows, List.length_map, List.length_range])]

theorem Vec.compute_sound {f : LaneFn} {u v r : Vec} {x y : Lane} {o : Lin} (valid : w.Valid c) (ho : o.eval ρ = origin)
    (hu : u.Holds c w ρ origin x) (hv : v.Holds c w ρ origin y) (h : Vec.compute c o u v f = some r) :
    r.Holds c w ρ origin (f.apply x y) := by
  cases f <;> simp only [Vec.compute] at h
  case copy => cases h; exact hv
  case basic => exact Vec.apply_sound valid ho hu hv h
  case shiftWords =>
    split at h <;> simp only [reduceCtorEq, Option.map_eq_some_iff] at h
    obtain ⟨z, h, rfl⟩ := h
    rw [hv]; exact (Sum.shiftWords_sound h).symm
  case splatWord => split at h <;> cases h; exact (Lane.word_ofWords ..).trans hv
  case lookUp =>
    simp only [Bool.cond_eq_ite, Option.ite_none_right_eq_some] at h
    have same : LaneFn.lookUp.apply x y = LaneOp.vpshufb.apply x y := funext fun i => by
      by_cases small : (y i).toNat < 16 <;> simp [LaneFn.apply, Arm.LaneOp.apply, LaneOp.apply, Vec.isIndex_sound hv h.1, small]
    exact same ▸ Vec.apply_sound valid ho hu hv h.2
  case halfRound =>
    split at h <;> simp only [reduceCtorEq, Option.map_eq_some_iff] at h
    obtain ⟨a, h, rfl⟩ := h
    rw [hu, hv]
    exact (aesmc_aese ..).trans (by rw [Sum.round_sound h, ← funext (Sum.xor_sound _ _)])
  case mix => split at h <;> cases h; exact Eq.trans hv (Sum.eval_atom _).symm

theorem collect_sound {lane : Nat → Option Vec} {x : Nat → Lane} {n : Nat} {above all : List Vec}
    (below : ∀ i < n, ∀ v, lane i = some v → v.Holds c w ρ origin (x i))
    (rest : ∀ i, (entry above .unknown i).Holds c w ρ origin (x (n + i))) (h : collect lane n above = some all) (i : Nat) :
    (entry all .unknown i).Holds c w ρ origin (x i) := by
  induction n generalizing above with
  | zero => cases h; simpa using rest i
  | succ n ih =>
    obtain ⟨v, found, h⟩ := Option.bind_eq_some_iff.1 h
    refine ih (fun i _ => below i (by omega)) (fun i => ?_) h
    cases i with
    | zero => exact below n (by omega) v found
    | succ i => rw [show n + (i + 1) = n + 1 + i by omega]; exact rest i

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

theorem setVec (r : Reg) {n : Nat} {lane : Nat → Option Vec} {x : Nat → Lane} {all : List Vec}
    (h : collect lane n [.zero] = some all) (each : ∀ i < n, ∀ v, lane i = some v → v.Holds c w ρ origin (x i)) :
    (σ.setVec r all).Holds c w ρ origin (s.setVec r n x) := by
  refine { holds with
    vec := entry_update (P := fun (x : Nat → Lane) v => ∀ i, (entry v Vec.unknown i).Holds c w ρ origin (x i)) r
      (fun _ _ => trivial) holds.vec (collect_sound (fun i hi => ?_) (fun i => ?_) h) }
  · rw [if_pos hi]; exact each i hi
  · rw [if_neg (by omega)]
    cases i
    · exact Vec.zero_holds
    · trivial

theorem refines {s' : State} (h : Refines s' s) : σ.Holds c w ρ origin s' := by
  obtain ⟨cf, zf, rfl, hcf, hzf⟩ := h
  refine { holds with flags := ?_ }
  have flags := holds.flags
  cases known : σ.flags <;> simp only [known, Flags.Holds, State.setFlags] at flags ⊢ <;> grind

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
    simp only [World.base, World.frame, holds.valid.top_eq, Context.sp]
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
  · obtain ⟨d, result, rfl⟩ := Option.map_eq_some_iff.1 h
    refine holds.setGpr dst (v := .lowByte d) ((byteOf_xor ..).trans ?_)
    rw [Data.xor_sound result, hu, hv]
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

theorem result {p : Place} {f : LaneFn} {lanes dst left i : Nat} {right : Source} {v : Vec}
    (place : ∀ writes a size, access (.vector f lanes dst left right) = some (writes, a, size) → p.Holds c w ρ (a.eval w.tables s) size)
    (among : i < lanes) (h : σ.result c p f left right i = some v) :
    v.Holds c w ρ origin (f.apply (s.vec left i) (right.eval w.tables s i)) := by
  unfold Sym.result at h
  cases clears : Sym.clears f left right <;> rw [clears] at h
  · obtain ⟨y, found, h⟩ := Option.bind_eq_some_iff.1 h
    refine Vec.compute_sound holds.valid holds.origin_eq (holds.vec left i) ?_ h
    cases right
    case reg | pick => cases found; exact holds.vec ..
    case mem => exact holds.heap.loadLane holds.valid holds.origin_eq holds.facts ((place _ _ _ rfl).lane among) found
    case splat => exact holds.heap.loadLane holds.valid holds.origin_eq holds.facts (place _ _ _ rfl) found
  · cases h
    unfold Sym.clears at clears
    split at clears <;> simp only [Nat.beq_eq, reduceCtorEq] at clears
    simp only [clears, Source.eval, LaneFn.apply, LaneOp.apply, BitVec.xor_self]
    exact Vec.zero_holds

end Sym.Holds
end Checker
