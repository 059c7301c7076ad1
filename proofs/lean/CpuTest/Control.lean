import CpuTest.Compare

/-!
# Wrong models

Each has one plausible mistake, most of them at an edge. The test fails unless it catches them all.
-/

namespace CpuTest

open Cpu

variable {Instr : Type}

/-- Makes a wrong model from the right one, if the two differ on an instruction. -/
abbrev Change (Instr : Type) := Option (Model Instr → Model Instr)

structure Control (Instr : Type) where
  mistake : String
  wrong : Instr → Change Instr

/-- Executes another instruction. -/
def instead (other : Instr) : Change Instr := some fun m => { m with execute tables s _ := m.execute tables s other }

/-- Changes the result, given the states before and after. -/
def amend (f : State → State → State) : Change Instr :=
  some fun m => { m with execute tables s instr := (m.execute tables s instr).map (f s) }

/-- Changes each access. -/
def touching (f : Event → Event) : Change Instr :=
  some fun m => { m with accesses tables s instr := (m.accesses tables s instr).map f }

def resize (f : Nat → Nat) : Event → Event
  | .load address size => .load address (f size)
  | .store address size => .store address (f size)
  | event => event

end CpuTest
