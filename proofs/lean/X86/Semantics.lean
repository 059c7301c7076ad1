import Cpu.State
import Spec.Aes
import X86.Syntax

/-!
# What the x86-64 instructions do

No form here needs an aligned address. `execute` gives the state after one instruction, and
`Instr.accesses` the memory that it touches.
-/

namespace X86
open Cpu

def rsp : Reg := 4

/-- `vaesenc` takes its round from the specification. The test on the processor ties the two. -/
def LaneOp.apply : LaneOp → Lane → Lane → Lane
  | .vpxor, x, y => fun i => x i ^^^ y i
  | .vpand, x, y => fun i => x i &&& y i
  | .vpaddq, x, y => .ofWords (x.word 0 + y.word 0) (x.word 1 + y.word 1)
  | .vpshufb, x, y => fun i => if (y i).msb then 0 else x.get (y i).toNat
  | .vaesenc, x, y => fun i => (Spec.round (List.ofFn x)).getD i 0 ^^^ y i

def carry : AluOp → Word → Word → Bool
  | .add, x, y => 2 ^ 64 ≤ x.toNat + y.toNat
  | .sub, x, y => x.toNat < y.toNat
  | _, _, _ => false

/-- The last bit shifted out. -/
def shiftCarry : ShiftOp → Word → Nat → Bool
  | .shl, x, count => x.getLsbD (64 - count)
  | .shr, x, count => x.getLsbD (count - 1)

def Width.lanes : Width → Nat
  | .xmm => 1
  | .ymm => 2
  | .zmm => 4

def Width.bytes (w : Width) : Nat := 16 * w.lanes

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

def VOperand.eval (s : State) : VOperand → Nat → Lane
  | .reg r => s.vec r
  | .mem a => fun i => s.mem.lane (a.eval tables s + .ofNat 64 (16 * i))

/-- The state after an instruction, from a state whose `pc` is already past it. There is none if the
instruction reads an undefined flag. `ret` pops its target, which `Returns` reads. -/
def execute (s : State) : Instr → Option State
  | .mov dst src => s.setGpr dst (src.eval tables s)
  | .store dst src => s.write (dst.eval tables s) 8 (byteOf (s.gpr src))
  | .lea dst src => s.setGpr dst (src.eval tables s)
  | .alu op dst src =>
    let x := s.gpr dst
    let y := src.eval tables s
    (s.setGpr dst (op.apply x y)).setFlags (carry op x y) (op.apply x y == 0)
  | .cmp left right =>
    let x := s.gpr left
    let y := right.eval tables s
    s.setFlags (decide (x.toNat < y.toNat)) (x == y)
  | .inc dst => (s.setGpr dst (s.gpr dst + 1)).setFlags s.cf (s.gpr dst + 1 == 0)
  | .shift op dst count =>
    let x := s.gpr dst
    let count := count % 64
    if count = 0 then s
    else (s.setGpr dst (op.apply x count)).setFlags (shiftCarry op x count) (op.apply x count == 0)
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
  | .vmovdqu w dst src => s.setVec dst w.lanes (src.eval tables s)
  | .vstore w dst src => s.write (dst.eval tables s) w.bytes fun i => (s.vec src (i / 16)).get i
  | .vmovq dst src => s.setVec dst 1 fun _ => .ofWords (s.gpr src) 0
  | .vpbroadcastq w dst src =>
    let x := (s.vec src 0).word 0
    s.setVec dst w.lanes fun _ => .ofWords x x
  | .vbroadcasti128 dst src => s.setVec dst 2 fun _ => s.mem.lane (src.eval tables s)
  | .vbroadcasti32x4 dst src => s.setVec dst 4 fun _ => s.mem.lane (src.eval tables s)
  | .vextracti128 dst src lane => s.setVec dst 1 fun _ => s.vec src (lane % 2)
  | .vshufi32x4 dst low high lanes => s.setVec dst 4 fun i => s.vec (if i < 2 then low else high) (lanes / 4 ^ i % 4)
  | .lanewise op w dst left right => s.setVec dst w.lanes fun i => op.apply (s.vec left i) (right.eval tables s i)
  | .vpsrlw w dst src count => s.setVec dst w.lanes fun i => (s.vec src i).shiftWords count
  | .vptest left right =>
    let both (f : Byte → Byte → Byte) :=
      Lane.isZero (fun i => f (s.vec left 0 i) (s.vec right 0 i)) &&
      Lane.isZero (fun i => f (s.vec left 1 i) (s.vec right 1 i))
    s.setFlags (both fun x y => ~~~x &&& y) (both fun x y => x &&& y)

/-- Every load and store of an instruction. -/
def Instr.accesses (s : State) : Instr → List Event
  | .mov _ (.mem a) | .alu _ _ (.mem a) | .cmp _ (.mem a) => [.load (a.eval tables s) 8]
  | .load8 _ a | .xor8 _ a => [.load (a.eval tables s) 1]
  | .vmovdqu w _ (.mem a) | .lanewise _ w _ _ (.mem a) => [.load (a.eval tables s) w.bytes]
  | .vbroadcasti128 _ a | .vbroadcasti32x4 _ a => [.load (a.eval tables s) 16]
  | .ret => [.load (s.gpr rsp) 8]
  | .store a _ => [.store (a.eval tables s) 8]
  | .store8 a _ => [.store (a.eval tables s) 1]
  | .vstore w a _ => [.store (a.eval tables s) w.bytes]
  | _ => []

end X86
