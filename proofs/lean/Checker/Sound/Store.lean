import Checker.Sound.Load

/-! # A symbolic store describes the memory that the real one leaves -/

namespace Checker
open Cpu X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {o : Lin}
  {m : Memory} {h h' : Heap} {a : Word} {p : Place}

theorem Scalar.number {x : Word} {l : Lin} : (Scalar.offset .zero l).Holds c w ρ origin x ↔ x = .ofInt 64 (l.eval ρ) := by
  simp [Scalar.Holds, World.base]

theorem Scalar.toTerm_sound {v : Scalar} {x : Word} {t : Term} (holds : v.Holds c w ρ origin x) (h : v.toTerm = some t) :
    x = t.eval w.secrets origin := by
  unfold Scalar.toTerm at h
  split at h
  · cases h; exact holds
  · rename_i l
    cases known : l.toNat? <;> rw [known] at h <;> cases h
    rw [Scalar.number.1 holds, Lin.toNat?_sound known]; rfl
  · cases h

namespace Heap.Holds

theorem advance (holds : h.Holds c w ρ origin m) : h.advance.Holds c w ρ origin m := by
  obtain ⟨cells, dirty, written, ahead⟩ := h
  simp only [Heap.advance, Bool.cond_eq_ite, Bool.and_eq_true, Nat.beq_eq]
  generalize ahead.succ.log2 = n
  split
  case isFalse => exact holds
  rename_i full
  have same (x : Nat) : Heap.Final ρ ⟨cells, dirty, written.plus n, 0⟩ x ↔ Heap.Final ρ ⟨cells, dirty, written, ahead⟩ x := by
    simp [Heap.Final, full.2, testBit_bits]; omega
  exact ⟨holds.outside, holds.clean, holds.cells, fun x hx => holds.final x hx ∘ (same x).1,
    fun x hx pending => holds.pending x hx (pending ∘ (same x).2)⟩

theorem markFinal {r : Reg} {l pos : Lin} {size : Nat} {bytes : Nat → Byte} (holds : h.Holds c w ρ origin m)
    (valid : w.Valid c) (small : size ≤ 32) (place : (Place.output r l pos).Holds c w ρ a size)
    (right : ∀ x : Nat, pos.eval ρ = x → ∀ i < size, bytes i = w.want (x + i))
    (found : h.markFinal pos size = some h') : h'.Holds c w ρ origin (m.write a size bytes) := by
  obtain ⟨cells, dirty, written, ahead⟩ := h
  obtain ⟨-, x, hx, fits, at_⟩ := place
  obtain ⟨gap, hgap, rfl⟩ := Option.map_eq_some_iff.1 found
  have hgap := Lin.toNat?_sound hgap ρ
  rw [Lin.eval_sub] at hgap
  have frame {k : Nat} (hk : k < frameSize) : m.write a size bytes (w.frame c + .ofNat 64 k) = m (w.frame c + .ofNat 64 k) :=
    m.write_outside _ fun i hi => at_ i hi ▸ valid.frame_ne_place hk (by omega)
  have other {y : Nat} (hy : y < w.total c.task) (apart : ¬ (x ≤ y ∧ y < x + size)) :
      m.write a size bytes (w.place c.task y) = m (w.place c.task y) :=
    m.write_outside _ fun i hi same => by
      have := valid.place_inj y hy (x + i) (by omega) (same.trans (at_ i hi)); omega
  have final (y : Nat) : Heap.Final ρ ⟨cells, dirty, written, ahead.lor (bits gap size)⟩ y ↔
      Heap.Final ρ ⟨cells, dirty, written, ahead⟩ y ∨ (x ≤ y ∧ y < x + size) := by
    simp only [Heap.Final, Nat.lor_eq, Nat.testBit_or, testBit_bits, Bool.or_eq_true, decide_eq_true_eq]
    grind
  refine advance ⟨fun b hb out => ?_, fun i hi => ?_, fun cell mem => ?_, fun y hy done => ?_, fun y hy pending => ?_⟩
  · rw [m.write_outside _ fun i hi same => out ⟨x + i, by omega, same.trans (at_ i hi)⟩]
    exact holds.outside b hb out
  · simpa only [Memory.byte, frame hi] using holds.clean i hi
  · obtain ⟨inside, value⟩ := holds.cells cell mem
    exact ⟨inside, fun i hi => (frame (by omega)).trans (value i hi)⟩
  · by_cases here : x ≤ y ∧ y < x + size
    · obtain ⟨i, rfl⟩ := Nat.exists_eq_add_of_le here.1
      rw [← at_ i (by omega), m.write_inside _ _ small (by omega), right x hx i (by omega)]
    · rw [other hy here]; exact holds.final y hy (((final y).1 done).resolve_right here)
  · rw [final, not_or] at pending
    rw [other hy pending.2]; exact holds.pending y hy pending.1

theorem storeData {d : Data} {size : Nat} {bytes : Nat → Byte} (holds : h.Holds c w ρ origin m) (valid : w.Valid c)
    (small : size ≤ 32) (place : p.Holds c w ρ a size) (value : ∀ i < size, bytes i = d.byte c w ρ i)
    (found : h.storeData c d size p = some h') : h'.Holds c w ρ origin (m.write a size bytes) := by
  cases p <;> simp only [Heap.storeData, reduceCtorEq, Bool.cond_eq_ite, Option.ite_none_right_eq_some,
    Bool.and_eq_true, Option.isNone_iff_eq_none, beq_iff_eq] at found
  obtain ⟨⟨⟨⟨padded, pad⟩, old⟩, same⟩, found⟩ := found
  refine holds.markFinal valid small place (fun x hx i hi => ?_) found
  rw [value i hi, valid.padded padded, Data.byte, pad, old, Lin.same_sound same, hx]; rfl

theorem storeCell {k : Nat} {x : Cell} (holds : h.Holds c w ρ origin m) (valid : w.Valid c) (fits : k + x.size ≤ frameSize) :
    (h.storeCell k x).Holds c w ρ origin (m.write (w.frame c + .ofNat 64 k) x.size (x.byte c w origin)) := by
  obtain ⟨cells, dirty, written, ahead⟩ := h
  have bound : frameSize < 2 ^ 64 := by decide
  generalize hm : m.write _ _ _ = m'
  have inside (i) (hi : i < x.size) : m' (w.frame c + .ofNat 64 (k + i)) = x.byte c w origin i := by
    rw [← hm, ← add_ofNat_add, m.write_inside _ _ (by cases x <;> simp [Cell.size]) hi]
  have outside {b : Word} (apart : ∀ i < x.size, b ≠ w.frame c + .ofNat 64 (k + i)) : m' b = m b :=
    hm ▸ m.write_outside _ (by simpa only [add_ofNat_add] using apart)
  have other {j : Nat} (hj : j < frameSize) (apart : ¬ (k ≤ j ∧ j < k + x.size)) :
      m' (w.frame c + .ofNat 64 j) = m (w.frame c + .ofNat 64 j) :=
    outside fun i hi same => by have := add_ofNat_inj (by omega) (by omega) same; omega
  have output {y : Nat} (hy : y < w.total c.task) : m' (w.place c.task y) = m (w.place c.task y) :=
    outside fun i hi => (valid.frame_ne_place (by omega) hy).symm
  refine ⟨fun b hb out => ?_, fun j hj clean => ?_, fun cell mem => ?_,
    fun y hy done => (output hy).trans (holds.final y hy done),
    fun y hy pending => (output hy).trans (holds.pending y hy pending)⟩
  · rw [outside fun i hi => hb _ (by omega)]; exact holds.outside b hb out
  · simp only [Heap.storeCell, Bool.cond_decide, Nat.lor_eq, Nat.xor_eq, apply_ite (Nat.testBit · j),
      Nat.testBit_xor, Nat.testBit_or, testBit_bits] at clean
    by_cases here : k ≤ j ∧ j < k + x.size
    · obtain rfl : x = .lane ⟨0, []⟩ := by simpa [here] using clean
      obtain ⟨i, rfl⟩ := Nat.exists_eq_add_of_le here.1
      exact .inl ((inside i (by omega)).trans (constLane_zero _))
    · simp only [Memory.byte, other hj here]
      exact holds.clean j hj (by simpa only [here, decide_false, Bool.or_false, Bool.xor_false, ite_self] using clean)
  · simp only [Heap.storeCell, keep_eq, List.mem_cons, List.mem_filter] at mem
    obtain rfl | ⟨mem, apart⟩ := mem
    · exact ⟨fits, inside⟩
    · obtain ⟨inside, value⟩ := holds.cells cell mem
      have : k + x.size ≤ cell.1 ∨ cell.1 + cell.2.size ≤ k := by
        cases above : Nat.ble (k.add x.size) cell.1 <;> rw [above] at apart
        · exact .inr (Nat.le_of_ble_eq_true apart)
        · exact .inl (Nat.le_of_ble_eq_true above)
      exact ⟨inside, fun i hi => (other (by omega) (by omega)).trans (value i hi)⟩

theorem storeLane {v : Vec} {x : Lane} (holds : h.Holds c w ρ origin m) (valid : w.Valid c) (ho : o.eval ρ = origin)
    (place : p.Holds c w ρ a 16) (value : v.Holds c w ρ origin x) (found : h.storeLane c o p v = some h') :
    h'.Holds c w ρ origin (m.write a 16 x.get) := by
  unfold Heap.storeLane at found
  split at found
  · obtain ⟨k, hk, rfl⟩ := Option.map_eq_some_iff.1 found
    obtain ⟨k', hk', rfl, fits⟩ := place
    obtain rfl : k' = k := by have := Lin.toNat?_sound hk ρ; omega
    rw [value]; exact holds.storeCell (x := .lane _) valid fits
  · obtain ⟨d, data, found⟩ := Option.bind_eq_some_iff.1 found
    exact holds.storeData valid (by omega) place
      (fun i hi => (x.get_of_lt hi).trans (Vec.toData_sound ho value data _)) found

theorem storeLanes {v : Nat → Vec} {x : Nat → Lane} {lanes n : Nat} (holds : h.Holds c w ρ origin m) (valid : w.Valid c)
    (ho : o.eval ρ = origin) (place : p.Holds c w ρ a (16 * lanes)) (value : ∀ i, (v i).Holds c w ρ origin (x i))
    (among : n ≤ lanes) (found : h.storeLanes c o p v n = some h') : h'.Holds c w ρ origin (writeLanes m a x n) := by
  induction n generalizing h' with
  | zero => cases found; exact holds
  | succ n ih =>
    obtain ⟨_, before, found⟩ := Option.bind_eq_some_iff.1 found
    exact (ih (by omega) before).storeLane valid ho (place.lane among) (value n) found

theorem storeWord {v : Scalar} {x : Word} (holds : h.Holds c w ρ origin m) (valid : w.Valid c) (place : p.Holds c w ρ a 8)
    (value : v.Holds c w ρ origin x) (found : h.storeWord c p v = some h') :
    h'.Holds c w ρ origin (m.write a 8 (byteOf x)) := by
  unfold Heap.storeWord at found
  split at found <;> simp only [reduceCtorEq, Bool.cond_eq_ite, Option.ite_none_right_eq_some, Option.any_eq_true,
    Option.bind_eq_some_iff, Option.map_eq_some_iff] at found
  · obtain ⟨k, hk, n, hn, rfl⟩ := found
    obtain ⟨k', hk', rfl, fits⟩ := place
    obtain rfl : k' = k := by have := Lin.toNat?_sound hk ρ; omega
    rw [value, Lin.toNat?_sound hn]; exact holds.storeCell (x := .word _ n) valid fits
  · obtain ⟨t, term, ⟨k, hk, accepted⟩, found⟩ := found
    refine holds.markFinal valid (by omega) place (fun y hy => ?_) found
    obtain rfl : y = k := by have := Lin.toNat?_sound hk ρ; omega
    exact Scalar.toTerm_sound value term ▸ valid.word y t accepted origin

end Heap.Holds
end Checker
