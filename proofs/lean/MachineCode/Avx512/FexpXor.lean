import Checker.Tactic
import Generated.Avx512.FexpXor
import MachineCode.Proof.Expand

theorem MachineCode.Avx512.fexp_xor : Meets Generated.Avx512.fexp_xor .fexp_xor :=
  fexp_xor_meets (by check_code)
