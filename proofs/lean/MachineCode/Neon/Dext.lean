import Checker.Tactic
import Generated.Neon.Dext
import MachineCode.Proof.Extract

theorem MachineCode.Neon.dext : Meets Generated.Neon.dext .dext :=
  dext_meets (by check_code) (by check_code) (by check_code) (by check_code)
