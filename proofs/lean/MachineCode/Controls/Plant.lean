import Checker.Search
import MachineCode.Proof.Tasks

/-!
# Planting faults that the checker must find

Each goes into the decoded code, in instructions that are chosen by their kind. `control` succeeds only if
the search then fails with the right reason, and the rules of `Follows` refuse the plan of the sound code.
-/

namespace MachineCode.Controls
open Checker Cpu

structure Fault where
  name : String
  plant : Program → Program
  /-- A part of the message. -/
  reason : String

/-- Code of another architecture stays sound, so that its control fails. -/
def edit (arch : Arch) (change : List (Line arch.Instr) → List (Line arch.Instr)) (p : Program) : Program :=
  if same : p.arch = arch then { p with arch, code := change (same ▸ p.code) } else p

def replaceFirst {Instr : Type} (replacement : Instr → Option Instr) (code : List (Line Instr)) : List (Line Instr) :=
  match code.span fun line => (replacement line.instr).isNone with
  | (_, []) => code
  | (before, line :: after) => before ++ ⟨line.size, (replacement line.instr).getD line.instr⟩ :: after

def replaceAll {Instr : Type} (replacement : Instr → Option Instr) (code : List (Line Instr)) : List (Line Instr) :=
  code.map fun line => ⟨line.size, (replacement line.instr).getD line.instr⟩

section
variable (arch : Arch) (replacement : arch.Instr → Option arch.Instr)

/-- Replaces the first instruction for which there is a replacement. -/
def first := edit arch (replaceFirst replacement)

def last := edit arch fun code => (replaceFirst replacement code.reverse).reverse

def every := edit arch (replaceAll replacement)

end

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

end MachineCode.Controls
