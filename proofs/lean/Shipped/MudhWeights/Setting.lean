import Shipped.MudhWeights.Statements

/-! # Where a reduction puts its challenge -/

namespace Shipped.MudhWeights
open Rust Mudh

variable [Curve25519]

/-- The challenge takes the places `i` and `j` among the reduction's own pairs. -/
structure Setting where
  (X Y : PublicKey)
  (i j : Nat)
  own : List Pair

def Setting.publics (c : Setting) : List PublicKey := ((c.own.map (·.1.«public»)).set c.i c.X).set c.j c.Y

abbrev Setting.of (x y : Pair) (i j : Nat) (own : List Pair) : Setting := ⟨x.1.«public», y.1.«public», i, j, own⟩

end Shipped.MudhWeights
