import Cpu.Syntax

/-!
# The x86-64 instruction forms that the crate contains

Operands are in Intel's order, the destination first. General registers count `rax rcx rdx rbx rsp rbp rsi rdi r8 … r15`.
Vector instructions are VEX-encoded, or at 512 bits EVEX-encoded, with neither a mask nor an embedded broadcast.
-/

namespace X86
open Cpu

/-- A memory operand. -/
inductive Address
  /-- `[base + disp]` -/
  | base (base : Reg) (disp : Int)
  /-- `[base + scale * index + disp]` -/
  | indexed (base index : Reg) (scale : Nat) (disp : Int)
  /-- `[rip + …]`, which the linker points at this offset in the constant tables. -/
  | table (offset : Nat)

/-- A 64-bit source. An immediate is given after its sign extension. -/
inductive Operand
  | reg (r : Reg)
  | imm (value : Int)
  | mem (a : Address)

/-- A vector source. -/
inductive VOperand
  | reg (r : Reg)
  | mem (a : Address)

/-- A vector length: 128, 256 or 512 bits. -/
inductive Width
  | xmm
  | ymm
  | zmm

/-- The operations that treat each lane of 16 bytes alone. -/
inductive LaneOp
  | vpxor | vpand | vpaddq | vpshufb | vaesenc

/-- General registers are 64 bits wide, except in the forms that end in `8`, which use the low byte. -/
inductive Instr
  | mov (dst : Reg) (src : Operand)
  /-- `mov [dst], src` -/
  | store (dst : Address) (src : Reg)
  | lea (dst : Reg) (src : Address)
  | alu (op : AluOp) (dst : Reg) (src : Operand)
  | cmp (left : Reg) (right : Operand)
  | inc (dst : Reg)
  | shift (op : ShiftOp) (dst : Reg) (count : Nat)
  | bswap (dst : Reg)
  | cmov (cond : Cond) (dst src : Reg)
  /-- `mov dst, byte [src]` -/
  | load8 (dst : Reg) (src : Address)
  /-- `xor dst, byte [src]` -/
  | xor8 (dst : Reg) (src : Address)
  /-- `mov byte [dst], src` -/
  | store8 (dst : Address) (src : Reg)
  /-- A target is an offset in bytes from the function's first instruction. -/
  | jmp (target : Nat)
  | jcc (cond : Cond) (target : Nat)
  | ret
  | lfence
  | vmovdqu (w : Width) (dst : Reg) (src : VOperand)
  /-- `vmovdqu [dst], src` -/
  | vstore (w : Width) (dst : Address) (src : Reg)
  /-- From a general register to a vector register. -/
  | vmovq (dst src : Reg)
  | vpbroadcastq (w : Width) (dst src : Reg)
  | vbroadcasti128 (dst : Reg) (src : Address)
  /-- On 512 bits. -/
  | vbroadcasti32x4 (dst : Reg) (src : Address)
  | vextracti128 (dst src : Reg) (lane : Nat)
  /-- On 512 bits. -/
  | vshufi32x4 (dst low high : Reg) (lanes : Nat)
  | lanewise (op : LaneOp) (w : Width) (dst left : Reg) (right : VOperand)
  | vpsrlw (w : Width) (dst src : Reg) (count : Nat)
  /-- On 256 bits. -/
  | vptest (left right : Reg)

end X86
