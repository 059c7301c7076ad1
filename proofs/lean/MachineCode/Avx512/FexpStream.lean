import Checker.Tactic
import Generated.Avx512.FexpStream
import MachineCode.Proof.Expand

theorem MachineCode.Avx512.fexp_stream : Meets Generated.Avx512.fexp_stream .fexp_stream :=
  fexp_stream_meets (by check_code)
