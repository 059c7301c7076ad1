import CpuTest.Coverage
import CpuTest.Run
import Generated.Cpu.Samples

/-! # The model of x86-64 against the processor, up to 256 bits -/

open Cpu CpuTest X86

run_meta cover ``Instr ``Generated.Cpu.samples (!needsAvx512 ·)

def controls : List (Control Instr) := [
  ⟨"a sum of exactly 2^64 does not carry", fun
    | .alu .add .. => amend fun _ t => if t.zf == true then { t with cf := false } else t
    | _ => none⟩,
  ⟨"equal operands borrow", fun
    | .cmp .. => amend fun _ t => if t.zf == true then { t with cf := true } else t
    | _ => none⟩,
  ⟨"inc clears CF", fun
    | .inc _ => amend fun _ t => { t with cf := false }
    | _ => none⟩,
  ⟨"inc never gives zero", fun
    | .inc _ => amend fun _ t => { t with zf := false }
    | _ => none⟩,
  ⟨"an immediate is extended with zeroes", fun
    | .mov dst (.imm value) => instead (.mov dst (.imm (value % 2 ^ 32)))
    | _ => none⟩,
  ⟨"a shift by 64 clears the register", fun
    | .shift _ dst 64 => amend fun _ t => t.setGpr dst 0
    | _ => none⟩,
  ⟨"a shift by 0 clears CF", fun
    | .shift _ _ 0 => amend fun _ t => { t with cf := false }
    | _ => none⟩,
  ⟨"loading a byte clears the rest of the register", fun
    | .load8 dst _ => amend fun _ t => t.setGpr dst (t.gpr dst &&& 255)
    | _ => none⟩,
  ⟨"xor of bytes never gives zero", fun
    | .xor8 .. => amend fun _ t => { t with zf := false }
    | _ => none⟩,
  ⟨"an index is not scaled", fun
    | .lea dst (.indexed base index _ disp) => instead (.lea dst (.indexed base index 1 disp))
    | _ => none⟩,
  ⟨"rip is the address of the displacement", fun
    | .lea dst (.table offset) => instead (.lea dst (.table (offset - 4)))
    | _ => none⟩,
  ⟨"jbe is jb", fun
    | .jcc .be target => instead (.jcc .b target)
    | _ => none⟩,
  ⟨"cmova is cmovne", fun
    | .cmov .a dst src => instead (.cmov .ne dst src)
    | _ => none⟩,
  ⟨"ret pops nothing", fun
    | .ret => instead .lfence
    | _ => none⟩,
  ⟨"a store of 256 bits writes 128", fun
    | .vstore .ymm dst src => instead (.vstore .xmm dst src)
    | _ => none⟩,
  ⟨"a result of 128 bits keeps the high lane", fun
    | .vmovdqu .xmm dst _ => amend fun s t => t.setVec dst 2 fun i => if i = 0 then t.vec dst 0 else s.vec dst i
    | _ => none⟩,
  ⟨"vpshufb ignores the top bit of its mask", fun
    | .lanewise .vpshufb .xmm dst x (.reg y) => amend fun s t =>
      t.setVec dst 1 fun _ i => (s.vec x 0).get (s.vec y 0 i).toNat
    | _ => none⟩,
  ⟨"vpaddq adds bytes", fun
    | .lanewise .vpaddq .xmm dst x (.reg y) => amend fun s t =>
      t.setVec dst 1 fun _ i => s.vec x 0 i + s.vec y 0 i
    | _ => none⟩,
  ⟨"vaesenc swaps the state and the key", fun
    | .lanewise .vaesenc w dst x (.reg y) => instead (.lanewise .vaesenc w dst y (.reg x))
    | _ => none⟩,
  ⟨"vpsrlw takes its count modulo 16", fun
    | .vpsrlw w dst src count => instead (.vpsrlw w dst src (count % 16))
    | _ => none⟩,
  ⟨"vptest never sets ZF", fun
    | .vptest .. => amend fun _ t => { t with zf := false }
    | _ => none⟩,
  ⟨"vptest looks at the low lane alone", fun
    | .vptest x y => amend fun s t =>
      { t with zf := Lane.isZero fun i => s.vec x 0 i &&& s.vec y 0 i }
    | _ => none⟩,
  ⟨"a load is one byte shorter", fun
    | .vbroadcasti128 .. => touching (resize (· - 1))
    | _ => none⟩,
  ⟨"a store is one byte longer", fun
    | .store8 .. => touching (resize (· + 1))
    | _ => none⟩,
  ⟨"a store only reads", fun
    | .store .. => touching fun | .store address size => .load address size | event => event
    | _ => none⟩]

def main : IO UInt32 := run .x86 { gprs := 16, vectors := 16, lanes := 2 } Generated.Cpu.samples.code controls
