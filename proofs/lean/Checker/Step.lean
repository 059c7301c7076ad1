import Checker.Memory

/-!
# One symbolic instruction

`Sym.step` fails on an access that it cannot place or that lies below the stack pointer, on a branch
that the public facts do not decide, and on a value that the specification does not know.
-/

namespace Checker
open X86

/-- The memory operand: whether it is written, where it is, and its size. -/
def access : Instr → Option (Bool × Address × Nat)
  | .mov _ (.mem a) | .alu _ _ (.mem a) | .cmp _ (.mem a) => some (false, a, 8)
  | .load8 _ a | .xor8 _ a => some (false, a, 1)
  | .vmovdqu w _ (.mem a) | .lanewise _ w _ _ (.mem a) => some (false, a, w.bytes)
  | .vbroadcasti128 _ a => some (false, a, 16)
  | .store a _ => some (true, a, 8)
  | .store8 a _ => some (true, a, 1)
  | .vstore w a _ => some (true, a, w.bytes)
  | _ => none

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

def Vec.shiftWords (count : Nat) : Vec → Option Vec
  | .sum x => (x.shiftWords count).map .sum
  | _ => none

def Vec.broadcast : Vec → Option Vec
  | .lowWord base l => some (.lowWord base l)
  | _ => none

namespace Sym

def operand (c : Context) (σ : Sym) (place : Place) : Operand → Option Scalar
  | .reg r => some (σ.getGpr r)
  | .imm value => some (.offset .zero (.of value))
  | .mem _ => σ.heap.loadWord c place

def lowLane (c : Context) (σ : Sym) (place : Place) : VOperand → Option Vec
  | .reg r => some (σ.getYmm r).1
  | .mem _ => σ.heap.loadLane c σ.origin σ.facts 0 place

def highLane (c : Context) (σ : Sym) (place : Place) : VOperand → Option Vec
  | .reg r => some (σ.getYmm r).2
  | .mem _ => σ.heap.loadLane c σ.origin σ.facts 16 place.high

/-- Writes a vector register. The high lane matters only at 256 bits. -/
def setLanes (σ : Sym) (w : Width) (dst : Reg) (low high : Option Vec) : Option Sym :=
  match low, w with
  | none, _ => none
  | some low, .xmm => some (σ.setYmm dst low .zero)
  | some low, .ymm => high.map (σ.setYmm dst low)

/-- `and` with `-2 ^ k`, on the stack pointer or on a length. -/
def roundDown (c : Context) (σ : Sym) (dst : Reg) (mask : Lin) : Base → Lin → Option Sym
  | .entry r, l =>
    let unit : Nat := 2 ^ c.shape.alignLog
    if r = rsp ∧ mask.same (.of (-unit)) ∧ l.same ((l.quotient unit).scale unit)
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
  | op, x, y => x.toTerm.bind fun x => y.toTerm.map fun y => σ.setGpr dst (.secret (.alu op x y))

def compare : Scalar → Scalar → Option Flags
  | .offset .zero x, .offset .zero y => some (.compare x y)
  | x, y => x.toTerm.bind fun x => y.toTerm.map fun y => .test (.alu .xor x y)

def select (σ : Sym) (cond : Cond) (yes no : Scalar) : Option Scalar :=
  match σ.flags, cond with
  | .test t, .e => yes.toTerm.bind fun yes => no.toTerm.map fun no => .secret (.ifZero t yes no)
  | .test t, .ne => yes.toTerm.bind fun yes => no.toTerm.map fun no => .secret (.ifZero t no yes)
  | _, _ => (σ.condition cond).map fun holds => bif holds then yes else no

def clears : LaneOp → Reg → VOperand → Bool
  | .vpxor, left, .reg right => left.beq right
  | _, _, _ => false

