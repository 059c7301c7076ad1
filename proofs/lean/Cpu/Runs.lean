import Cpu.Arch

/-! # One call: its events, which a timing attacker is assumed to see, and the states along it -/

namespace Cpu

/-- The code from an offset on. It is empty unless an instruction starts there. -/
def seek {Instr : Type} : List (Line Instr) → Nat → List (Line Instr)
  | code, 0 => code
  | [], _ => []
  | line :: rest, offset => if offset < line.size then [] else seek rest (offset - line.size)

/-- `Returns tables p s trace target s'`: from `s` the code runs up to and including its first
`ret`, which jumps to `target` and leaves `s'`. On the way it causes the events `trace`. -/
inductive Returns (tables : Word) (p : Program) : State → List Event → Word → State → Prop
  | ret {s s' size rest} :
    seek p.code s.pc = ⟨size, p.arch.ret⟩ :: rest →
    p.arch.execute tables s p.arch.ret = some s' →
    Returns tables p s (.fetch s.pc :: p.arch.accesses tables s p.arch.ret) (p.arch.convention.returnAddress s) s'
  | step {s s' s'' size instr rest trace target} :
    seek p.code s.pc = ⟨size, instr⟩ :: rest →
    instr ≠ p.arch.ret →
    p.arch.execute tables { s with pc := s.pc + size } instr = some s' →
    Returns tables p s' trace target s'' →
    Returns tables p s (.fetch s.pc :: p.arch.accesses tables s instr ++ trace) target s''

/-- Whether the event loads or stores the byte at `x`. -/
def Event.Touches (x : Word) : Event → Prop
  | .fetch _ => False
  | .load a size | .store a size => ∃ i < size, x = a + .ofNat 64 i

/-- Whether one of the events stores to the byte at `x`. -/
def Stored (trace : List Event) (x : Word) : Prop := ∃ a size, .store a size ∈ trace ∧ ∃ i < size, x = a + .ofNat 64 i

/-- `Reaches tables p s s' instr`: between `s` and its first `ret`, both included, the code starts `instr` in the state `s'`. -/
inductive Reaches (tables : Word) (p : Program) : State → State → p.arch.Instr → Prop
  | here {s size instr rest} : seek p.code s.pc = ⟨size, instr⟩ :: rest → Reaches tables p s s instr
  | later {s s' s'' size instr rest last} :
    seek p.code s.pc = ⟨size, instr⟩ :: rest →
    instr ≠ p.arch.ret →
    p.arch.execute tables { s with pc := s.pc + size } instr = some s' →
    Reaches tables p s' s'' last →
    Reaches tables p s s'' last

end Cpu
