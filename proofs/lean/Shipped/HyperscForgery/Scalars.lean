import Security.Probability.Uniform
import Shipped.HyperscForgery.Statements

/-! # Scalars and points, and the chance of hitting some -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist
open Security hiding Bytes

theorem indicator_mono {p q : Prop} (imp : p → q) : indicator p ≤ indicator q := Pr_mono (d := pure ()) (p := fun _ => p) fun _ => imp

theorem indicator_or (p q : Prop) : indicator (p ∨ q) ≤ indicator p + indicator q := Pr_or (d := pure ()) (p := fun _ => p) (q := fun _ => q)

variable [NistP256] [Algebra]

theorem eq_mul_invert {a b c : Scalar} (nonzero : b ≠ 0) (h : a * b = c) : a = c * invert b := by
  have := mul_invert b nonzero
  grind

theorem cancel {a b c : Scalar} (nonzero : c ≠ 0) (h : a * c = b * c) : a = b :=
  (eq_mul_invert nonzero h).trans (eq_mul_invert nonzero rfl).symm

variable [Curve]

theorem infinity_iff {k : Scalar} : is_infinity (base k) ↔ k = 0 := ⟨infinity_base k, fun h => h ▸ Curve.infinity_zero⟩

theorem base_inj {a b : Scalar} : base a = base b ↔ a = b := by
  refine ⟨fun same => ?_, congrArg _⟩
  have zeros : a = 0 ↔ b = 0 := by rw [← infinity_iff, same, infinity_iff]
  by_cases zero : a = 0
  · rw [zero, zeros.1 zero]
  · exact Curve.encode_point_inj a b zero (mt zeros.2 zero) (congrArg _ same)

noncomputable def dlog (p : Point) : Scalar := Classical.choose (Curve.generated p)

theorem base_dlog (p : Point) : base (dlog p) = p := Classical.choose_spec (Curve.generated p)

theorem dlog_base (k : Scalar) : dlog (base k) = k := base_inj.1 (base_dlog _)

theorem scale_eq (p : Point) (k : Scalar) : scale p k = base (dlog p * k) := by rw [← scale_base, base_dlog]

theorem finite_iff {p : Point} : ¬is_infinity p ↔ dlog p ≠ 0 := by rw [Ne, ← infinity_iff, base_dlog]

theorem encode_inj {p p' : Point} (finite : ¬is_infinity p) (finite' : ¬is_infinity p') (same : encode_point p = encode_point p') : p = p' := by
  rw [← base_dlog p, ← base_dlog p'] at same ⊢
  exact congrArg _ (Curve.encode_point_inj _ _ (finite_iff.1 finite) (finite_iff.1 finite') same)

/-- `n/q`. -/
def chance (n : Nat) : Rat := n / (order : Rat)

private theorem order_pos : 0 < order := List.length_pos_of_mem (Curve.complete 0)

theorem chance_zero : chance 0 = 0 := by simp [chance, Rat.div_def]

theorem chance_add (m n : Nat) : chance (m + n) = chance m + chance n := by simp [chance, Rat.div_def, Rat.add_mul]

theorem chance_mono {m n : Nat} (le : m ≤ n) : chance m ≤ chance n :=
  div_le_div_right (Rat.natCast_le_natCast.2 le) (Rat.natCast_pos.2 order_pos)

theorem chance_nonneg (n : Nat) : 0 ≤ chance n := chance_zero ▸ chance_mono n.zero_le

private theorem mean_randomScalar (f : Scalar → Rat) : randomScalar.mean f = sumOver Curve.scalars f / (order : Rat) := by
  have listed : (List.range order).map (Curve.scalars.getD · 0) = Curve.scalars :=
    List.ext_getElem (by simp [order]) fun i _ within => by simp [within]
  simp only [randomScalar, mean_bind, mean_pure, mean_below order_pos]
  rw [← sumOver_map (Curve.scalars.getD · 0), listed]

theorem mean_scalar (f : Scalar → Rat) : randomOutput.mean (f ·.scalar) = randomScalar.mean f := by
  simp only [randomOutput, mean_bind, mean_pure, mean_const]

theorem Pr_among (ks : List Scalar) : Pr randomOutput (·.scalar ∈ ks) ≤ chance ks.length := by
  have one (k : Scalar) : Pr randomOutput (·.scalar = k) = chance 1 := by
    rw [Pr, mean_scalar fun a => indicator (a = k), mean_randomScalar, sumOver_indicator_eq Curve.distinct, indicator_of (Curve.complete k)]
    rfl
  have := Pr_exists_le (d := randomOutput) ks (fun k o => o.scalar = k) fun k _ => Std.le_of_eq (one k)
  simpa [chance, Rat.div_def] using this

omit [Algebra] [Curve] in
private theorem sumOver_perm {xs ys : List Scalar} (f : Scalar → Rat) (perm : xs.Perm ys) : sumOver xs f = sumOver ys f := by
  induction perm <;> grind [sumOver_cons]

/-- A uniform scalar times a unit is uniform. -/
theorem mean_times {c c' : Scalar} (unit : c * c' = 1) (f : Scalar → Rat) : randomOutput.mean (fun o => f (o.scalar * c)) = randomScalar.mean f := by
  have distinct : (Curve.scalars.map (· * c)).Nodup :=
    List.Pairwise.map _ (fun a b differ (same : a * c = b * c) => differ (by grind)) Curve.distinct
  rw [mean_scalar fun k => f (k * c), mean_randomScalar, mean_randomScalar, ← sumOver_map (· * c), sumOver_perm f]
  exact (List.perm_ext_iff_of_nodup distinct Curve.distinct).2 fun k =>
    ⟨fun _ => Curve.complete k, fun _ => List.mem_map.2 ⟨k * c', Curve.complete _, by grind⟩⟩

end Shipped.Hypersc.Forgery
