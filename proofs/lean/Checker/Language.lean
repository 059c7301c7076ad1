import Cpu.Runs

/-!
# The checker's one language, over lanes of 16 bytes

`lower` turns an instruction of any architecture into an `Op`. `Checker.Sound.Lower` proves that the instruction
does what the `Op` does, so nothing here is trusted. Addresses and scalar operands are x86's, which include Arm's.
-/

namespace Checker
open Cpu X86

/-- Where lane `i` of a vector operand comes from. -/
inductive Source
  | reg (r : Reg)
  /-- The register and its lane, for each `i`. -/
  | pick (origin : Nat → Reg × Nat)
  | mem (a : Address)
  /-- The same 16 bytes in every lane. -/
  | splat (a : Address)

/-- Functions of a left and a right lane. Those that need only one take the right. -/
inductive LaneFn
  | copy
  | basic (op : LaneOp)
  | shiftWords (count : Nat)
  /-- The low word, twice. -/
  | splatWord
  /-- Arm's `tbl`. -/
  | lookUp
  /-- Arm's `aese`. -/
  | halfRound
  /-- Arm's `aesmc`. -/
  | mix

inductive Op
  | mov (dst : Reg) (src : Operand)
  | store (dst : Address) (src : Reg)
  | lea (dst : Reg) (src : Address)
  | alu (op : AluOp) (dst left : Reg) (right : Operand)
  | cmp (left : Reg) (right : Operand)
  | shift (op : ShiftOp) (dst src : Reg) (count : Nat)
  | bswap (dst src : Reg)
  | select (cond : Cond) (dst yes no : Reg)
  /-- The other bytes of `dst` stay if `merge`, and are cleared if not. -/
  | load8 (merge : Bool) (dst : Reg) (src : Address)
  | xor8 (dst : Reg) (src : Address)
  | store8 (dst : Address) (src : Reg)
  | jmp (target : Nat)
  | jcc (cond : Cond) (target : Nat)
  | ret
  | nop
  | vector (f : LaneFn) (lanes : Nat) (dst left : Reg) (right : Source)
  | vstore (lanes : Nat) (dst : Address) (src : Reg)
  /-- From a general register to a vector register. -/
  | toVector (dst src : Reg)
  /-- Sets ZF if the first two lanes have no bit in common. -/
  | test (left right : Reg)

/-- The memory operand: whether it is written, where it is, and its size. -/
def access : Op → Option (Bool × Address × Nat)
  | .mov _ (.mem a) | .alu _ _ _ (.mem a) | .cmp _ (.mem a) => some (false, a, 8)
  | .load8 _ _ a | .xor8 _ a => some (false, a, 1)
  | .vector _ lanes _ _ (.mem a) => some (false, a, Nat.mul 16 lanes)
  | .vector _ _ _ _ (.splat a) => some (false, a, 16)
  | .store a _ => some (true, a, 8)
  | .store8 a _ => some (true, a, 1)
  | .vstore lanes a _ => some (true, a, Nat.mul 16 lanes)
  | _ => none

/-! ## Lowering -/

def Source.of : VOperand → Source
  | .reg r => .reg r
  | .mem a => .mem a

def lowerX86 : X86.Instr → Op
  | .mov dst src => .mov dst src
  | .store dst src => .store dst src
  | .lea dst src => .lea dst src
  | .alu op dst src => .alu op dst dst src
  | .cmp left right => .cmp left right
  | .inc dst => .alu .add dst dst (.imm 1)
  | .shift op dst count => if count % 64 = 0 then .nop else .shift op dst dst (count % 64)
  | .bswap dst => .bswap dst dst
  | .cmov cond dst src => .select cond dst src dst
  | .load8 dst src => .load8 true dst src
  | .xor8 dst src => .xor8 dst src
  | .store8 dst src => .store8 dst src
  | .jmp target => .jmp target
  | .jcc cond target => .jcc cond target
  | .ret => .ret
  | .lfence => .nop
  | .vmovdqu w dst src => .vector .copy w.lanes dst dst (.of src)
  | .vstore w dst src => .vstore w.lanes dst src
  | .vmovq dst src => .toVector dst src
  | .vpbroadcastq w dst src => .vector .splatWord w.lanes dst dst (.pick fun _ => (src, 0))
  | .vbroadcasti128 dst src => .vector .copy 2 dst dst (.splat src)
  | .vbroadcasti32x4 dst src => .vector .copy 4 dst dst (.splat src)
  | .vextracti128 dst src lane => .vector .copy 1 dst dst (.pick fun _ => (src, lane % 2))
  | .vshufi32x4 dst low high lanes => .vector .copy 4 dst dst (.pick fun i => (if i < 2 then low else high, lanes / 4 ^ i % 4))
  | .lanewise op w dst left right => .vector (.basic op) w.lanes dst left (.of right)
  | .vpsrlw w dst src count => .vector (.shiftWords count) w.lanes dst dst (.reg src)
  | .vptest left right => .test left right

def lowerAddress : Arm.Address → Address
  | .base r disp => .base r disp
  | .indexed r index => .indexed r index 1 0

def lowerOperand : Arm.Operand → Operand
  | .reg r => .reg r
  | .imm value => .imm value

