import Security.Probability.Oracles
import Shipped.Mudh.Statements

/-! # MuDH's key is secret, from Diffie-Hellman with random oracles

The attacker sees `N` honest public keys, and puts any keys in any places of a transcript: its own, honest ones, or one
key on both sides. It leaks honest secrets, learns sessions' keys and tags, and tests others against random bytes. It
also chooses pqMuDH's KEM secret. At the end it names an unleaked honest pair that is a term of every tested session.

The game has no signatures, so nothing here says whose keys a session uses. Running time is not formalised.
`Security/Model.lean` defines probabilities and adversaries, and `Shipped/MudhWeights.lean` proves each statement. -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes

deriving instance DecidableEq for Keys, KemSecret

section
variable [Curve25519] [Algebra]

/-! ## Laws, beside `Algebra` and `Codecs` -/

/-- `Σ aᵢ·bᵢ`, as far as both lists go. -/
def dot : List Scalar → List Scalar → Scalar
  | a :: as, b :: bs => a * b + dot as bs
  | _, _ => 0

/-- ℓ is an odd prime. -/
class Division where
  decEq : DecidableEq Scalar
  inverse : Scalar → Scalar
  mul_inverse : ∀ a, a ≠ 0 → a * inverse a = 1
  eight : (8 : Scalar) ≠ 0

/-- Every point is `log p`·B plus a point of order at most 8. The reductions are defined without this class. -/
class Logarithm where
  log : Point → Scalar
  log_neutral : log neutral = 0
  log_base : ∀ a, log (mul_base a) = a
  log_sum : ∀ (ks : List Scalar) ps, log (sum (ks.zip ps)) = dot ks (ps.map log)
  cleared : ∀ p, clear_cofactor p = mul_base (8 * log p)

export Logarithm (log)

scoped instance : DecidableEq Point := fun p q => decidable_of_iff _ (Algebra.equal_iff p q)

/-! ## The oracles -/

