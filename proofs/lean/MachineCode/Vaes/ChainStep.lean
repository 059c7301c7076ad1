import Checker.Tactic
import Generated.Vaes.ChainStep
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.chain_step : Meets Generated.Vaes.chain_step .chain_step :=
  chain_step_meets (by check_code)
