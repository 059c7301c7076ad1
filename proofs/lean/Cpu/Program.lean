import Arm.Syntax
import X86.Syntax

/-! # A decoded function -/

namespace Cpu

inductive Arch
  | x86 | arm
  deriving DecidableEq

abbrev Arch.Instr : Arch → Type
  | .x86 => X86.Instr
  | .arm => Arm.Instr

/-- One function of an object file, with the constant tables that it refers to. -/
structure Program where
  arch : Arch
  code : List (Line arch.Instr)
  /-- The number of bytes in the tables. -/
  tableSize : Nat
  /-- Those bytes, as one little-endian number. -/
  tables : Nat

end Cpu
