import Checker.Tactic
import Generated.Neon.Fexp
import MachineCode.Proof.Expand

theorem MachineCode.Neon.fexp : Meets Generated.Neon.fexp .fexp :=
  fexp_meets (by check_code)
