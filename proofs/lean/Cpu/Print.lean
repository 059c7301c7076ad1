import Cpu.Program

/-! # Instructions as text, for messages -/

namespace Cpu

deriving instance Repr for Cond, AluOp, ShiftOp
deriving instance Repr for X86.Address, X86.Operand, X86.VOperand, X86.Width, X86.LaneOp, X86.Instr
deriving instance Repr for Arm.Address, Arm.Operand, Arm.LaneOp, Arm.Instr

def Arch.describe (arch : Arch) (instr : arch.Instr) : String :=
  let text := match arch, instr with
    | .x86, instr => repr (α := X86.Instr) instr
    | .arm, instr => repr (α := Arm.Instr) instr
  ["X86.", "Arm.", "Cpu.", "Instr.", "LaneOp.", "AluOp.", "ShiftOp.", "Cond.", "Width.", "VOperand.", "Operand.", "Address."].foldl
    (·.replace · "") (text.pretty 1000)

end Cpu
