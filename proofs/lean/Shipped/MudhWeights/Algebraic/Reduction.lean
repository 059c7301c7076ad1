import Shipped.MudhWeights.Setting

/-! # The reductions for an algebraic attacker

They guess the attacker's pair, and put the challenge X, Y there. Each Z is then 8·q(x, y)·B for a known polynomial q of
degree 2. If q is linear they compute Z, and otherwise they answer the session with random bytes. Each query about a
transcript is a guess at its Z. They pick one guess, and solve it for xy, x² or y². They run the attacker once. -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes

inductive Monomial | xx | xy | yy | x | y | one

variable [Curve25519] [Algebra]

structure Linear where
  (x y one : Scalar)

abbrev Quadratic := Monomial → Scalar

def Linear.times (a b : Linear) : Quadratic
  | .xx => a.x * b.x
  | .xy => a.x * b.y + a.y * b.x
  | .yy => a.y * b.y
  | .x => a.x * b.one + a.one * b.x
  | .y => a.y * b.one + a.one * b.y
  | .one => a.one * b.one

def Linear.combine (ks : List Scalar) (forms : List Linear) : Linear :=
  ⟨dot ks (forms.map (·.x)), dot ks (forms.map (·.y)), dot ks (forms.map (·.one))⟩

def Hard (q : Quadratic) : Prop := q .xx ≠ 0 ∨ q .xy ≠ 0 ∨ q .yy ≠ 0

def Setting.forms (c : Setting) : List Linear :=
  ⟨0, 0, 1⟩ :: ((c.own.map fun pair => (⟨0, 0, pair.1.logarithm⟩ : Linear)).set c.i ⟨1, 0, 0⟩).set c.j ⟨0, 1, 0⟩

/-- A key's logarithm. The attacker's account of X or Y is ignored, since it could hide them. -/
def Setting.form (c : Setting) (why : Bytes 32 → List Scalar) (u : Bytes 32) : Linear :=
  if u = c.X.bytes then ⟨1, 0, 0⟩ else if u = c.Y.bytes then ⟨0, 1, 0⟩ else .combine (why u) c.forms

def Setting.polynomial (c : Setting) (keys : Keys) (why : Bytes 32 → List Scalar) (digests : List (List U8)) : Quadratic :=
  fun m => dot (digests.map ofBytes) ((terms keys).map fun term => (c.form why term.1).times (c.form why term.2) m)

/-- Z, if `q` is not hard. -/
def Setting.known (c : Setting) (q : Quadratic) : Point :=
  clear_cofactor (sum ([q .x, q .y, q .one].zip [c.X.point, c.Y.point, mul_base 1]))

/-- A transcript's digests and polynomial, fixed at its first use. -/
abbrev Entry := List (List U8) × Quadratic

def Setting.entry (c : Setting) (keys : Keys) (why : Bytes 32 → List Scalar) : Dist Entry := do
  let digests ← (randomBytes 32).times 4
  return (digests, c.polynomial keys why digests)

abbrev Guess := Point × Quadratic

structure View where
  entries : Keys → Option Entry := fun _ => none
  table : HkdfTable := fun _ => none
  guesses : List Guess := []

/-- A session shows whether its Z is neutral, so it is a guess too. -/
def Request.guess : Request → Point
  | .hkdf z _ => z
  | _ => neutral

variable [Division]

instance (q : Quadratic) : Decidable (Hard q) :=
  have := Division.decEq
  inferInstanceAs (Decidable (_ ∨ _))

def Setting.serve (c : Setting) (keys : Keys) (entry : Entry) (table : HkdfTable) : Request → Dist (Answer × HkdfTable)
  | .weights => pure (.digests entry.1, table)
  | .hkdf z use => hkdf (z, keys, use) table
  | .session _ use =>
    if Hard entry.2 then do return (.output (← randomBytes 32), table)
    else if c.known entry.2 = neutral then pure (.neutralSum, table)
    else hkdf (c.known entry.2, keys, use) table

def Setting.oracle (c : Setting) : Oracle View Query Answer
  | .leak n, view => pure (.pair c.own[n]?, view)
  | .about keys why request, view => do
    let hashed ← randomFunction (c.entry keys why) keys view.entries
    let served ← c.serve keys hashed.1 view.table request
    return (served.1, ⟨hashed.2, served.2, (request.guess, hashed.1.2) :: view.guesses⟩)

def Setting.pick (c : Setting) {N : Nat} (Q : Nat) (A : Attacker N) : Dist Guess := do
  let last ← run c.oracle (A c.publics) {}
  return last.2.guesses.getD (← below Q) (neutral, fun _ => 0)

def probe (source : Dist Pair) (N Q : Nat) (A : Attacker N) (X Y : PublicKey) : Dist Guess := do
  Setting.pick ⟨X, Y, ← below N, ← below N, ← source.times N⟩ Q A

/-- W, if `z` = 8·(lead·W + a·X + b·Y + c·B). -/
def isolate (z : Point) (X Y : PublicKey) (lead a b c : Scalar) : Point :=
  let k := Division.inverse lead
  sum [(k * Division.inverse 8, z), (-(k * a), X.point), (-(k * b), Y.point), (-(k * c), mul_base 1)]

def solveXY (X Y : PublicKey) : Guess → Point
  | (z, q) => isolate z X Y (q .xy) (q .x) (q .y) (q .one)

def solveXX (X Y : PublicKey) (y : Scalar) : Guess → Point
  | (z, q) => isolate z X Y (q .xx) (q .x + q .xy * y) (q .y + q .yy * y) (q .one)

def solveYY (X Y : PublicKey) (x : Scalar) : Guess → Point
  | (z, q) => isolate z X Y (q .yy) (q .x + q .xx * x) (q .y + q .xy * x) (q .one)

def toCdh (source : Dist Pair) (N Q : Nat) (A : Attacker N) (X Y : PublicKey) : Dist Point :=
  solveXY X Y <$> probe source N Q A X Y

def toSquare (source : Dist Pair) (N Q : Nat) (A : Attacker N) (X : PublicKey) : Dist Point := do
  let own := (← source).1
  if ← coin then solveXX X own.«public» own.logarithm <$> probe source N Q A X own.«public»
  else solveYY own.«public» X own.logarithm <$> probe source N Q A own.«public» X

end Shipped.MudhWeights
