import Cpu.Runs

/-!
# What it means for machine code to meet a contract

The calling conventions are in `Cpu/Arch.lean`. Nothing need be aligned in the models, the stack pointer included.
-/

namespace MachineCode
open Cpu

structure Buffer where
  start : Word
  size : Nat

def Buffer.Has (b : Buffer) (a : Word) : Prop := ∃ i < b.size, a = b.start + .ofNat 64 i

/-- They have no byte in common. So an empty buffer may start anywhere. -/
def Buffer.Apart (b b' : Buffer) : Prop := ∀ a, b.Has a → ¬ b'.Has a

def Within (buffers : List Buffer) (a : Word) : Prop := ∃ b ∈ buffers, b.Has a

/-- The `n` bytes at `a`. -/
def bytes (m : Memory) (a : Word) (n : Nat) : List Byte := (List.range n).map (m.byte a)

def arg (arch : Arch) (s : State) (i : Nat) : Word := s.gpr (arch.convention.argument i)

/-- The stack that a function may use: 2 KiB below the stack pointer at the call. -/
def frame (arch : Arch) (s : State) : Buffer := ⟨s.gpr arch.sp - 2048, 2048⟩

structure Contract where
  /-- The first so many arguments are pointers and lengths. Timing may depend on no other. -/
  publicArguments : Nat
  /-- Which of them is the length. -/
  length : Option Nat := none
  /-- What it only reads. These buffers may overlap each other. -/
  reads : (Nat → Word) → List Buffer
  /-- What it reads and writes. -/
  writes : (Nat → Word) → List Buffer
  requires : (Nat → Word) → Prop := fun _ => True
  ensures : (arg : Nat → Word) → (before after : Memory) → (result : Word) → Prop

namespace Contract
variable (c : Contract) (p : Program) (tables : Word) (s : State)

/-- The return address if it is in memory, the tables and the inputs. -/
def readonly : List Buffer := ⟨s.gpr p.arch.sp, p.arch.convention.pushed⟩ :: ⟨tables, p.tableSize⟩ :: c.reads (arg p.arch s)

def writable : List Buffer := frame p.arch s :: c.writes (arg p.arch s)

/-- The precondition on the state `s` at a call, with the tables loaded at `tables`. -/
structure Before : Prop where
  start : s.pc = 0
  loaded : ∀ i < p.tableSize, s.mem.byte tables i = .ofNat 8 (p.tables >>> (8 * i))
  writableApart : (c.writable p s).Pairwise Buffer.Apart
  readonlyApart : ∀ b ∈ c.readonly p tables s, ∀ b' ∈ c.writable p s, b.Apart b'
  requires : c.requires (arg p.arch s)

/-- The postcondition on the events of the call, and on the state `s'` after it. -/
structure After (trace : List Event) (s' : State) : Prop where
  ensures : c.ensures (arg p.arch s) s.mem s'.mem (s'.gpr 0)
  loads : ∀ a size, .load a size ∈ trace →
    ∀ x, Buffer.Has ⟨a, size⟩ x → Within (c.readonly p tables s) x ∨ Within (c.writable p s) x
  stores : ∀ a size, .store a size ∈ trace → ∀ x, Buffer.Has ⟨a, size⟩ x → Within (c.writable p s) x
  unchanged : ∀ x, ¬ Within (c.writable p s) x → s'.mem x = s.mem x
  wiped : ∀ x, (frame p.arch s).Has x → s'.mem x = 0 ∨ s'.mem x = s.mem x
  saved : ∀ r ∈ p.arch.convention.calleeSaved, s'.gpr r = s.gpr r
  savedVectors : ∀ r ∈ p.arch.convention.savedVectors, s'.vec r 0 = s.vec r 0
  popped : s'.gpr p.arch.sp = s.gpr p.arch.sp + .ofNat 64 p.arch.convention.pushed

/-- Two calls with the same stack pointer, pointers and lengths. All else may differ, and is secret. -/
structure Alike (s₁ s₂ : State) : Prop where
  stack : s₁.gpr p.arch.sp = s₂.gpr p.arch.sp
  arguments : ∀ i < c.publicArguments, arg p.arch s₁ i = arg p.arch s₂ i

end Contract

/-- In the state `now` of the call `s`, the stack pointer has `free` bytes of the frame below it, and `instr` touches none of them. -/
def AboveStack (p : Program) (tables : Word) (s now : State) (instr : p.arch.Instr) : Prop :=
  ∃ free ≤ (frame p.arch s).size, now.gpr p.arch.sp = (frame p.arch s).start + .ofNat 64 free ∧
    ∀ event ∈ p.arch.accesses tables now instr, ∀ x, event.Touches x → ¬ Buffer.Has ⟨(frame p.arch s).start, free⟩ x

/-- The stack pointer never leaves the frame, and no instruction touches the stack below it. -/
def NoRedZone (p : Program) (c : Contract) : Prop :=
  ∀ tables s, c.Before p tables s → ∀ now instr, Reaches tables p s now instr → AboveStack p tables s now instr

/-- What a call leaves outside its outputs depends on no secret: each byte is zero after both calls, or unchanged by both. -/
def NoResidue (p : Program) (c : Contract) : Prop :=
  ∀ tables s₁ s₂, c.Before p tables s₁ → c.Before p tables s₂ → c.Alike p s₁ s₂ →
    ∀ trace₁ trace₂ target₁ target₂ s₁' s₂',
      Returns tables p s₁ trace₁ target₁ s₁' → Returns tables p s₂ trace₂ target₂ s₂' →
      ∀ x, ¬ Within (c.writes (arg p.arch s₁)) x → s₁'.mem x = 0 ∧ s₂'.mem x = 0 ∨ s₁'.mem x = s₁.mem x ∧ s₂'.mem x = s₂.mem x

structure Meets (p : Program) (c : Contract) : Prop where
  /-- Every call returns, to the address that its caller gave, and the postcondition holds. -/
  correct : ∀ tables s, c.Before p tables s →
    ∃ trace s', Returns tables p s trace (p.arch.convention.returnAddress s) s' ∧ c.After p tables s trace s'
  /-- Two calls with the same pointers and lengths run the same instructions on the same addresses. -/
  constantTime : ∀ tables s₁ s₂, c.Before p tables s₁ → c.Before p tables s₂ → c.Alike p s₁ s₂ →
    ∀ trace₁ trace₂ target₁ target₂ s₁' s₂',
      Returns tables p s₁ trace₁ target₁ s₁' → Returns tables p s₂ trace₂ target₂ s₂' → trace₁ = trace₂
  noResidue : NoResidue p c
  noRedZone : NoRedZone p c
  /-- The precondition can be met, with any length that fits the address space. -/
  satisfiable : ∀ n < 2 ^ 56, ∃ tables s, c.Before p tables s ∧ ∀ i ∈ c.length, (arg p.arch s i).toNat = n

end MachineCode
