import Cpu.Print
import CpuTest.Control

/-!
# The test of the model against the processor

Every sample must have cases, the model must agree with all of them, and each control must not.
-/

namespace CpuTest

open Cpu

variable {arch : Arch}

/-- Gives each sample the cases that start at its offset. They come in the order of the samples. -/
def assign : List (Line arch.Instr) → Nat → List Case → Except String (List (Line arch.Instr × List Case))
  | [], _, [] => return []
  | [], _, c :: _ => throw s!"no sample starts at offset {c.before.pc}"
  | line :: lines, offset, cases => do
    let (own, others) := cases.span (·.before.pc == offset)
    unless own.any (·.new.isSome) do throw s!"the processor never completed {arch.describe line.instr}"
    return (line, own) :: (← assign lines (offset + line.size) others)

/-- The first disagreement on a sample. -/
def Model.disagreement (m : Model arch.Instr) (line : Line arch.Instr) (cases : List Case) : Option String :=
  match cases.forM (m.compare line) with
  | .ok () => none
  | .error difference => s!"{arch.describe line.instr}: {difference}"

def test (layout : Layout) (code : List (Line arch.Instr)) (controls : List (Control arch.Instr)) (records : ByteArray) : Except String String := do
  let recordSize := layout.recordSize
  unless records.size % recordSize = 0 do throw "the last record is cut short"
  let cases := (List.range (records.size / recordSize)).map fun i =>
    readCase layout (records.extract (i * recordSize) ((i + 1) * recordSize))
  let samples ← assign code 0 cases

  let tasks := samples.map fun (line, cases) => Task.spawn fun _ => (model arch).disagreement line cases
  let wrong := tasks.filterMap Task.get
  unless wrong.isEmpty do
    throw <| "\n".intercalate (s!"the model is wrong on {wrong.length} instructions" :: wrong.take 10)

  for control in controls do
    let caught := samples.any fun (line, cases) =>
      (control.wrong line.instr).any fun change => ((change (model arch)).disagreement line cases).isSome
    unless caught do throw s!"the test misses a model in which {control.mistake}"

  let faults := cases.countP (·.new.isNone)
  return s!"the model agrees with the processor on {samples.length} instructions in {cases.length} \
    states, of which {faults} fault; all {controls.length} wrong models are caught"

/-- Reads the records from the standard input. -/
def run (arch : Arch) (layout : Layout) (code : List (Line arch.Instr)) (controls : List (Control arch.Instr)) : IO UInt32 := do
  match test layout code controls (← (← IO.getStdin).readBinToEnd) with
  | .ok summary => IO.println summary; return 0
  | .error message => IO.eprintln message; return 1

end CpuTest
