import Checker.Tactic
import Generated.Neon.FexpStreamXor
import MachineCode.Proof.Expand

theorem MachineCode.Neon.fexp_stream_xor : Meets Generated.Neon.fexp_stream_xor .fexp_stream_xor :=
  fexp_stream_xor_meets (by check_code)
