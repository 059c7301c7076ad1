import Checker.Lists
import Spec.ButterKnife

/-!
# Symbolic blocks

A lane that takes part in ButterKnife is a constant XORed with a sorted list of atoms, so the order
in which the code XORs does not matter. An atom names a value of the specification. An operation
fails as soon as its result is none that the specification knows.

Call 0 is the only or first call of ButterKnife. Call `c + 1` is the counter call `origin + c`,
where `origin` counts the counter calls of the batches before this one.
-/

namespace Checker
open Cpu X86

inductive Atom
  /-- The input of round `r`, before its subtweakey, in branch `j`. Up to the fork, `j = 0`. -/
  | state (call j r : Nat)
  /-- `Y_(j + 1)`. -/
  | output (call j : Nat)
  /-- The block of call 0. -/
  | block
  | k2
  /-- `⟨first + origin + c⟩`, modulo 2^64. -/
  | counter (c : Nat)
  /-- `h^p(L^r(key & 0x0f…))` -/
  | keyLow (r p : Nat)
  /-- `h^p(L^r(key & 0xf0…))` -/
  | keyHigh (r p : Nat)
  /-- `h^p` of the tweak of call 0. -/
  | tweak (p : Nat)
  /-- `h^p(K1)` -/
  | k1 (p : Nat)
  /-- The key's 16-bit words, shifted right by 4. -/
  | keyShifted
  /-- The key's bytes, shifted right by 4. -/
  | highNibbles
  /-- 16 bytes of DExt's samples. -/
  | sample (offset : Nat)

/-- An injection of pairs into numbers. -/
def pair (x y : Nat) : Nat := ((x.add y).mul (x.add y)).add x

theorem pair_inj {x y x' y' : Nat} : pair x y = pair x' y' ↔ x = x' ∧ y = y' := by
  have less {s t : Nat} (h : s < t) : s * s + s < t * t :=
    Nat.lt_of_le_of_lt (Nat.mul_le_mul_left s h) (Nat.mul_lt_mul_of_pos_right h (by omega))
  have := @less (x + y) (x' + y')
  have := @less (x' + y') (x + y)
  simp only [pair, Nat.add_eq, Nat.mul_eq]
  by_cases same : x + y = x' + y'
  · rw [same]; omega
  · omega

/-- The kernel compares numbers much faster than constructors. -/
def Atom.code : Atom → Nat
  | .state call j r => pair 0 (pair call (pair j r))
  | .output call j => pair 1 (pair call j)
  | .block => pair 2 0
  | .k2 => pair 3 0
  | .counter c => pair 4 c
  | .keyLow r p => pair 5 (pair r p)
  | .keyHigh r p => pair 6 (pair r p)
  | .tweak p => pair 7 p
  | .k1 p => pair 8 p
  | .keyShifted => pair 9 0
  | .highNibbles => pair 10 0
  | .sample offset => pair 11 offset

theorem Atom.code_inj {a b : Atom} : a.code = b.code ↔ a = b := by
  cases a <;> cases b <;> simp [code, pair_inj]

instance : DecidableEq Atom := fun _ _ => decidable_of_iff _ Atom.code_inj

/-- The sort key. Later rounds come first. -/
def Atom.rank : Atom → Nat
  | .state _ _ r => Nat.sub 15 r
  | .output .. => 16
  | .block => 17
  | .counter _ => 18
  | .k2 => 19
  | .keyLow .. => 20
  | .keyHigh .. => 21
  | .tweak _ => 22
  | .k1 _ => 23
  | .keyShifted => 24
  | .highNibbles => 25
  | .sample offset => Nat.add 26 offset

/-- XORs an atom into a sorted list. -/
def Atom.toggle (a : Atom) : List Atom → List Atom
  | [] => [a]
  | b :: rest =>
    bif Nat.ble b.rank a.rank then
      bif Nat.beq a.rank b.rank && decide (a = b) then rest else b :: a.toggle rest
    else a :: b :: rest

structure Sum where
  /-- 16 bytes, little-endian. -/
  const : Nat
  atoms : List Atom

def Sum.beq (x y : Sum) : Bool := (x.const.beq y.const).casesOn false (sameBy Atom.code x.atoms y.atoms)

@[simp] theorem Sum.beq_iff {x y : Sum} : x.beq y = true ↔ x = y := by
  obtain ⟨c, xs⟩ := x
  obtain ⟨d, ys⟩ := y
  rw [Sum.mk.injEq, ← sameBy_iff Atom.code_inj, ← Nat.beq_eq]
  cases h : c.beq d <;> simp [Sum.beq, h]

instance : DecidableEq Sum := fun _ _ => decidable_of_iff _ Sum.beq_iff

/-! ## The constants that the code is expected to use -/

/-- Bytes as a little-endian number. -/
def pack (bytes : List Nat) : Nat := bytes.foldr (fun byte high => byte + 256 * high) 0

def everyByte (byte : Nat) : Nat := byte * 0x01010101010101010101010101010101

/-- `L` on each of 16 packed bytes. -/
def packedLfsr (x : Nat) : Nat :=
  ((x <<< 1) &&& everyByte 0xfe) ||| (((x >>> 7) ^^^ (x >>> 5)) &&& everyByte 1)

def orbit {α : Type} (f : α → α) : Nat → α → List α
  | 0, _ => []
  | n + 1, x => x :: orbit f n (f x)

/-- Byte `x` of entry `r` is `L^r(x)`. -/
def lowTables : List Nat := orbit packedLfsr 16 (pack (List.range 16))

