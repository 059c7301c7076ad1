import Security.Probability.Sums

/-! Means and chances. Two distributions with the same means are equal, so games are rewritten with `=`. -/

namespace Security

variable {α β γ : Type}

namespace Dist

@[ext] theorem ext {d e : Dist α} (h : ∀ f, d.mean f = e.mean f) : d = e := by
  cases d; cases e; congr; exact funext h

@[simp] theorem mean_pure (a : α) (f : α → Rat) : (pure a : Dist α).mean f = f a := rfl

@[simp] theorem mean_bind (d : Dist α) (next : α → Dist β) (f : β → Rat) :
    (d >>= next).mean f = d.mean fun a => (next a).mean f := rfl

@[simp] theorem mean_map (d : Dist α) (g : α → β) (f : β → Rat) : (g <$> d).mean f = d.mean fun a => f (g a) := rfl

instance : LawfulMonad Dist := .mk' Dist (fun _ => rfl) (fun _ _ => rfl) (fun _ _ _ => rfl)

variable (d : Dist α) {f g : α → Rat}

@[simp] theorem mean_const (c : Rat) : d.mean (fun _ => c) = c := by
  obtain ⟨m, h⟩ := d
  induction h with
  | sure => rfl
  | die n m _ ih =>
    have : (0 : Rat) < (n + 1 : Nat) := Rat.natCast_pos.2 (by omega)
    simp only at ih
    simp only [ih, sumOver_const, List.length_range]
    grind

theorem mean_add : d.mean (fun a => f a + g a) = d.mean f + d.mean g := by
  obtain ⟨m, h⟩ := d
  induction h with
  | sure => rfl
  | die n m _ ih => simp only at ih; simp only [ih, sumOver_add, Rat.div_def, Rat.add_mul]

theorem mean_mul (c : Rat) : d.mean (fun a => c * f a) = c * d.mean f := by
  obtain ⟨m, h⟩ := d
  induction h with
  | sure => rfl
  | die n m _ ih => simp only at ih; simp only [ih, sumOver_mul, Rat.div_def, Rat.mul_assoc]

theorem mean_mono (le : ∀ a, f a ≤ g a) : d.mean f ≤ d.mean g := by
  obtain ⟨m, h⟩ := d
  induction h with
  | sure a => exact le a
  | die n m _ ih => exact div_le_div_right (sumOver_mono fun i _ => ih i) (Rat.natCast_pos.2 (by omega))

theorem mean_congr (eq : ∀ a, f a = g a) : d.mean f = d.mean g := by rw [funext eq]

theorem mean_neg : d.mean (fun a => -f a) = -d.mean f := by
  simpa [Rat.neg_mul] using d.mean_mul (f := f) (-1)

theorem mean_sub : d.mean (fun a => f a - g a) = d.mean f - d.mean g := by
  simp only [Rat.sub_eq_add_neg, mean_add, mean_neg]

theorem mean_div (c : Rat) : d.mean (fun a => f a / c) = d.mean f / c := by
  simp only [Rat.div_def, Rat.mul_comm _ c⁻¹, mean_mul]

theorem mean_le {c : Rat} (le : ∀ a, f a ≤ c) : d.mean f ≤ c := by simpa using d.mean_mono le

theorem le_mean {c : Rat} (le : ∀ a, c ≤ f a) : c ≤ d.mean f := by simpa using d.mean_mono le

theorem mean_sumOver (xs : List β) (f : α → β → Rat) :
    d.mean (fun a => sumOver xs (f a)) = sumOver xs fun x => d.mean (f · x) := by
  induction xs <;> simp [mean_add, *]

/-- Independent samples may be drawn in either order. -/
theorem mean_swap (e : Dist β) (f : α → β → Rat) :
    d.mean (fun a => e.mean (f a)) = e.mean fun b => d.mean (f · b) := by
  obtain ⟨m, h⟩ := e
  induction h with
  | sure => rfl
  | die n m _ ih => simp only at ih; simp only [mean_div, mean_sumOver, ih]

