import Security.Probability.Mean

/-! What is certain of one distribution, and couplings of two. -/

namespace Security.Dist

variable {α β γ δ : Type} {d : Dist α} {p q : α → Prop} {f g : α → Rat}

/-- An impossible event adds nothing to a mean. -/
private theorem mean_eq_zero (never : Pr d p = 0) (outside : ∀ a, ¬p a → f a = 0) : d.mean f = 0 := by
  obtain ⟨m, h⟩ := d
  induction h with
  | sure a => exact outside a (by grind [Pr, indicator])
  | die n m means ih =>
    have positive : (0 : Rat) < (n + 1 : Nat) := Rat.natCast_pos.2 (by omega)
    have total : sumOver (List.range (n + 1)) (fun i => Pr ⟨m i, means i⟩ p) = 0 := by
      simp only [Pr] at never ⊢; grind
    have each : ∀ i ∈ List.range (n + 1), m i f = 0 := fun i member =>
      ih i (Rat.le_antisymm (total ▸ le_sumOver (fun _ _ => Pr_nonneg) member) Pr_nonneg)
    simp [sumOver_congr each, Rat.div_def]

theorem always_iff_never : d.Always p ↔ Pr d (fun a => ¬p a) = 0 := by
  rw [Pr_not, Always]; grind

theorem Always.mean_congr (h : d.Always p) (eq : ∀ a, p a → f a = g a) : d.mean f = d.mean g := by
  have := mean_eq_zero (f := fun a => f a - g a) (always_iff_never.1 h) (by grind)
  rw [mean_sub] at this
  grind

theorem Always.mean_mono (h : d.Always p) (le : ∀ a, p a → f a ≤ g a) : d.mean f ≤ d.mean g := by
  rw [h.mean_congr (g := fun a => if f a ≤ g a then f a else g a) (by grind)]
  exact d.mean_mono (by grind)

theorem Always.mean_le {c : Rat} (h : d.Always p) (le : ∀ a, p a → f a ≤ c) : d.mean f ≤ c := by
  simpa using h.mean_mono le

theorem Always.le_mean {c : Rat} (h : d.Always p) (le : ∀ a, p a → c ≤ f a) : c ≤ d.mean f := by
  simpa using h.mean_mono le

theorem Always.bind_congr {a b : α → Dist β} (h : d.Always p) (eq : ∀ x, p x → a x = b x) : d >>= a = d >>= b :=
  ext fun _ => h.mean_congr fun x hx => by rw [eq x hx]

theorem always_of_forall (h : ∀ a, p a) : d.Always p := by simp [Always, Pr, h]

@[simp] theorem always_pure {a : α} : (pure a : Dist α).Always p ↔ p a := by grind [Always, Pr_pure, indicator]

@[simp] theorem always_map {g : α → β} {p : β → Prop} : (g <$> d).Always p ↔ d.Always fun a => p (g a) := .rfl

theorem Always.mono (h : d.Always p) (imp : ∀ a, p a → q a) : d.Always q :=
  Rat.le_antisymm Pr_le_one (h ▸ Pr_mono imp)

theorem Always.and (hp : d.Always p) (hq : d.Always q) : d.Always fun a => p a ∧ q a :=
  (hp.mean_congr fun a h => by simp [h]).trans hq

theorem Always.exists (h : d.Always p) : ∃ a, p a :=
  Classical.byContradiction fun none => by simp [Always, Pr, not_exists.1 none] at h

theorem Always.bind {next : α → Dist β} {q : β → Prop} (h : d.Always p) (rest : ∀ a, p a → (next a).Always q) :
    (d >>= next).Always q :=
  (h.mean_congr rest).trans (d.mean_const 1)

theorem always_bind {next : α → Dist β} {q : β → Prop} (rest : ∀ a, (next a).Always q) : (d >>= next).Always q :=
  (always_of_forall rest).bind fun _ => id

/-- The two can be drawn together so that `related` holds. -/
def Coupled (d : Dist α) (e : Dist β) (related : α → β → Prop) : Prop :=
  ∀ f g, (∀ a b, related a b → f a ≤ g b) → d.mean f ≤ e.mean g

variable {e : Dist β} {r s : α → β → Prop}

theorem Coupled.pure {a : α} {b : β} (h : r a b) : Coupled (pure a) (pure b) r := fun _ _ le => le a b h

theorem Coupled.mono (h : Coupled d e r) (imp : ∀ a b, r a b → s a b) : Coupled d e s :=
  fun f g le => h f g fun a b hr => le a b (imp a b hr)

theorem Coupled.symm (h : Coupled d e r) : Coupled e d fun b a => r a b := fun f g le => by
  have := h (-g ·) (-f ·) fun a b hr => Rat.neg_le_neg (le b a hr)
  simpa [mean_neg] using this

theorem Coupled.bind {a : α → Dist γ} {b : β → Dist δ} {s : γ → δ → Prop} (h : Coupled d e r)
    (rest : ∀ x y, r x y → Coupled (a x) (b y) s) : Coupled (d >>= a) (e >>= b) s :=
  fun f g le => h _ _ fun x y hr => rest x y hr f g le

/-- Both sides draw the same sample. -/
theorem Always.coupled {a : α → Dist γ} {b : α → Dist δ} {s : γ → δ → Prop} (h : d.Always p)
    (rest : ∀ x, p x → Coupled (a x) (b x) s) : Coupled (d >>= a) (d >>= b) s :=
  fun f g le => h.mean_mono fun x hx => rest x hx f g le

theorem Coupled.same {a : α → Dist γ} {b : α → Dist δ} {s : γ → δ → Prop} (rest : ∀ x, Coupled (a x) (b x) s) :
    Coupled (d >>= a) (d >>= b) s :=
  (always_of_forall rest).coupled fun _ => id

theorem Coupled.map_eq {a : α → γ} {b : β → γ} (h : Coupled d e r) (eq : ∀ x y, r x y → a x = b y) :
    a <$> d = b <$> e :=
  ext fun _ => Rat.le_antisymm (h _ _ (by grind)) (h.symm _ _ (by grind))

end Security.Dist
