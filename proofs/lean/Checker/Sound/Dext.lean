import Checker.Sound.Dext.Spec

/-!
# The recognisers of DExt's results are sound

However the specification ends, it tells the outcomes of the tests under which the recognisers have
evaluated the term.
-/

namespace Checker
open Cpu X86 MachineCode
variable {e : Secrets} {origin count : Nat} {t : Term}

theorem allFail_holds {tests : List Test} (h : ¬∃ test ∈ tests, test.passes e origin) :
    (allFail tests).Holds e origin := by
  simpa [Known.Holds, allFail] using h

/-- Either the samples are refused and the term is right, or they are accepted. -/
theorem Term.refuses_sound {result : Spec.Refusal → Word} (h : t.refuses count result) :
    (∃ cause, Spec.extract (e.samples count) = .error cause ∧ t.eval e origin = result cause) ∨
    Spec.extract (e.samples count) = .ok (e.extracted count) ∧ (count = 3 ∨ count = 4) ∧
      (accepted count).Holds e origin := by
  simp only [e.extract_eq, has_zero_iff (origin := origin), has_repeat_iff (origin := origin)]
  unfold refuses at h
  split at h
  case isFalse invalid => exact .inl ⟨_, if_pos invalid, value_sound (List.forall_mem_nil _) (of_decide_eq_true h)⟩
  case isTrue valid =>
    simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
    rw [if_neg (not_not_intro valid)]
    split
    case isTrue zero =>
      obtain ⟨test, among, passes⟩ := zero
      exact .inl ⟨_, rfl, value_sound (List.forall_mem_singleton.2 passes) (h.1 test among)⟩
    case isFalse noZero =>
      split
      case isTrue repeated =>
        obtain ⟨test, among, passes⟩ := repeated
        exact .inl ⟨_, rfl, value_sound (List.forall_mem_cons.2 ⟨passes, allFail_holds noZero⟩) (h.2 test among)⟩
      case isFalse noRepeat => exact .inr ⟨rfl, valid, allFail_holds (by grind)⟩

theorem Term.isStatus_sound (h : t.isStatus count = true) :
    t.eval e origin = statusOf (Spec.extract (e.samples count)) := by
  simp only [isStatus, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨cause, result, value⟩ | ⟨result, valid, holds⟩ := refuses_sound (e := e) (origin := origin) h.1
  · rw [result, value]
  · rw [result, value_sound holds (h.2 valid)]; rfl

theorem Term.isKey_sound {offset : Nat} (h : t.isKey count offset = true) (i : Nat) (hi : i < 8) :
    byteOf (t.eval e origin) i = (keyOf (Spec.extract (e.samples count))).getD (offset + i) 0 := by
  simp only [isKey, Bool.and_eq_true, decide_eq_true_eq, List.mem_range, Option.any_eq_true,
    List.isPerm_iff] at h
  obtain ⟨⟨small, refuses⟩, bits⟩ := h
  obtain ⟨cause, result, value⟩ | ⟨result, valid, holds⟩ := refuses_sound (e := e) (origin := origin) refuses
  · simp [result, value, keyOf, byteOf, -List.reduceReplicate, show offset + i < 16 by omega]
  · refine BitVec.eq_of_getLsbD_eq fun b hb => ?_
    obtain ⟨positions, found, same⟩ := bits valid (8 * i + b) (by omega)
    rw [show (8 * i + b) / 8 = i by omega, show (8 * i + b) % 8 = b by omega] at same
    rw [result, keyOf, e.getLsbD_extracted _ (by omega) hb, getLsbD_byteOf _ _ hb,
      bit_sound holds (by omega) found, e.parity_perm same]

end Checker
