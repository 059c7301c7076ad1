import Cpu.Syntax

/-!
# The state of a processor, of either architecture

Memory is a flat array of 2^64 bytes. Of the flags, only two are modelled, since no instruction in
the models reads another.
-/

namespace Cpu

abbrev Byte := BitVec 8
abbrev Word := BitVec 64
abbrev Memory := Word → Byte

/-- 16 bytes of a vector register. Byte 0 is the lowest. -/
abbrev Lane := Fin 16 → Byte

structure State where
  /-- The offset of the next instruction from the function's first. -/
  pc : Nat
  gpr : Reg → Word
  /-- The lanes of each vector register, from the lowest. No instruction reads one that the register lacks. -/
  vec : Reg → Nat → Lane
  /-- x86's CF, or the opposite of Arm's C. A flag is `none` when the architecture leaves it undefined. -/
  cf : Option Bool
  zf : Option Bool
  mem : Memory

/-! ## Bytes, words and lanes -/

/-- Byte `i` of a word, from the lowest. -/
def byteOf (w : Word) (i : Nat) : Byte := w.extractLsb' (8 * i) 8

/-- The word whose bytes, from the lowest, are `b 0 … b 7`. -/
def wordOf (b : Nat → Byte) : Word := b 7 ++ b 6 ++ b 5 ++ b 4 ++ b 3 ++ b 2 ++ b 1 ++ b 0

def Lane.zero : Lane := fun _ => 0

/-- Byte `i % 16`. -/
def Lane.get (x : Lane) (i : Nat) : Byte := x (Fin.ofNat 16 i)

/-- The low (0) or high (1) word of a lane. -/
def Lane.word (x : Lane) (half : Nat) : Word := wordOf fun i => x.get (8 * half + i)

def Lane.ofWords (low high : Word) : Lane := fun i => byteOf (if i.val < 8 then low else high) (i % 8)

def Lane.isZero (x : Lane) : Bool := decide (∀ i, x i = 0)

/-- Every 16-bit word, shifted right. -/
def Lane.shiftWords (x : Lane) (count : Nat) : Lane := fun i =>
  ((x.get (i / 2 * 2 + 1) ++ x.get (i / 2 * 2)) >>> count).extractLsb' (8 * (i % 2)) 8

def AluOp.apply : AluOp → Word → Word → Word
  | .add, x, y => x + y
  | .sub, x, y => x - y
  | .and, x, y => x &&& y
  | .or, x, y => x ||| y
  | .xor, x, y => x ^^^ y

def ShiftOp.apply : ShiftOp → Word → Nat → Word
  | .shl, x, count => x <<< count
  | .shr, x, count => x >>> count

def byteSwap (x : Word) : Word := wordOf fun i => byteOf x (7 - i)

/-! ## Reading and writing the state -/

def Memory.byte (m : Memory) (a : Word) (i : Nat) : Byte := m (a + .ofNat 64 i)

def Memory.word (m : Memory) (a : Word) : Word := wordOf (m.byte a)

def Memory.lane (m : Memory) (a : Word) : Lane := fun i => m.byte a i

/-- Puts `bytes 0 … bytes (size - 1)` at `a`. -/
def Memory.write (m : Memory) (a : Word) (size : Nat) (bytes : Nat → Byte) : Memory := fun x =>
  if (x - a).toNat < size then bytes (x - a).toNat else m x

namespace State

def setGpr (s : State) (r : Reg) (x : Word) : State :=
  { s with gpr := fun q => if q = r then x else s.gpr q }

def setLowByte (s : State) (r : Reg) (x : Byte) : State :=
  s.setGpr r ((s.gpr r).extractLsb' 8 56 ++ x)

/-- A result of `count` lanes clears those above. -/
def setVec (s : State) (r : Reg) (count : Nat) (x : Nat → Lane) : State :=
  { s with vec := fun q => if q = r then fun i => if i < count then x i else .zero else s.vec q }

def setFlags (s : State) (cf zf : Option Bool) : State := { s with cf, zf }

def write (s : State) (a : Word) (size : Nat) (bytes : Nat → Byte) : State :=
  { s with mem := s.mem.write a size bytes }

end State

/-- Nothing, if a flag that the condition reads is undefined. -/
def Cond.test (cf zf : Option Bool) : Cond → Option Bool
  | .b => cf
  | .ae => cf.map not
  | .e => zf
  | .ne => zf.map not
  | .be => do (← cf) || (← zf)
  | .a => do !((← cf) || (← zf))

/-- What an observer of the branch predictor and the caches learns. -/
inductive Event
  /-- The instruction at this offset ran. So every branch shows where it went. -/
  | fetch (pc : Nat)
  | load (address : Word) (size : Nat)
  | store (address : Word) (size : Nat)

end Cpu
