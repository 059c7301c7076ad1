import Security.FExp.Log

/-! # Fewer queries stay within the same limits -/

namespace Security

variable {X : Type} [DecidableEq X]

private theorem sum_le_of_subset {xs ys : List X} {f g : X → Nat} (distinct : xs.Nodup) (subset : xs ⊆ ys) (le : ∀ x, f x ≤ g x) :
    (xs.map f).sum ≤ (ys.map g).sum := by
  induction xs generalizing ys with
  | nil => exact Nat.zero_le _
  | cons x xs ih =>
    rw [List.nodup_cons] at distinct
    rw [List.cons_subset] at subset
    rw [((List.perm_cons_erase subset.1).map g).sum_nat]
    exact Nat.add_le_add (le x) <| ih distinct.2 fun y mem =>
      (List.mem_erase_of_ne fun (same : y = x) => distinct.1 (same ▸ mem)).2 (subset.2 mem)

private theorem callsOn_sublist {fewer log : List (X × Nat)} (sub : fewer.Sublist log) (γ : X) : callsOn fewer γ ≤ callsOn log γ := by
  induction sub <;> simp only [callsOn, List.foldr] at * <;> grind

theorem Within.sublist {q τ : Nat} {fewer log : List (Sized 32 × Nat)} (within : Within q τ log) (sub : fewer.Sublist log) :
    Within q τ fewer := by
  have sums {f g} := sum_le_of_subset (xs := contexts fewer) (ys := contexts log) (f := f) (g := g) (contexts_nodup _)
    fun _ mem => List.mem_eraseDups.2 ((sub.map _).subset (List.mem_eraseDups.1 mem))
  refine ⟨Nat.le_trans ?_ within.1, Nat.le_trans (sums (callsOn_sublist sub)) within.2.1,
    fun γ => Nat.le_trans (callsOn_sublist sub γ) (within.2.2 γ)⟩
  simpa [List.map_const'] using sums fun _ => Nat.le_refl 1

end Security
