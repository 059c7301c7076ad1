import Checker.State

/-!
# Symbolic loads and stores

`locate` places an access inside the tables, the frame or an argument, or fails. A store to the
output fails unless it writes what the specification has at that position.
-/

namespace Checker
open Cpu X86

inductive Place
  | table (offset : Nat)
  | frame (offset : Lin)
  | input (r : Reg) (offset : Nat)
  /-- `offset` bytes from the pointer in `r`, which is output position `pos`. -/
  | output (r : Reg) (offset pos : Lin)

/-- The place `k` bytes further on. -/
def Place.plus (k : Nat) : Place → Place
  | .table offset => .table (offset.add k)
  | .frame offset => .frame (offset.plus k)
  | .input r offset => .input r (offset.add k)
  | .output r offset pos => .output r (offset.plus k) (pos.plus k)

def Sym.address (σ : Sym) : Address → Option (Base × Lin)
  | .table offset => some (.tables, .of offset)
  | .base r disp =>
    match σ.getGpr r with
    | .offset base l => some (base, l.plus disp)
    | _ => none
  | .indexed r index scale disp =>
    match σ.getGpr r, σ.getGpr index with
    | .offset base l, .offset .zero i => some (base, (l.add (i.scale scale)).plus disp)
    | .offset .zero i, .offset base l => bif scale.beq 1 then some (base, (l.add i).plus disp) else none
    | _, _ => none

/-- Whether `size` bytes at `offset` lie in `0 … limit`. -/
def within (facts : List Lin) (offset : Lin) (size : Nat) (limit : Lin) : Bool :=
  match offset.toNat?, limit.toNat? with
  | some offset, some limit => Nat.ble (offset.add size) limit
  | _, _ => Lin.follows facts offset && Lin.follows facts (limit.sub (offset.plus size))

def locate (c : Context) (facts : List Lin) (size : Nat) : Base → Lin → Option Place
  | .zero, _ => none
  | .tables, l =>
    l.toNat?.bind fun k => bif Nat.ble (k.add size) c.program.tableSize then some (.table k) else none
  | .frame, l => bif within facts l size (.of frameSize) then some (.frame l) else none
  | .entry r, l =>
    if r = c.task.out then
      bif within facts l size c.outSize then some (.output r l (l.plus c.task.lead)) else none
    else match c.task.inputs.lookup r with
      | some limit => l.toNat?.bind fun k => bif Nat.ble (k.add size) limit then some (.input r k) else none
      | none => if r = c.task.front ∧ within facts l size (.of c.task.lead) then some (.output r l l) else none

/-- The output position of a finished block. -/
def Sum.position (c : Context) (origin : Lin) : Sum → Option Lin
  | ⟨0, [.output 0 j]⟩ => some (.of ((16 * j : Nat) - c.task.skip))
  | ⟨0, [.output (call + 1) j]⟩ => some ((origin.scale 128).plus ((128 * (call + 1) + 16 * j : Nat) - c.task.skip))
  | _ => none

def Vec.toData (c : Context) (origin : Lin) : Vec → Option Data
  | .data d => some d
  | .sum x => (x.position c origin).map (⟨true, false, ·⟩)
  | _ => none

def Data.xor (x y : Data) : Option Data :=
  bif x.pos.same y.pos then some ⟨x.pad ^^ y.pad, x.old ^^ y.old, x.pos⟩ else none

/-- `size` bits from bit `offset` on. -/
def bits (offset size : Nat) : Nat := ((Nat.pow 2 size).sub 1).shiftLeft offset

namespace Heap

def laneAt (h : Heap) (offset : Nat) : Option Sum := (cellAt offset h.cells).bind Cell.toSum

/-- Whether these output bytes are still as on entry. -/
def untouched (h : Heap) (pos : Lin) (size : Nat) : Bool :=
  (pos.sub h.written).toNat?.any fun gap => (h.ahead.land (bits gap size)).beq 0

/-- How many cells in a row from `offset` on hold the finished blocks from position `pos` on. -/
def finished (c : Context) (origin : Lin) (h : Heap) : Nat → Nat → Lin → Nat
  | 0, _, _ => 0
  | fuel + 1, offset, pos =>
    bif ((h.laneAt offset).bind (Sum.position c origin)).any pos.same
    then (h.finished c origin fuel (offset + 16) (pos.plus 16)).succ else 0

def cellStart (h : Heap) (k : Nat) : Nat := (h.cells.find? fun cell => Nat.ble cell.1 k && Nat.blt k (cell.1.add 16)).elim k (·.1)

