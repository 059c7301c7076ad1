import Security.Probability.Uniform
import Security.Games

/-! Statistical distance, and how far it can move a mean. -/

namespace Security.Dist

variable {α β : Type} {d e u : Dist α} {ε δ : Rat}

theorem finite_support (d : Dist α) : ∃ xs : List α, d.Always (· ∈ xs) := by
  obtain ⟨m, h⟩ := d
  induction h with
  | sure a => exact ⟨[a], indicator_of (by simp)⟩
  | die n m means ih =>
    refine ⟨(List.range (n + 1)).flatMap fun i => (ih i).choose, ?_⟩
    exact Always.bind (next := fun i => ⟨m i, means i⟩) (below_lt n.succ_pos) fun i hi =>
      (ih i).choose_spec.mono fun a ha => List.mem_flatMap.2 ⟨i, List.mem_range.2 hi, ha⟩

/-- A function that is positive only where `d` is the likelier, and negative only where `e` is, has the greater mean
under `d`. -/
private theorem gap_nonneg (xs : List α) (f : α → Rat) (outside : d.Always (fun a => a ∉ xs → f a = 0) ∧
    e.Always fun a => a ∉ xs → f a = 0) (sign : ∀ a, f a * Pr e (· = a) ≤ f a * Pr d (· = a)) :
    e.mean f ≤ d.mean f := by
  classical
  induction xs generalizing f with
  | nil =>
    rw [outside.1.mean_congr (g := fun _ => 0) (by simp), outside.2.mean_congr (g := fun _ => 0) (by simp)]
    simp
  | cons x xs ih =>
    have split (d : Dist α) : d.mean f = d.mean (fun a => if a = x then 0 else f a) + f x * Pr d (· = x) := by
      rw [Pr, ← mean_mul, ← mean_add]; exact d.mean_congr (by grind [indicator])
    have := ih (fun a => if a = x then 0 else f a) ⟨outside.1.mono (by grind), outside.2.mono (by grind)⟩
      fun a => by split <;> simp [sign]
    have := sign x
    rw [split d, split e]; grind

theorem Near.nonneg (h : d.Near e ε) : 0 ≤ ε := Rat.le_trans Rat.abs_nonneg (h fun _ => True)

theorem Near.symm (h : d.Near e ε) : e.Near d ε := fun event => Rat.abs_sub_comm ▸ h event

theorem Near.refl (d : Dist α) : d.Near d 0 := fun _ => by simp [Rat.sub_self]

theorem Near.mono (h : d.Near e ε) (le : ε ≤ δ) : d.Near e δ := fun event => Rat.le_trans (h event) le

theorem Near.trans (h : d.Near e ε) (h' : e.Near u δ) : d.Near u (ε + δ) := fun event => by
  have := h event; have := h' event; grind [abs_le]

theorem Near.map (h : d.Near e ε) (g : α → β) : (g <$> d).Near (g <$> e) ε := fun _ => h _

private theorem Near.mean_sub_le (h : d.Near e ε) {f : α → Rat} {m r : Rat} (within : ∀ a, (f a - m).abs ≤ r) :
    d.mean f - e.mean f ≤ 2 * r * ε := by
  obtain ⟨xs, hd⟩ := d.finite_support
  obtain ⟨ys, he⟩ := e.finite_support
  let likelier a := Pr e (· = a) ≤ Pr d (· = a)
  have wider := gap_nonneg (d := d) (e := e) (xs ++ ys) (fun a => (m - r) + 2 * r * indicator (likelier a) - f a)
    ⟨hd.mono (by grind), he.mono (by grind)⟩ fun a => by
      have := abs_le.1 (within a)
      by_cases up : likelier a
      · exact Rat.mul_le_mul_of_nonneg_left up (by rw [indicator_of up]; grind)
      · have := Rat.mul_le_mul_of_nonneg_left (Rat.le_of_lt (Rat.not_le.1 up)) (c := f a - (m - r)) (by grind)
        rw [indicator_of_not up]; grind
  have : 0 ≤ r := let ⟨a, _⟩ := hd.exists; Rat.le_trans Rat.abs_nonneg (within a)
  have := Rat.mul_le_mul_of_nonneg_left (abs_le.1 (h likelier)).1 (c := 2 * r) (by grind)
  simp only [mean_sub, mean_add, mean_mul, mean_const, Pr] at wider this
  grind

/-- A distance of `ε` moves the mean of a quantity that stays within `r` of `m` by at most `2rε`. -/
theorem Near.mean (h : d.Near e ε) {f : α → Rat} {m r : Rat} (within : ∀ a, (f a - m).abs ≤ r) :
    (d.mean f - e.mean f).abs ≤ 2 * r * ε := by
  have := h.mean_sub_le within; have := h.symm.mean_sub_le within; grind [abs_le]

theorem Near.advantage (h : d.Near e ε) (game : α → Dist Bool) : advantage (d >>= game) (e >>= game) ≤ ε := by
  refine Rat.le_trans (h.mean (f := fun a => Pr (game a) (· = true)) (m := 1 / 2) (r := 1 / 2) fun a => ?_) (by grind)
  have := @Pr_nonneg _ (game a) (· = true); have := @Pr_le_one _ (game a) (· = true); grind [abs_le]

/-- Two functions of one sample that differ only in a bad event. -/
theorem near_unless {f g : α → β} {bad : α → Prop} (same : d.Always fun a => ¬bad a → f a = g a) :
    (f <$> d).Near (g <$> d) (Pr d bad) := fun event => by
  simp only [Pr, mean_map, ← mean_sub, abs_le, ← mean_neg]
  constructor <;> exact same.mean_mono (by grind [indicator])

end Security.Dist
