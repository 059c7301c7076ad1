import Security.DExt.Resilience
import Security.DExt.Routes
import Spec.Messaging

/-! # The Skye paper's Theorems B.1, B.2 and D.1, Table 3 and Corollary 5.2.1, as they hold

`SkyePaper.lean` proves each statement. `parity f n` is `f 0 ⊕ … ⊕ f (n - 1)`, and `FewBiased u c` says that fewer than
`c` sources differ from `u`. The other words are those of `Security/Games.lean`. -/

namespace SkyePaper
open Security
open Security.DExt (parity FewBiased)

/-! ## Extractors made of XORs -/

/-- Whether block `j` reads sample `p`. -/
abbrev Rows := Nat → Nat → Bool

/-- Whether the XOR of the chosen blocks, among the first `k`, involves sample `p`. -/
def combined (G : Rows) (k : Nat) (chosen : Nat → Bool) (p : Nat) : Bool := parity (fun j => chosen j && G j p) k

/-- Every non-empty XOR of `k` blocks involves at least `c` of `v` samples: the rows generate a binary `[v, k, c]` code. -/
def IsCode (v k c : Nat) (G : Rows) : Prop :=
  ∀ chosen, (∃ j < k, chosen j = true) → c ≤ (List.range v).countP (combined G k chosen)

/-- The bits at the positions `kept`, of blocks of `w` bits. -/
def extractor (G : Rows) (w : Nat) (kept : List Nat) (samples : List (List Bool)) : List Bool :=
  kept.map fun q => parity (fun p => G (q / w) p && (samples.getD p []).getD (q % w) false) samples.length

/-- Distinct positions in `k` blocks of `w` bits. -/
def Keeps (k w : Nat) (kept : List Nat) : Prop := kept.Nodup ∧ ∀ q ∈ kept, q < k * w

/-- The output is exactly uniform while fewer than `c` of the samples are not. -/
def Resilient (v k c : Nat) (G : Rows) : Prop :=
  ∀ w kept sources, Keeps k w kept → sources.length = v → FewBiased (randomBits w) c sources →
    extractor G w kept <$> independent sources = randomBits kept.length

/-- The resilient extractors are exactly the codes, so the most blocks is the largest dimension of a code.
Each has DExt's bound. -/
def TheoremB1 : Prop :=
  ∀ v k c G, (Resilient v k c G ↔ IsCode v k c G) ∧
    (IsCode v k c G → 0 < c → ∀ w kept sources ε, Keeps k w kept → sources.length = v →
      (∀ d ∈ sources, d.Near (randomBits w) ε) →
      (extractor G w kept <$> independent sources).Near (randomBits kept.length) (binomial v c * (2 * ε) ^ c / 2))

def dextRows (c : Nat) : Rows := fun j p => j * Spec.div_ceil c 2 ≤ p ∧ p < j * Spec.div_ceil c 2 + c

def blocks (v c : Nat) : Nat := (v - c) / Spec.div_ceil c 2 + 1

/-- DExt is the extractor of these rows, and they are a code. -/
def TheoremB2 : Prop :=
  ∀ v c, 0 < c → c < v → IsCode v (blocks v c) c (dextRows c) ∧
    ∀ samples w kept, samples.length = v → (∀ x ∈ samples, x.length = w) → (∀ q ∈ kept, q < blocks v c * w) →
      Spec.dext samples w c kept = some (extractor (dextRows c) w kept samples)

/-- How many more blocks than DExt the best code has. -/
def shortfall (v c : Nat) : Nat :=
  if (v, c) = (10, 3) then 2 else if c = 3 ∧ 6 ≤ v ∨ c = 4 ∧ 7 ≤ v ∨ (v, c) = (10, 5) then 1 else 0

/-- The paper's table stops at five samples. -/
def Table3 : Prop :=
  ∀ v c k, 0 < c → c < v → v ≤ 10 → ((∃ G, IsCode v k c G) ↔ k ≤ blocks v c + shortfall v c)

/-! ## The length of the key

The field has `ℓp` bits and the group's order `ℓq`. Inequalities with logarithms are raised to powers. -/

/-- `w` bits, within the distance that Chevalier, Fouque, Pointcheval and Zimmer (EUROCRYPT 2009, Theorem 14) give for
the lowest `low` bits of a point: `2^((low + ℓp + log₂ ℓp)/2 + 3 − ℓq)`. With the lowest byte dropped, `low = w + 8`. -/
def Cited (ℓp ℓq low w : Nat) (sources : List (Dist (List Bool))) : Prop :=
  ∃ ε : Rat, ε ^ 2 ≤ (ℓp * 2 ^ (low + ℓp + 6) : Nat) / 2 ^ (2 * ℓq) ∧
    ∀ d ∈ sources, d.Always (·.length = w) ∧ d.Near (randomBits w) ε

/-- `2ℓq − ℓp − log₂ ℓp − margin ≥ 2(e + log₂ factor − 1)/c + w`. -/
abbrev Fits (ℓp ℓq margin factor c w e : Nat) : Prop :=
  (factor * 2 ^ e) ^ 2 * (ℓp * 2 ^ (w + ℓp + margin)) ^ c ≤ 4 * (2 ^ (2 * ℓq)) ^ c

/-- DExt's output is within `2^-e` of uniform. -/
def Extracts (sources : List (Dist (List Bool))) (w c : Nat) (kept : List Nat) (e : Nat) : Prop :=
  Dist.Near (do return Spec.dext (← independent sources) w c kept) (some <$> randomBits kept.length) (1 / 2 ^ e)