abbrev Pair := { pair : KeyPair // pair.Made }

/-- The Diffie-Hellman pairs of a transcript, in the order of their weights. -/
def terms (keys : Keys) : List (Bytes 32 × Bytes 32) :=
  [(keys.ik_a, keys.spk_b), (keys.ek_a, keys.ik_b), (keys.ek_a, keys.spk_b)] ++ keys.opk_b.toList.map (keys.ek_a, ·)

/-- What HKDF gets beside Z and the transcript. -/
structure Use where
  tag : Bool
  kem : Option KemSecret
  info : List U8
  deriving DecidableEq

inductive Request
  /-- Computes SHA-256(T ‖ i) for i = 1, …, 4. -/
  | weights
  /-- Computes HKDF on any point. -/
  | hkdf (z : Point) (use : Use)
  /-- Gets the session's key or tag, which is the same in both roles. The ideal game answers a test with random bytes. -/
  | session (test : Bool) (use : Use)

inductive Query
  | leak (n : Nat)
  /-- `why` gives each key of the transcript as a combination of B and the honest keys. Only `Algebraic` reads it. -/
  | about (keys : Keys) (why : Bytes 32 → List Scalar) (request : Request)

inductive Answer
  | pair (leaked : Option Pair)
  | digests (digests : List (List U8))
  | output (bytes : List U8)
  | neutralSum
  deriving Inhabited

abbrev HkdfTable := Point × Keys × Use → Option (List U8)

def hkdf {X : Type} [DecidableEq X] (input : X) (table : X → Option (List U8)) : Dist (Answer × (X → Option (List U8))) := do
  let r ← randomFunction (randomBytes 32) input table
  return (.output r.1, r.2)

def serve (real : Bool) (keys : Keys) (digests : List (List U8)) (z : Point) (table : HkdfTable) : Request → Dist (Answer × HkdfTable)
  | .weights => pure (.digests digests, table)
  | .hkdf guess use => hkdf (guess, keys, use) table
  | .session test use =>
    if z = neutral then pure (.neutralSum, table)
    else if test ∧ ¬real then do return (.output (← randomBytes 32), table)
    else hkdf (z, keys, use) table

/-- The attacker's guess at the game, and the numbers of its honest pair. The two may be equal. -/
structure Verdict (N : Nat) where
  real : Bool
  (i j : Fin N)

abbrev Attacker (N : Nat) := List PublicKey → Adversary Query Answer (Verdict N)

def sessions (queries : List Query) : List (Keys × Use) :=
  queries.filterMap fun | .about keys _ (.session _ use) => some (keys, use) | _ => none

variable [Logarithm]

def keyLog (u : Bytes 32) : Scalar := log ((lift u).getD neutral)

/-- Z = 8·Σ aᵢ·DHᵢ. `weigh` makes a weight of a digest. -/
def shared (weigh : List U8 → Scalar) (keys : Keys) (digests : List (List U8)) : Point :=
  mul_base (8 * dot (digests.map weigh) ((terms keys).map fun term => keyLog term.1 * keyLog term.2))

def oracle (weigh : List U8 → Scalar) (real : Bool) (pairs : List Pair) :
    Oracle ((Keys → Option (List (List U8))) × HkdfTable) Query Answer
  | .leak n, tables => pure (.pair pairs[n]?, tables)
  | .about keys _ request, tables => do
    let hashed ← randomFunction ((randomBytes 32).times 4) keys tables.1
    let served ← serve real keys hashed.1 (shared weigh keys hashed.1) tables.2 request
    return (served.1, hashed.2, served.2)

/-! ## The game -/

/-- The named keys never leak, and are a term of each tested session. -/
def Spares (pairs : List Pair) (i j : Nat) : Query → Prop
  | .leak n => n ≠ i ∧ n ≠ j
  | .about keys _ request =>
    ∀ use, request = .session true use → ∃ x ∈ pairs[i]?, ∃ y ∈ pairs[j]?, (x.1.«public».bytes, y.1.«public».bytes) ∈ terms keys

/-- Each theorem adds one rule, which sees the honest pairs and the two names. -/
abbrev Rule := List Pair → Nat → Nat → Query → Prop

/-- No output of a session is asked for twice, so none is both revealed and tested. -/
def Fair (rule : Rule) (pairs : List Pair) (i j : Nat) (queries : List Query) : Prop :=
  (∀ query ∈ queries, rule pairs i j query ∧ Spares pairs i j query) ∧ (sessions queries).Nodup

/-- The chance that the attacker keeps the rules and says "real". `logged` records its queries. -/
noncomputable def saysReal (rule : Rule) (weigh : List U8 → Scalar) (source : Dist Pair) {N : Nat} (A : Attacker N) (real : Bool) : Rat :=
  (source.times N).mean fun pairs =>
    Pr (run (logged (oracle weigh real pairs)) (A (pairs.map (·.1.«public»))) ((fun _ => none, fun _ => none), []))
      fun (verdict, _, queries) => verdict.real ∧ Fair rule pairs verdict.i verdict.j queries

noncomputable def keyAdvantage (rule : Rule) (weigh : List U8 → Scalar) (source : Dist Pair) {N : Nat} (A : Attacker N) : Rat :=
  (saysReal rule weigh source A true - saysReal rule weigh source A false).abs

/-- No weight has a chance above `p`. -/
def Spread (p : Rat) : Prop := ∀ a, Pr (randomBytes 32) (ofBytes · = a) ≤ p

def littleEndian (bytes : List U8) : Nat := bytes.foldr (fun byte rest => byte.toNat + 256 * rest) 0

/-- Reduction modulo ℓ has `p` = 2^-252. -/
def ReductionSpreads : Prop :=
  ∀ a, Pr (randomBytes 32) (littleEndian · % (2 ^ 252 + 27742317777372353535851937790883648493) = a) ≤ 1 / 2 ^ 252

/-- Computational Diffie-Hellman: from X and Y, find xy·B. -/
noncomputable def cdhChance (source : Dist Pair) (solver : PublicKey → PublicKey → Dist Point) : Rat :=
  source.mean fun x => source.mean fun y => Pr (solver x.1.«public» y.1.«public») (· = mul_base (x.1.logarithm * y.1.logarithm))

/-! ## In the algebraic group model -/

def Explained (pairs : List Pair) (why : Bytes 32 → List Scalar) (u : Bytes 32) : Prop :=
  keyLog u = dot (why u) (1 :: pairs.map (·.1.logarithm))

/-- The attacker accounts for every key of a transcript, but for its part of small order. -/
def Algebraic : Rule
  | _, _, _, .leak _ => True
  | pairs, _, _, .about keys why _ => ∀ term ∈ terms keys, Explained pairs why term.1 ∧ Explained pairs why term.2

/-- Square Diffie-Hellman: from X, find x²·B. -/
noncomputable def squareChance (source : Dist Pair) (solver : PublicKey → Dist Point) : Rat :=
  source.mean fun x => Pr (solver x.1.«public») (· = mul_base (x.1.logarithm * x.1.logarithm))

/-- For any way to draw key pairs, and `Q` queries of all kinds. -/
def AlgebraicBound (toCdh : Dist Pair → ∀ N, Nat → Attacker N → PublicKey → PublicKey → Dist Point)
    (toSquare : Dist Pair → ∀ N, Nat → Attacker N → PublicKey → Dist Point) : Prop :=
  ∀ (source : Dist Pair) (N Q : Nat) (A : Attacker N) (p : Rat), (∀ publics, (A publics).Asks (·.length ≤ Q)) → Spread p →
    keyAdvantage Algebraic ofBytes source A ≤
      2 * N * N * Q * (cdhChance source (toCdh source N Q A) + 2 * squareChance source (toSquare source N Q A) + p)

/-! ## Against any attacker, by rewinding -/

/-- One side of each session has only honest keys, and lacks one of the named keys. That excludes a pair that one party
holds on the same side, such as its own identity and signed prekey. -/
def Hosted : Rule
  | pairs, i, j, .about keys _ (.session ..) => i ≠ j ∧ ∃ side ∈ [Prod.fst, Prod.snd], ∃ absent ∈ [i, j],
    ∀ term ∈ terms keys, ∃ n ≠ absent, ∃ pair ∈ pairs[n]?, pair.1.«public».bytes = side term
  | _, _, _, _ => True

/-- Gap Diffie-Hellman's oracle. It ignores parts of small order, which a caller could clear. -/
def isTriple [Division] (X Y Z : Point) : Bool := @decide (log Z = log X * log Y) (Division.decEq ..)

def RewindingBound [Division]
    (toGap : (Point → Point → Point → Bool) → Dist Pair → ∀ N, Attacker N → PublicKey → PublicKey → Dist Point) : Prop :=
  ∀ (source : Dist Pair) (N Q : Nat) (A : Attacker N) (p : Rat), 0 < Q → (∀ publics, (A publics).Asks (·.length ≤ Q)) → Spread p →
    keyAdvantage Hosted ofBytes source A ^ 2 ≤ (2 * N * N) ^ 2 * (Q * (cdhChance source (toGap isTriple source N A) + p))

/-! ## The control -/

/-- Every point has a public key, up to a part of small order. On edwards25519, add (0, −1) if x is odd. -/
def Encodes (encode : Point → Bytes 32) : Prop := ∀ p, keyLog (encode p) = log p

/-- With all weights 1, three queries win both games. The attacker is defined without `Logarithm`. -/
def UnweightedBroken (A : (Point → Bytes 32) → Attacker 4) : Prop :=
  ∀ encode (source : Dist Pair), Encodes encode → source.Always (·.1.logarithm ≠ 0) →
    (∀ publics, (A encode publics).Asks (·.length ≤ 3)) ∧
    ∀ rule ∈ [Algebraic, Hosted], 1 - 1 / 2 ^ 256 ≤ keyAdvantage rule (fun _ => 1) source (A encode)

/-! ## The game's sessions are the shipped ones -/

/-- HKDF's `ikm` and `info`. -/
def hkdfBytes : Point × Keys × Use → List U8 × List U8
  | (z, keys, use) => (ikm (encode_point z) (use.kem.map (·.secret)),
    hkdf_info (if use.tag then CONFIRM_LABEL else KEY_LABEL) keys (use.kem.map (·.binding)) use.info)

variable [Hashes]

/-- A session of the real game, with SHA-256 and HKDF in place of its two tables. -/
def session (keys : Keys) (kem : Option KemSecret) (info : List U8) : Except Error Agreement :=
  let z := shared ofBytes keys ([1, 2, 3, 4].map fun i => (Hashes.sha256 (Hashed.weight keys i).bytes).toList)
  let output tag :=
    let input := hkdfBytes (z, keys, ⟨tag, kem, info⟩)
    Hashes.expand 32 (Hashes.hmac (List.replicate 32 0) input.1) input.2
  if z = neutral then .error .NeutralSum else .ok ⟨output false, Bytes.part 0 16 (output true)⟩

/-- Each role computes `session`, whatever checked keys its peer sends. Distinct places of the tables are distinct inputs
of the hashes; at any other input, the attacker can sample a random oracle by itself. -/
structure Faithful : Prop where
  initiator : ∀ (ik_a ek_a : KeyPair) (ik_b spk_b : PublicKey) (opk_b : Option PublicKey) kem info,
    ik_a.Made → ek_a.Made → ik_b.Checked → spk_b.Checked → (∀ key ∈ opk_b, key.Checked) →
    initiator_agreement ik_a ek_a ik_b spk_b opk_b kem info =
      .returns (session (.of ik_a.«public» ik_b ek_a.«public» spk_b opk_b) kem info)
  responder : ∀ (ik_b spk_b : KeyPair) (opk_b : Option KeyPair) (ik_a ek_a : PublicKey) kem info,
    ik_b.Made → spk_b.Made → (∀ pair ∈ opk_b, pair.Made) → ik_a.Checked → ek_a.Checked →
    responder_agreement ik_b spk_b opk_b ik_a ek_a kem info =
      .returns (session (.of ik_a ik_b.«public» ek_a spk_b.«public» (opk_b.map (·.«public»))) kem info)
  hashed : Function.Injective Hashed.bytes
  expanded : Function.Injective encode_point → Function.Injective hkdfBytes

end

/-- One group, which has a point of order 2, meets all the laws and the control's premises at once. -/
def LawsMet : Prop :=
  ∃ (_ : Curve25519) (_ : Kems) (_ : Algebra) (_ : Division) (_ : Logarithm), Codecs ∧ Function.Injective encode_point ∧
    (∃ p, p ≠ mul_base (log p)) ∧ (∃ encode, Encodes encode) ∧ ∃ source : Dist Pair, source.Always (·.1.logarithm ≠ 0)

end Shipped.MudhWeights
