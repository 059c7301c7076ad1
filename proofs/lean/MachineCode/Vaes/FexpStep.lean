import Checker.Tactic
import Generated.Vaes.FexpStep
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.fexp_step : Meets Generated.Vaes.fexp_step .fexp_step :=
  fexp_step_meets (by check_code)
