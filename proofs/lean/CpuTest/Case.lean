import Cpu.State

/-!
# What the processor did

`skye-cpu-test` runs an instruction on a state, and writes a record of both states. This file reads
such records, whose numbers are little-endian words of 8 bytes.
-/

namespace CpuTest

open Cpu

def pageSize := 4096

/-- Memory is zero outside a window of this many bytes. -/
def windowSize := 128

/-- The registers in a record. -/
structure Layout where
  gprs : Nat
  vectors : Nat
  /-- Of each vector. -/
  lanes : Nat

def wordAt (bytes : ByteArray) (index : Nat) : Word :=
  (bytes.extract (8 * index) (8 * index + 8)).toUInt64LE!.toBitVec

/-- A state as it was recorded. -/
structure Snapshot where
  /-- `pc`, CF, ZF and the general registers. -/
  words : ByteArray
  vectors : ByteArray
  window : ByteArray

namespace Layout
variable (l : Layout)

def wordsSize := 8 * (3 + l.gprs)

def stateSize := l.wordsSize + 16 * l.lanes * l.vectors + windowSize

/-- Six words, then two states. -/
def recordSize := 8 * 6 + 2 * l.stateSize

def snapshot (record : ByteArray) (start : Nat) : Snapshot :=
  let stop := start + l.stateSize
  ⟨record.extract start (start + l.wordsSize), record.extract (start + l.wordsSize) (stop - windowSize), record.extract (stop - windowSize) stop⟩

def state (window : Word) (s : Snapshot) : State where
  pc := (wordAt s.words 0).toNat
  cf := some (wordAt s.words 1 == 1)
  zf := some (wordAt s.words 2 == 1)
  gpr r := wordAt s.words (3 + r)
  vec r lane i := (s.vectors.get! (16 * (l.lanes * r + lane) + i)).toBitVec
  mem a :=
    let offset := (a - window).toNat
    if offset < windowSize then (s.window.get! offset).toBitVec else 0

end Layout

structure Case where
  layout : Layout
  /-- The address of the code's offset 0. -/
  origin : Word
  tables : Word
  /-- The address of the only page that can be touched. -/
  page : Word
  window : Word
  writable : Bool
  old : Snapshot
  /-- Nothing, if the processor faulted. -/
  new : Option Snapshot

def readCase (layout : Layout) (record : ByteArray) : Case where
  layout
  origin := wordAt record 0
  tables := wordAt record 1
  page := wordAt record 2
  window := wordAt record 3
  writable := wordAt record 4 == 1
  old := layout.snapshot record (8 * 6)
  new := if wordAt record 5 == 1 then none else layout.snapshot record (8 * 6 + layout.stateSize)

def Case.before (c : Case) : State := c.layout.state c.window c.old

end CpuTest
