/-!
# Linear forms over the natural numbers

Lengths, offsets and loop counters are linear forms in a few variables. `Lin.follows` shows that a
form is not negative by subtracting known facts from it until no coefficient is negative.
-/

namespace Checker

abbrev Valuation := Nat → Nat

def Valuation.set (ρ : Valuation) (v x : Nat) : Valuation := fun i => if i = v then x else ρ i

/-- `const + Σ coefs[i] · ρ i`. As a fact, it says that this is not negative. -/
structure Lin where
  const : Int
  coefs : List Int
  deriving DecidableEq

namespace Lin

def dot : List Int → Valuation → Int
  | [], _ => 0
  | c :: cs, ρ => c * ρ 0 + dot cs fun i => ρ (i + 1)

def eval (ρ : Valuation) (l : Lin) : Int := l.const + dot l.coefs ρ

def addCoefs : List Int → List Int → List Int
  | [], ys => ys
  | xs, [] => xs
  | x :: xs, y :: ys => x.add y :: addCoefs xs ys

def of (c : Int) : Lin := ⟨c, []⟩
def var (v : Nat) : Lin := ⟨0, List.replicate v 0 ++ [1]⟩
def add (a b : Lin) : Lin := ⟨a.const.add b.const, addCoefs a.coefs b.coefs⟩
def plus (a : Lin) (c : Int) : Lin := ⟨a.const.add c, a.coefs⟩
def scale (k : Int) (a : Lin) : Lin := ⟨k.mul a.const, a.coefs.map k.mul⟩
def sub (a b : Lin) : Lin := a.add ⟨b.const.neg, b.coefs.map Int.neg⟩
def coef (a : Lin) (v : Nat) : Int := a.coefs.getD v 0

/-- Every coefficient divided by `k`, rounding down. -/
def quotient (a : Lin) (k : Int) : Lin := ⟨a.const / k, a.coefs.map (· / k)⟩

def subst (a : Lin) (v : Nat) (e : Lin) : Lin := a.add (scale (a.coef v) (e.sub (var v)))

def isZero : Int → Bool
  | .ofNat n => n.beq 0
  | _ => false

def isNat : Int → Bool
  | .ofNat _ => true
  | _ => false

/-- Its value, if that is one natural number whatever the variables are. -/
def toNat? (a : Lin) : Option Nat :=
  match a.coefs.all isZero, a.const with
  | true, .ofNat n => some n
  | _, _ => none

def same (a b : Lin) : Bool := isZero (a.sub b).const && (a.sub b).coefs.all isZero

/-- The weights with which `goal` and `fact` cancel in the first place where `goal` is negative. -/
def weights (goal fact : Lin) : Nat × Nat :=
  match goal.coefs.findIdx? (!isNat ·) with
  | some v => ((-fact.coef v).toNat, (-goal.coef v).toNat)
  | none => ((-fact.const).toNat, (-goal.const).toNat)

def followsWithin (facts : List Lin) : Nat → Lin → Bool
  | 0, _ => false
  | depth + 1, goal =>
    (isNat goal.const && goal.coefs.all isNat) || facts.any fun fact =>
      match weights goal fact with
      | (0, _) => false
      | (k + 1, m) => followsWithin facts depth ((scale (k + 1 : Nat) goal).sub (scale m fact))

/-- Short arguments are tried first. -/
def depths : List Nat := [1, 2, 3, 4, 5]

/-- Whether `0 ≤ goal` follows from the facts. -/
def follows (facts : List Lin) (goal : Lin) : Bool := depths.any (followsWithin facts · goal)

def Hold (ρ : Valuation) (facts : List Lin) : Prop := ∀ fact ∈ facts, 0 ≤ fact.eval ρ

variable {ρ : Valuation}

private theorem dot_add (xs ys : List Int) : dot (addCoefs xs ys) ρ = dot xs ρ + dot ys ρ := by
  fun_induction addCoefs xs ys generalizing ρ <;> simp only [dot, Int.add_def] <;> grind

private theorem dot_map {f : Int → Int} (k : Int) (h : ∀ x, f x = k * x) (xs : List Int) :
    dot (xs.map f) ρ = k * dot xs ρ := by
  induction xs generalizing ρ <;> simp only [dot, List.map] <;> grind

private theorem dot_zero {xs : List Int} (h : xs.all isZero = true) : dot xs ρ = 0 := by
  induction xs generalizing ρ with
  | nil => rfl
  | cons x xs ih => cases x <;> simp_all [dot, isZero]

private theorem isNat_sound {x : Int} (h : isNat x = true) : 0 ≤ x := by
  cases x <;> simp_all [isNat]

