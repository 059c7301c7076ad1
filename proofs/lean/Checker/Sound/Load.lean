import Checker.Sound.Blocks
import Checker.Sound.Place

/-! # A symbolic load describes what the real one fetches -/

namespace Checker
open Cpu X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {facts : List Lin} {o : Lin}
  {m : Memory} {h : Heap} {a : Word} {p : Place}

theorem testBit_bits (offset size i : Nat) : (bits offset size).testBit i = decide (offset ≤ i ∧ i < offset + size) := by
  change ((2 ^ size - 1) <<< offset).testBit i = _
  rw [Nat.testBit_shiftLeft, Nat.testBit_two_pow_sub_one]
  grind

theorem Sum.position_sound {x : Sum} {pos : Lin} (ho : o.eval ρ = origin) (found : x.position c o = some pos)
    (i : Fin 16) : x.eval w.secrets origin i = w.data c.task true false (pos.eval ρ + i) := by
  unfold Sum.position at found
  split at found <;> cases found
  all_goals
    refine (congrFun (Sum.eval_atom _) i).trans ?_
    simp only [Atom.eval, absolute, World.data, Lin.eval_of, Lin.eval_plus, Lin.eval_scale, ho, if_true,
      Bool.false_eq_true, if_false, BitVec.ofNat_eq_ofNat, BitVec.xor_zero]
    congr 1; omega

theorem Vec.toData_sound {v : Vec} {x : Lane} {d : Data} (ho : o.eval ρ = origin)
    (holds : v.Holds c w ρ origin x) (found : v.toData c o = some d) (i : Fin 16) : x i = d.byte c w ρ i := by
  cases v <;> simp only [Vec.toData, reduceCtorEq, Option.map_eq_some_iff, Option.some.injEq] at found
  · obtain ⟨pos, found, rfl⟩ := found
    rw [holds]; exact Sum.position_sound ho found i
  · exact found ▸ holds i

theorem Data.xor_sound {x y z : Data} (found : x.xor y = some z) (i : Nat) :
    z.byte c w ρ i = x.byte c w ρ i ^^^ y.byte c w ρ i := by
  simp only [Data.xor, Bool.cond_eq_ite, Option.ite_some_none_eq_some] at found
  obtain ⟨same, rfl⟩ := found
  have split (p q : Bool) (v : Byte) : (if (p ^^ q) = true then v else 0) = (if p then v else 0) ^^^ (if q then v else 0) := by
    cases p <;> cases q <;> simp
  simp only [Data.byte, World.data, ← Lin.same_sound same ρ, split]
  ac_rfl

namespace Heap.Holds

theorem readonly (holds : h.Holds c w ρ origin m) (valid : w.Valid c) (ro : w.readonly a) : m a = w.entry.mem a :=
  holds.outside a (fun _ hi same => (valid.apart a ro).1 (same ▸ valid.frame_stack hi)) (valid.apart a ro).2

theorem untouched {r : Reg} {l pos : Lin} {size i : Nat} (holds : h.Holds c w ρ origin m)
    (place : (Place.output r l pos).Holds c w ρ a size) (fresh : h.untouched pos size = true) (hi : i < size) :
    m.byte a i = w.entry.mem.byte a i ∧ m.byte a i = w.data c.task false true (pos.eval ρ + i) := by
  obtain ⟨_, x, hx, fits, bytes⟩ := place
  simp only [Heap.untouched, Option.any_eq_true, Nat.beq_eq, Nat.land_eq] at fresh
  obtain ⟨gap, hgap, clear⟩ := fresh
  have hgap := Lin.toNat?_sound hgap ρ
  rw [Lin.eval_sub] at hgap
  have clear := congrArg (·.testBit (gap + i)) clear
  have := holds.pending (x + i) (by omega) (by
    rw [Heap.Final, show ((x + i : Nat) - h.written.eval ρ).toNat = gap + i by omega]
    simp [testBit_bits, hi] at clear
    simp [clear]; omega)
  simp [Memory.byte, bytes i hi, this, World.data, show (pos.eval ρ + i).toNat = x + i by omega]

theorem laneAt {k : Nat} {x : Sum} (holds : h.Holds c w ρ origin m) (found : h.laneAt k = some x) :
    m.lane (w.frame c + .ofNat 64 k) = x.eval w.secrets origin := by
  obtain ⟨cell, found, is⟩ := Option.bind_eq_some_iff.1 found
  cases cell <;> cases is
  funext i
  rw [Memory.lane, Memory.byte, add_ofNat_add]
  exact ((holds.cells _ (cellAt_mem found)).2 i i.isLt).trans ((x.eval w.secrets origin).get_of_lt i.isLt)

theorem finished (holds : h.Holds c w ρ origin m) (ho : o.eval ρ = origin) {fuel offset i : Nat} {pos : Lin}
    (hi : i < 16 * h.finished c o fuel offset pos) :
    m.byte (w.frame c) (offset + i) = w.data c.task true false (pos.eval ρ + i) := by
  induction fuel generalizing offset pos i with
  | zero => simp [Heap.finished] at hi
  | succ fuel ih =>
    simp only [Heap.finished, Bool.cond_eq_ite] at hi
    split at hi
    case isFalse => omega
    rename_i found
    by_cases first : i < 16
    · simp only [Option.any_eq_true, Option.bind_eq_some_iff] at found
      obtain ⟨_, ⟨x, cell, position⟩, same⟩ := found
      rw [Lin.same_sound same, Memory.byte, ← add_ofNat_add]
      exact (congrFun (holds.laneAt cell) ⟨i, first⟩).trans (Sum.position_sound ho position _)
    · have := ih (offset := offset + 16) (pos := pos.plus 16) (i := i - 16) (by omega)
      rw [show offset + i = offset + 16 + (i - 16) by omega, this, Lin.eval_plus]
      congr 1; omega

