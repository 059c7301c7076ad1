import Security.DExt.Bound
import Spec.Skye

/-! Skye's extraction, refusals included, is close to a uniform key. It differs from DExt only if a sample is zero or
repeats another. If no value of a sample is likelier than `p`, that has chance at most `(1 + 2 + … + v)·p`. -/

namespace Security.Skye
open Dist Spec

variable {α : Type} {ε p : Rat}

theorem clash_chance {d : Dist α} (rare : ∀ x, Pr d (· = x) ≤ p) (zero : α) (v : Nat) :
    Pr (d.times v) (fun xs => ¬(zero :: xs).Nodup) ≤ v * (v + 1) / 2 * p := by
  induction v with
  | zero => simp [times]; grind
  | succ v ih =>
    have step : Pr (d.times (v + 1)) (fun xs => ¬(zero :: xs).Nodup)
        ≤ (d.times v).mean fun xs => indicator (¬(zero :: xs).Nodup) + (v + 1) * p := by
      rw [times, bind_swap, Pr_bind]
      refine (times_length d v).mean_mono fun xs length => ?_
      have hit := Pr_exists_le (d := d) (zero :: xs) (fun y x => x = y) fun y _ => rare y
      have either := Pr_or (d := d) (p := fun _ => ¬(zero :: xs).Nodup) (q := fun x => ∃ y ∈ zero :: xs, x = y)
      rw [show Pr d (fun _ => ¬(zero :: xs).Nodup) = _ from d.mean_const _] at either
      rw [List.length_cons, length, Rat.natCast_add] at hit
      exact Rat.le_trans (Pr_mono (d := d) (p := fun x => ¬(zero :: x :: xs).Nodup) (by grind))
        (Rat.le_trans either (Rat.add_le_add_left.2 hit))
    rw [mean_add, mean_const] at step
    simp only [Pr, Rat.natCast_add] at ih step ⊢
    grind

theorem accepted {samples : List Sample} (distinct : (List.replicate 32 0#8 :: samples).Nodup) :
    has_zero samples = false ∧ has_repeat samples = false := by
  obtain ⟨nonzero, distinct⟩ := List.nodup_cons.1 distinct
  simp only [has_zero, has_repeat, List.any_eq_false, List.any_eq_true, List.mem_range, beq_iff_eq]
  refine ⟨fun i hi zero => nonzero ?_, fun i hi ⟨j, hj, same⟩ => ?_⟩
  · rw [← zero, ← List.getElem_eq_getD (h := hi)]; exact List.getElem_mem hi
  · rw [← List.getElem_eq_getD (h := hi), ← List.getElem_eq_getD (i := j) (h := by omega)] at same
    exact absurd ((List.getElem_inj distinct).1 same) (by omega)

theorem extract_near {d : Dist Bytes} {v : Nat} (key : List Sample → Block) (rare : ∀ x, Pr d (· = x) ≤ p)
    (usual : ∀ s, s.length = v → has_zero s = false ∧ has_repeat s = false → extract s = .ok (key s))
    (close : (key <$> d.times v).Near (randomBytes 16) ε) :
    (extract <$> d.times v).Near (.ok <$> randomBytes 16) (ε + v * (v + 1) / 2 * p) := by
  have refusals := near_unless (f := extract) (g := fun s => .ok (key s))
    (bad := fun s => ¬(List.replicate 32 0#8 :: s).Nodup) <|
    (times_length d v).mono fun s length fine => usual s length (accepted (Classical.not_not.1 fine))
  rw [Rat.add_comm]
  exact (refusals.mono (clash_chance rare _ v)).trans (by simpa using close.map (Except.ok (ε := Refusal)))

theorem extract_three {d : Dist Bytes} (rare : ∀ x, Pr d (· = x) ≤ p) (good : GoodSample 64 ε d) :
    (extract <$> d.times 3).Near (.ok <$> randomBytes 16) (6 * ε ^ 2 + 6 * p) :=
  (extract_near (ε := 6 * ε ^ 2) (fun s => dext3 (s.getD 0 []) (s.getD 1 []) (s.getD 2 [])) rare
    (fun s length fine => by simp only [extract, length, fine]; rfl)
    (by simpa [times] using DExt.bound.three d d d ε (by simpa))).mono (by simp; grind)

theorem extract_four {d : Dist Bytes} (rare : ∀ x, Pr d (· = x) ≤ p) (good : GoodSample 43 ε d) :
    (extract <$> d.times 4).Near (.ok <$> randomBytes 16) (12 * ε ^ 2 + 10 * p) :=
  (extract_near (ε := 12 * ε ^ 2) (fun s => dext4 (s.getD 0 []) (s.getD 1 []) (s.getD 2 []) (s.getD 3 [])) rare
    (fun s length fine => by simp only [extract, length, fine]; rfl)
    (by simpa [times] using DExt.bound.four d d d d ε (by simpa))).mono (by simp; grind)

end Security.Skye
