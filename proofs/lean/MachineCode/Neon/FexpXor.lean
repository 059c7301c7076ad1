import Checker.Tactic
import Generated.Neon.FexpXor
import MachineCode.Proof.Expand

theorem MachineCode.Neon.fexp_xor : Meets Generated.Neon.fexp_xor .fexp_xor :=
  fexp_xor_meets (by check_code)
