import Security.Games
import Security.DExt.Games
import Spec.Skye

/-! ## Skye on one X3DH handshake

X25519 is left undefined: the statement holds for every function of a secret key and a point that meets its premises. -/

namespace Security

abbrev Point := Sized 32

abbrev Dh := Sized 32 → Point → Point

def secretKey : Dist (Sized 32) := fit 32 <$> randomBytes 32

def Dh.publicKey (dh : Dh) (secret : Sized 32) : Point := dh secret (fit 32 [9])

/-- The two sides of an exchange get the same value (RFC 7748, section 6.1). -/
def Dh.Agrees (dh : Dh) : Prop := ∀ a b, dh a (dh.publicKey b) = dh b (dh.publicKey a)

/-- The bytes of a fresh public key: what DDH puts in a sample's place. -/
def Dh.fresh (dh : Dh) : Dist Bytes := do return (dh.publicKey (← secretKey)).bytes

abbrev DdhAdversary := Point → Point → Point → Dist Bool

def ddh (dh : Dh) (D : DdhAdversary) (genuine : Bool) : Dist Bool := do
  let x ← secretKey; let y ← secretKey; let z ← secretKey
  D (dh.publicKey x) (dh.publicKey y) (if genuine then dh x (dh.publicKey y) else dh.publicKey z)

noncomputable def ddhAdvantage (dh : Dh) (D : DdhAdversary) : Rat := advantage (ddh dh D true) (ddh dh D false)

/-- The public keys and the four samples of an honest handshake. Alice has an identity key and an ephemeral key.
Bob has an identity key, a signed prekey and a one-time prekey, which only the last sample uses. -/
def x3dh (dh : Dh) : Dist (List Point × List Bytes) := do
  let ika ← secretKey; let eka ← secretKey; let ikb ← secretKey; let spk ← secretKey; let opk ← secretKey
  return ([ika, eka, ikb, spk, opk].map dh.publicKey,
    [(ika, spk), (eka, ikb), (eka, spk), (eka, opk)].map fun (a, b) => (dh a (dh.publicKey b)).bytes)

/-- A request for a derived key. A challenge is answered with that key or with random bytes, as a hidden bit says. -/
structure CcsQuery where
  challenge : Bool
  context : Sized 32
  length : Nat

/-- It sees the public keys, and guesses the hidden bit. -/
abbrev CcsAdversary := List Point → Adversary CcsQuery (Option Bytes) Bool

/-- Answers one request by asking the key derivation function. A challenge's context is used once only. A refusal by
the function counts for the adversary, since a random answer is never a refusal. -/
def challenger (real : Bool) (q : CcsQuery) (log : List CcsQuery) :
    Adversary (Sized 32 × Nat) (Option Bytes) (Option Bytes × List CcsQuery) :=
  if ∃ old ∈ log, old.context = q.context ∧ (old.challenge ∨ q.challenge) then .done (none, log)
  else .ask (q.context, q.length) fun key =>
    if q.challenge ∧ ¬real then .draw (randomBytes q.length) fun random => .done (some random, q :: log)
    else .done (key, q :: log)

/-- The adversary and its challenger, as the key derivation function meets them. `true` is a right guess. -/
def challenged (A : Adversary CcsQuery (Option Bytes) Bool) : Adversary (Sized 32 × Nat) (Option Bytes) Bool :=
  .draw coin fun real => do return (← A.via (challenger real) []) == real

/-- From samples, a context and a length, a key or a refusal. -/
abbrev Kdf := List Bytes → Sized 32 × Nat → Option Bytes

def skye : Kdf := fun samples (γ, n) => (Spec.skye samples γ.bytes n).toOption

/-- Chosen-context security, on the first `v` samples of a handshake. -/
def ccs (kdf : Kdf) (v : Nat) (A : CcsAdversary) (handshake : List Point × List Bytes) : Dist Bool :=
  play (function (kdf (handshake.2.take v))) (challenged (A handshake.1)) ()

noncomputable def ccsAdvantage (dh : Dh) (kdf : Kdf) (v : Nat) (A : CcsAdversary) : Rat :=
  (2 * Pr (x3dh dh >>= ccs kdf v A) (· = true) - 1).abs

/-- `p` bounds the chance of the likeliest public key, and `6p` or `10p` that of a refusal. -/
def SkyeCcs (kdf : Kdf) (D : Dh → Nat → CcsAdversary → DdhAdversary) (B : Dh → CcsAdversary → PrfAdversary Bool) :
    Prop :=
  ∀ (dh : Dh) (A : CcsAdversary) (q τ : Nat), (∀ publics, (challenged (A publics)).Asks (Within q τ)) →
    (B dh A).Asks (·.length ≤ q + τ) ∧
    ∀ ε p : Rat, dh.Agrees → (∀ sample, Pr dh.fresh (· = sample) ≤ p) →
      let expansion := prfAdvantage (B dh A) + ((2 * q - 1) * τ : Nat) / 2 ^ 256
      (GoodSample 64 ε dh.fresh →
        ccsAdvantage dh kdf 3 A ≤ 2 * (3 * ddhAdvantage dh (D dh 3 A) + 6 * ε ^ 2 + 6 * p + expansion)) ∧
      (GoodSample 43 ε dh.fresh →
        ccsAdvantage dh kdf 4 A ≤ 2 * (4 * ddhAdvantage dh (D dh 4 A) + 12 * ε ^ 2 + 10 * p + expansion))

end Security
