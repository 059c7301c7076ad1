import CpuTest.Coverage
import CpuTest.Run
import Generated.Cpu.Avx512

/-! # The model's vector instructions against the processor, on all 32 registers of 512 bits -/

open Cpu CpuTest X86

run_meta cover ``Instr ``Generated.Cpu.avx512 needsAvx512

def controls : List (Control Instr) := [
  ⟨"a result of 256 bits keeps the upper lanes", fun
    | .lanewise _ .ymm dst .. => amend fun s t => t.setVec dst 4 fun i => if i < 2 then t.vec dst i else s.vec dst i
    | _ => none⟩,
  ⟨"there are 16 registers", fun
    | .vmovdqu .zmm dst src => instead (.vmovdqu .zmm (dst % 16) src)
    | _ => none⟩,
  ⟨"vaesenc works on two lanes", fun
    | .lanewise .vaesenc .zmm dst x y => instead (.lanewise .vaesenc .ymm dst x y)
    | _ => none⟩,
  ⟨"vpshufb crosses lanes", fun
    | .lanewise .vpshufb .zmm dst x (.reg y) => amend fun s t => t.setVec dst 4 fun lane i =>
      let index := s.vec y lane i
      if index.msb then 0 else (s.vec x (index.toNat / 16 % 4)).get index.toNat
    | _ => none⟩,
  ⟨"vshufi32x4 swaps its sources", fun
    | .vshufi32x4 dst low high lanes => instead (.vshufi32x4 dst high low lanes)
    | _ => none⟩,
  ⟨"vshufi32x4 ignores the top bit of its immediate", fun
    | .vshufi32x4 dst low high lanes => instead (.vshufi32x4 dst low high (lanes % 128))
    | _ => none⟩,
  ⟨"a short displacement is not scaled", fun
    | .vstore .zmm (.base r disp) src => instead (.vstore .zmm (.base r (if disp % 64 = 0 then disp / 64 else disp)) src)
    | _ => none⟩,
  ⟨"a broadcast loads a whole vector", fun
    | .vbroadcasti32x4 .. => touching (resize fun _ => 64)
    | _ => none⟩,
  ⟨"a store of 512 bits is one byte shorter", fun
    | .vstore .zmm .. => touching (resize (· - 1))
    | _ => none⟩]

def main : IO UInt32 := run .x86 { gprs := 16, vectors := 32, lanes := 4 } Generated.Cpu.avx512.code controls
