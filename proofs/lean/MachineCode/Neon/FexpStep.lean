import Checker.Tactic
import Generated.Neon.FexpStep
import MachineCode.Proof.Expand

theorem MachineCode.Neon.fexp_step : Meets Generated.Neon.fexp_step .fexp_step :=
  fexp_step_meets (by check_code)
