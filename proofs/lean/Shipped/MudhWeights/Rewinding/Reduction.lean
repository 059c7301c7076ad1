import Shipped.MudhWeights.Setting

/-! # The reduction for any attacker

It guesses the attacker's pair, and puts the challenge X, Y there. It lacks at most one secret w of a session's honest side,
so Z = 8·(w·P + R) for points that it knows, and its oracle recognises Z. When the attacker finds the Z of a transcript with
the term (X, Y), it goes back to that transcript's first use, and draws only that term's weight a again. If the attacker finds
Z′ too, Z − Z′ = 8(a − a′)·xy·B. It runs the attacker at most twice. -/

namespace Shipped.MudhWeights.Rewinding
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes

/-! ## Running an adversary again from one of its queries -/

/-- An oracle whose answer to a query can be drawn again, with `common` kept. `opens q s last` says that the state `last`
holds a find that goes back to the query `q` in the state `s`. -/
structure Fork (σ Q R γ β : Type) where
  common : Dist γ
  step : γ → Oracle σ Q R
  opens : Q → σ → σ → Bool
  extract : σ → σ → β

section
variable {σ Q R α β γ : Type} (F : Fork σ Q R γ β)

def Fork.oracle : Oracle σ Q R := fun q s => F.common >>= (F.step · q s)

/-- The last state of a run from this query on. -/
def Fork.branch (g : γ) (q : Q) (next : R → Adversary Q R α) (s : σ) : Dist σ := do
  let r ← F.step g q s
  return (← run F.oracle (next r.1) r.2).2

/-- The first run's last state, and what is extracted from both runs. -/
def Fork.rewind : Adversary Q R α → σ → Dist (σ × β)
  | .done _, s => pure (s, F.extract s s)
  | .draw d next, s => d >>= fun b => rewind (next b) s
  | .ask q next, s => do
    let g ← F.common
    let r ← F.step g q s
    let first ← rewind (next r.1) r.2
    if F.opens q s first.1 then (fun second => (first.1, F.extract first.1 second)) <$> F.branch g q next s else pure first

end

/-! ## Recognising Z -/

variable [Curve25519] [Algebra] [Division]

def secretOf (own : List Pair) (u : Bytes 32) : Option Scalar := (own.find? (·.1.«public».bytes = u)).map (·.1.logarithm)

/-- A session's terms, each with the honest side's key first. -/
abbrev Side := List (Bytes 32 × Bytes 32)

/-- Σ aᵢ·k(own key)·(peer's key). -/
def Side.total (side : Side) (weights : List Scalar) (k : Bytes 32 → Scalar) : Point :=
  sum ((List.zipWith (fun a term => a * k term.1) weights side).zip (side.map fun term => (lift term.2).getD neutral))

def Side.known (side : Side) (own : List Pair) (W : PublicKey) : Bool :=
  side.all fun term => term.1 = W.bytes || (secretOf own term.1).isSome

def Side.gives (side : Side) (isTriple : Point → Point → Point → Bool) (own : List Pair) (W : PublicKey) (weights : List Scalar) (z : Point) : Bool :=
  let P := side.total weights fun u => if u = W.bytes then 1 else 0
  let R := side.total weights fun u => if u = W.bytes then 0 else (secretOf own u).getD 0
  clear_cofactor (sum (List.zip [Division.inverse 8] [z])) = z && isTriple W.point P (sum (List.zip [Division.inverse 8, -1] [z, R]))

/-- Whether a point is the Z of a transcript with these digests. -/
abbrev Recogniser := Keys → List (List U8) → Point → Bool

def recognise (isTriple : Point → Point → Point → Bool) (c : Setting) : Recogniser := fun keys digests z =>
  [c.X, c.Y].any fun W => [terms keys, (terms keys).map Prod.swap].any fun side : Side =>
    side.known c.own W && side.gives isTriple c.own W (digests.map ofBytes) z

/-! ## The simulation -/

abbrev Targets (c : Setting) (keys : Keys) : Prop := (c.X.bytes, c.Y.bytes) ∈ terms keys

def target (c : Setting) (keys : Keys) : Nat := (terms keys).findIdx (· = (c.X.bytes, c.Y.bytes))

structure Find where
  keys : Keys
  digests : List (List U8)
  z : Point

/-- HKDF's table, with `none` for a transcript's own Z. -/
abbrev Table := Option Point × Keys × Use → Option (List U8)

structure View where
  digests : Keys → Option (List (List U8)) := fun _ => none
  table : Table := fun _ => none
  found : Option Find := none

def place (isZ : Point → Bool) (z : Point) : Option Point := if isZ z then none else some z

variable (c : Setting) (isZ : Recogniser)

def reply (keys : Keys) (digests : List (List U8)) (table : Table) : Request → Dist (Answer × Table)
  | .weights => pure (.digests digests, table)
  | .hkdf z use => hkdf (place (isZ keys digests) z, keys, use) table
  | .session _ use =>
    if isZ keys digests neutral then pure (.neutralSum, table)
    else if Targets c keys then do return (.output (← randomBytes 32), table)
    else hkdf (none, keys, use) table

def finds (keys : Keys) (digests : List (List U8)) : Request → Option Find
  | .hkdf z _ => if Targets c keys ∧ isZ keys digests z then some ⟨keys, digests, z⟩ else none
  | _ => none

def answer (keys : Keys) (request : Request) (view : View) (digests : List (List U8)) : Dist (Answer × View) := do
  let replied ← reply c isZ keys digests view.table request
  return (replied.1, ⟨update view.digests keys (some digests), replied.2, view.found.or (finds c isZ keys digests request)⟩)

def solve (first second : Find) : Point :=
  let weight (find : Find) := ofBytes (find.digests.getD (target c find.keys) [])
  let k := Division.inverse (weight first - weight second) * Division.inverse 8
  sum [(k, first.z), (-k, second.z)]

def fork : Fork View Query Answer (List (List U8)) Point where
  common := (randomBytes 32).times 4
  step
    | _, .leak n, view => pure (.pair c.own[n]?, view)
    | drawn, .about keys _ request, view => randomBytes 32 >>= fun digest =>
      answer c isZ keys request view ((view.digests keys).getD (drawn.set (target c keys) digest))
  opens
    | .leak _, _, _ => false
    | .about keys _ _, view, last => view.digests keys = none ∧ last.found.map (·.keys) = some keys
  extract first second := match first.found, second.found with
    | some first, some second => solve c first second
    | _, _ => neutral

def toGap (isTriple : Point → Point → Point → Bool) (source : Dist Pair) (N : Nat) (A : Attacker N) (X Y : PublicKey) : Dist Point := do
  let c : Setting := ⟨X, Y, ← below N, ← below N, ← source.times N⟩
  return (← (fork c (recognise isTriple c)).rewind (A c.publics) {}).2

end Shipped.MudhWeights.Rewinding