/-- Byte `x` of entry `r` is `L^r(16 x)`. -/
def highTables : List Nat := orbit packedLfsr 16 (16 * pack (List.range 16))

/-- Entry `p`, as a shuffle mask, applies `h^p`. -/
def hMasks : List Nat := (orbit (fun mask => Spec.H.map (mask.getD · 0)) 8 (List.range 16)).map pack

/-- As a shuffle mask, turns a low word `i` into `⟨i⟩`. -/
def bigEndianMask : Nat := pack (List.replicate 8 0x80 ++ (List.range 8).reverse)

def packedC : Nat := pack (Spec.C.map BitVec.toNat)

/-- `RC(r, j)`. -/
def packedRc (r j : Nat) : Nat :=
  let c := (packedC.shiftRight (Nat.mul 8 r)).mod 256
  Nat.add 0x08040201 (Nat.add (c.mul 0x0101010100000000) (j.mul 0x010101010000000000000000))

def indexOf (x : Nat) : List Nat → Option Nat
  | [] => none
  | y :: rest => bif Nat.beq x y then some 0 else (indexOf x rest).map Nat.succ

/-! ## Operations -/

/-- `h^p` of an atom to which `h` has not been applied. -/
def Atom.permute (p : Nat) : Atom → Option Atom
  | .keyLow r 0 => some (.keyLow r p)
  | .keyHigh r 0 => some (.keyHigh r p)
  | .tweak 0 => some (.tweak p)
  | .k1 0 => some (.k1 p)
  | _ => none

/-- The same value, named from an `origin` that is smaller by `d`. -/
def Atom.rebase (d : Nat) : Atom → Atom
  | .state (call + 1) j r => .state (call + d + 1) j r
  | .output (call + 1) j => .output (call + d + 1) j
  | .counter c => .counter (c + d)
  | a => a

namespace Sum

def atom (a : Atom) : Sum := ⟨0, [a]⟩

def key : Sum := ⟨0, [.keyLow 0 0, .keyHigh 0 0]⟩

def rebase (d : Nat) (x : Sum) : Sum := ⟨x.const, x.atoms.map (Atom.rebase d)⟩

def xor : Sum → Sum → Sum
  | ⟨c, xs⟩, ⟨d, ys⟩ => ⟨c.xor d, xs.foldr Atom.toggle ys⟩

/-- `STK(r, j)` XORed with atoms that sort before it. -/
def keyed (front : List Atom) (call j r : Nat) : Sum :=
  let p := r.mod 8
  ⟨packedRc r j, front ++ [.keyLow r p, .keyHigh r p, bif call.beq 0 then .tweak p else .k1 p]⟩

/-- The branch that the constant of a subtweakey names. -/
def branch (x : Sum) : Nat := (x.const.shiftRight 64).mod 256

/-- The atom `A(x)`, if the specification applies a round to `x`. -/
def round (x : Sum) : Option Atom :=
  match x.atoms with
  | .state call j r :: _ =>
    let next := bif Nat.ble r 6 then 0 else bif r.beq 7 then x.branch else j
    bif Nat.ble r 14 && Nat.ble next 8 && x.beq (keyed [.state call j r] call next r)
    then some (.state call next r.succ) else none
  | .counter c :: _ =>
    bif x.beq (keyed [.counter c, .k2] c.succ 0 0) then some (.state c.succ 0 1) else none
  | _ => bif x.beq (keyed [.block] 0 0 0) then some (.state 0 0 1) else none

/-- Gives a finished output its name. If `seeded`, the first two of call 0 are `K1` and `K2`. -/
def fold (seeded : Bool) (x : Sum) : Sum :=
  match x.atoms with
  | .state call (j + 1) r :: _ =>
    bif r.beq 15 && Nat.ble j 7 && x.beq (keyed [.state call j.succ 15, .state call 0 7] call j.succ 15) then
      bif seeded && call.beq 0 && Nat.ble j 1 then atom (bif j.beq 0 then .k1 0 else .k2)
      else atom (.output call j)
    else x
  | _ => x

def nibbles (x mask : Sum) : Option Sum :=
  if mask ≠ ⟨everyByte 0x0f, []⟩ then none
  else if x = key then some (atom (.keyLow 0 0))
  else if x = atom .keyShifted then some (atom .highNibbles)
  else none

def shuffle : Sum → Sum → Option Sum
  | ⟨table, []⟩, ⟨0, [.keyLow 0 0]⟩ => (indexOf table lowTables).map fun r => atom (.keyLow r 0)
  | ⟨table, []⟩, ⟨0, [.highNibbles]⟩ => (indexOf table highTables).map fun r => atom (.keyHigh r 0)
  | ⟨0, atoms⟩, ⟨mask, []⟩ =>
    (indexOf mask hMasks).bind fun p => (atoms.mapM (Atom.permute p)).map (⟨0, ·⟩)
  | _, _ => none

def shiftWords (x : Sum) (count : Nat) : Option Sum :=
  if x = key ∧ count = 4 then some (atom .keyShifted) else none

def apply (seeded : Bool) : LaneOp → Sum → Sum → Option Sum
  | .vpxor, x, y => some ((x.xor y).fold seeded)
  | .vpand, x, y => (nibbles x y).or (nibbles y x)
  | .vpshufb, x, y => shuffle x y
  | .vaesenc, x, y => x.round.map fun a => fold seeded ⟨y.const, a.toggle y.atoms⟩
  | .vpaddq, _, _ => none

end Sum
end Checker
