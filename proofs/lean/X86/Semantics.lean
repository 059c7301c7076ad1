import Spec.Aes
import X86.Syntax

/-!
# What the instructions do

Memory is a flat array of 2^64 bytes, and no form here needs an aligned address. `execute` gives the
state after one instruction, and `Instr.accesses` the memory that it touches. `Returns` runs a
function, and records what a timing attacker is assumed to see.

Of the flags, only CF and ZF are modelled, since no instruction in the model reads another.
-/

namespace X86

abbrev Byte := BitVec 8
abbrev Word := BitVec 64
abbrev Memory := Word → Byte

/-- Half of a `ymm` register. Byte 0 is the lowest. -/
abbrev Lane := Fin 16 → Byte

structure State where
  /-- The offset of the next instruction from the function's first. -/
  pc : Nat
  gpr : Reg → Word
  /-- The low and the high lane of each vector register. -/
  ymm : Reg → Lane × Lane
  /-- A flag is `none` when the architecture leaves it undefined. -/
  cf : Option Bool
  zf : Option Bool
  mem : Memory

def rsp : Reg := 4

/-! ## Bytes, words and lanes -/

/-- Byte `i` of a word, from the lowest. -/
def byteOf (w : Word) (i : Nat) : Byte := w.extractLsb' (8 * i) 8

/-- The word whose bytes, from the lowest, are `b 0 … b 7`. -/
def wordOf (b : Nat → Byte) : Word := b 7 ++ b 6 ++ b 5 ++ b 4 ++ b 3 ++ b 2 ++ b 1 ++ b 0

def Lane.zero : Lane := fun _ => 0

/-- Byte `i % 16`. -/
def Lane.get (x : Lane) (i : Nat) : Byte := x (Fin.ofNat 16 i)

/-- The low (0) or high (1) word of a lane. -/
def Lane.word (x : Lane) (half : Nat) : Word := wordOf fun i => x.get (8 * half + i)

def Lane.ofWords (low high : Word) : Lane := fun i => byteOf (if i.val < 8 then low else high) (i % 8)

def Lane.isZero (x : Lane) : Bool := decide (∀ i, x i = 0)

/-- Every 16-bit word, shifted right. -/
def Lane.shiftWords (x : Lane) (count : Nat) : Lane := fun i =>
  ((x.get (i / 2 * 2 + 1) ++ x.get (i / 2 * 2)) >>> count).extractLsb' (8 * (i % 2)) 8

/-- `vaesenc` takes its round from the specification. The test on the processor ties the two. -/
def LaneOp.apply : LaneOp → Lane → Lane → Lane
  | .vpxor, x, y => fun i => x i ^^^ y i
  | .vpand, x, y => fun i => x i &&& y i
  | .vpaddq, x, y => .ofWords (x.word 0 + y.word 0) (x.word 1 + y.word 1)
  | .vpshufb, x, y => fun i => if (y i).msb then 0 else x.get (y i).toNat
  | .vaesenc, x, y => fun i => (Spec.round (List.ofFn x)).getD i 0 ^^^ y i

def AluOp.apply : AluOp → Word → Word → Word
  | .add, x, y => x + y
  | .sub, x, y => x - y
  | .and, x, y => x &&& y
  | .or, x, y => x ||| y
  | .xor, x, y => x ^^^ y

def AluOp.carry : AluOp → Word → Word → Bool
  | .add, x, y => 2 ^ 64 ≤ x.toNat + y.toNat
  | .sub, x, y => x.toNat < y.toNat
  | _, _, _ => false

def ShiftOp.apply : ShiftOp → Word → Nat → Word
  | .shl, x, count => x <<< count
  | .shr, x, count => x >>> count

/-- The last bit shifted out. -/
def ShiftOp.carry : ShiftOp → Word → Nat → Bool
  | .shl, x, count => x.getLsbD (64 - count)
  | .shr, x, count => x.getLsbD (count - 1)

def byteSwap (x : Word) : Word := wordOf fun i => byteOf x (7 - i)

def Width.bytes : Width → Nat
  | .xmm => 16
  | .ymm => 32

/-! ## Reading and writing the state -/

def Memory.byte (m : Memory) (a : Word) (i : Nat) : Byte := m (a + .ofNat 64 i)

