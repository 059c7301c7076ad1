import MachineCode.Meets
import MachineCode.Outcome
import Spec.Chain

/-! # The contract of each export, the same for all back ends -/

namespace MachineCode.Contract

/-- `butterknife(out, key, tweak, block)` -/
def butterknife : Contract where
  publicArguments := 4
  writes a := [⟨a 0, 128⟩]
  reads a := [⟨a 1, 16⟩, ⟨a 2, 16⟩, ⟨a 3, 16⟩]
  ensures a m m' _ := bytes m' (a 0) 128 = Spec.butterknife (bytes m (a 1) 16) (bytes m (a 2) 16) (bytes m (a 3) 16)

/-- `fexp_step(out, key, gamma)` -/
def fexp_step : Contract where
  publicArguments := 3
  writes a := [⟨a 0, 96⟩]
  reads a := [⟨a 1, 16⟩, ⟨a 2, 32⟩]
  ensures a m m' _ := bytes m' (a 0) 96 = Spec.fexp_step (bytes m (a 1) 16) (bytes m (a 2) 32)

/-- `chain_step(key, out, id, index)` -/
def chain_step : Contract where
  publicArguments := 3
  writes a := [⟨a 0, 16⟩, ⟨a 1, 80⟩]
  reads a := [⟨a 2, 16⟩]
  ensures a m m' _ :=
    (bytes m' (a 0) 16, bytes m' (a 1) 80) = Spec.chain_step (bytes m (a 0) 16) (bytes m (a 2) 16) (a 3)

/-- The shape `f(out, n, key, context, …)`. `spec` is given the arguments, the key, the 32 bytes of context
and what `out` held. -/
def anyLength (spec : (Nat → Cpu.Word) → (key context old : List Cpu.Byte) → List Cpu.Byte) : Contract where
  publicArguments := 4
  length := some 1
  writes a := [⟨a 0, (a 1).toNat⟩]
  reads a := [⟨a 2, 16⟩, ⟨a 3, 32⟩]
  ensures a m m' _ :=
    bytes m' (a 0) (a 1).toNat = spec a (bytes m (a 2) 16) (bytes m (a 3) 32) (bytes m (a 0) (a 1).toNat)

/-- `fexp(out, n, key, gamma)` -/
def fexp : Contract := anyLength fun a key gamma _ => Spec.fexp key gamma (a 1).toNat

/-- `fexp_xor(out, n, key, gamma)` -/
def fexp_xor : Contract := anyLength fun _ key gamma old => Spec.fexp_xor key gamma old

/-- `first + ⌈n / 128⌉ ≤ 2^64` -/
def counterFits (a : Nat → Cpu.Word) : Prop := (a 4).toNat + Spec.div_ceil (a 1).toNat 128 ≤ 2 ^ 64

/-- `fexp_stream(out, n, key, seed, first)` -/
def fexp_stream : Contract :=
  { anyLength fun a key seed _ => Spec.fexp_stream key seed (a 4) (a 1).toNat with requires := counterFits }

/-- `fexp_stream_xor(out, n, key, seed, first)` -/
def fexp_stream_xor : Contract :=
  { anyLength fun a key seed old => Spec.fexp_stream_xor key seed (a 4) old with requires := counterFits }

/-- `status = dext(key, samples, count)`. With any count but 3 or 4 it reads no sample. -/
def dext : Contract where
  publicArguments := 3
  length := some 2
  writes a := [⟨a 0, 16⟩]
  reads a := [⟨a 1, if (a 2).toNat = 3 ∨ (a 2).toNat = 4 then 32 * (a 2).toNat else 0⟩]
  ensures a m m' status :=
    let result := Spec.extract ((List.range (a 2).toNat).map fun i => bytes m (a 1 + .ofNat 64 (32 * i)) 32)
    bytes m' (a 0) 16 = keyOf result ∧ status = statusOf result

end MachineCode.Contract
