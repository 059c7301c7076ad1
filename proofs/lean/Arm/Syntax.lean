import Cpu.Syntax

/-!
# The AArch64 instruction forms that the crate contains

The destination comes first. General register 31 is the stack pointer: no form names the zero register.
-/

namespace Arm
open Cpu

/-- A memory operand, without write-back. -/
inductive Address
  /-- `[base, #disp]` -/
  | base (base : Reg) (disp : Int)
  /-- `[base, index]` -/
  | indexed (base index : Reg)

/-- A 64-bit source, unshifted. -/
inductive Operand
  | reg (r : Reg)
  | imm (value : Int)

/-- The operations on two vectors of 16 bytes. `tbl` has one register as its table. -/
inductive LaneOp
  | eor | and | tbl

/-- General registers are 64 bits wide, and vectors 128. -/
inductive Instr
  | movz (dst : Reg) (value : Nat)
  /-- `adrp dst, tables` and then `add dst, dst, :lo12:tables`, which the linker points at the constant tables. -/
  | tables (dst : Reg)
  /-- `add`, `sub`, `and`, `orr` or `eor`. None sets a flag. -/
  | alu (op : AluOp) (dst left : Reg) (right : Operand)
  | cmp (left : Reg) (right : Operand)
  /-- `lsl` or `lsr`. -/
  | shift (op : ShiftOp) (dst src : Reg) (count : Nat)
  | rev (dst src : Reg)
  | csel (cond : Cond) (dst yes no : Reg)
  | ldr (dst : Reg) (src : Address)
  | str (dst : Address) (src : Reg)
  | ldrb (dst : Reg) (src : Address)
  | strb (dst : Address) (src : Reg)
  /-- A target is an offset in bytes from the function's first instruction. -/
  | b (target : Nat)
  | bcond (cond : Cond) (target : Nat)
  /-- To the address in `x30`. -/
  | ret
  /-- `bti c` -/
  | bti
  /-- `ldr` and `str` of a vector. -/
  | ldrq (dst : Reg) (src : Address)
  | strq (dst : Address) (src : Reg)
  /-- From a general register to a vector register. -/
  | fmov (dst src : Reg)
  /-- `movi dst.2d, #0` -/
  | zero (dst : Reg)
  | lanewise (op : LaneOp) (dst left right : Reg)
  /-- On 16-bit words. -/
  | ushr (dst src : Reg) (count : Nat)
  | aese (dst key : Reg)
  | aesmc (dst src : Reg)

end Arm
