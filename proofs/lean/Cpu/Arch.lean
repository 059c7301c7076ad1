import Arm.Semantics
import Cpu.Program
import X86.Semantics

/-! # Each architecture's instructions and calling convention -/

namespace Cpu

/-- The result is in general register 0. -/
structure Convention where
  sp : Reg
  /-- The register of each of the first five arguments. -/
  argument : Nat → Reg
  calleeSaved : List Reg
  /-- The vector registers whose lowest lane the callee keeps. -/
  savedVectors : List Reg
  /-- The register that holds the return address. Without one, the caller pushes that. -/
  link : Option Reg

/-- The bytes that a call pushes. -/
def Convention.pushed (c : Convention) : Nat := if c.link.isSome then 0 else 8

def Convention.returnAddress (c : Convention) (s : State) : Word := c.link.elim (s.mem.word (s.gpr c.sp)) s.gpr

namespace Arch

def convention : Arch → Convention
  -- System V's: `rdi`, `rsi`, `rdx`, `rcx` and `r8`; `rbx`, `rbp` and `r12` to `r15`.
  | .x86 =>
    { sp := X86.rsp, argument := ([7, 6, 2, 1].getD · 8), calleeSaved := [3, 5, 12, 13, 14, 15], savedVectors := [], link := none }
  -- What Linux, macOS and Windows ask between them: `x0` to `x4`; `x18` to `x30`; `v8` to `v15`.
  | .arm =>
    { sp := Arm.sp, argument := id, calleeSaved := List.range' 18 13, savedVectors := List.range' 8 8, link := some Arm.lr }

def sp (arch : Arch) : Reg := arch.convention.sp

def ret : (arch : Arch) → arch.Instr
  | .x86 => X86.Instr.ret
  | .arm => Arm.Instr.ret

def execute : (arch : Arch) → (tables : Word) → State → arch.Instr → Option State
  | .x86 => X86.execute
  | .arm => Arm.execute

def accesses : (arch : Arch) → (tables : Word) → State → arch.Instr → List Event
  | .x86 => X86.Instr.accesses
  | .arm => fun _ => Arm.Instr.accesses

end Arch
end Cpu
