import Checker.Tactic
import Generated.Aesni.Fexp
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.fexp : Meets Generated.Aesni.fexp .fexp :=
  fexp_meets (by check_code)
