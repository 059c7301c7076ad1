import Checker.Tactic
import Generated.Vaes.FexpXor
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.fexp_xor : Meets Generated.Vaes.fexp_xor .fexp_xor :=
  fexp_xor_meets (by check_code)
