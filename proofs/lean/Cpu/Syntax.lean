/-! # What the instructions of x86-64 and AArch64 have in common -/

namespace Cpu

/-- A register's number in the encoding. -/
abbrev Reg := Nat

/-- Conditions on unsigned numbers: below, above or equal, equal, not equal, below or equal, above.
Arm calls them `lo`, `hs`, `eq`, `ne`, `ls` and `hi`. -/
inductive Cond
  | b | ae | e | ne | be | a

inductive AluOp
  | add | sub | and | or | xor

inductive ShiftOp
  | shl | shr

/-- An instruction and the number of bytes that encode it. -/
structure Line (Instr : Type) where
  size : Nat
  instr : Instr

end Cpu
