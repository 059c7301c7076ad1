import Checker.Tactic
import Generated.Avx512.Fexp
import MachineCode.Proof.Expand

theorem MachineCode.Avx512.fexp : Meets Generated.Avx512.fexp .fexp :=
  fexp_meets (by check_code)
