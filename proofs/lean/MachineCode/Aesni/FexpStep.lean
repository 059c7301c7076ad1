import Checker.Tactic
import Generated.Aesni.FexpStep
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.fexp_step : Meets Generated.Aesni.fexp_step .fexp_step :=
  fexp_step_meets (by check_code)
