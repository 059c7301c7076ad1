import Shipped.HyperscForgery.Statements

/-! # From a forger to the gap discrete logarithm

Both reductions play the user without `x`. They keep each hashed point as `U + x·V`, and a hashed key `k` as `k·P`, and compare
two with one DDH test. To wrap, they draw `t` and `s`, and make `t` the tag of `Z = s·t·Y_b + x·s·Y_b`. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Classical
open Security hiding Bytes

variable [NistP256]

/-- `u + x·v`. -/
structure Poly where
  (u v : Point)

/-- A hash's input, but for its key or point. -/
inductive Label
  | nonce (seed ctx d : Digest)
  | key (purpose : Purpose)
  | tag (ctx d : Digest)
  | pad (ctx : Digest)

structure Entry where
  label : Label
  poly : Poly
  output : Output

/-- The `t` and `s` that a seed, a context and a digest have had. -/
abbrev Memo := Digest × Digest × Digest → Option (Scalar × Scalar)

variable [Algebra]

def Input.label : Input → Label
  | .nonce _ seed ctx d => .nonce seed ctx d
  | .key _ purpose => .key purpose
  | .tag _ ctx d => .tag ctx d
  | .pad _ ctx => .pad ctx

def Input.poly : Input → Poly
  | .nonce k .. | .key k _ => ⟨base k, base 0⟩
  | .tag z .. | .pad z _ => ⟨z, base 0⟩

def sentPoly (b : Point) (t s : Scalar) : Poly := ⟨scale b (s * t), scale b s⟩

variable [Curve] (y : Point) (ddh : Point → Point → Prop)

/-! ## Playing the user -/

noncomputable def find (label : Label) (p : Poly) (entries : List Entry) : Option Output :=
  (entries.find? fun e => e.label = label ∧ ddh (Curve.minus p.v e.poly.v) (Curve.minus e.poly.u p.u)).map (·.output)

noncomputable def lookup (label : Label) (p : Poly) (entries : List Entry) : Dist (Output × List Entry) :=
  match find ddh label p entries with
  | some output => pure (output, entries)
  | none => do let output ← randomOutput; return (output, ⟨label, p, output⟩ :: entries)

/-- Looks up a hash, and answers with what `reply` makes of it. -/
noncomputable def respond (reply : Output → Answer) (label : Label) (p : Poly) (state : List Entry × Memo) :
    Dist (Answer × List Entry × Memo) := do
  let r ← lookup ddh label p state.1
  return (reply r.1, r.2, state.2)

variable [Hashes]

noncomputable def simulator : Oracle (List Entry × Memo) Query Answer
  | .hash input _, state => respond ddh .hashed input.label input.poly state
  | .key purpose, state => respond ddh .hashed (.key purpose) ⟨base 0, base 1⟩ state
  | .receive mode a info t s d, state =>
    let ctx := info.ctx mode a y
    respond ddh .hashed (d.elim (.pad ctx) (.tag ctx)) ⟨base 0, sum_with_base (s * t) s a⟩ state
  | .send b info seed c, state =>
    let ctx := info.ctx c.mode y b
    let finish t s := respond ddh (fun pad => .sent (some ⟨t, s, pad.xor c.payload⟩)) (.pad ctx) (sentPoly b t s)
    if is_infinity b then pure (.sent none, state) else
    match state.2 (seed, ctx, c.digest) with
    | some (t, s) => finish t s state
    | none => do
      let s ← randomScalar
      let t ← randomOutput
      finish t.scalar s (⟨.tag ctx c.digest, sentPoly b t.scalar s, t⟩ :: state.1, update state.2 (seed, ctx, c.digest) (some (t.scalar, s)))

/-- The attacker asks for a tag that has not been drawn. -/
def Query.New (state : List Entry × Memo) (q : Query) : Prop :=
  ∃ z ctx d why, q = .hash (.tag z ctx d) why ∧ find ddh (.tag ctx d) ⟨z, base 0⟩ state.1 = none

/-! ## One run -/

/-- Keeps the new tags, and the attacker's guesses at `x`. -/
noncomputable def noted (state : List Entry × Memo) (q : Query) (answer : Answer) (notes : Log) : Log :=
  if q.New ddh state ∨ ∃ k seed ctx d why, q = .hash (.nonce k seed ctx d) why then (q, answer) :: notes else notes

noncomputable def watched : Oracle ((List Entry × Memo) × Log) Query Answer :=
  fun q s => do let r ← simulator y ddh q s.1; return (r.1, r.2, noted ddh s.1 q r.1 s.2)

/-- `x`, if `α·P + β·Y` is the forgery's `Z` in another form than `s·x_b·(t·P + Y)`. -/
def solve (f : Delivery) (why : Combination) : Scalar :=
  (why.α - f.wrapped.s * f.x_b * f.wrapped.t) * invert (f.wrapped.s * f.x_b - why.β)

def candidates (f : Delivery) : Query → List Scalar
  | .hash (.nonce k ..) _ => [k]
  | .hash (.tag ..) why => [solve f why]
  | _ => []

noncomputable def extract (f : Delivery) (notes : Log) : Scalar :=
  ((f.x_b :: notes.flatMap (candidates f ·.1)).find? (base · = y)).getD 0

noncomputable def straight (A : Attacker) : Solver := fun y ddh => do
  let r ← run (watched y ddh) (A y) (([], fun _ => none), [])
  return extract y r.1 r.2.2

/-! ## Rewinding -/

/-- The query asked for the tag of the forgery's `Z`, and got its `t`. -/
def Delivery.Uses (f : Delivery) (q : Query) (answer : Answer) : Prop :=
  let z := shared f.x_b y f.wrapped.t f.wrapped.s
  ∃ ctx d why tag, q = .hash (.tag z ctx d) why ∧ answer = .hashed tag ∧ tag.scalar = f.wrapped.t ∧ is_infinity z = false

def Delivery.combination (f : Delivery) : Combination := ⟨f.wrapped.s * f.x_b * f.wrapped.t, f.wrapped.s * f.x_b⟩

/-- Runs to a forgery, goes back to the last new tag that it uses, and runs from there to a second one. -/
noncomputable def fork : Adversary Query Answer Delivery → List Entry × Memo → Dist (Delivery × Option Scalar)
  | .done f, _ => pure (f, none)
  | .draw d next, state => d >>= fun b => fork (next b) state
  | .ask q next, state => do
    let r ← simulator y ddh q state
    let first ← fork (next r.1) r.2
    if q.New ddh state ∧ first.2 = none ∧ first.1.Uses y q r.1 then
      (fun second => (first.1, some (solve first.1 second.combination))) <$> play (simulator y ddh) (.ask q next) state
    else pure first

noncomputable def rewinding (A : Attacker) : Solver := fun y ddh => do return (← fork y ddh (A y) ([], fun _ => none)).2.getD 0

end Shipped.Hypersc.Forgery