theorem buffered {l pos : Lin} {size i : Nat} {d : Data} (holds : h.Holds c w ρ origin m) (ho : o.eval ρ = origin)
    (hold : Lin.Hold ρ facts) (place : (Place.frame l).Holds c w ρ a size)
    (found : h.buffered c o facts l pos size = some d) (hi : i < size) : m.byte a i = d.byte c w ρ i := by
  obtain ⟨k, hk, rfl, _⟩ := place
  simp only [Heap.buffered, Bool.cond_eq_ite, Option.ite_some_none_eq_some] at found
  generalize h.cellStart l.const.toNat = start at found
  obtain ⟨inside, rfl⟩ := found
  obtain ⟨index, hindex, fits⟩ := within_sound hold inside
  rw [Lin.eval_of] at fits
  have := holds.finished ho (fuel := frameSize / 16) (offset := start) (pos := pos.sub (l.plus (-start)))
    (i := index + i) (by omega)
  rw [Lin.eval_sub, hindex] at this
  rw [Lin.eval_plus] at hindex
  rw [Memory.byte, add_ofNat_add, show k + i = start + (index + i) by omega]
  refine this.trans ?_
  simp only [Data.byte]; congr 1; omega

theorem loadLane {gap : Nat} {v : Vec} (holds : h.Holds c w ρ origin m) (valid : w.Valid c) (ho : o.eval ρ = origin)
    (hold : Lin.Hold ρ facts) (place : p.Holds c w ρ a 16) (found : h.loadLane c o facts gap p = some v) :
    v.Holds c w ρ origin (m.lane a) := by
  cases p <;> simp only [Heap.loadLane] at found
  case table k =>
    cases found
    obtain ⟨rfl, fits⟩ := place
    funext i
    obtain ⟨ro, value⟩ := valid.tables (k + i) (by omega)
    rw [Sum.eval_const, Memory.lane, Memory.byte, add_ofNat_add, holds.readonly valid ro]
    refine value.trans ?_
    change _ = BitVec.ofNat 8 (((c.program.tables >>> (8 * k)) % 2 ^ 128) >>> (8 * i.val))
    apply BitVec.eq_of_getLsbD_eq
    intro j hj
    simp only [BitVec.getLsbD_ofNat, Nat.testBit_shiftRight, Nat.testBit_mod_two_pow]
    rw [decide_eq_true (p := _ < 128) (by omega), Bool.true_and]
    congr 2; omega
  case input r k =>
    obtain ⟨x, name, rfl⟩ := Option.map_eq_some_iff.1 found
    refine Eq.trans ?_ (valid.names _ (mem_of_lookup name) origin).symm
    funext i
    exact place.1 ▸ holds.readonly valid (place.2 i i.isLt)
  case frame l =>
    split at found <;> rename_i hk <;> obtain ⟨x, cell, rfl⟩ := Option.map_eq_some_iff.1 found
    · rename_i k
      obtain ⟨k', hk', rfl, _⟩ := place
      obtain rfl : k' = k := by have := Lin.toNat?_sound hk ρ; omega
      exact holds.laneAt cell
    · exact fun i => holds.buffered ho hold place cell i.isLt
  case output r l pos =>
    simp only [Bool.cond_eq_ite, Option.ite_none_right_eq_some] at found
    obtain ⟨fresh, found⟩ := found
    split at found <;> cases found
    · obtain ⟨k, hk, name⟩ := Option.bind_eq_some_iff.1 ‹_›
      refine Eq.trans ?_ (valid.names _ (mem_of_lookup name) origin).symm
      funext i
      refine (holds.untouched place fresh i.isLt).1.trans ?_
      rw [place.1, Lin.toNat?_sound hk]; rfl
    · exact fun i => (holds.untouched place fresh i.isLt).2

theorem loadByte {d : Data} (holds : h.Holds c w ρ origin m) (ho : o.eval ρ = origin)
    (hold : Lin.Hold ρ facts) (place : p.Holds c w ρ a 1) (found : h.loadByte c o facts p = some d) :
    m a = d.byte c w ρ 0 := by
  rw [show m a = m.byte a 0 by simp [Memory.byte]]
  cases p <;> simp only [Heap.loadByte, reduceCtorEq, Bool.cond_eq_ite, Option.ite_some_none_eq_some] at found
  · exact holds.buffered ho hold place found Nat.one_pos
  · exact found.2 ▸ (holds.untouched place found.1 Nat.one_pos).2

theorem loadWord {v : Scalar} (holds : h.Holds c w ρ origin m) (valid : w.Valid c) (place : p.Holds c w ρ a 8)
    (found : h.loadWord c p = some v) : v.Holds c w ρ origin (m.word a) := by
  cases p <;> simp only [Heap.loadWord, reduceCtorEq, Option.ite_some_none_eq_some] at found
  case input r k =>
    obtain ⟨samples, rfl⟩ := found
    refine wordOf_congr fun i hi => ?_
    rw [Memory.byte, holds.readonly valid (place.2 i hi), valid.samples _ samples, place.1, add_ofNat_add]; rfl
  case frame l =>
    split at found <;> cases found
    obtain ⟨k, hk, cell⟩ := Option.bind_eq_some_iff.1 ‹_›
    obtain ⟨k', hk', rfl, _⟩ := place
    obtain rfl : k' = k := by have := Lin.toNat?_sound hk ρ; omega
    refine word_ext fun i hi => ?_
    rw [Memory.word, byteOf_wordOf _ hi, Memory.byte, add_ofNat_add, Lin.eval_of]
    exact (holds.cells _ (cellAt_mem cell)).2 i hi

end Heap.Holds
end Checker