private theorem dot_nonneg {xs : List Int} (h : xs.all isNat = true) : 0 ≤ dot xs ρ := by
  induction xs generalizing ρ with
  | nil => simp [dot]
  | cons x xs ih =>
    simp only [List.all_cons, Bool.and_eq_true] at h
    exact Int.add_nonneg (Int.mul_nonneg (isNat_sound h.1) (by omega)) (ih h.2)

private theorem dot_set (xs : List Int) (v x : Nat) :
    dot xs (ρ.set v x) = dot xs ρ + xs.getD v 0 * (x - ρ v) := by
  induction xs generalizing ρ v with
  | nil => simp [dot]
  | cons c xs ih =>
    cases v with
    | zero => simp [dot, Valuation.set]; grind
    | succ v =>
      have : (fun i => ρ.set (v + 1) x (i + 1)) = Valuation.set (fun i => ρ (i + 1)) v x := by
        funext i; simp [Valuation.set]
      simp only [dot, this, ih]; simp [Valuation.set]; grind

@[simp] theorem eval_of (c : Int) : (of c).eval ρ = c := by simp [of, eval, dot]

@[simp] theorem eval_var (v : Nat) : (var v).eval ρ = ρ v := by
  simp only [var, eval, Int.zero_add]
  induction v generalizing ρ <;> simp_all [dot, List.replicate_succ]

@[simp] theorem eval_add (a b : Lin) : (a.add b).eval ρ = a.eval ρ + b.eval ρ := by
  simp only [add, eval, dot_add, Int.add_def]; omega

@[simp] theorem eval_plus (a : Lin) (c : Int) : (a.plus c).eval ρ = a.eval ρ + c := by
  simp only [plus, eval, Int.add_def]; omega

@[simp] theorem eval_scale (k : Int) (a : Lin) : (scale k a).eval ρ = k * a.eval ρ := by
  simp only [scale, eval, dot_map (f := k.mul) k fun _ => rfl, Int.mul_def, Int.mul_add]

@[simp] theorem eval_sub (a b : Lin) : (a.sub b).eval ρ = a.eval ρ - b.eval ρ := by
  have neg (x : Int) : x.neg = -1 * x := by show -x = _; omega
  rw [sub, eval_add]; simp only [eval, dot_map (-1) neg, neg]; omega

theorem eval_subst (a : Lin) {v x : Nat} {e : Lin} (h : e.eval ρ = x) :
    (a.subst v e).eval ρ = a.eval (ρ.set v x) := by
  simp only [subst, eval_add, eval_scale, eval_sub, eval_var, h]
  simp only [eval, dot_set, coef]; omega

theorem toNat?_sound {a : Lin} {n : Nat} (h : a.toNat? = some n) (ρ : Valuation) : a.eval ρ = n := by
  unfold toNat? at h
  split at h <;> simp_all [eval, dot_zero]

theorem same_sound {a b : Lin} (h : a.same b = true) (ρ : Valuation) : a.eval ρ = b.eval ρ := by
  simp only [same, Bool.and_eq_true] at h
  have const : (a.sub b).const = 0 := by
    cases hc : (a.sub b).const <;> simp_all [isZero]
  have : (a.sub b).eval ρ = 0 := by rw [eval, const, dot_zero h.2]; rfl
  rw [eval_sub] at this; omega

theorem followsWithin_sound {facts : List Lin} {goal : Lin} {depth : Nat} (hold : Hold ρ facts)
    (h : followsWithin facts depth goal = true) : 0 ≤ goal.eval ρ := by
  induction depth generalizing goal with
  | zero => simp [followsWithin] at h
  | succ depth ih =>
    simp only [followsWithin, Bool.or_eq_true, Bool.and_eq_true, List.any_eq_true] at h
    obtain h | ⟨fact, known, h⟩ := h
    · exact Int.add_nonneg (isNat_sound h.1) (dot_nonneg h.2)
    · split at h
      · contradiction
      · rename_i k m _
        have rest := ih h
        have := Int.mul_nonneg (Int.natCast_nonneg m) (hold fact known)
        simp only [eval_sub, eval_scale] at rest
        exact Int.nonneg_of_mul_nonneg_right (a := (k + 1 : Nat)) (by omega) (by omega)

theorem follows_sound {facts : List Lin} {goal : Lin} (hold : Hold ρ facts) (h : follows facts goal = true) :
    0 ≤ goal.eval ρ :=
  have ⟨_, _, h⟩ := List.any_eq_true.1 h
  followsWithin_sound hold h

end Lin
end Checker
