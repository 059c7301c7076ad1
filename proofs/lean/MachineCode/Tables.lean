import Spec.ButterKnife
import Cpu.Program

/-!
# The tables hold nothing but known constants

An export's theorem fixes each entry that the export reads. The compiler also leaves copies that no
export reads, and this covers those.
-/

namespace MachineCode

/-- In no particular order. The names are those of `jasmin/common/tables.jinc`. -/
def knownConstants : List Spec.Block :=
  let each (count : Nat) (entry : Nat → Spec.Block) := (List.range count).map entry
  let identity : Spec.Block := (List.range 16).map (.ofNat 8)
  let hPower := each 8 (Spec.tk1 identity)
  let lLow := each 16 fun r => identity.map (r.repeat Spec.lfsr)
  let lHigh := each 16 fun r => identity.map fun x : BitVec 8 => r.repeat Spec.lfsr (x <<< 4)
  let roundConstant := each 16 (Spec.rc · 0)
  let branch := each 8 fun j => Spec.xor (Spec.rc 0 (.ofNat 8 (j + 1))) (Spec.rc 0 0)
  let blockOffset := each 8 fun b => .ofNat 8 b :: .replicate 15 0
  let bigEndian := .replicate 8 0x80 ++ (identity.take 8).reverse
  let lowNibbles := .replicate 16 0x0f
  hPower ++ lLow ++ lHigh ++ roundConstant ++ branch ++ blockOffset ++ [bigEndian, lowNibbles]

/-- The offsets of the entries of 16 bytes that are no known constant. -/
def unknownEntries (p : Cpu.Program) : List Nat :=
  let known := knownConstants.map fun bytes => (Spec.u128_from_le_bytes bytes).toNat
  let offsets := (List.range (Spec.div_ceil p.tableSize 16)).map (16 * ·)
  offsets.filter fun offset => !known.contains (p.tables >>> (8 * offset) % 2 ^ 128)

end MachineCode
