import Checker.Tactic
import Generated.Aesni.Dext
import MachineCode.Proof.Extract

theorem MachineCode.Aesni.dext : Meets Generated.Aesni.dext .dext :=
  dext_meets (by check_code) (by check_code) (by check_code) (by check_code)
