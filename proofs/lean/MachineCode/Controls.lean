import Checker.Search
import Generated.Vaes.Dext
import Generated.Vaes.FexpStreamXor
import MachineCode.Proof.Tasks
import MachineCode.Tables

/-!
# Faults that the checker must find

Each is planted in the decoded code, in instructions that are chosen by their kind. This file builds
only if the search then fails with the right reason, and the rules of `Follows` refuse the plan of the sound code.
-/

namespace MachineCode.Controls
open Checker X86

structure Fault where
  name : String
  plant : Program → Program
  /-- A part of the message. -/
  reason : String

/-- Replaces the first instruction for which there is a replacement. -/
def first (replacement : Instr → Option Instr) (p : Program) : Program :=
  match p.code.span fun line => (replacement line.instr).isNone with
  | (_, []) => p
  | (before, line :: after) =>
    { p with code := before ++ ⟨line.size, (replacement line.instr).getD line.instr⟩ :: after }

def last (replacement : Instr → Option Instr) (p : Program) : Program :=
  { p with code := (first replacement { p with code := p.code.reverse }).code.reverse }

def every (replacement : Instr → Option Instr) (p : Program) : Program :=
  { p with code := p.code.map fun line => ⟨line.size, (replacement line.instr).getD line.instr⟩ }

/-- Flips a bit of the first table entry that the code loads. -/
def flipTableBit (p : Program) : Program :=
  let offset := p.code.findSome? fun line =>
    match access line.instr with
    | some (_, .table offset, _) => some offset
    | _ => none
  { p with tables := offset.elim p.tables fun offset => p.tables ^^^ 1 <<< (8 * offset) }

def nothing : Instr := .lfence

/-- The wipe reaches the same bytes, without first moving the stack pointer below them. -/
def wipeFromAbove (p : Program) : Program :=
  match p.code.reverse.span fun line => !(line.instr matches .alu .sub _ (.imm _)) with
  | (wipe, ⟨size, .alu _ _ (.imm depth)⟩ :: body) =>
    let lowered := every (p := { p with code := wipe.reverse }) fun
      | .vstore w (.base r offset) src => some (.vstore w (.base r (offset - depth)) src)
      | _ => none
    { p with code := body.reverse ++ ⟨size, nothing⟩ :: lowered.code }
  | _ => p

def expandFaults : List Fault := [
  ⟨"a wrong opcode", last fun
    | .lanewise .vaesenc w dst x y => some (.lanewise .vpand w dst x y)
    | _ => none, "no value of the specification"⟩,
  ⟨"a missing round", first fun
    | .lanewise .vaesenc w dst x y => some (.lanewise .vpxor w dst x y)
    | _ => none, "applies no AES round"⟩,
  ⟨"a wrong table byte", flipTableBit, "no value of the specification"⟩,
  ⟨"a batch for too few bytes", last fun
    | .cmp r (.imm size) => if size ≥ 256 then some (.cmp r (.imm (size - 1))) else none
    | _ => none, "may leave the memory"⟩,
  ⟨"a tail that is one byte too long", last fun
    | .jcc .b target => some (.jcc .be target)
    | _ => none, "may leave the memory"⟩,
  ⟨"a last byte that is left out", last fun
    | .cmp r (.imm 0) => some (.cmp r (.imm 1))
    | _ => none, "final only up to"⟩,
  ⟨"a tail that overwrites its buffer", last fun
    | .xor8 .. => nothing
    | _ => none, "not what the specification has there"⟩,
  ⟨"a wipe of the wrong bytes", last fun
    | .alu .sub r (.imm size) => if r = rsp then some (.alu .sub r (.imm (size + 32))) else none
    | _ => none, "not wiped"⟩,
  ⟨"a wipe whose last store is `old & secret`", last fun
    | .vstore w (.base r offset) src => if offset > 0 then some (.lanewise .vpand w src 0 (.mem (.base r 0))) else none
    | _ => none, "no value of the specification"⟩,
  ⟨"a wipe below the stack pointer", wipeFromAbove, "below the stack pointer"⟩,
  ⟨"a clobbered register", first fun
    | .lfence => calleeSaved.head?.map (.mov · (.imm 0))
    | _ => none, "not restored"⟩,
  ⟨"a load past an argument", first fun
    | .vbroadcasti128 dst (.base r offset) => some (.vbroadcasti128 dst (.base r (offset + 17)))
    | _ => none, "may leave the memory"⟩]

def extractFaults : List Fault := [
  ⟨"a branch on a secret", last fun
    | .cmov cond .. => some (.jcc cond 0)
    | _ => none, "depends on more than the lengths"⟩,
  ⟨"an address from a secret", last fun
    | .store _ src => some (.store (.base src 0) src)
    | _ => none, "no public offset"⟩,
  ⟨"a wrong shift", first fun
    | .shift op dst count => some (.shift op dst (count + 1))
    | _ => none, "not what the specification has there"⟩,
  ⟨"a wrong status", every fun
    | .mov dst (.imm 2) => some (.mov dst (.imm 3))
    | _ => none, "the result is not the specification's"⟩,
  ⟨"a key in spite of a refusal", last fun
    | .cmov .. => nothing
    | _ => none, "not what the specification has there"⟩]

/-- Whether the side conditions of `Follows` hold along a plan. -/
def follows (c : Context) (inside : Option Loop) (σ : Sym) : Plan → Bool
  | .run steps _ next => (run c steps (seek c.program.code σ.pc) σ).any (follows c inside · next)
  | .split fact holds fails =>
    follows c inside (σ.assume fact) holds && follows c inside (σ.assume (below fact (.of 0))) fails
  | .loop l body => l.enters c σ && follows c l l.invariant body
  | .again => inside.any (·.repeats c σ)
  | .ret => σ.mayReturn c

def check (p : Program) (task : Checker.Task) (shape : Shape) (plan : Plan) : Bool :=
  follows ⟨p, task, shape⟩ none (Context.start ⟨p, task, shape⟩) plan

def control (p : Program) (task : Checker.Task) (faults : List Fault) : Except String Unit := do
  let (shape, plan) ← search p task
  unless check p task shape plan do throw "the sound code is refused"
  for fault in faults do
    let faulty := fault.plant p
    let .error message := search faulty task | throw s!"the search misses {fault.name}"
    unless message.contains fault.reason do throw s!"{fault.name} gets another reason: {message}"
    if check faulty task shape plan then throw s!"the check misses {fault.name}"

#eval IO.ofExcept (control Generated.Vaes.fexp_stream_xor (Task.fexp_stream true) expandFaults)
#eval IO.ofExcept (control Generated.Vaes.dext (Task.dext 4 4 4) extractFaults)

/-- Pinned with the definitions that it mentions, so that no fault can be dropped unseen. -/
theorem fault_count : (expandFaults ++ extractFaults).length = 17 := rfl

/-- A changed last byte of the tables is found, whether or not the code reads it. -/
theorem last_table_byte :
    let p := Generated.Vaes.dext
    unknownEntries { p with tables := p.tables ^^^ 1 <<< (8 * p.tableSize - 1) } = [p.tableSize - 16] := by
  decide +kernel

end MachineCode.Controls
