import Shipped.MudhWeights.Link
import Shipped.MudhWeights.Algebraic.Reduction

/-! # The reductions' polynomials give the game's Z, and a right guess at a hard one solves Diffie-Hellman -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh

variable [Curve25519] [Algebra]

def Linear.eval (x y : Scalar) (a : Linear) : Scalar := a.x * x + a.y * y + a.one

def eval (x y : Scalar) (q : Quadratic) : Scalar :=
  q .xx * (x * x) + q .xy * (x * y) + q .yy * (y * y) + q .x * x + q .y * y + q .one

/-- The guess is the Z of a hard polynomial. -/
def Right (x y : Pair) (guess : Guess) : Prop :=
  Hard guess.2 ∧ guess.1 = mul_base (8 * eval x.1.logarithm y.1.logarithm guess.2)

theorem eval_combine (x y : Scalar) (ks : List Scalar) (forms : List Linear) :
    (Linear.combine ks forms).eval x y = dot ks (forms.map (·.eval x y)) := by
  induction ks generalizing forms with
  | nil => simp only [Linear.combine, Linear.eval, dot]; grind only
  | cons k ks ih =>
    cases forms <;> simp only [List.map, dot, ← ih] <;> simp only [Linear.combine, Linear.eval, List.map, dot] <;> clear ih <;> grind only

theorem eval_products {α : Type} (x y : Scalar) (ks : List Scalar) (items : List α) (a b : α → Linear) :
    eval x y (fun m => dot ks (items.map fun t => (a t).times (b t) m)) = dot ks (items.map fun t => (a t).eval x y * (b t).eval x y) := by
  induction ks generalizing items with
  | nil => simp only [eval, dot]; grind only
  | cons k ks ih =>
    cases items <;> simp only [List.map, dot, ← ih] <;> simp only [eval, Linear.eval, Linear.times] <;> clear ih <;> grind only

variable [Kems] (codecs : Codecs) (x y : Pair) (i j : Nat) (own : List Pair)
include codecs

section
variable [Logarithm]

theorem eval_form {why : Bytes 32 → List Scalar} {u : Bytes 32} (explained : Explained ((own.set i x).set j y) why u) :
    (Setting.form (.of x y i j own) why u).eval x.1.logarithm y.1.logarithm = keyLog u := by
  have units (a b c : Scalar) : Linear.eval a b ⟨1, 0, 0⟩ = a ∧ Linear.eval a b ⟨0, 1, 0⟩ = b ∧ Linear.eval a b ⟨0, 0, c⟩ = c := by
    simp only [Linear.eval]; grind only
  unfold Setting.form
  split
  next same => rw [same, keyLog_made codecs x.2, (units _ _ 0).1]
  split
  next same => rw [same, keyLog_made codecs y.2, (units _ _ 0).2.1]
  rw [explained, eval_combine]
  simp only [Setting.forms, List.map_cons, List.map_set, List.map_map, Function.comp_def, (units _ _ 0).1, (units _ _ 0).2.1,
    (units _ _ _).2.2]

theorem shared_eq {keys : Keys} {why : Bytes 32 → List Scalar} (digests : List (List U8))
    (explained : ∀ term ∈ terms keys, Explained ((own.set i x).set j y) why term.1 ∧ Explained ((own.set i x).set j y) why term.2) :
    shared ofBytes keys digests =
      mul_base (8 * eval x.1.logarithm y.1.logarithm (Setting.polynomial (.of x y i j own) keys why digests)) := by
  unfold Setting.polynomial
  rw [eval_products, shared]
  refine congrArg (fun products => mul_base (8 * dot _ products)) (List.map_congr_left fun term member => ?_)
  rw [eval_form codecs x y i j own (explained term member).1, eval_form codecs x y i j own (explained term member).2]

theorem known_eq {q : Quadratic} (easy : ¬Hard q) :
    Setting.known (.of x y i j own) q = mul_base (8 * eval x.1.logarithm y.1.logarithm q) := by
  simp only [Hard, not_or, ne_eq, Classical.not_not] at easy
  simp only [Setting.known, Logarithm.cleared, Logarithm.log_sum, List.map, dot, log_made codecs x.2, log_made codecs y.2,
    Logarithm.log_base, eval, easy]
  exact congrArg _ (by grind only)

end

variable [Division]

theorem isolate_eq {lead a b c total : Scalar} (w : Scalar) (nonzero : lead ≠ 0)
    (same : total = lead * w + a * x.1.logarithm + b * y.1.logarithm + c) :
    isolate (mul_base (8 * total)) x.1.«public» y.1.«public» lead a b c = mul_base w := by
  rw [isolate, x.2.point codecs, y.2.point codecs]
  refine (Algebra.sum_base [(_, _), (_, _), (_, _), (_, _)]).trans (congrArg _ ?_)
  have eighth : Division.inverse lead * Division.inverse 8 * (8 * total) = (8 * Division.inverse 8) * (Division.inverse lead * total) := by
    grind only
  have := Division.mul_inverse lead nonzero
  simp only [List.map, List.sum_cons, List.sum_nil]
  rw [eighth, Division.mul_inverse 8 Division.eight]
  clear eighth
  grind only

theorem right_solves {guess : Guess} (right : Right x y guess) :
    solveXY x.1.«public» y.1.«public» guess = mul_base (x.1.logarithm * y.1.logarithm) ∨
    solveXX x.1.«public» y.1.«public» y.1.logarithm guess = mul_base (x.1.logarithm * x.1.logarithm) ∨
    solveYY x.1.«public» y.1.«public» x.1.logarithm guess = mul_base (y.1.logarithm * y.1.logarithm) := by
  obtain ⟨z, q⟩ := guess
  obtain ⟨hard, rfl : z = mul_base (8 * eval _ _ q)⟩ := right
  by_cases xx : q .xx = 0
  · by_cases yy : q .yy = 0
    · exact .inl (isolate_eq codecs x y _ (by simpa [Hard, xx, yy] using hard) (by simp only [eval, xx, yy]; grind only))
    · exact .inr (.inr (isolate_eq codecs x y _ yy (by simp only [eval]; grind only)))
  · exact .inr (.inl (isolate_eq codecs x y _ xx (by simp only [eval]; grind only)))

end Shipped.MudhWeights