theorem bind_swap (e : Dist β) (next : α → β → Dist γ) :
    (d >>= fun a => e >>= next a) = e >>= fun b => d >>= (next · b) :=
  ext fun _ => d.mean_swap e _

/-- A sample that nobody uses. -/
@[simp] theorem bind_const (e : Dist β) : (d >>= fun _ => e) = e := ext fun _ => d.mean_const _

@[simp] theorem map_const (b : β) : (fun _ => b) <$> d = pure b := ext fun _ => d.mean_const _

end Dist

variable {d : Dist α} {p q : α → Prop}

@[simp] theorem Pr_pure (a : α) : Pr (pure a) p = indicator (p a) := rfl

theorem Pr_bind (next : α → Dist β) (p : β → Prop) : Pr (d >>= next) p = d.mean fun a => Pr (next a) p := rfl

@[simp] theorem Pr_map (g : α → β) (p : β → Prop) : Pr (g <$> d) p = Pr d fun a => p (g a) := rfl

theorem Pr_nonneg : 0 ≤ Pr d p := d.le_mean fun _ => indicator_nonneg _

theorem Pr_le_one : Pr d p ≤ 1 := d.mean_le fun _ => indicator_le_one _

theorem Pr_mono (h : ∀ a, p a → q a) : Pr d p ≤ Pr d q := d.mean_mono (by grind [indicator])

theorem Pr_congr (h : ∀ a, p a ↔ q a) : Pr d p = Pr d q := by simp only [Pr, h]

theorem Pr_not : Pr d (fun a => ¬p a) = 1 - Pr d p := by
  rw [← d.mean_const 1, Pr, Pr, ← d.mean_sub]
  exact d.mean_congr (by grind [indicator])

theorem Pr_or : Pr d (fun a => p a ∨ q a) ≤ Pr d p + Pr d q := by
  rw [Pr, Pr, Pr, ← d.mean_add]
  exact d.mean_mono (by grind [indicator])

/-- The union bound. -/
theorem Pr_exists (xs : List β) (p : β → α → Prop) :
    Pr d (fun a => ∃ x ∈ xs, p x a) ≤ sumOver xs fun x => Pr d (p x) := by
  induction xs with
  | nil => simp [Pr]
  | cons x xs ih =>
    have := Pr_or (d := d) (p := p x) (q := fun a => ∃ x ∈ xs, p x a)
    simp only [List.mem_cons, exists_eq_or_imp, sumOver_cons]
    grind

theorem Pr_exists_le (xs : List β) (p : β → α → Prop) {c : Rat} (each : ∀ x ∈ xs, Pr d (p x) ≤ c) :
    Pr d (fun a => ∃ x ∈ xs, p x a) ≤ xs.length * c :=
  Rat.le_trans (Pr_exists xs p) (by simpa using sumOver_mono each)

theorem advantage_nonneg (a b : Dist Bool) : 0 ≤ advantage a b := Rat.abs_nonneg

theorem advantage_comm (a b : Dist Bool) : advantage a b = advantage b a := Rat.abs_sub_comm

@[simp] theorem advantage_self (a : Dist Bool) : advantage a a = 0 := by simp [advantage, Rat.sub_self]

theorem advantage_triangle (a b c : Dist Bool) : advantage a c ≤ advantage a b + advantage b c := by
  grind [advantage, Rat.abs]

theorem advantage_bind {a b : α → Dist Bool} {bound : α → Rat} (each : ∀ x, advantage (a x) (b x) ≤ bound x) :
    advantage (d >>= a) (d >>= b) ≤ d.mean bound := by
  simp only [advantage, Pr_bind, ← d.mean_sub, abs_le, ← d.mean_neg] at each ⊢
  exact ⟨d.mean_mono fun x => (each x).1, d.mean_mono fun x => (each x).2⟩

end Security
