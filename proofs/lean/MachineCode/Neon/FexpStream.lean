import Checker.Tactic
import Generated.Neon.FexpStream
import MachineCode.Proof.Expand

theorem MachineCode.Neon.fexp_stream : Meets Generated.Neon.fexp_stream .fexp_stream :=
  fexp_stream_meets (by check_code)
