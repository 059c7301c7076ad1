import Generated.Neon.Dext
import Generated.Neon.FexpStreamXor
import MachineCode.Controls.Plant

/-! # Faults in `neon` that the checker must find -/

namespace MachineCode.Controls.Neon
open Cpu Arm

def nothing : Instr := .bti

/-- In place of the landing pad. -/
def atStart (instr : Instr) := first .arm fun | .bti => some instr | _ => none

def expandFaults : List Fault := [
  ⟨"a round without MixColumns", first .arm fun
    | .aesmc .. => nothing
    | _ => none, "applies no AES round"⟩,
  ⟨"MixColumns twice", first .arm fun
    | .aese dst _ => some (.aesmc dst dst)
    | _ => none, "no value of the specification"⟩,
  ⟨"a look-up whose indices are not masked", last .arm fun
    | .lanewise .and .. => nothing
    | _ => none, "no value of the specification"⟩,
  ⟨"a batch for too few bytes", first .arm fun
    | .cmp r (.imm 1024) => some (.cmp r (.imm 1023))
    | _ => none, "may leave the memory"⟩,
  ⟨"a tail that overwrites its buffer", last .arm fun
    | .alu .xor .. => nothing
    | _ => none, "not what the specification has there"⟩,
  ⟨"a wipe that stops short", last .arm fun
    | .strq .. => nothing
    | _ => none, "not wiped"⟩,
  ⟨"a frame below the stack pointer", first .arm fun
    | .strq (.base 31 _) src => some (.strq (.base 31 (-16)) src)
    | _ => none, "below the stack pointer"⟩]

def extractFaults : List Fault := [
  ⟨"a clobbered link register", atStart (.movz lr 0), "r30 is not restored"⟩,
  ⟨"a clobbered platform register", atStart (.movz 18 0), "r18 is not restored"⟩,
  ⟨"a clobbered vector register", atStart (.zero 8), "v8 is not restored"⟩,
  ⟨"a branch on a secret", last .arm fun
    | .csel cond .. => some (.bcond cond 0)
    | _ => none, "depends on more than the lengths"⟩,
  ⟨"a test of three words of four", every .arm fun
    | .ldr dst (.base r 120) => some (.ldr dst (.base r 112))
    | _ => none, "not what the specification has there"⟩,
  ⟨"a wrong status", every .arm fun
    | .movz dst 2 => some (.movz dst 3)
    | _ => none, "the result is not the specification's"⟩]

#eval IO.ofExcept (control Generated.Neon.fexp_stream_xor (Task.fexp_stream .arm true) expandFaults)
#eval IO.ofExcept (control Generated.Neon.dext (Task.dext .arm 4 4 4) extractFaults)

/-- Pinned with the definitions that it mentions, so that no fault can be dropped unseen. -/
theorem fault_count : (expandFaults ++ extractFaults).length = 13 := rfl

end MachineCode.Controls.Neon
