import Checker.Tactic
import Generated.Vaes.FexpStream
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.fexp_stream : Meets Generated.Vaes.fexp_stream .fexp_stream :=
  fexp_stream_meets (by check_code)
