import Shipped.MudhWeights.Chances
import Shipped.MudhWeights.Rewinding.Reduction

/-! # The forking lemma

If a query opens the find with chance f, both runs do with chance f² ≥ 2λf − λ². That is linear in f, so it sums over the
queries. The best λ comes last. -/

namespace Shipped.MudhWeights.Rewinding
open Security Security.Dist

variable {σ Q R α β γ : Type} (F : Fork σ Q R γ β)

theorem Fork.first_run (A : Adversary Q R α) (s : σ) (f : σ → Rat) : (F.rewind A s).mean (f ·.1) = (run F.oracle A s).mean (f ·.2) := by
  induction A generalizing s with
  | done => rfl
  | draw d next ih => exact d.mean_congr fun b => ih b s
  | ask q next ih =>
    refine F.common.mean_congr fun g => (F.step g q s).mean_congr fun r => .trans ((F.rewind _ _).mean_congr fun first => ?_) (ih r.1 r.2)
    dsimp only
    split <;> simp

/-- `pending s last` says that `last` holds a find that goes back to a query after the state `s`. -/
structure Fork.Sound (α : Type) (inv : σ → Prop) (pending : σ → σ → Prop) (good : β → Prop) (p : Rat) : Prop where
  settled : ∀ s, inv s → ¬pending s s
  step : ∀ g q s, inv s → (F.step g q s).Always fun r =>
    inv r.2 ∧ ∀ last, (pending s last ↔ F.opens q s last ∨ pending r.2 last) ∧ ¬(F.opens q s last ∧ pending r.2 last)
  extracts : ∀ q (next : R → Adversary Q R α) s, inv s → F.common.Always fun g => (F.branch g q next s).Always fun first =>
    F.opens q s first → Pr (F.branch g q next s) (F.opens q s ·) - p ≤ Pr (F.branch g q next s) fun second => good (F.extract first second)

private theorem indicator_split {p q r : Prop} (either : p ↔ q ∨ r) (apart : ¬(q ∧ r)) : indicator p = indicator q + indicator r := by
  grind only [indicator]

private theorem tangent {f l p both later found left : Rat} (twice : (f - p) * f ≤ both) (rest : (2 * l - p) * later ≤ found + (left - 1) * (l * l)) :
    (2 * l - p) * (f + later) ≤ both + found + left * (l * l) := by
  have : 0 ≤ (f - l) ^ 2 := Lean.Grind.OrderedRing.sq_nonneg
  grind only

theorem Fork.linear [Inhabited R] {inv : σ → Prop} {pending : σ → σ → Prop} {good : β → Prop} {p : Rat} (sound : F.Sound α inv pending good p)
    (l : Rat) {A : Adversary Q R α} {used n : Nat} (asks : A.Asks (used + ·.length ≤ n)) {s : σ} (start : inv s) :
    (2 * l - p) * Pr (run F.oracle A s) (pending s ·.2) ≤ Pr (F.rewind A s) (fun r => pending s r.1 ∧ good r.2) + (n - used) * (l * l) := by
  induction A generalizing s used with
  | done =>
    simp only [run, rewind, Pr_pure, sound.settled s start, false_and, indicator_false, Rat.mul_zero, Rat.zero_add]
    exact Rat.mul_nonneg (queries_left asks) (by simpa [Rat.pow_succ] using Lean.Grind.OrderedRing.sq_nonneg (a := l))
  | draw d next ih =>
    have := Always.mean_mono (d := d) asks fun b h => ih b h start
    rwa [mean_mul, mean_add, mean_const] at this
  | ask q next ih =>
    suffices each : F.common.Always fun g => (2 * l - p) * Pr (F.branch g q next s) (pending s) ≤
        Pr (F.step g q s >>= fun r => F.rewind (next r.1) r.2 >>= fun first => if F.opens q s first.1 then
          (fun second => (first.1, F.extract first.1 second)) <$> F.branch g q next s else pure first) (fun r => pending s r.1 ∧ good r.2) +
          (n - used) * (l * l) by
      have := each.mean_mono fun _ => id
      rwa [mean_mul, mean_add, mean_const] at this
    refine (sound.extracts q next s start).mono fun g extracts => ?_
    have step := sound.step g q s start
    let again (first : σ) := indicator (F.opens q s first) * Pr (F.branch g q next s) fun second => good (F.extract first second)
    have twice : (Pr (F.branch g q next s) (F.opens q s ·) - p) * Pr (F.branch g q next s) (F.opens q s ·) ≤ (F.branch g q next s).mean again := by
      generalize Pr (F.branch g q next s) (F.opens q s ·) - p = least at extracts
      rw [Pr, ← mean_mul]
      refine extracts.mean_mono fun first h => ?_
      by_cases opens : F.opens q s first
      · simpa [again, opens] using h opens
      · simp [again, opens]
    have rest := step.mean_mono fun r h => ih r.1 (used := used + 1) ((asks r.1).mono fun _ h => by rwa [Nat.add_right_comm]) h.1
    rw [mean_mul, mean_add, mean_const, show (n : Rat) - (used + 1 : Nat) = n - used - 1 by
      simp only [Rat.natCast_add, Rat.natCast_ofNat, Rat.sub_eq_add_neg, Rat.neg_add, Rat.add_assoc]] at rest
    have split : Pr (F.branch g q next s) (pending s) = Pr (F.branch g q next s) (F.opens q s ·) +
        (F.step g q s).mean fun r => Pr (run F.oracle (next r.1) r.2) (pending r.2 ·.2) := by
      simp only [branch, Pr, mean_bind, mean_pure, ← mean_add]
      exact step.mean_congr fun r h => mean_congr _ fun last => indicator_split (h.2 last.2).1 (h.2 last.2).2
    rw [split]
    refine Rat.le_trans (tangent twice rest) (Rat.add_le_add_right.2 ?_)
    rw [branch, mean_bind, ← mean_add]
    refine step.mean_mono fun r h => ?_
    simp only [mean_bind, mean_pure]
    rw [← F.first_run _ _ again, Pr, ← mean_add]
    refine mean_mono _ fun first => ?_
    have ⟨either, apart⟩ := h.2 first.1
    by_cases opens : F.opens q s first.1
    · simp [again, opens, either, show ¬pending r.2 first.1 from fun h => apart ⟨opens, h⟩, Pr, branch, Rat.add_zero]
    · simp [again, opens, either, Rat.zero_add]

/-- With λ = ε/Q. -/
theorem best_tangent {ε solved p Q : Rat} (positive : 0 < Q) (p0 : 0 ≤ p) (chance : ε ≤ 1) (linear : ∀ l, (2 * l - p) * ε ≤ solved + Q * (l * l)) :
    ε ^ 2 ≤ Q * (solved + p) := by
  obtain ⟨l, rfl⟩ : ∃ l, ε = Q * l := ⟨ε / Q, by clear linear; grind only⟩
  have := Rat.mul_le_mul_of_nonneg_left (linear l) (Rat.le_of_lt positive)
  have := Rat.mul_le_mul_of_nonneg_left chance (Rat.mul_nonneg (Rat.le_of_lt positive) p0)
  clear linear
  grind only

end Shipped.MudhWeights.Rewinding
