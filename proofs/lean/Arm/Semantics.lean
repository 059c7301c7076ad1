import Arm.Syntax
import Cpu.State
import Spec.Aes

/-!
# What the AArch64 instructions do

Data is little-endian and needs no alignment. That `sp` must be a multiple of 16 when it is a base is not
modelled: the decoder lets it move by such multiples alone.
-/

namespace Arm
open Cpu

def sp : Reg := 31

/-- The link register. -/
def lr : Reg := 30

def LaneOp.apply : LaneOp → Lane → Lane → Lane
  | .eor, x, y => fun i => x i ^^^ y i
  | .and, x, y => fun i => x i &&& y i
  | .tbl, x, y => fun i => if (y i).toNat < 16 then x.get (y i).toNat else 0

/-! The steps of AES come from the specification. The test on an emulator ties the two. -/

def aese (x key : Lane) : Lane := fun i => (Spec.shift_rows (Spec.sub_bytes (.ofFn fun k => x k ^^^ key k))).getD i 0

def aesmc (x : Lane) : Lane := fun i => (Spec.mix_columns (.ofFn x)).getD i 0

def Address.eval (s : State) : Address → Word
  | .base r disp => s.gpr r + .ofInt 64 disp
  | .indexed r index => s.gpr r + s.gpr index

def Operand.eval (s : State) : Operand → Word
  | .reg r => s.gpr r
  | .imm value => .ofInt 64 value

/-- The state after an instruction, from a state whose `pc` is already past it, with the constant tables
loaded at `tables`. There is none if the instruction reads an undefined flag. `Returns` reads the target of `ret`. -/
def execute (tables : Word) (s : State) : Instr → Option State
  | .movz dst value => s.setGpr dst (.ofNat 64 value)
  | .tables dst => s.setGpr dst tables
  | .alu op dst left right => s.setGpr dst (op.apply (s.gpr left) (right.eval s))
  | .cmp left right =>
    let x := s.gpr left
    let y := right.eval s
    s.setFlags (decide (x.toNat < y.toNat)) (x == y)
  | .shift op dst src count => s.setGpr dst (op.apply (s.gpr src) count)
  | .rev dst src => s.setGpr dst (byteSwap (s.gpr src))
  | .csel cond dst yes no => (cond.test s.cf s.zf).map fun holds => s.setGpr dst (if holds then s.gpr yes else s.gpr no)
  | .ldr dst src => s.setGpr dst (s.mem.word (src.eval s))
  | .str dst src => s.write (dst.eval s) 8 (byteOf (s.gpr src))
  | .ldrb dst src => s.setGpr dst (0#56 ++ s.mem (src.eval s))
  | .strb dst src => s.write (dst.eval s) 1 (byteOf (s.gpr src))
  | .b target => some { s with pc := target }
  | .bcond cond target => (cond.test s.cf s.zf).map fun holds => if holds then { s with pc := target } else s
  | .ret | .bti => s
  | .ldrq dst src => s.setVec dst 1 fun _ => s.mem.lane (src.eval s)
  | .strq dst src => s.write (dst.eval s) 16 (s.vec src 0).get
  | .fmov dst src => s.setVec dst 1 fun _ => .ofWords (s.gpr src) 0
  | .zero dst => s.setVec dst 1 fun _ => .zero
  | .lanewise op dst left right => s.setVec dst 1 fun i => op.apply (s.vec left i) (s.vec right i)
  | .ushr dst src count => s.setVec dst 1 fun i => (s.vec src i).shiftWords count
  | .aese dst key => s.setVec dst 1 fun i => aese (s.vec dst i) (s.vec key i)
  | .aesmc dst src => s.setVec dst 1 fun i => aesmc (s.vec src i)

/-- Every load and store of an instruction. -/
def Instr.accesses (s : State) : Instr → List Event
  | .ldr _ a => [.load (a.eval s) 8]
  | .ldrb _ a => [.load (a.eval s) 1]
  | .ldrq _ a => [.load (a.eval s) 16]
  | .str a _ => [.store (a.eval s) 8]
  | .strb a _ => [.store (a.eval s) 1]
  | .strq a _ => [.store (a.eval s) 16]
  | _ => []

end Arm
