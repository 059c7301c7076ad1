import Generated.Avx512.FexpStreamXor
import MachineCode.Controls.Plant

/-! # Faults in `avx512` that the checker must find, most of them in the upper lanes alone -/

namespace MachineCode.Controls.Avx512
open Cpu X86

def faults : List Fault := [
  ⟨"a round on two lanes of four", last .x86 fun
    | .lanewise .vaesenc .zmm dst x y => some (.lanewise .vaesenc .ymm dst x y)
    | _ => none, "not what the specification has there"⟩,
  ⟨"a broadcast to two lanes of four", first .x86 fun
    | .vbroadcasti32x4 dst a => some (.vbroadcasti128 dst a)
    | _ => none, "no value of the specification"⟩,
  ⟨"a wrong top lane of a shuffle", first .x86 fun
    | .vshufi32x4 dst low high lanes => some (.vshufi32x4 dst low high (lanes ^^^ 64))
    | _ => none, "applies no AES round"⟩,
  ⟨"a counter that advances by three calls", last .x86 fun
    | .alu .add r (.imm 4) => some (.alu .add r (.imm 3))
    | _ => none, "no value of the specification"⟩,
  ⟨"a batch for too few bytes", first .x86 fun
    | .cmp r (.imm 512) => some (.cmp r (.imm 511))
    | _ => none, "may leave the memory"⟩,
  ⟨"a wipe that leaves out the upper lanes", last .x86 fun
    | .vstore .zmm a src => some (.vstore .ymm a src)
    | _ => none, "not wiped"⟩,
  ⟨"a frame that is too small", every .x86 fun
    | .alu op r (.imm size) => if r = rsp then some (.alu op r (.imm (size - 16))) else none
    | _ => none, "may leave the memory"⟩]

#eval IO.ofExcept (control Generated.Avx512.fexp_stream_xor (Task.fexp_stream .x86 true) faults)

/-- Pinned with the definitions that it mentions, so that no fault can be dropped unseen. -/
theorem fault_count : faults.length = 7 := rfl

end MachineCode.Controls.Avx512
