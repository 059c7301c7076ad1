import Checker.Memory

/-!
# One symbolic instruction

`Sym.step` fails on an access that it cannot place or that lies below the stack pointer, on a branch
that the public facts do not decide, and on a value that the specification does not know.
-/

namespace Checker
open Cpu X86

def Place.writable : Place → Bool
  | .frame _ | .output .. => true
  | _ => false

/-- The form that is not negative just if `x < y`. -/
def below (x y : Lin) : Lin := (y.sub x).plus (-1)

/-- Whether `0 ≤ l`, if the facts decide that. -/
def settle (facts : List Lin) (l : Lin) : Option Bool :=
  Lin.depths.findSome? fun depth =>
    bif Lin.followsWithin facts depth l then some true
    else bif Lin.followsWithin facts depth (below l (.of 0)) then some false else none

def isWord (facts : List Lin) (l : Lin) : Bool := within facts l 1 (.of (2 ^ 64 : Nat))

/-- Whether `x = y`. -/
def settleEqual (facts : List Lin) (x y : Lin) : Option Bool :=
  match settle facts (below x y), settle facts (below y x) with
  | some true, _ | _, some true => some false
  | some false, some false => some true
  | _, _ => none

/-- Whether a condition holds after `cmp x, y`. -/
def settleCond (facts : List Lin) (x y : Lin) : Cond → Option Bool
  | .b => settle facts (below x y)
  | .ae => (settle facts (below x y)).map not
  | .a => settle facts (below y x)
  | .be => (settle facts (below y x)).map not
  | .e => settleEqual facts x y
  | .ne => (settleEqual facts x y).map not

def Sym.condition (σ : Sym) (cond : Cond) : Option Bool :=
  match σ.flags with
  | .compare x y => bif isWord σ.facts x && isWord σ.facts y then settleCond σ.facts x y cond else none
  | _ => none

def Vec.apply (c : Context) (origin : Lin) : LaneOp → Vec → Vec → Option Vec
  | op, .sum x, .sum y => (Sum.apply c.task.seeded op x y).map .sum
  | .vpxor, x, y => (x.toData c origin).bind fun x => (y.toData c origin).bind fun y => (x.xor y).map .data
  | .vpaddq, .lowWord base l, .sum ⟨k, []⟩ | .vpaddq, .sum ⟨k, []⟩, .lowWord base l =>
    some (.lowWord base (l.plus k))
  | .vpshufb, .lowWord base l, .sum mask =>
    if mask = ⟨bigEndianMask, []⟩ ∧ base = c.task.first then
      bif c.task.indexed && l.same (.of 0) then some (.sum (.atom .block))
      else (l.sub origin).toNat?.map fun k => .sum (.atom (.counter k))
    else none
  | _, _, _ => none

/-- Whether `tbl` and `vpshufb` take these indices alike: none is between 16 and 127. -/
def Vec.isIndex : Vec → Bool
  | .sum ⟨0, [.keyLow 0 0]⟩ | .sum ⟨0, [.highNibbles]⟩ => true
  | .sum ⟨mask, []⟩ => (indexOf mask (bigEndianMask :: hMasks)).isSome
  | _ => false

def Vec.compute (c : Context) (origin : Lin) (x y : Vec) : LaneFn → Option Vec
  | .copy => some y
  | .basic op => Vec.apply c origin op x y
  | .shiftWords count => match y with
    | .sum y => (y.shiftWords count).map .sum
    | _ => none
  | .splatWord => match y with
    | .lowWord base l => some (.lowWord base l)
    | _ => none
  | .lookUp => bif y.isIndex then Vec.apply c origin .vpshufb x y else none
  | .halfRound => match x, y with
    | .sum x, .sum y => (x.xor y).round.map .unmixed
    | _, _ => none
  | .mix => match y with
    | .unmixed a => some (.sum (.atom a))
    | _ => none

/-- The first so many lanes, before the lanes `above`. -/
def collect (lane : Nat → Option Vec) : Nat → List Vec → Option (List Vec)
  | 0, above => some above
  | i + 1, above => (lane i).bind fun x => collect lane i (x :: above)

namespace Sym

def operand (c : Context) (σ : Sym) (place : Place) : Operand → Option Scalar
  | .reg r => some (σ.getGpr r)
  | .imm value => some (.offset .zero (.of value))
  | .mem _ => σ.heap.loadWord c place

def source (c : Context) (σ : Sym) (place : Place) (i : Nat) : Source → Option Vec
  | .reg r => some (σ.getLane r i)
  | .pick origin => some (σ.getLane (origin i).1 (origin i).2)
  | .mem _ => σ.heap.loadLane c σ.origin σ.facts (Nat.mul 16 i) (place.plus (Nat.mul 16 i))
  | .splat _ => σ.heap.loadLane c σ.origin σ.facts 0 place

/-- `and` with `-2 ^ k`, on the stack pointer or on a length. -/
def roundDown (c : Context) (σ : Sym) (dst : Reg) (mask : Lin) : Base → Lin → Option Sym
  | .entry r, l =>
    let unit : Nat := 2 ^ c.shape.alignLog
    if r = c.sp ∧ mask.same (.of (-unit)) ∧ l.same ((l.quotient unit).scale unit)
    then some (σ.setGpr dst (.offset .frame (l.plus frameSize))) else none
  | .zero, l =>
    let unit : Nat := 2 ^ c.shape.vectorLog
    let whole := (l.quotient unit).scale unit
    if mask.same (.of (-unit)) ∧ Lin.follows σ.facts l ∧ within σ.facts (l.sub whole) 1 (.of unit)
    then some ((σ.setGpr dst (.offset .zero whole)).assume whole) else none
  | _, _ => none

