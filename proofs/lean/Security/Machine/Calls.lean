import MachineCode.Contracts
import Security.Model

/-! # Calls of machine code

The words in which `Security/Games.lean` states its games on machine code. -/

namespace Security.Machine
open Cpu (Event Memory Program Returns State Word)
open MachineCode (Buffer Contract arg)

/-- The part that each buffer of an export plays, given the arguments. -/
structure Export where
  contract : Contract
  secretIn : (Nat → Word) → Buffer
  (publicIn secretOut publicOut : (Nat → Word) → Buffer := fun _ => ⟨0, 0⟩)

/-- `fexp(out, n, key, gamma)` -/
def Export.fexp : Export :=
  { contract := .fexp, secretIn a := ⟨a 2, 16⟩, publicIn a := ⟨a 3, 32⟩, publicOut a := ⟨a 0, (a 1).toNat⟩ }

/-- `fexp_step(out, key, gamma)` -/
def Export.fexpStep : Export :=
  { contract := .fexp_step, secretIn a := ⟨a 1, 16⟩, publicIn a := ⟨a 2, 32⟩, publicOut a := ⟨a 0, 96⟩ }

/-- `chain_step(key, out, id, index)` -/
def Export.chainStep : Export :=
  { contract := .chain_step, secretIn a := ⟨a 0, 16⟩, publicIn a := ⟨a 2, 16⟩, secretOut a := ⟨a 0, 16⟩, publicOut a := ⟨a 1, 80⟩ }

/-- `status = dext(key, samples, count)` -/
def Export.dext : Export :=
  { contract := .dext, secretIn a := ⟨a 1, 32 * (a 2).toNat⟩, secretOut a := ⟨a 0, 16⟩ }

/-- A call that meets the precondition, and whose secret overlaps neither the tables nor the public input. -/
structure Call (p : Program) (e : Export) where
  tables : Word
  state : State
  before : e.contract.Before p tables state
  tablesApart : Buffer.Apart ⟨tables, p.tableSize⟩ (e.secretIn (arg p.arch state))
  inputApart : (e.publicIn (arg p.arch state)).Apart (e.secretIn (arg p.arch state))

structure BackEnd where
  (fexp fexpStep chainStep dext : Program)
  /-- The `fexp` that the crate takes for short outputs. -/
  fexpShort : Program

/-- A call of either `fexp`, or of `fexp_step`, which the crate takes for outputs of 96 bytes. -/
structure Expansion (code : BackEnd) where
  {p : Program}
  {e : Export}
  call : Call p e
  either : p = code.fexp ∧ e = .fexp ∨ p = code.fexpStep ∧ e = .fexpStep ∨ p = code.fexpShort ∧ e = .fexp

def load (m : Memory) (b : Buffer) : Bytes := MachineCode.bytes m b.start b.size

/-- Fills the buffer with `data`, padded with zeros. -/
def store (m : Memory) (b : Buffer) (data : Bytes) : Memory := m.write b.start b.size (data.getD · 0)

open Classical in
/-- The trace and the last state of the code's run, of which there is at most one. Code that never returns has an empty trace. -/
noncomputable def outcome (p : Program) (tables : Word) (s : State) : List Event × State :=
  if h : ∃ o : List Event × State, ∃ target, Returns tables p s o.1 target o.2 then h.choose else ([], s)

variable {p : Program} {e : Export}

def Call.input (call : Call p e) : Bytes := load call.state.mem (e.publicIn (arg p.arch call.state))

/-- The context and the length. -/
def Expansion.query {code : BackEnd} (x : Expansion code) : Sized 32 × Nat :=
  (fit 32 x.call.input, (x.e.publicOut (arg x.p.arch x.call.state)).size)

/-- The memory `m`, with zeros in the call's secret buffers. -/
def Call.hide (call : Call p e) (m : Memory) : Memory :=
  store (store m (e.secretIn (arg p.arch call.state)) []) (e.secretOut (arg p.arch call.state)) []

end Security.Machine
