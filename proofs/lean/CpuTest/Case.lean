import X86.Semantics

/-!
# What the processor did

`skye-cpu-test` runs an instruction on a state, and writes a record of both states. This file reads
such records, whose numbers are little-endian words of 8 bytes.
-/

namespace CpuTest

open X86

def pageSize := 4096

/-- Memory is zero outside a window of this many bytes. -/
def windowSize := 96

def wordAt (bytes : ByteArray) (index : Nat) : Word :=
  (bytes.extract (8 * index) (8 * index + 8)).toUInt64LE!.toBitVec

/-- `pc`, CF, ZF, 16 general registers, 16 vector registers, then the window. -/
def stateSize := 8 * 19 + 32 * 16 + windowSize

def ymmBytes (state : ByteArray) (r : Reg) : ByteArray :=
  state.extract (8 * 19 + 32 * r) (8 * 19 + 32 * r + 32)

def windowBytes (state : ByteArray) : ByteArray := state.extract (stateSize - windowSize) stateSize

def readState (window : Word) (state : ByteArray) : State :=
  let ymm := (Array.range 16).map fun r =>
    let bytes := ymmBytes state r
    ((fun i => (bytes.get! i).toBitVec : Lane), (fun i => (bytes.get! (16 + i)).toBitVec : Lane))
  let memory := windowBytes state
  { pc := (wordAt state 0).toNat
    cf := some (wordAt state 1 == 1)
    zf := some (wordAt state 2 == 1)
    gpr r := wordAt state (3 + r)
    ymm r := ymm.getD r (Lane.zero, Lane.zero)
    mem a :=
      let offset := (a - window).toNat
      if offset < windowSize then (memory.get! offset).toBitVec else 0 }

structure Case where
  /-- The address of the code's offset 0. -/
  origin : Word
  tables : Word
  /-- The address of the only page that can be touched. -/
  page : Word
  window : Word
  writable : Bool
  before : State
  /-- Nothing, if the processor faulted. -/
  after : Option State

/-- Six words, then two states. -/
def recordSize := 8 * 6 + 2 * stateSize

def readCase (record : ByteArray) : Case :=
  let window := wordAt record 3
  let old := record.extract (8 * 6) (8 * 6 + stateSize)
  let new := record.extract (8 * 6 + stateSize) recordSize
  let before := readState window old
  let after := readState window new
  -- What has not changed is the same object in both states, which makes it quick to compare.
  let after : State := { after with
    ymm r := if ymmBytes old r == ymmBytes new r then before.ymm r else after.ymm r
    mem := if windowBytes old == windowBytes new then before.mem else after.mem }
  { origin := wordAt record 0
    tables := wordAt record 1
    page := wordAt record 2
    window
    writable := wordAt record 4 == 1
    before
    after := if wordAt record 5 == 1 then none else after }

end CpuTest
