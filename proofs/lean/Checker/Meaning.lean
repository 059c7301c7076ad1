import Checker.Term
import Spec.Skye

/-! # What symbolic blocks and words stand for, in terms of the specification -/

namespace Checker
open Cpu X86

/-- The secret inputs of one run. Those that an export lacks are arbitrary. -/
structure Secrets where
  key : Lane
  /-- The tweak and the block of call 0. -/
  tweak : Lane
  block : Lane
  k1 : Lane
  k2 : Lane
  first : Word
  /-- The bytes of DExt's samples. -/
  sample : Nat → Byte

def toLane (bytes : List Byte) : Lane := fun i => bytes.getD i 0

/-- A lane from a little-endian number. -/
def constLane (c : Nat) : Lane := fun i => .ofNat 8 (c >>> (8 * i.val))

/-- `⟨i⟩`. -/
def bigEndian (i : Word) : Lane := toLane (Spec.u128_to_be_bytes (i.setWidth 128))

/-- `h^p`. -/
def permuted (p : Nat) (x : Lane) : Lane := toLane (Spec.tk1 (List.ofFn x) p)

namespace Secrets
variable (e : Secrets)

/-! Here call `c + 1` is the counter call `first + c`, whatever the `origin`. -/

def tweakOf : Nat → Spec.Block
  | 0 => List.ofFn e.tweak
  | _ + 1 => List.ofFn e.k1

def blockOf : Nat → Spec.Block
  | 0 => List.ofFn e.block
  | c + 1 => Spec.xor (List.ofFn e.k2) (List.ofFn (bigEndian (e.first + .ofNat 64 c)))

/-- Byte `x` of the outputs of all calls, one after the other. -/
def pad (x : Nat) : Byte :=
  (Spec.butterknife (List.ofFn e.key) (e.tweakOf (x / 128)) (e.blockOf (x / 128))).getD (x % 128) 0

/-- The input of round `r` of a call, in branch `j`. -/
def state (call j : Nat) : Nat → Spec.Block
  | 0 => e.blockOf call
  | r + 1 => Spec.round <| Spec.xor (state call j r) <|
    Spec.stk (List.ofFn e.key) (e.tweakOf call) r (if r < 7 then 0 else .ofNat 8 j)

/-- `K1 ‖ K2` is the start of the first call's output. -/
def Seeded : Prop := ∀ i : Fin 16, e.k1 i = e.pad i ∧ e.k2 i = e.pad (16 + i)

def samples (count : Nat) : List Spec.Sample :=
  (List.range count).map fun k => (List.range 32).map fun i => e.sample (32 * k + i)

end Secrets

def absolute (origin : Nat) : Nat → Nat
  | 0 => 0
  | call + 1 => origin + call + 1

def Atom.eval (e : Secrets) (origin : Nat) : Atom → Lane
  | .state call j r => toLane (e.state (absolute origin call) j r)
  | .output call j => fun i => e.pad (128 * absolute origin call + 16 * j + i)
  | .block => e.block
  | .k2 => e.k2
  | .counter c => bigEndian (e.first + .ofNat 64 (origin + c))
  | .keyLow r p => permuted p fun i => Nat.repeat Spec.lfsr r (e.key i &&& 0x0f)
  | .keyHigh r p => permuted p fun i => Nat.repeat Spec.lfsr r (e.key i &&& 0xf0)
  | .tweak p => permuted p e.tweak
  | .k1 p => permuted p e.k1
  | .keyShifted => e.key.shiftWords 4
  | .highNibbles => fun i => e.key i >>> 4
  | .sample offset => fun i => e.sample (offset + i)

def Sum.eval (e : Secrets) (origin : Nat) (x : Sum) : Lane := fun i =>
  x.atoms.foldr (fun a rest => a.eval e origin i ^^^ rest) (constLane x.const i)

def Term.eval (e : Secrets) (origin : Nat) : Term → Word
  | .const value => .ofInt 64 value
  | .sample offset => wordOf fun i => e.sample (offset + i)
  | .alu op x y => op.apply (x.eval e origin) (y.eval e origin)
  | .shift op x count => op.apply (x.eval e origin) count
  | .bswap x => byteSwap (x.eval e origin)
  | .nonzero low high => if (low.eval e origin).isZero && (high.eval e origin).isZero then 0 else 1
  | .ifZero test yes no => if test.eval e origin = 0 then yes.eval e origin else no.eval e origin

end Checker
