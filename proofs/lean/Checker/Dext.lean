import Checker.Term
import MachineCode.Outcome

/-!
# Recognising DExt's results

The code tests whether a sample, or the XOR of two, is zero. For each way in which the specification
can end, some of those tests have a known outcome, and under these a term must have the right value.
A refusal gives constants. Otherwise each bit of the key is an XOR of bits of the samples.
-/

namespace Checker
open Cpu X86

/-- Asks whether the XOR of these samples is zero. -/
abbrev Test := List Nat

/-- Tests with their outcomes. -/
abbrev Known := List (Test × Bool)

/-- The lane at offset `half` of that XOR. -/
def Test.lane (test : Test) (half : Nat) : Sum := ⟨0, test.map fun k => .sample (32 * k + half)⟩

/-- The 8 bytes at `offset` of that XOR. -/
def Test.word (offset : Nat) : Test → Term
  | [] => .const 0
  | [k] => .sample (32 * k + offset)
  | k :: rest => .alu .xor (.sample (32 * k + offset)) (Test.word offset rest)

/-- The test in general registers: the OR of the four words, compared with zero. -/
def Test.term (test : Test) : Term :=
  .alu .xor (.alu .or (.alu .or (.alu .or (test.word 0) (test.word 8)) (test.word 16)) (test.word 24)) (.const 0)

/-- Whether a term is zero, if it is a test with a known outcome. -/
def Known.outcome (known : Known) (t : Term) : Option Bool := (known.find? (t = ·.1.term)).map (·.2)

def zeroTests (count : Nat) : List Test := (List.range count).map ([·])

def repeatTests (count : Nat) : List Test :=
  (List.range count).flatMap fun i => (List.range i).map ([·, i])

def allFail (tests : List Test) : Known := tests.map (·, false)

/-- What is known of samples that are accepted. -/
def accepted (count : Nat) : Known := allFail (zeroTests count ++ repeatTests count)

/-- Bit `t` of `D_(k + 1) ⊕ D_(k + 2)`, as positions of bits in the samples. -/
def difference (k t : Nat) : List Nat := [256 * k + 8 + t, 256 * (k + 1) + 8 + t]

/-- Bit `n` of the key, read as a big-endian number. -/
def keyBit (count n : Nat) : List Nat :=
  if count = 3 then if n < 64 then difference 1 n else difference 0 (n - 64)
  else if n < 42 then difference 2 n else if n < 85 then difference 1 (n - 42) else difference 0 (n - 85)

namespace Term

/-- The term's value, if what is known decides it. -/
def value (known : Known) : Term → Option Word
  | .const c => some (.ofInt 64 c)
  | .sample _ => none
  | .alu op x y => (x.value known).bind fun x => (y.value known).map (op.apply x)
  | .shift op x count => (x.value known).map (op.apply · count)
  | .bswap x => (x.value known).map byteSwap
  | .nonzero low high =>
    (known.find? fun entry => low = entry.1.lane 0 ∧ high = entry.1.lane 16).map
      fun entry => if entry.2 then 0 else 1
  | .ifZero test yes no =>
    match ((test.value known).map (· == 0)).or (known.outcome test) with
    | some zero => if zero then yes.value known else no.value known
    | none => if yes.value known = no.value known then yes.value known else none

/-- The bits of the samples whose XOR is bit `k` of the term, for `k < 64`. -/
def bit (known : Known) : Term → Nat → Option (List Nat)
  | .const c, k => if (BitVec.ofInt 64 c).getLsbD k then none else some []
  | .sample offset, k => some [8 * offset + k]
  | .alu .xor x y, k => (x.bit known k).bind fun x => (y.bit known k).map (x ++ ·)
  | .alu .or x y, k =>
    if x.bit known k = some [] then y.bit known k
    else if y.bit known k = some [] then x.bit known k else none
  | .alu .and x y, k => (y.value known).bind fun mask => if mask.getLsbD k then x.bit known k else some []
  | .shift .shl x count, k => if k < count then some [] else x.bit known (k - count)
  | .shift .shr x count, k => if count + k < 64 then x.bit known (count + k) else some []
  | .bswap x, k => x.bit known (8 * (7 - k / 8) + k % 8)
  | .ifZero test yes no, k =>
    (test.value known).bind fun x => if x = 0 then yes.bit known k else no.bit known k
  | .alu .add .., _ | .alu .sub .., _ | .nonzero .., _ => none

/-- Whether the term is `result cause` whenever `count` samples are refused for some `cause`. -/
def refuses (count : Nat) (result : Spec.Refusal → Word) (t : Term) : Bool :=
  if count = 3 ∨ count = 4 then
    (zeroTests count).all (fun test => t.value [(test, true)] = result .ZeroSample) &&
    (repeatTests count).all fun test =>
      t.value ((test, true) :: allFail (zeroTests count)) = result .RepeatedSample
  else t.value [] = result .SampleCount

/-- Whether the term is the 8 bytes at `offset` in the key from `count` samples. -/
def isKey (count offset : Nat) (t : Term) : Bool :=
  offset ≤ 8 && t.refuses count (fun _ => 0) &&
  (count = 3 ∨ count = 4 → ∀ k ∈ List.range 64,
    (t.bit (accepted count) k).any (·.isPerm (keyBit count (8 * (15 - (offset + k / 8)) + k % 8))) : Bool)

/-- Whether the term is the status for `count` samples. -/
def isStatus (count : Nat) (t : Term) : Bool :=
  t.refuses count (fun cause => MachineCode.statusOf (.error cause)) &&
  (count = 3 ∨ count = 4 → t.value (accepted count) = some 0 : Bool)

end Term
end Checker