def lowerLaneOp : Arm.LaneOp → LaneFn
  | .eor => .basic .vpxor
  | .and => .basic .vpand
  | .tbl => .lookUp

def lowerArm : Arm.Instr → Op
  | .movz dst value => .mov dst (.imm (.ofNat value))
  | .tables dst => .lea dst (.table 0)
  | .alu op dst left right => .alu op dst left (lowerOperand right)
  | .cmp left right => .cmp left (lowerOperand right)
  | .shift op dst src count => .shift op dst src count
  | .rev dst src => .bswap dst src
  | .csel cond dst yes no => .select cond dst yes no
  | .ldr dst src => .mov dst (.mem (lowerAddress src))
  | .str dst src => .store (lowerAddress dst) src
  | .ldrb dst src => .load8 false dst (lowerAddress src)
  | .strb dst src => .store8 (lowerAddress dst) src
  | .b target => .jmp target
  | .bcond cond target => .jcc cond target
  | .ret => .ret
  | .bti => .nop
  | .ldrq dst src => .vector .copy 1 dst dst (.splat (lowerAddress src))
  | .strq dst src => .vstore 1 (lowerAddress dst) src
  | .fmov dst src => .toVector dst src
  | .zero dst => .vector (.basic .vpxor) 1 dst dst (.reg dst)
  | .lanewise op dst left right => .vector (lowerLaneOp op) 1 dst left (.reg right)
  | .ushr dst src count => .vector (.shiftWords count) 1 dst dst (.reg src)
  | .aese dst key => .vector .halfRound 1 dst dst (.reg key)
  | .aesmc dst src => .vector .mix 1 dst dst (.reg src)

def lower : (arch : Arch) → arch.Instr → Op
  | .x86 => lowerX86
  | .arm => lowerArm

/-! ## Meaning -/

def LaneFn.apply : LaneFn → Lane → Lane → Lane
  | .copy, _, y => y
  | .basic op, x, y => op.apply x y
  | .shiftWords count, _, y => y.shiftWords count
  | .splatWord, _, y => .ofWords (y.word 0) (y.word 0)
  | .lookUp, x, y => Arm.LaneOp.tbl.apply x y
  | .halfRound, x, y => Arm.aese x y
  | .mix, _, y => Arm.aesmc y

variable (tables : Word) (s : State)

def Source.eval : Source → Nat → Lane
  | .reg r => s.vec r
  | .pick origin => fun i => s.vec (origin i).1 (origin i).2
  | .mem a => fun i => s.mem.lane (a.eval tables s + .ofNat 64 (16 * i))
  | .splat a => fun _ => s.mem.lane (a.eval tables s)

def writeLanes (m : Memory) (a : Word) (x : Nat → Lane) : Nat → Memory
  | 0 => m
  | i + 1 => (writeLanes m a x i).write (a + .ofNat 64 (16 * i)) 16 (x i).get

/-- Arithmetic leaves the flags undefined, whatever the instruction does to them. `ret` has a rule of its own. -/
def Op.execute : Op → Option State
  | .mov dst src => s.setGpr dst (src.eval tables s)
  | .store dst src => s.write (dst.eval tables s) 8 (byteOf (s.gpr src))
  | .lea dst src => s.setGpr dst (src.eval tables s)
  | .alu op dst left right => (s.setGpr dst (op.apply (s.gpr left) (right.eval tables s))).setFlags none none
  | .cmp left right =>
    s.setFlags (decide ((s.gpr left).toNat < (right.eval tables s).toNat)) (s.gpr left == right.eval tables s)
  | .shift op dst src count => (s.setGpr dst (op.apply (s.gpr src) count)).setFlags none none
  | .bswap dst src => s.setGpr dst (byteSwap (s.gpr src))
  | .select cond dst yes no => (cond.test s.cf s.zf).map fun holds => s.setGpr dst (if holds then s.gpr yes else s.gpr no)
  | .load8 merge dst src => s.setGpr dst ((if merge then (s.gpr dst).extractLsb' 8 56 else 0#56) ++ s.mem (src.eval tables s))
  | .xor8 dst src => (s.setLowByte dst (byteOf (s.gpr dst) 0 ^^^ s.mem (src.eval tables s))).setFlags none none
  | .store8 dst src => s.write (dst.eval tables s) 1 (byteOf (s.gpr src))
  | .jmp target => some { s with pc := target }
  | .jcc cond target => (cond.test s.cf s.zf).map fun holds => if holds then { s with pc := target } else s
  | .ret => none
  | .nop => s
  | .vector f lanes dst left right => s.setVec dst lanes fun i => f.apply (s.vec left i) (right.eval tables s i)
  | .vstore lanes dst src => some { s with mem := writeLanes s.mem (dst.eval tables s) (s.vec src) lanes }
  | .toVector dst src => s.setVec dst 1 fun _ => .ofWords (s.gpr src) 0
  | .test left right =>
    s.setFlags none (Lane.isZero (fun i => s.vec left 0 i &&& s.vec right 0 i) && Lane.isZero fun i => s.vec left 1 i &&& s.vec right 1 i)

def eventOf (writes : Bool) (a : Word) (size : Nat) : Event := if writes then .store a size else .load a size

def Op.accesses (op : Op) : List Event := (access op).toList.map fun (writes, a, size) => eventOf writes (a.eval tables s) size

end Checker
