import Checker.Language
import Checker.Linear
import Checker.Lists
import Checker.Term

/-!
# The symbolic state, and the task that it is checked against

The length argument is `vector · ρ 0 + ρ 1`, where `ρ 1 < vector`. Further variables count the rounds
of loops. All of them are public.

Output bytes are numbered from 0. The first `lead` of them stand at the argument `front`, and the
others at the argument `out`.
-/

namespace Checker
open Cpu X86

/-- The most stack that a function may use, apart from what it loses to alignment. -/
def frameSize : Nat := 1984

/-- What a word is an offset from. -/
inductive Base
  | zero
  /-- What a register held on entry. -/
  | entry (r : Reg)
  /-- `frameSize` bytes below the aligned stack pointer. -/
  | frame
  | tables
  deriving DecidableEq

/-- The bytes from output position `pos` on of: ButterKnife's output if `pad`, XORed with what the
output buffer held on entry if `old`. -/
structure Data where
  pad : Bool
  old : Bool
  pos : Lin
  deriving DecidableEq

/-- What is known of a general register. -/
inductive Scalar
  | unknown
  | offset (base : Base) (l : Lin)
  | lowByte (d : Data)
  | secret (t : Term)
  deriving DecidableEq

/-- What is known of a lane. -/
inductive Vec
  | unknown
  | sum (x : Sum)
  | data (d : Data)
  | lowWord (base : Base) (l : Lin)
  /-- MixColumns makes this atom of it. -/
  | unmixed (a : Atom)
  /-- What the lowest lane of a register held on entry. -/
  | entry (r : Reg)
  deriving DecidableEq

inductive Flags
  | unknown
  /-- As after `cmp` of two public numbers. -/
  | compare (x y : Lin)
  /-- ZF tells whether the term is zero. -/
  | test (t : Term)
  deriving DecidableEq

/-- What the frame can hold. -/
inductive Cell
  | lane (x : Sum)
  /-- A saved register or pointer. -/
  | word (base : Base) (offset : Nat)
  deriving DecidableEq

def Cell.size : Cell → Nat
  | .lane _ => 16
  | .word .. => 8

def Cell.toSum : Cell → Option Sum
  | .lane x => some x
  | .word .. => none

def Cell.rebase (d : Nat) : Cell → Cell
  | .lane x => .lane (x.rebase d)
  | saved => saved

structure Heap where
  /-- By offset in the frame. -/
  cells : List (Nat × Cell)
  /-- Bit `i` is clear if byte `i` of the frame is zero or as on entry. -/
  dirty : Nat
  /-- Output bytes below this position are final. -/
  written : Lin
  /-- Bit `i` is set if output byte `written + i` is final. Other output bytes are as on entry. -/
  ahead : Nat
  deriving DecidableEq

structure Sym where
  pc : Nat
  gpr : List Scalar
  /-- The lanes of each register, as far as they are known. -/
  vec : List (List Vec)
  flags : Flags
  heap : Heap
  facts : List Lin
  /-- See `Checker.Blocks`. -/
  origin : Lin
  deriving DecidableEq

/-- Two powers of two that are read off the code. A wrong guess can only make the check fail. -/
structure Shape where
  /-- The code rounds the length down to a multiple of `2 ^ vectorLog`. -/
  vectorLog : Nat
  /-- It rounds the stack pointer down to a multiple of `2 ^ alignLog`. -/
  alignLog : Nat

/-- An export's contract, in the checker's terms. -/
structure Task where
  /-- The register that holds the length, if there is one. -/
  length : Option Reg := none
  minLength : Nat := 0
  maxLength : Nat := 2 ^ 64 - 1
  /-- The pointers to what is only read, with the sizes. -/
  inputs : List (Reg × Nat)
  /-- The names of the lanes that stand at a pointer and an offset on entry. -/
  names : List ((Reg × Nat) × Sum)
  lead : Nat := 0
  front : Reg
  out : Reg
  /-- The size of the buffer at `out`. Without one, it is the length. -/
  outSize : Option Nat
  /-- Output byte 0 is this byte of the output of all calls, the first included. -/
  skip : Nat := 0
  xor : Bool := false
  /-- `K1` and `K2` come from the first call. -/
  seeded : Bool := false
  /-- The counter starts here. -/
  first : Base := .zero
  /-- The block of the first call is `⟨first⟩`. -/
  indexed : Bool := false
  /-- The pointer to DExt's samples. With one, the output is not ButterKnife's. -/
  samples : Option Reg := none
  /-- Whether a term is the right word for an output position. -/
  acceptWord : Nat → Term → Bool := fun _ _ => false
  /-- Whether the result is right on return. -/
  acceptResult : Option Term → Bool := fun _ => true

/-- All that stays fixed while one function is checked. -/
structure Context where
  program : Program
  task : Task
  shape : Shape

def Context.sp (c : Context) : Reg := c.program.arch.sp

def Context.length (c : Context) : Lin := ⟨0, [(2 ^ c.shape.vectorLog : Nat), 1]⟩

def Context.outSize (c : Context) : Lin :=
  match c.task.outSize with
  | some size => .of size
  | none => c.length

def Scalar.toTerm : Scalar → Option Term
  | .secret t => some t
  | .offset .zero l => l.toNat?.map (.const ·)
  | _ => none

def Vec.zero : Vec := .sum ⟨0, []⟩

/-! The setters match on the state, so that the kernel copies the other fields and builds no chain
of projections. -/
namespace Sym

def getGpr (σ : Sym) (r : Reg) : Scalar := entry σ.gpr .unknown r

def getLane (σ : Sym) (r : Reg) (i : Nat) : Vec := entry (entry σ.vec [] r) .unknown i

def setPc : Sym → Nat → Sym
  | ⟨_, g, y, f, h, k, o⟩, pc => ⟨pc, g, y, f, h, k, o⟩

def setGpr : Sym → Reg → Scalar → Sym
  | ⟨pc, g, y, f, h, k, o⟩, r, x => ⟨pc, update g x r, y, f, h, k, o⟩

def setVec : Sym → Reg → List Vec → Sym
  | ⟨pc, g, y, f, h, k, o⟩, r, lanes => ⟨pc, g, update y lanes r, f, h, k, o⟩

def setFlags : Sym → Flags → Sym
  | ⟨pc, g, y, _, h, k, o⟩, f => ⟨pc, g, y, f, h, k, o⟩

def setHeap : Sym → Heap → Sym
  | ⟨pc, g, y, f, _, k, o⟩, h => ⟨pc, g, y, f, h, k, o⟩

def assume : Sym → Lin → Sym
  | ⟨pc, g, y, f, h, k, o⟩, fact => ⟨pc, g, y, f, h, fact :: k, o⟩

end Sym

/-- What a register holds on entry. A stack pointer that the code does not align is the top of the frame. -/
def Context.onEntry (c : Context) (r : Reg) : Base × Lin :=
  if r = c.sp ∧ c.shape.alignLog = 0 then (.frame, .of frameSize) else (.entry r, .of 0)

/-- The state on entry. -/
def Context.start (c : Context) : Sym where
  pc := 0
  gpr := (List.range 32).map fun r =>
    if c.task.length = some r then .offset .zero c.length else .offset (c.onEntry r).1 (c.onEntry r).2
  vec := (List.range 32).map fun r => [.entry r]
  flags := .unknown
  heap := ⟨[], 0, .of 0, 0⟩
  facts := [c.length.plus (-c.task.minLength), (Lin.of c.task.maxLength).sub c.length,
    (Lin.of ((2 ^ c.shape.vectorLog : Nat) - 1)).sub (.var 1)]
  origin := .of 0

end Checker
