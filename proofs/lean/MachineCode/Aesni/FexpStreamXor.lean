import Checker.Tactic
import Generated.Aesni.FexpStreamXor
import MachineCode.Proof.Expand

theorem MachineCode.Aesni.fexp_stream_xor : Meets Generated.Aesni.fexp_stream_xor .fexp_stream_xor :=
  fexp_stream_xor_meets (by check_code)
