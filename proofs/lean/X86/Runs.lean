import X86.Semantics

/-! # The states and the stores along a call -/

namespace X86

/-- Whether the event loads or stores the byte at `x`. -/
def Event.Touches (x : Word) : Event → Prop
  | .fetch _ => False
  | .load a size | .store a size => ∃ i < size, x = a + .ofNat 64 i

/-- Whether one of the events stores to the byte at `x`. -/
def Stored (trace : List Event) (x : Word) : Prop := ∃ a size, .store a size ∈ trace ∧ ∃ i < size, x = a + .ofNat 64 i

/-- `Reaches tables code s s' instr`: between `s` and its first `ret`, both included, the code starts `instr` in the state `s'`. -/
inductive Reaches (tables : Word) (code : List Line) : State → State → Instr → Prop
  | here {s size instr rest} : seek code s.pc = ⟨size, instr⟩ :: rest → Reaches tables code s s instr
  | later {s s' s'' size instr rest last} :
    seek code s.pc = ⟨size, instr⟩ :: rest →
    instr ≠ .ret →
    execute tables { s with pc := s.pc + size } instr = some s' →
    Reaches tables code s' s'' last →
    Reaches tables code s s'' last

end X86