/-- The effect of an instruction whose memory operand, if it has one, is at `place`. -/
def execute (c : Context) (σ : Sym) (place : Place) : Instr → Option Sym
  | .mov dst src => (σ.operand c place src).map (σ.setGpr dst)
  | .store _ src => (σ.heap.storeWord c place (σ.getGpr src)).map σ.setHeap
  | .lea dst src => (σ.address src).map fun p => σ.setGpr dst (.offset p.1 p.2)
  | .alu op dst src =>
    (σ.operand c place src).bind fun y => (σ.alu c dst op (σ.getGpr dst) y).map (·.setFlags .unknown)
  | .cmp left right => (σ.operand c place right).bind fun y => (compare (σ.getGpr left) y).map σ.setFlags
  | .inc dst => (σ.alu c dst .add (σ.getGpr dst) (.offset .zero (.of 1))).map (·.setFlags .unknown)
  | .shift op dst count =>
    if count % 64 = 0 then none
    else (σ.getGpr dst).toTerm.map fun t => (σ.setGpr dst (.secret (.shift op t (count % 64)))).setFlags .unknown
  | .bswap dst => (σ.getGpr dst).toTerm.map fun t => σ.setGpr dst (.secret (.bswap t))
  | .cmov cond dst src => (σ.select cond (σ.getGpr src) (σ.getGpr dst)).map (σ.setGpr dst)
  | .load8 dst _ => (σ.heap.loadByte c σ.origin σ.facts place).map fun d => σ.setGpr dst (.lowByte d)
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
  | .lfence => some σ
  | .vmovdqu w dst src => σ.setLanes w dst (σ.lowLane c place src) (σ.highLane c place src)
  | .vstore .xmm _ src => (σ.heap.storeLane c σ.origin place (σ.getYmm src).1).map σ.setHeap
  | .vstore .ymm _ src =>
    (σ.heap.storeLane c σ.origin place (σ.getYmm src).1).bind fun heap =>
      (heap.storeLane c σ.origin place.high (σ.getYmm src).2).map σ.setHeap
  | .vmovq dst src =>
    match σ.getGpr src with
    | .offset base l => some (σ.setYmm dst (.lowWord base l) .zero)
    | _ => none
  | .vpbroadcastq w dst src => σ.setLanes w dst (σ.getYmm src).1.broadcast (σ.getYmm src).1.broadcast
  | .vbroadcasti128 dst _ => (σ.heap.loadLane c σ.origin σ.facts 0 place).map fun x => σ.setYmm dst x x
  | .vextracti128 dst src lane =>
    some (σ.setYmm dst (if lane % 2 = 0 then (σ.getYmm src).1 else (σ.getYmm src).2) .zero)
  | .lanewise op w dst left right =>
    bif clears op left right then some (σ.setYmm dst .zero .zero)
    else σ.setLanes w dst ((σ.lowLane c place right).bind (Vec.apply c σ.origin op (σ.getYmm left).1))
      ((σ.highLane c place right).bind (Vec.apply c σ.origin op (σ.getYmm left).2))
  | .vpsrlw w dst src count =>
    σ.setLanes w dst ((σ.getYmm src).1.shiftWords count) ((σ.getYmm src).2.shiftWords count)
  | .vptest left right =>
    match σ.getYmm left with
    | (.sum low, .sum high) => if left = right then some (σ.setFlags (.test (.nonzero low high))) else none
    | _ => none

/-- Where the memory operand lies. -/
def place (c : Context) (σ : Sym) (instr : Instr) : Option Place :=
  match access instr with
  | none => some (.table 0)
  | some (writes, a, size) =>
    (σ.address a).bind fun p => (locate c σ.facts size p.1 p.2).filter fun place => !writes || place.writable

/-- Whether the stack pointer is in the frame or at its top, with `place` not below it. -/
def aboveStack (σ : Sym) (place : Place) : Bool :=
  match σ.getGpr rsp with
  | .offset .frame top =>
    top.toNat?.any fun top => Nat.ble top frameSize &&
      match place with
      | .frame l => Lin.follows σ.facts (l.plus (-top))
      | _ => true
  | .offset (.entry r) l => r.beq rsp && (l.scale (-1)).toNat?.any (Nat.ble · frameSize) && !(place matches .frame _)
  | _ => false

def step (c : Context) (σ : Sym) (line : Line) : Option Sym :=
  (σ.place c line.instr).bind fun place =>
    bif σ.aboveStack place then (σ.setPc (σ.pc.add line.size)).execute c place line.instr else none

end Sym
end Checker
