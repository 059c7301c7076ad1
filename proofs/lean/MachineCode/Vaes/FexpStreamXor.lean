import Checker.Tactic
import Generated.Vaes.FexpStreamXor
import MachineCode.Proof.Expand

theorem MachineCode.Vaes.fexp_stream_xor : Meets Generated.Vaes.fexp_stream_xor .fexp_stream_xor :=
  fexp_stream_xor_meets (by check_code)