/-- The paper has `margin = 6` and `factor = blocks`, with no bits dropped. -/
def Corollary (dropped margin : Nat) (factor : Nat → Nat → Nat) : Prop :=
  ∀ ℓp ℓq c w e sources kept, 0 < c → c < sources.length → Cited ℓp ℓq (w + dropped) w sources →
    Keeps (blocks sources.length c) w kept → Fits ℓp ℓq margin (factor sources.length c) c w e →
    Extracts sources w c kept e

/-! ## The PRF-PRNG, from its first step

The first state and output come from Skye, on an honest X3DH handshake and a context that the adversary chooses. -/

/-- From a state and an input, the next state and an output. -/
abbrev Step := Bytes → Sized 32 → Bytes × Bytes

def specStep (n : Nat) : Step := fun state input => Spec.prf_prng_update state input.bytes n

inductive PrngQuery
  /-- Gets the state. -/
  | take
  /-- Gets the output of an update with this input. -/
  | chosen (input : Sized 32)
  /-- Gets the output of an update with a new secret input. -/
  | secret

structure PrngAdversary where
  Memory : Type
  /-- Sees the public keys, and names the first context. -/
  first : List Point → Dist (Sized 32 × Memory)
  /-- Sees the first output. -/
  rest : Memory → Bytes → Adversary PrngQuery Bytes Bool

def realOracle (step : Step) (source : Dist (Sized 32)) : Oracle Bytes PrngQuery Bytes
  | .take, state => pure (state, state)
  | .chosen input, state => pure (step state input).swap
  | .secret, state => do return (step state (← source)).swap

/-- `none` is a safe state, which is uniform and is drawn when it is taken. A secret input heals. -/
def idealOracle (step : Step) (n : Nat) : Oracle (Option Bytes) PrngQuery Bytes
  | .take, state => do let state ← state.elim (randomBytes 16) pure; return (state, some state)
  | .chosen input, some state => pure ((step state input).2, some (step state input).1)
  | .chosen _, none | .secret, _ => do return (← randomBytes n, none)

/-- A refusal by Skye ends the real game in `true`. -/
noncomputable def prngAdvantage (step : Step) (source : Dist (Sized 32)) (dh : Dh) (v n : Nat) (A : PrngAdversary) : Rat :=
  advantage
    (do let handshake ← x3dh dh
        let (γ, memory) ← A.first handshake.1
        match Spec.prf_prng_init (handshake.2.take v) γ.bytes n with
        | .ok (state, output) => play (realOracle step source) (A.rest memory output) state
        | .error _ => pure true)
    (do let (_, memory) ← A.first (← x3dh dh).1
        play (idealOracle step n) (A.rest memory (← randomBytes n)) none)

def randomStep (n : Nat) : Dist (Bytes × Bytes) := do return (← randomBytes 16, ← randomBytes n)

abbrev Test := Bytes × Bytes → Dist Bool

/-- The step under a chosen state and a secret input. ButterKnife's designers do not claim that this is small. -/
noncomputable def dualAdvantage (step : Step) (source : Dist (Sized 32)) (n : Nat) (D : Dist (Bytes × Test)) : Rat :=
  advantage (do let (state, test) ← D; test (step state (← source))) (do let (_, test) ← D; test (← randomStep n))

/-- For `r` queries and outputs of `n` bytes. The reductions to Skye and to FExp make one query each. -/
def TheoremD1 (C : Dist (Sized 32) → Nat → PrngAdversary → CcsAdversary)
    (B : Dist (Sized 32) → Dh → Nat → Nat → PrngAdversary → FExpAdversary Bool)
    (D : Dist (Sized 32) → Dh → Nat → Nat → PrngAdversary → Dist (Bytes × Test)) : Prop :=
  ∀ source dh v n r (A : PrngAdversary), (∀ memory output, (A.rest memory output).Asks (·.length ≤ r)) →
    let B := B source dh n r A
    prngAdvantage (specStep n) source dh v n A ≤ ccsAdvantage dh skye v (C source n A)
      + r * (advantage (fexpReal B) (fexpIdeal B) + dualAdvantage (specStep n) source n (D source dh n r A)) ∧
    (∀ publics, (C source n A publics).Asks fun log => log.map (·.length) = [16 + n]) ∧
    B.Asks fun log => log.map (·.2) = [16 + n]

/-- `F` under a uniform key, against a random function with values from `d`. -/
noncomputable def keyedAdvantage {X Y : Type} [DecidableEq X] (F : Bytes → X → Y) (d : Dist Y) (D : Adversary X Y Bool) : Rat :=
  advantage (do play (function (F (← randomBytes 16))) D ()) (play (randomFunction d) D fun _ => none)

/-- The output is a tag on the next state. -/
def tagged (F : Bytes → Sized 32 ⊕ Bytes → Bytes) : Step := fun key input =>
  (F key (.inl input), F key (.inr (F key (.inl input))))

/-- A PRF is not enough: `tagged F` is one whenever `F` is, and yet the next state gives away which output was real. -/
def PrfIsNotEnough (B : Adversary (Sized 32) (Bytes × Bytes) Bool → Adversary (Sized 32 ⊕ Bytes) Bytes Bool)
    (attack : (Bytes → Sized 32 ⊕ Bytes → Bytes) → PrngAdversary) : Prop :=
  ∀ F, (∀ A q, A.Asks (·.length ≤ q) → (B A).Asks (·.length ≤ 2 * q) ∧
      keyedAdvantage (tagged F) (randomStep 16) A ≤ keyedAdvantage F (randomBytes 16) (B A) + (q * q : Nat) / 2 ^ 128) ∧
    (∀ memory output, ((attack F).rest memory output).Asks (·.length ≤ 3)) ∧
    ∀ source dh v, 1 - 1 / 2 ^ 128 ≤ prngAdvantage (tagged F) source dh v 16 (attack F)

end SkyePaper
