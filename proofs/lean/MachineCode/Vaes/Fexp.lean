import Checker.Tactic
import Generated.Vaes.Fexp
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.fexp : Meets Generated.Vaes.fexp .fexp :=
  fexp_meets (by check_code)
