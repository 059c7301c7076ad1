import CpuTest.Coverage
import CpuTest.Run
import Generated.Cpu.Arm

/-! # The model of AArch64 against an emulator -/

open Cpu CpuTest Arm

run_meta cover ``Instr ``Generated.Cpu.arm fun _ => true

def controls : List (Control Instr) := [
  ⟨"C is the borrow, as on x86", fun
    | .cmp .. => amend fun _ t => { t with cf := t.cf.map not }
    | _ => none⟩,
  ⟨"equal operands borrow", fun
    | .cmp .. => amend fun _ t => if t.zf == true then { t with cf := true } else t
    | _ => none⟩,
  ⟨"sub sets Z", fun
    | .alu .sub dst .. => amend fun _ t => { t with zf := t.gpr dst == 0 }
    | _ => none⟩,
  ⟨"register 31 is zero", fun
    | .alu .add dst 31 (.imm value) => instead (.movz dst value.toNat)
    | _ => none⟩,
  ⟨"the tables start a page", fun
    | .tables dst => amend fun _ t => t.setGpr dst (t.gpr dst &&& -4096)
    | _ => none⟩,
  ⟨"csel swaps its sources", fun
    | .csel cond dst yes no => instead (.csel cond dst no yes)
    | _ => none⟩,
  ⟨"b.ls is b.lo", fun
    | .bcond .be target => instead (.bcond .b target)
    | _ => none⟩,
  ⟨"ret pops its target", fun
    | .ret => amend fun _ t => t.setGpr sp (t.gpr sp + 8)
    | _ => none⟩,
  ⟨"loading a byte keeps the rest of the register", fun
    | .ldrb dst _ => amend fun s t => s.setLowByte dst (byteOf (t.gpr dst) 0)
    | _ => none⟩,
  ⟨"a vector's displacement is not scaled", fun
    | .ldrq dst (.base r disp) => instead (.ldrq dst (.base r (disp / 16)))
    | _ => none⟩,
  ⟨"fmov keeps the high word", fun
    | .fmov dst src => amend fun s t => t.setVec dst 1 fun _ => .ofWords (s.gpr src) ((s.vec dst 0).word 1)
    | _ => none⟩,
  ⟨"tbl is vpshufb", fun
    | .lanewise .tbl dst x y => amend fun s t => t.setVec dst 1 fun _ => X86.LaneOp.vpshufb.apply (s.vec x 0) (s.vec y 0)
    | _ => none⟩,
  ⟨"ushr takes its count modulo 16", fun
    | .ushr dst src count => instead (.ushr dst src (count % 16))
    | _ => none⟩,
  ⟨"aese adds its key last", fun
    | .aese dst key => amend fun s t => t.setVec dst 1 fun _ i => aese (s.vec dst 0) .zero i ^^^ s.vec key 0 i
    | _ => none⟩,
  ⟨"aesmc reads its destination", fun
    | .aesmc dst _ => instead (.aesmc dst dst)
    | _ => none⟩,
  ⟨"a load is one byte shorter", fun
    | .ldrq .. => touching (resize (· - 1))
    | _ => none⟩,
  ⟨"a store is one byte longer", fun
    | .strb .. => touching (resize (· + 1))
    | _ => none⟩]

def main : IO UInt32 := run .arm { gprs := 32, vectors := 32, lanes := 1 } Generated.Cpu.arm.code controls