def Memory.word (m : Memory) (a : Word) : Word := wordOf (m.byte a)

def Memory.lane (m : Memory) (a : Word) : Lane := fun i => m.byte a i

/-- Puts `bytes 0 … bytes (size - 1)` at `a`. -/
def Memory.write (m : Memory) (a : Word) (size : Nat) (bytes : Nat → Byte) : Memory := fun x =>
  if (x - a).toNat < size then bytes (x - a).toNat else m x

namespace State

def setGpr (s : State) (r : Reg) (x : Word) : State :=
  { s with gpr := fun q => if q = r then x else s.gpr q }

def setLowByte (s : State) (r : Reg) (x : Byte) : State :=
  s.setGpr r ((s.gpr r).extractLsb' 8 56 ++ x)

/-- A result of 128 bits clears the high lane. -/
def setYmm (s : State) (w : Width) (r : Reg) (low high : Lane) : State :=
  let x := match w with
    | .xmm => (low, .zero)
    | .ymm => (low, high)
  { s with ymm := fun q => if q = r then x else s.ymm q }

def setFlags (s : State) (cf zf : Option Bool) : State := { s with cf, zf }

def write (s : State) (a : Word) (size : Nat) (bytes : Nat → Byte) : State :=
  { s with mem := s.mem.write a size bytes }

end State

/-- Nothing, if a flag that the condition reads is undefined. -/
def Cond.test (cf zf : Option Bool) : Cond → Option Bool
  | .b => cf
  | .ae => cf.map not
  | .e => zf
  | .ne => zf.map not
  | .be => do (← cf) || (← zf)
  | .a => do !((← cf) || (← zf))

/-! ## One instruction

`tables` is the address at which the constant tables were loaded. -/

variable (tables : Word)

def Address.eval (s : State) : Address → Word
  | .base r disp => s.gpr r + .ofInt 64 disp
  | .indexed r index scale disp => s.gpr r + .ofNat 64 scale * s.gpr index + .ofInt 64 disp
  | .table offset => tables + .ofNat 64 offset

def Operand.eval (s : State) : Operand → Word
  | .reg r => s.gpr r
  | .imm value => .ofInt 64 value
  | .mem a => s.mem.word (a.eval tables s)

def VOperand.eval (s : State) : VOperand → Lane × Lane
  | .reg r => s.ymm r
  | .mem a => (s.mem.lane (a.eval tables s), s.mem.lane (a.eval tables s + 16))

/-- The state after an instruction, from a state whose `pc` is already past it. There is none if the
instruction reads an undefined flag. `ret` pops its target, which `Returns` reads. -/
def execute (s : State) : Instr → Option State
  | .mov dst src => s.setGpr dst (src.eval tables s)
  | .store dst src => s.write (dst.eval tables s) 8 (byteOf (s.gpr src))
  | .lea dst src => s.setGpr dst (src.eval tables s)
  | .alu op dst src =>
    let x := s.gpr dst
    let y := src.eval tables s
    (s.setGpr dst (op.apply x y)).setFlags (op.carry x y) (op.apply x y == 0)
  | .cmp left right =>
    let x := s.gpr left
    let y := right.eval tables s
    s.setFlags (decide (x.toNat < y.toNat)) (x == y)
  | .inc dst => (s.setGpr dst (s.gpr dst + 1)).setFlags s.cf (s.gpr dst + 1 == 0)
  | .shift op dst count =>
    let x := s.gpr dst
    let count := count % 64
    if count = 0 then s
    else (s.setGpr dst (op.apply x count)).setFlags (op.carry x count) (op.apply x count == 0)
  | .bswap dst => s.setGpr dst (byteSwap (s.gpr dst))
  | .cmov cond dst src =>
    (cond.test s.cf s.zf).map fun holds => s.setGpr dst (if holds then s.gpr src else s.gpr dst)
  | .load8 dst src => s.setLowByte dst (s.mem (src.eval tables s))
  | .xor8 dst src =>
    let x := byteOf (s.gpr dst) 0 ^^^ s.mem (src.eval tables s)
    (s.setLowByte dst x).setFlags false (x == 0)
  | .store8 dst src => s.write (dst.eval tables s) 1 (byteOf (s.gpr src))
  | .jmp target => some { s with pc := target }
  | .jcc cond target =>
    (cond.test s.cf s.zf).map fun holds => if holds then { s with pc := target } else s
  | .ret => s.setGpr rsp (s.gpr rsp + 8)
  | .lfence => s
  | .vmovdqu w dst src => s.setYmm w dst (src.eval tables s).1 (src.eval tables s).2
  | .vstore w dst src =>
    s.write (dst.eval tables s) w.bytes fun i => if i < 16 then (s.ymm src).1.get i else (s.ymm src).2.get i
  | .vmovq dst src => s.setYmm .xmm dst (.ofWords (s.gpr src) 0) .zero
  | .vpbroadcastq w dst src =>
    let x := (s.ymm src).1.word 0
    s.setYmm w dst (.ofWords x x) (.ofWords x x)
  | .vbroadcasti128 dst src =>
    let x := s.mem.lane (src.eval tables s)
    s.setYmm .ymm dst x x
  | .vextracti128 dst src lane =>
    s.setYmm .xmm dst (if lane % 2 = 0 then (s.ymm src).1 else (s.ymm src).2) .zero
  | .lanewise op w dst left right =>
    let x := s.ymm left
    let y := right.eval tables s
    s.setYmm w dst (op.apply x.1 y.1) (op.apply x.2 y.2)
  | .vpsrlw w dst src count =>
    s.setYmm w dst ((s.ymm src).1.shiftWords count) ((s.ymm src).2.shiftWords count)
  | .vptest left right =>
    let both (f : Byte → Byte → Byte) :=
      Lane.isZero (fun i => f ((s.ymm left).1 i) ((s.ymm right).1 i)) &&
      Lane.isZero (fun i => f ((s.ymm left).2 i) ((s.ymm right).2 i))
    s.setFlags (both fun x y => ~~~x &&& y) (both fun x y => x &&& y)

/-- What an observer of the branch predictor and the caches learns. -/
inductive Event
  /-- The instruction at this offset ran. So every branch shows where it went. -/
  | fetch (pc : Nat)
  | load (address : Word) (size : Nat)
  | store (address : Word) (size : Nat)

/-- Every load and store of an instruction. -/
def Instr.accesses (s : State) : Instr → List Event
  | .mov _ (.mem a) | .alu _ _ (.mem a) | .cmp _ (.mem a) => [.load (a.eval tables s) 8]
  | .load8 _ a | .xor8 _ a => [.load (a.eval tables s) 1]
  | .vmovdqu w _ (.mem a) | .lanewise _ w _ _ (.mem a) => [.load (a.eval tables s) w.bytes]
  | .vbroadcasti128 _ a => [.load (a.eval tables s) 16]
  | .ret => [.load (s.gpr rsp) 8]
  | .store a _ => [.store (a.eval tables s) 8]
  | .store8 a _ => [.store (a.eval tables s) 1]
  | .vstore w a _ => [.store (a.eval tables s) w.bytes]
  | _ => []

/-! ## One call -/

/-- The code from an offset on. It is empty unless an instruction starts there. -/
def seek : List Line → Nat → List Line
  | code, 0 => code
  | [], _ => []
  | line :: rest, offset => if offset < line.size then [] else seek rest (offset - line.size)

/-- `Returns tables code s trace target s'`: from `s` the code runs up to and including its first
`ret`, which jumps to `target` and leaves `s'`. On the way it causes the events `trace`. -/
inductive Returns (code : List Line) : State → List Event → Word → State → Prop
  | ret {s s' size rest} :
    seek code s.pc = ⟨size, .ret⟩ :: rest →
    execute tables s .ret = some s' →
    Returns code s (.fetch s.pc :: Instr.ret.accesses tables s) (s.mem.word (s.gpr rsp)) s'
  | step {s s' s'' size instr rest trace target} :
    seek code s.pc = ⟨size, instr⟩ :: rest →
    instr ≠ .ret →
    execute tables { s with pc := s.pc + size } instr = some s' →
    Returns code s' trace target s'' →
    Returns code s (.fetch s.pc :: instr.accesses tables s ++ trace) target s''

end X86
