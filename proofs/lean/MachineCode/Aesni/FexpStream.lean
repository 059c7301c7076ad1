import Checker.Tactic
import Generated.Aesni.FexpStream
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.fexp_stream : Meets Generated.Aesni.fexp_stream .fexp_stream :=
  fexp_stream_meets (by check_code)
