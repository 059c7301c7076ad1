import Shipped.MudhWeights.Rewinding.Extraction
import Shipped.MudhWeights.Rewinding.Recognising
import Shipped.MudhWeights.Rewinding.Simulation

/-! # The bound by rewinding: the advantage is at most 2N²ε, where ε is the chance of a find, and ε² ≤ Q·(Adv + p) -/

namespace Shipped.MudhWeights.Rewinding
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes
open Security.Dist (mean_mul mean_add mean_const mean_le)

private theorem squared {a k ε most : Rat} (a0 : 0 ≤ a) (le : a ≤ k * ε) (square : ε ^ 2 ≤ most) : a ^ 2 ≤ k ^ 2 * most := by
  have := Rat.mul_le_mul_of_nonneg_left le a0
  have := Rat.mul_le_mul_of_nonneg_left le (Rat.le_trans a0 le)
  have := Rat.mul_le_mul_of_nonneg_left square (Lean.Grind.OrderedRing.sq_nonneg (a := k))
  grind only

variable [Curve25519] [Algebra] [Division] [Logarithm] [Kems]

theorem bound (codecs : Codecs) : RewindingBound toGap := by
  intro source N Q A p positive asks rare
  have only (x y i j own keys digests z) (h : recognise isTriple (.of x y i j own) keys digests z) := ((recognise_iff codecs).1 h).2
  have close := advantage_le_bad source A (fun c => (fork c (recognise isTriple c)).oracle) {} (fun _ _ _ view => view.found.isSome)
    (fun _ _ c queries tables view => tables.1 = view.digests ∧ Agree c (recognise isTriple c) view.digests (sessions queries) tables.2 view.table)
    (fun _ _ _ => ⟨rfl, fun _ _ _ _ _ => .inl rfl, fun _ _ _ => rfl⟩) (fun _ _ _ => found_stays)
    fun x y i j own => answers_alike (only x y i j own) fun _ _ _ _ _ => recognise_hosted codecs
  refine squared Rat.abs_nonneg close (best_tangent (Rat.natCast_pos.2 positive) (Rat.le_trans Pr_nonneg (rare 0)) ?_ fun l => ?_)
  · exact mean_le _ fun _ => mean_le _ fun _ => mean_le _ fun _ => mean_le _ fun _ => mean_le _ fun _ => Pr_le_one
  have each := overSettings_le (source := source) (N := N)
    (f := fun c _ _ => (2 * l - p) * Pr (run (fork c (recognise isTriple c)).oracle (A c.publics) {}) (·.2.found.isSome))
    (g := fun c x y => Pr ((fork c (recognise isTriple c)).rewind (A c.publics) {}) (·.2 = mul_base (x.1.logarithm * y.1.logarithm)) + Q * (l * l))
    fun x y i j own => by
      have forked := Fork.linear _ (fork_sound (only x y i j own) codecs (x := x) (y := y) (i := i) (j := j) (own := own) _ rare) l
        (used := 0) (n := Q) ((asks (Setting.of x y i j own).publics).mono (by simp)) (s := {}) nofun
      rw [show (Q : Rat) - (0 : Nat) = Q by simp [Rat.sub_eq_add_neg, Rat.add_zero],
        Pr_congr (q := (·.2.found.isSome)) (by simp [View.Pending, Option.isSome_iff_exists])] at forked
      exact Rat.le_trans forked (Rat.add_le_add_right.2 (Pr_mono fun _ => And.right))
  simp only [overSettings, mean_mul, mean_add, mean_const] at each
  exact each

end Shipped.MudhWeights.Rewinding
