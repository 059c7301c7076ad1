import Checker.Tactic
import Generated.Aesni.FexpXor
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.fexp_xor : Meets Generated.Aesni.fexp_xor .fexp_xor :=
  fexp_xor_meets (by check_code)
