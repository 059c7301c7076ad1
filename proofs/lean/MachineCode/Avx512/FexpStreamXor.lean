import Checker.Tactic
import Generated.Avx512.FexpStreamXor
import MachineCode.Proof.Expand

theorem MachineCode.Avx512.fexp_stream_xor : Meets Generated.Avx512.fexp_stream_xor .fexp_stream_xor :=
  fexp_stream_xor_meets (by check_code)
