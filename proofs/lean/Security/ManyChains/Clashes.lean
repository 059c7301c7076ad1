import Security.ManyChains.Hidden
import Security.Probability.Tables

/-! The chance of a clash. A step's key can meet only those of the calls and steps that have the same input. -/

namespace Security.ManyChains
open Dist

/-- The keys that go with the input `x`. -/
def keysAt (x : Sized 32) (calls : List Call) : List Bytes := (calls.filter (·.2 = x)).map (·.1)

theorem keysAt_length (x : Sized 32) (calls : List Call) : (keysAt x calls).length = (calls.map (·.2)).count x := by
  induction calls <;> grind [keysAt]

/-- The pairs of a step with a call, or with an earlier step, on the same input. -/
def pairs (called : List (Sized 32)) : List (Sized 32) → Nat
  | [] => 0
  | x :: rest => pairs called rest + (called.count x + rest.count x)

theorem withKeys_inputs (xs : List (Sized 32)) : (withKeys xs).Always (·.map (·.2) = xs) := by
  induction xs with
  | nil => exact always_pure.2 rfl
  | cons x rest ih => exact ih.bind fun used h => always_bind fun _ => always_pure.2 (by simp [h])

theorem clash_chance (calls : List Call) (xs : List (Sized 32)) :
    Pr (withKeys xs) (clash calls) ≤ pairs (calls.map (·.2)) xs / 2 ^ 128 := by
  induction xs with
  | nil => simp [withKeys, clash, pairs, Rat.div_def]
  | cons x rest ih =>
    rw [pairs, Rat.natCast_add, Rat.div_def, Rat.add_mul]
    refine Rat.le_trans (Pr_one_more (d := withKeys rest) (n := 16) (worse := fun used key => clash calls ((key, x) :: used))
      ((withKeys_inputs rest).mono fun used same good => ?_)) (Rat.add_le_add_right.2 ih)
    refine ⟨keysAt x calls ++ keysAt x used, by simp [keysAt_length, same], fun key _ bad => ?_⟩
    have : (key, x) ∈ calls ∨ (key, x) ∈ used := by simp only [clash] at good bad; grind
    simpa [keysAt] using this

/-- The pairs of equal entries, one from each list. -/
private def meets (xs ys : List (Sized 32)) : Nat := (xs.map ys.count).sum

private theorem meets_cons (xs ys : List (Sized 32)) (y : Sized 32) : meets xs (y :: ys) = meets xs ys + xs.count y := by
  induction xs <;> grind [meets]

private theorem meets_le {ys : List (Sized 32)} {μ : Nat} (rare : ∀ x, ys.count x ≤ μ) (xs : List (Sized 32)) :
    meets xs ys ≤ μ * xs.length := by
  induction xs with
  | nil => exact Nat.le_refl _
  | cons x xs ih =>
    have := rare x
    simp only [meets, List.map_cons, List.sum_cons, List.length_cons, Nat.mul_succ] at *
    omega

theorem pairs_le {xs : List (Sized 32)} {μ : Nat} (rare : ∀ x, xs.count x ≤ μ) (called : List (Sized 32)) :
    2 * pairs called xs ≤ 2 * (μ * called.length) + (μ - 1) * xs.length := by
  have counted : 2 * pairs called xs + xs.length = 2 * meets called xs + meets xs xs := by
    clear rare
    induction xs with
    | nil => have := meets_le (ys := []) (μ := 0) (by simp) called; simp_all [pairs, meets]
    | cons x rest ih =>
      have : meets (x :: rest) rest = rest.count x + meets rest rest := rfl
      simp only [pairs, meets_cons, this, List.count_cons_self, List.length_cons]
      omega
  have := meets_le rare called
  have := meets_le rare xs
  rw [Nat.sub_mul]; omega

end Security.ManyChains