def alu (c : Context) (σ : Sym) (dst : Reg) : AluOp → Scalar → Scalar → Option Sym
  | .add, .offset base x, .offset .zero y | .add, .offset .zero x, .offset base y =>
    some (σ.setGpr dst (.offset base (x.add y)))
  | .sub, .offset base x, .offset .zero y => some (σ.setGpr dst (.offset base (x.sub y)))
  | .and, .offset base x, .offset .zero mask => σ.roundDown c dst mask base x
  | .xor, .lowByte x, .lowByte y => (x.xor y).map fun d => σ.setGpr dst (.lowByte d)
  | op, x, y => x.toTerm.bind fun x => y.toTerm.map fun y => σ.setGpr dst (.secret (.alu op x y))

def compare : Scalar → Scalar → Option Flags
  | .offset .zero x, .offset .zero y => some (.compare x y)
  | x, y => x.toTerm.bind fun x => y.toTerm.map fun y => .test (.alu .xor x y)

def select (σ : Sym) (cond : Cond) (yes no : Scalar) : Option Scalar :=
  match σ.flags, cond with
  | .test t, .e => yes.toTerm.bind fun yes => no.toTerm.map fun no => .secret (.ifZero t yes no)
  | .test t, .ne => yes.toTerm.bind fun yes => no.toTerm.map fun no => .secret (.ifZero t no yes)
  | _, _ => (σ.condition cond).map fun holds => bif holds then yes else no

def clears : LaneFn → Reg → Source → Bool
  | .basic .vpxor, left, .reg right => left.beq right
  | _, _, _ => false

/-- Lane `i` of a vector operation's result. -/
def result (c : Context) (σ : Sym) (place : Place) (f : LaneFn) (left : Reg) (right : Source) (i : Nat) : Option Vec :=
  bif clears f left right then some .zero
  else (σ.source c place i right).bind fun y => Vec.compute c σ.origin (σ.getLane left i) y f

/-- The effect of an instruction whose memory operand, if it has one, is at `place`. -/
def execute (c : Context) (σ : Sym) (place : Place) : Op → Option Sym
  | .mov dst src => (σ.operand c place src).map (σ.setGpr dst)
  | .store _ src => (σ.heap.storeWord c place (σ.getGpr src)).map σ.setHeap
  | .lea dst src => (σ.address src).map fun p => σ.setGpr dst (.offset p.1 p.2)
  | .alu op dst left right =>
    (σ.operand c place right).bind fun y => (σ.alu c dst op (σ.getGpr left) y).map (·.setFlags .unknown)
  | .cmp left right => (σ.operand c place right).bind fun y => (compare (σ.getGpr left) y).map σ.setFlags
  | .shift op dst src count => (σ.getGpr src).toTerm.map fun t => (σ.setGpr dst (.secret (.shift op t count))).setFlags .unknown
  | .bswap dst src => (σ.getGpr src).toTerm.map fun t => σ.setGpr dst (.secret (.bswap t))
  | .select cond dst yes no => (σ.select cond (σ.getGpr yes) (σ.getGpr no)).map (σ.setGpr dst)
  | .load8 _ dst _ => (σ.heap.loadByte c σ.origin σ.facts place).map fun d => σ.setGpr dst (.lowByte d)
  | .xor8 dst _ =>
    match σ.getGpr dst with
    | .lowByte x =>
      (σ.heap.loadByte c σ.origin σ.facts place).bind fun y =>
        (x.xor y).map fun d => (σ.setGpr dst (.lowByte d)).setFlags .unknown
    | _ => none
  | .store8 _ src =>
    match σ.getGpr src with
    | .lowByte d => (σ.heap.storeData c d 1 place).map σ.setHeap
    | _ => none
  | .jmp target => some (σ.setPc target)
  | .jcc cond target => (σ.condition cond).map fun holds => bif holds then σ.setPc target else σ
  | .ret => none
  | .nop => some σ
  | .vector f lanes dst left right => (collect (σ.result c place f left right) lanes [.zero]).map (σ.setVec dst)
  | .vstore lanes _ src => (σ.heap.storeLanes c σ.origin place (σ.getLane src) lanes).map σ.setHeap
  | .toVector dst src =>
    match σ.getGpr src with
    | .offset base l => some (σ.setVec dst [.lowWord base l, .zero])
    | _ => none
  | .test left right =>
    match σ.getLane left 0, σ.getLane left 1 with
    | .sum low, .sum high => if left = right then some (σ.setFlags (.test (.nonzero low high))) else none
    | _, _ => none

/-- Where the memory operand lies. -/
def place (c : Context) (σ : Sym) (op : Op) : Option Place :=
  match access op with
  | none => some (.table 0)
  | some (writes, a, size) =>
    (σ.address a).bind fun p => (locate c σ.facts size p.1 p.2).filter fun place => !writes || place.writable

/-- Whether the stack pointer is in the frame or at its top, with `place` not below it. -/
def aboveStack (c : Context) (σ : Sym) (place : Place) : Bool :=
  match σ.getGpr c.sp with
  | .offset .frame top =>
    top.toNat?.any fun top => Nat.ble top frameSize &&
      match place with
      | .frame l => Lin.follows σ.facts (l.plus (-top))
      | _ => true
  | .offset (.entry r) l => r.beq c.sp && (l.scale (-1)).toNat?.any (Nat.ble · frameSize) && !(place matches .frame _)
  | _ => false

def step (c : Context) (σ : Sym) (size : Nat) (op : Op) : Option Sym :=
  (σ.place c op).bind fun place =>
    bif σ.aboveStack c place then (σ.setPc (σ.pc.add size)).execute c place op else none

end Sym
end Checker
