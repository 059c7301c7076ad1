import Shipped.MudhWeights.Chances
import Shipped.MudhWeights.Algebraic.Reduction

/-! # The weights seldom cancel the honest pair

A transcript's keys are explained before its weights are drawn. If a term is made of X and Y, one value of its weight at
most makes the polynomial linear. -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes

variable [Curve25519] [Algebra] [Division] {p : Rat} (rare : Spread p)

/-- Some term is made of the challenge's keys. -/
def Setting.Targets (c : Setting) (keys : Keys) : Prop :=
  ∃ term ∈ terms keys, (term.1 = c.X.bytes ∨ term.1 = c.Y.bytes) ∧ (term.2 = c.X.bytes ∨ term.2 = c.Y.bytes)

def Setting.Cancelled (c : Setting) (entries : Keys → Option Entry) : Prop :=
  ∃ keys entry, entries keys = some entry ∧ c.Targets keys ∧ ¬Hard entry.2

include rare

omit [Division] in
theorem dot_rare {cs : List Scalar} {n : Nat} (unit : 1 ∈ cs) (short : cs.length ≤ n) (total : Scalar) :
    Pr ((randomBytes 32).times n) (fun digests => dot (digests.map ofBytes) cs = total) ≤ p := by
  induction cs generalizing n total with
  | nil => cases unit
  | cons c cs ih =>
    obtain _ | n := n
    · cases short
    simp only [Dist.times, Pr, Dist.mean_bind, Dist.mean_pure, List.map_cons, dot]
    rcases List.mem_cons.1 unit with rfl | later
    · rw [Dist.mean_swap]
      exact Dist.mean_le _ fun rest => Rat.le_trans (Pr_mono (by clear ih rare; grind only)) (rare (total - dot (rest.map ofBytes) cs))
    · exact Dist.mean_le _ fun first =>
        Rat.le_trans (Pr_mono (by clear ih rare; grind only)) (ih later (Nat.le_of_succ_le_succ short) (total - ofBytes first * c))

omit [Division] in
theorem entry_rare (c : Setting) {keys : Keys} (why : Bytes 32 → List Scalar) (targets : c.Targets keys) :
    Pr (c.entry keys why) (¬Hard ·.2) ≤ p := by
  obtain ⟨term, member, first, second⟩ := targets
  have unit {u} (h : u = c.X.bytes ∨ u = c.Y.bytes) : c.form why u = ⟨1, 0, 0⟩ ∨ c.form why u = ⟨0, 1, 0⟩ := by
    unfold Setting.form
    split
    · exact .inl rfl
    · exact .inr (if_pos (h.resolve_left ‹_›))
  have via (m : Monomial) (hard : ∀ q : Quadratic, ¬Hard q → q m = 0) (one : (c.form why term.1).times (c.form why term.2) m = 1) :
      Pr (c.entry keys why) (¬Hard ·.2) ≤ p :=
    Rat.le_trans (Pr_mono (d := (randomBytes 32).times 4) fun digests => hard (c.polynomial keys why digests))
      (dot_rare rare (List.mem_map.2 ⟨term, member, one⟩) (by cases h : keys.opk_b <;> simp [terms, h]) 0)
  rcases unit first with a | a <;> rcases unit second with b | b
  · exact via .xx (by simp +contextual [Hard]) (by rw [a, b]; exact Lean.Grind.Semiring.mul_one _)
  · exact via .xy (by simp +contextual [Hard]) (by rw [a, b]; show (1 * 1 + 0 * 0 : Scalar) = 1; grind only)
  · exact via .xy (by simp +contextual [Hard]) (by rw [a, b]; show (0 * 0 + 1 * 1 : Scalar) = 1; grind only)
  · exact via .yy (by simp +contextual [Hard]) (by rw [a, b]; exact Lean.Grind.Semiring.mul_one _)

theorem cancelled_rare (c : Setting) {α : Type} {A : Adversary Query Answer α} {Q : Nat} (asks : A.Asks (·.length ≤ Q)) :
    Pr (run c.oracle A {}) (c.Cancelled ·.2.entries) ≤ Q * p := by
  have positive : 0 ≤ p := Rat.le_trans Pr_nonneg (rare 0)
  refine Rat.le_trans (Pr_each_query (bad := fun view : View => c.Cancelled view.entries) (used := 0) (n := Q) positive ?_ (asks.mono (by simp)) {}) ?_
  · rintro (_ | ⟨keys, why, request⟩) view good
    · exact (indicator_of_not good ▸ positive : indicator _ ≤ p)
    simp only [Setting.oracle, Pr, Dist.mean_bind, Dist.mean_pure, Dist.mean_const, randomFunction]
    cases view.entries keys
    case some => exact (indicator_of_not good ▸ positive : indicator _ ≤ p)
    have new (entry : Entry) : c.Cancelled (update view.entries keys (some entry)) → c.Targets keys ∧ ¬Hard entry.2 := by
      rintro ⟨other, _, found, h⟩
      by_cases same : other = keys
      · rw [same, update_same] at found
        cases found
        exact same ▸ h
      · exact absurd ⟨other, _, (update_other _ _ same).symm.trans found, h⟩ good
    refine Rat.le_trans (Pr_mono (d := c.entry keys why) new) ?_
    by_cases targets : c.Targets keys
    · exact Rat.le_trans (Pr_mono fun _ => And.right) (entry_rare rare c why targets)
    · simpa [Pr, targets] using positive
  · rw [indicator_of_not (by simp [Setting.Cancelled])]
    simp [Rat.zero_add, Rat.sub_eq_add_neg, Rat.add_zero]

end Shipped.MudhWeights
