import Security.Model

/-! Finite sums, and a little arithmetic. -/

namespace Security

variable {α β : Type} {xs : List α} {f g : α → Rat}

@[simp] theorem sumOver_nil : sumOver [] f = 0 := rfl

@[simp] theorem sumOver_cons {x : α} : sumOver (x :: xs) f = f x + sumOver xs f := rfl

theorem sumOver_append {ys : List α} : sumOver (xs ++ ys) f = sumOver xs f + sumOver ys f := by
  induction xs <;> simp <;> grind

theorem sumOver_map (h : α → β) (f : β → Rat) : sumOver (xs.map h) f = sumOver xs fun x => f (h x) := by
  simp [sumOver, Function.comp_def]

theorem sumOver_add : sumOver xs (fun x => f x + g x) = sumOver xs f + sumOver xs g := by
  induction xs <;> simp <;> grind

theorem sumOver_mul (c : Rat) : sumOver xs (fun x => c * f x) = c * sumOver xs f := by
  induction xs <;> simp <;> grind

@[simp] theorem sumOver_const (c : Rat) : sumOver xs (fun _ => c) = xs.length * c := by
  induction xs <;> simp <;> grind

theorem sumOver_mono (h : ∀ x ∈ xs, f x ≤ g x) : sumOver xs f ≤ sumOver xs g := by
  induction xs <;> simp at h ⊢ <;> grind

theorem sumOver_congr (h : ∀ x ∈ xs, f x = g x) : sumOver xs f = sumOver xs g := by
  rw [sumOver, List.map_congr_left h, sumOver]

theorem sumOver_nonneg (h : ∀ x ∈ xs, 0 ≤ f x) : 0 ≤ sumOver xs f := by
  simpa using sumOver_mono h

theorem le_sumOver {x : α} (h : ∀ x ∈ xs, 0 ≤ f x) (member : x ∈ xs) : f x ≤ sumOver xs f := by
  induction xs with
  | nil => simp at member
  | cons y ys ih =>
    have := sumOver_nonneg (xs := ys) (f := f) (by grind)
    simp at *; grind

theorem sumOver_natCast (f : α → Nat) : sumOver xs (fun x => (f x : Nat)) = ((xs.map f).sum : Nat) := by
  induction xs <;> simp [*]

/-- The sum of the steps is the whole way. -/
theorem sumOver_telescope (p : Nat → Rat) (n : Nat) :
    sumOver (List.range n) (fun i => p i - p (i + 1)) = p 0 - p n := by
  induction n <;> simp [List.range_succ, sumOver_append] <;> grind

theorem indicator_of {p : Prop} (h : p) : indicator p = 1 := if_pos h

theorem indicator_of_not {p : Prop} (h : ¬p) : indicator p = 0 := if_neg h

@[simp] theorem indicator_true : indicator True = 1 := indicator_of trivial

@[simp] theorem indicator_false : indicator False = 0 := indicator_of_not id

theorem indicator_nonneg (p : Prop) : 0 ≤ indicator p := by grind [indicator]

theorem indicator_le_one (p : Prop) : indicator p ≤ 1 := by grind [indicator]

theorem sumOver_indicator_eq {x : α} (distinct : xs.Nodup) :
    sumOver xs (fun y => indicator (y = x)) = indicator (x ∈ xs) := by
  induction xs <;> simp at distinct ⊢ <;> grind [indicator]

theorem div_le_div_right {a b c : Rat} (h : a ≤ b) (positive : 0 < c) : a / c ≤ b / c :=
  Rat.mul_le_mul_of_nonneg_right h (Rat.le_of_lt (Rat.inv_pos.2 positive))

theorem two_pow_pos (n : Nat) : (0 : Rat) < 2 ^ n := Rat.pow_pos (by decide)

theorem abs_le {a b : Rat} : a.abs ≤ b ↔ a ≤ b ∧ -a ≤ b := by grind [Rat.abs]

theorem le_abs (a : Rat) : a ≤ a.abs := by grind [Rat.abs]

theorem abs_mul_of_nonneg {c : Rat} (h : 0 ≤ c) (a : Rat) : (c * a).abs = c * a.abs := by
  rcases Rat.le_total (a := 0) (b := a) with sign | sign
  · rw [Rat.abs_of_nonneg sign, Rat.abs_of_nonneg (Rat.mul_nonneg h sign)]
  · rw [Rat.abs_of_nonpos sign, Rat.abs_of_nonpos (by simpa using Rat.mul_le_mul_of_nonneg_left sign h), Rat.mul_neg]

end Security
