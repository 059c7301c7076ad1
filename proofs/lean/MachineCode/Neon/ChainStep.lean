import Checker.Tactic
import Generated.Neon.ChainStep
import MachineCode.Proof.Expand

theorem MachineCode.Neon.chain_step : Meets Generated.Neon.chain_step .chain_step :=
  chain_step_meets (by check_code)
