import Checker.Tactic
import Generated.Vaes.Dext
import MachineCode.Proof.Extract

theorem MachineCode.Vaes.dext : Meets Generated.Vaes.dext .dext :=
  dext_meets (by check_code) (by check_code) (by check_code) (by check_code)
