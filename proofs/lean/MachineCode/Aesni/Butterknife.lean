import Checker.Tactic
import Generated.Aesni.Butterknife
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.butterknife : Meets Generated.Aesni.butterknife .butterknife :=
  butterknife_meets (by check_code)
