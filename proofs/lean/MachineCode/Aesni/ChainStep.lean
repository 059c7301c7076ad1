import Checker.Tactic
import Generated.Aesni.ChainStep
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.chain_step : Meets Generated.Aesni.chain_step .chain_step :=
  chain_step_meets (by check_code)