/-- A load from the frame at a variable offset. It must fetch the next bytes to be put out, from a
buffer of finished blocks that starts in the cell of the offset's constant part. -/
def buffered (c : Context) (origin : Lin) (facts : List Lin) (h : Heap) (offset pos : Lin) (size : Nat) : Option Data :=
  let start := h.cellStart offset.const.toNat
  let index := offset.plus (-start)
  let blocks := h.finished c origin (frameSize / 16) start (pos.sub index)
  bif within facts index size (.of (16 * blocks : Nat)) then some ⟨true, false, pos⟩ else none

/-- A lane at a place. `gap` is its offset in the vector. -/
def loadLane (c : Context) (origin : Lin) (facts : List Lin) (h : Heap) (gap : Nat) : Place → Option Vec
  | .table k => some (.sum ⟨(c.program.tables.shiftRight (Nat.mul 8 k)).mod (Nat.pow 2 128), []⟩)
  | .input r k => (c.task.names.lookup (r, k)).map .sum
  | .frame l =>
    match l.toNat? with
    | some k => (h.laneAt k).map .sum
    | none => (h.buffered c origin facts l (h.written.plus gap) 16).map .data
  | .output r l pos =>
    bif h.untouched pos 16 then
      match l.toNat?.bind fun k => c.task.names.lookup (r, k) with
      | some x => some (.sum x)
      | none => some (.data ⟨false, true, pos⟩)
    else none

def loadByte (c : Context) (origin : Lin) (facts : List Lin) (h : Heap) : Place → Option Data
  | .frame l => h.buffered c origin facts l h.written 1
  | .output _ _ pos => bif h.untouched pos 1 then some ⟨false, true, pos⟩ else none
  | _ => none

def loadWord (c : Context) (h : Heap) : Place → Option Scalar
  | .input r k => if c.task.samples = some r then some (.secret (.sample k)) else none
  | .frame l =>
    match l.toNat?.bind (cellAt · h.cells) with
    | some (.word base offset) => some (.offset base (.of offset))
    | _ => none
  | _ => none

/-- Moves `written` on, if the final bytes ahead of it have no hole. -/
def advance : Heap → Heap
  | ⟨cells, dirty, written, ahead⟩ =>
    bif (ahead.land ahead.succ).beq 0 && ahead.beq (bits 0 ahead.succ.log2)
    then ⟨cells, dirty, written.plus ahead.succ.log2, 0⟩ else ⟨cells, dirty, written, ahead⟩

def markFinal : Heap → Lin → Nat → Option Heap
  | ⟨cells, dirty, written, ahead⟩, pos, size =>
    (pos.sub written).toNat?.map fun gap => advance ⟨cells, dirty, written, ahead.lor (bits gap size)⟩

def storeData (c : Context) (h : Heap) (d : Data) (size : Nat) : Place → Option Heap
  | .output _ _ pos =>
    bif c.task.samples.isNone && d.pad && d.old == c.task.xor && d.pos.same pos
    then h.markFinal pos size else none
  | _ => none

def storeCell : Heap → Nat → Cell → Heap
  | ⟨cells, dirty, written, ahead⟩, k, x =>
    let others := keep cells fun cell => (Nat.ble (k.add x.size) cell.1).casesOn (Nat.ble (cell.1.add cell.2.size) k) true
    let all := dirty.lor (bits k x.size)
    ⟨(k, x) :: others, bif decide (x = .lane ⟨0, []⟩) then all.xor (bits k x.size) else all, written, ahead⟩

def storeLane (c : Context) (origin : Lin) (h : Heap) : Place → Vec → Option Heap
  | .frame l, .sum x => l.toNat?.map fun k => h.storeCell k (.lane x)
  | place, x => (x.toData c origin).bind fun d => h.storeData c d 16 place

/-- The first so many lanes of a vector. -/
def storeLanes (c : Context) (origin : Lin) (h : Heap) (place : Place) (lane : Nat → Vec) : Nat → Option Heap
  | 0 => some h
  | i + 1 => (h.storeLanes c origin place lane i).bind fun h => h.storeLane c origin (place.plus (Nat.mul 16 i)) (lane i)

def storeWord (c : Context) (h : Heap) : Place → Scalar → Option Heap
  | .frame l, .offset base offset => l.toNat?.bind fun k => offset.toNat?.map fun n => h.storeCell k (.word base n)
  | .output _ _ pos, x =>
    x.toTerm.bind fun t => bif pos.toNat?.any (c.task.acceptWord · t) then h.markFinal pos 8 else none
  | _, _ => none

end Heap
end Checker
