import Shipped.Mudh.Toy
import Shipped.MudhWeights.Statements

/-! # A toy group that meets every law

Points are pairs of integers modulo 11 and modulo 2. As on edwards25519, a u forgets the sign, and a point of the wrong sign
has a public key only with the point of order 2 added. -/

namespace Shipped.MudhWeights.Toy
open Rust
open Mudh (Algebra Codecs)
open Mudh.Toy (filled number)

abbrev Element := Fin 11 × Fin 2

def point (u : Bytes 32) : Option Element := some (.ofNat 11 (number u.toList), .ofNat 2 (number u.toList / 6))

def total (terms : List (Fin 11 × Element)) : Element :=
  terms.foldr (fun (k, p) rest => (k * p.1 + rest.1, .ofNat 2 k * p.2 + rest.2)) (0, 0)

def encode (p : Element) : Bytes 32 := filled 32 (p.1 + 11 * p.2)

@[reducible] def curve : Curve25519 where
  Scalar := Fin 11
  Point := Element
  plus := (· + ·)
  times := (· * ·)
  negate := (-·)
  opposite p := (-p.1, p.2)
  sum := total
  ofBytes bytes := Fin.ofNat 11 (number bytes)
  x25519 _ u := u
  x25519_base secret := secret
  neutral := (0, 0)
  equal p q := p = q
  mul_base k := (k, 0)
  clear_cofactor p := (8 * p.1, 0)
  public_sum_with_base k p b := (k * p.1 + b, p.2)
  encode_point := encode
  to_u p := filled 32 (min p.1.val (11 - p.1.val))
  from_u := point
  lift := point
  is_canonical u := number u.toList < 11
  has_small_order u := number u.toList = 0
  encode_scalar k := filled 32 k
  decode_scalar bytes := some (Fin.ofNat 11 (number bytes.toList))
  clamp secret := (Fin.ofNat 10 (number secret.toList)).succ

attribute [local instance] curve

local instance : Kems := open Mudh.Toy in inferInstance

local instance algebra : Algebra where
  toCommRing := inferInstanceAs (Lean.Grind.CommRing (Fin 11))
  plus_eq _ _ := rfl
  times_eq _ _ := rfl
  negate_eq _ := rfl
  equal_iff (p q : Element) := decide_eq_true_iff (p := p = q)
  opposite_base _ := rfl
  sum_base (terms : List (Fin 11 × Fin 11)) := by
    induction terms with
    | nil => rfl
    | cons term terms ih =>
      refine (congrArg (fun rest : Element => (term.1 * term.2 + rest.1, Fin.ofNat 2 term.1 * 0 + rest.2)) ih).trans ?_
      exact Prod.ext rfl ((by decide : ∀ k : Fin 2, k * 0 + 0 = 0) _)
  public_sum_base _ _ _ := rfl

local instance division : Division where
  decEq := inferInstanceAs (DecidableEq (Fin 11))
  inverse (a : Fin 11) := Fin.ofNat 11 (a.val ^ 9)
  mul_inverse := show ∀ a : Fin 11, a ≠ 0 → a * Fin.ofNat 11 (a.val ^ 9) = 1 by decide +kernel
  eight := show (8 : Fin 11) ≠ 0 by decide

local instance logarithm : Logarithm where
  log := Prod.fst
  log_neutral := rfl
  log_base _ := rfl
  log_sum ks := by
    induction ks with
    | nil => exact fun _ => rfl
    | cons k ks ih => exact fun | [] => rfl | p :: ps => congrArg (k * p.1 + ·) (ih ps)
  cleared _ := rfl

private theorem own_keys : ∀ k : Fin 10, let u := filled 32 (min k.succ.val (11 - k.succ.val))
    decide (number u.toList < 11) ∧ decide (number u.toList = 0) = false ∧
      (point u = some (k.succ, 0) ∨ point u = some (-k.succ, 0)) := by decide +kernel

theorem codecs : Codecs where
  scalar := show ∀ k : Fin 11, some (Fin.ofNat 11 (number (filled 32 k).toList)) = some k by decide +kernel
  sign _ _ lifted := (own_keys _).2.2.imp (fun h => Option.some.inj (lifted.symm.trans h)) fun h => Option.some.inj (lifted.symm.trans h)
  canonical _ := (own_keys _).1
  large_order _ := (own_keys _).2.1
  lift _ := rfl
  kem_key _ := rfl

private theorem decodes : ∀ (a : Fin 11) (t : Fin 2), let n := number (encode (a, t)).toList
    (Fin.ofNat 11 n, Fin.ofNat 2 (n / 11)) = (a, t) := by decide +kernel

theorem laws_met : LawsMet := by
  refine ⟨curve, inferInstance, algebra, division, logarithm, codecs, fun p q same => ?_, ⟨(0, 1), by decide⟩,
    ⟨fun p => encode (p.1, 0), fun p => (Prod.mk.inj (decodes p.1 0)).1⟩,
    pure ⟨_, filled 32 1, rfl⟩, Security.Dist.always_pure.2 (of_decide_eq_false (inst := Division.decEq ..) (by decide +kernel))⟩
  exact (decodes p.1 p.2).symm.trans ((show encode p = encode q from same) ▸ decodes q.1 q.2)

end Shipped.MudhWeights.Toy
