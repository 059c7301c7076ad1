import Checker.Blocks

/-! # Symbolic secret words, which DExt alone keeps in general registers -/

namespace Checker
open Cpu X86

deriving instance DecidableEq for AluOp, ShiftOp

inductive Term
  | const (value : Int)
  /-- 8 bytes of the samples. -/
  | sample (offset : Nat)
  | alu (op : AluOp) (x y : Term)
  | shift (op : ShiftOp) (x : Term) (count : Nat)
  | bswap (x : Term)
  /-- 0 if both lanes are zero, else 1. -/
  | nonzero (low high : Sum)
  | ifZero (test yes no : Term)
  deriving DecidableEq

end Checker
