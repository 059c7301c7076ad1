import Security.Model
import Spec.Chain

/-! # The security games, and the statements about them

`Spec` is the extracted specification. `Security/Model.lean` defines probabilities, adversaries and oracles.
A statement takes its reductions as arguments. `Security.lean` names them, and proves each statement.

Nothing assumes that ButterKnife is a PRF: a bound holds the advantage of its reduction. Running time is not
formalised. Each reduction runs its adversary once. -/

namespace Security

variable {α X : Type}

/-! ## ButterKnife against a random function from 32 bytes, tweak ‖ block, to 128 -/

abbrev PrfAdversary := Adversary (Sized 32) Bytes

def butterknife (key : Bytes) (x : Sized 32) : Bytes :=
  Spec.butterknife key (Spec.block_at x.bytes 0) (Spec.block_at x.bytes 16)

def prfReal (D : PrfAdversary α) : Dist α := do play (function (butterknife (← randomBytes 16))) D ()

def prfIdeal (D : PrfAdversary α) : Dist α := play (randomFunction (randomBytes 128)) D fun _ => none

noncomputable def prfAdvantage (D : PrfAdversary Bool) : Rat := advantage (prfReal D) (prfIdeal D)

/-! ## FExp against an endless random string for each context

A query is a context and a length. -/

abbrev FExpAdversary := Adversary (Sized 32 × Nat) Bytes

def fexpReal (A : FExpAdversary α) : Dist α := do
  let key ← randomBytes 16
  play (function fun (γ, n) => Spec.fexp key γ.bytes n) A ()

def fexpIdeal (A : FExpAdversary α) : Dist α := play randomStreams A fun _ => []

/-- The counter calls that an output of `n` bytes takes. -/
def calls (n : Nat) : Nat := Spec.div_ceil (n - 96) 128

/-- The distinct contexts of these queries. -/
def contexts [DecidableEq X] (log : List (X × Nat)) : List X := (log.map (·.1)).eraseDups

/-- The counter calls of the longest query on `γ`. -/
def callsOn [DecidableEq X] (log : List (X × Nat)) (γ : X) : Nat :=
  log.foldr (fun query most => if query.1 = γ then max (calls query.2) most else most) 0

/-- At most `q` contexts and `τ` counter calls in all, and no context's 128-bit counter wraps. -/
def Within (q τ : Nat) (log : List (Sized 32 × Nat)) : Prop :=
  (contexts log).length ≤ q ∧ ((contexts log).map (callsOn log)).sum ≤ τ ∧ ∀ γ, callsOn log γ ≤ 2 ^ 128

/-- The bound needs the limits in the ideal game only. -/
def FExpBound (B : FExpAdversary Bool → PrfAdversary Bool) : Prop :=
  ∀ (A : FExpAdversary Bool) (q τ : Nat),
    ((fexpIdeal A.queries).Always (Within q τ) →
      advantage (fexpReal A) (fexpIdeal A) ≤ prfAdvantage (B A) + ((2 * q - 1) * τ : Nat) / 2 ^ 256) ∧
    (A.Asks (Within q τ) → (B A).Asks (·.length ≤ q + τ))

/-! ## One chain

The adversary names the chain and its first index. It gets `n` message keys and the chain key after them, or as
many uniform strings. That the message keys look random to one who has the later chain key is forward secrecy. -/

structure ChainAttack where
  id : Bytes
  first : BitVec 64
  test : List Bytes → Bytes → Dist Bool

/-- The message keys of `n` steps from index `i`, and the chain key after them. -/
def chainKeys (id key : Bytes) (i : BitVec 64) : Nat → List Bytes × Bytes
  | 0 => ([], key)
  | n + 1 =>
    let step := Spec.chain_step key id i
    let later := chainKeys id step.1 (i + 1) n
    (step.2 :: later.1, later.2)

def chainReal (n : Nat) (A : Dist ChainAttack) : Dist Bool := do
  let attack ← A
  let keys := chainKeys attack.id (← randomBytes 16) attack.first n
  attack.test keys.1 keys.2

def chainIdeal (n : Nat) (A : Dist ChainAttack) : Dist Bool := do
  (← A).test (← (randomBytes 80).times n) (← randomBytes 16)

def ChainPrg (B : Nat → Dist ChainAttack → PrfAdversary Bool) : Prop :=
  ∀ n A, advantage (chainReal n A) (chainIdeal n A) = n * prfAdvantage (B n A) ∧ (B n A).Asks (·.length = 1)

end Security
