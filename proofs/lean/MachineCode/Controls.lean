import Generated.Vaes.Dext
import Generated.Vaes.FexpStreamXor
import MachineCode.Controls.Plant
import MachineCode.Tables

/-! # Faults in `vaes` that the checker must find -/

namespace MachineCode.Controls
open Checker Cpu X86

/-- Flips a bit of the first table entry that the code loads. -/
def flipTableBit (p : Program) : Program :=
  let offset := p.code.findSome? fun line =>
    match access (lower _ line.instr) with
    | some (_, .table offset, _) => some offset
    | _ => none
  { p with tables := offset.elim p.tables fun offset => p.tables ^^^ 1 <<< (8 * offset) }

def nothing : Instr := .lfence

/-- The wipe reaches the same bytes, without first moving the stack pointer below them. -/
def wipeFromAbove := edit .x86 fun code =>
  match code.reverse.span fun line => !(line.instr matches .alu .sub _ (.imm _)) with
  | (wipe, ⟨size, .alu _ _ (.imm depth)⟩ :: body) =>
    let lowered := replaceAll (code := wipe.reverse) fun
      | .vstore w (.base r offset) src => some (.vstore w (.base r (offset - depth)) src)
      | _ => none
    body.reverse ++ ⟨size, nothing⟩ :: lowered
  | _ => code

def expandFaults : List Fault := [
  ⟨"a wrong opcode", last .x86 fun
    | .lanewise .vaesenc w dst x y => some (.lanewise .vpand w dst x y)
    | _ => none, "no value of the specification"⟩,
  ⟨"a missing round", first .x86 fun
    | .lanewise .vaesenc w dst x y => some (.lanewise .vpxor w dst x y)
    | _ => none, "applies no AES round"⟩,
  ⟨"a wrong table byte", flipTableBit, "no value of the specification"⟩,
  ⟨"a batch for too few bytes", last .x86 fun
    | .cmp r (.imm size) => if size ≥ 256 then some (.cmp r (.imm (size - 1))) else none
    | _ => none, "may leave the memory"⟩,
  ⟨"a tail that is one byte too long", last .x86 fun
    | .jcc .b target => some (.jcc .be target)
    | _ => none, "may leave the memory"⟩,
  ⟨"a last byte that is left out", last .x86 fun
    | .cmp r (.imm 0) => some (.cmp r (.imm 1))
    | _ => none, "final only up to"⟩,
  ⟨"a tail that overwrites its buffer", last .x86 fun
    | .xor8 .. => nothing
    | _ => none, "not what the specification has there"⟩,
  ⟨"a wipe of the wrong bytes", last .x86 fun
    | .alu .sub r (.imm size) => if r = rsp then some (.alu .sub r (.imm (size + 32))) else none
    | _ => none, "not wiped"⟩,
  ⟨"a wipe whose last store is `old & secret`", last .x86 fun
    | .vstore w (.base r offset) src => if offset > 0 then some (.lanewise .vpand w src 0 (.mem (.base r 0))) else none
    | _ => none, "no value of the specification"⟩,
  ⟨"a wipe below the stack pointer", wipeFromAbove, "below the stack pointer"⟩,
  ⟨"a clobbered register", first .x86 fun
    | .lfence => Arch.x86.convention.calleeSaved.head?.map (.mov · (.imm 0))
    | _ => none, "not restored"⟩,
  ⟨"a load past an argument", first .x86 fun
    | .vbroadcasti128 dst (.base r offset) => some (.vbroadcasti128 dst (.base r (offset + 17)))
    | _ => none, "may leave the memory"⟩]

def extractFaults : List Fault := [
  ⟨"a branch on a secret", last .x86 fun
    | .cmov cond .. => some (.jcc cond 0)
    | _ => none, "depends on more than the lengths"⟩,
  ⟨"an address from a secret", last .x86 fun
    | .store _ src => some (.store (.base src 0) src)
    | _ => none, "no public offset"⟩,
  ⟨"a wrong shift", first .x86 fun
    | .shift op dst count => some (.shift op dst (count + 1))
    | _ => none, "not what the specification has there"⟩,
  ⟨"a wrong status", every .x86 fun
    | .mov dst (.imm 2) => some (.mov dst (.imm 3))
    | _ => none, "the result is not the specification's"⟩,
  ⟨"a key in spite of a refusal", last .x86 fun
    | .cmov .. => nothing
    | _ => none, "not what the specification has there"⟩]

#eval IO.ofExcept (control Generated.Vaes.fexp_stream_xor (Task.fexp_stream .x86 true) expandFaults)
#eval IO.ofExcept (control Generated.Vaes.dext (Task.dext .x86 4 4 4) extractFaults)

/-- Pinned with the definitions that it mentions, so that no fault can be dropped unseen. -/
theorem fault_count : (expandFaults ++ extractFaults).length = 17 := rfl

/-- A changed last byte of the tables is found, whether or not the code reads it. -/
theorem last_table_byte :
    let p := Generated.Vaes.dext
    unknownEntries { p with tables := p.tables ^^^ 1 <<< (8 * p.tableSize - 1) } = [p.tableSize - 16] := by
  decide +kernel

end MachineCode.Controls
