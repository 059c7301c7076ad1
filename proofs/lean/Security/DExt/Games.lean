import Security.Model
import Spec.DExt

/-! ## DExt on independent samples -/

namespace Security

variable {α : Type}

/-- The statistical distance is at most `ε`. -/
def Dist.Near (d e : Dist α) (ε : Rat) : Prop := ∀ event, (Pr d event - Pr e event).abs ≤ ε

/-- One sample from each source. -/
def independent : List (Dist α) → Dist (List α)
  | [] => pure []
  | d :: rest => do return (← d) :: (← independent rest)

def randomBits (n : Nat) : Dist (List Bool) := coin.times n

def binomial : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | v + 1, c + 1 => binomial v (c + 1) + binomial v c

/-- Bits `8, …, w + 7` of a sample read little-endian. -/
def sampleBits (w : Nat) (sample : Bytes) : List Bool :=
  (List.range w).map fun t => (sample.getD (1 + t / 8) 0).getLsbD (t % 8)

/-- Those bits are within `ε` of uniform. -/
def GoodSample (w : Nat) (ε : Rat) (d : Dist Bytes) : Prop := (sampleBits w <$> d).Near (randomBits w) ε

/-- The generic extractor on `v` sources of `w` bits, and the instances for three and four X25519 outputs. -/
structure DExtBound (dext : List (List Bool) → Nat → Nat → List Nat → Option (List Bool))
    (dext3 : Bytes → Bytes → Bytes → Bytes) (dext4 : Bytes → Bytes → Bytes → Bytes → Bytes) : Prop where
  generic (sources : List (Dist (List Bool))) (v w c : Nat) (kept : List Nat) (ε : Rat) :
    sources.length = v → 0 < c → c < v → (∀ d ∈ sources, d.Always (·.length = w) ∧ d.Near (randomBits w) ε) →
    kept.Nodup → (∀ p ∈ kept, p < ((v - c) / Spec.div_ceil c 2 + 1) * w) →
    Dist.Near (do return dext (← independent sources) w c kept) (some <$> randomBits kept.length)
      (binomial v c * (2 * ε) ^ c / 2)
  three (a b c : Dist Bytes) (ε : Rat) : (∀ source ∈ [a, b, c], GoodSample 64 ε source) →
    Dist.Near (do return dext3 (← a) (← b) (← c)) (randomBytes 16) (6 * ε ^ 2)
  four (a b c d : Dist Bytes) (ε : Rat) : (∀ source ∈ [a, b, c, d], GoodSample 43 ε source) →
    Dist.Near (do return dext4 (← a) (← b) (← c) (← d)) (randomBytes 16) (12 * ε ^ 2)

end Security
