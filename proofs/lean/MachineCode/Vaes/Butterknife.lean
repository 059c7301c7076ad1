import Checker.Tactic
import Generated.Vaes.Butterknife
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.butterknife : Meets Generated.Vaes.butterknife .butterknife :=
  butterknife_meets (by check_code)
