import Checker.Tactic
import Generated.Neon.Butterknife
import MachineCode.Proof.Expand

theorem MachineCode.Neon.butterknife : Meets Generated.Neon.butterknife .butterknife :=
  butterknife_meets (by check_code)
