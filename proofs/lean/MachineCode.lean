import MachineCode.Aesni.Butterknife
import MachineCode.Aesni.FexpStep
import MachineCode.Aesni.ChainStep
import MachineCode.Aesni.Fexp
import MachineCode.Aesni.FexpXor
import MachineCode.Aesni.FexpStream
import MachineCode.Aesni.FexpStreamXor
import MachineCode.Aesni.Dext
import MachineCode.Avx512.Fexp
import MachineCode.Avx512.FexpXor
import MachineCode.Avx512.FexpStream
import MachineCode.Avx512.FexpStreamXor
import MachineCode.Neon.Butterknife
import MachineCode.Neon.FexpStep
import MachineCode.Neon.ChainStep
import MachineCode.Neon.Fexp
import MachineCode.Neon.FexpXor
import MachineCode.Neon.FexpStream
import MachineCode.Neon.FexpStreamXor
import MachineCode.Neon.Dext
import MachineCode.Vaes.Butterknife
import MachineCode.Vaes.FexpStep
import MachineCode.Vaes.ChainStep
import MachineCode.Vaes.Fexp
import MachineCode.Vaes.FexpXor
import MachineCode.Vaes.FexpStream
import MachineCode.Vaes.FexpStreamXor
import MachineCode.Vaes.Dext

/-!
# The crate's object code meets its contracts

`Meets` is defined in `MachineCode/Meets.lean` and the contracts in `MachineCode/Contracts.lean`.
`Generated.Aesni.fexp` is what the decoder found in the built crate.

Each part is proved in a module of its own, so that they are checked side by side and fail one by one:
`MachineCode.Aesni.fexp_xor` is the claim `machine-code-aesni-fexp-xor`.
-/

namespace MachineCode

theorem aesni :
    Meets Generated.Aesni.butterknife .butterknife ∧
    Meets Generated.Aesni.fexp_step .fexp_step ∧
    Meets Generated.Aesni.chain_step .chain_step ∧
    Meets Generated.Aesni.fexp .fexp ∧
    Meets Generated.Aesni.fexp_xor .fexp_xor ∧
    Meets Generated.Aesni.fexp_stream .fexp_stream ∧
    Meets Generated.Aesni.fexp_stream_xor .fexp_stream_xor ∧
    Meets Generated.Aesni.dext .dext :=
  open Aesni in ⟨butterknife, fexp_step, chain_step, fexp, fexp_xor, fexp_stream, fexp_stream_xor, dext⟩

theorem vaes :
    Meets Generated.Vaes.butterknife .butterknife ∧
    Meets Generated.Vaes.fexp_step .fexp_step ∧
    Meets Generated.Vaes.chain_step .chain_step ∧
    Meets Generated.Vaes.fexp .fexp ∧
    Meets Generated.Vaes.fexp_xor .fexp_xor ∧
    Meets Generated.Vaes.fexp_stream .fexp_stream ∧
    Meets Generated.Vaes.fexp_stream_xor .fexp_stream_xor ∧
    Meets Generated.Vaes.dext .dext :=
  open Vaes in ⟨butterknife, fexp_step, chain_step, fexp, fexp_xor, fexp_stream, fexp_stream_xor, dext⟩

/-- Its other exports are those of `vaes`. -/
theorem avx512 :
    Meets Generated.Avx512.fexp .fexp ∧
    Meets Generated.Avx512.fexp_xor .fexp_xor ∧
    Meets Generated.Avx512.fexp_stream .fexp_stream ∧
    Meets Generated.Avx512.fexp_stream_xor .fexp_stream_xor :=
  open Avx512 in ⟨fexp, fexp_xor, fexp_stream, fexp_stream_xor⟩

theorem neon :
    Meets Generated.Neon.butterknife .butterknife ∧
    Meets Generated.Neon.fexp_step .fexp_step ∧
    Meets Generated.Neon.chain_step .chain_step ∧
    Meets Generated.Neon.fexp .fexp ∧
    Meets Generated.Neon.fexp_xor .fexp_xor ∧
    Meets Generated.Neon.fexp_stream .fexp_stream ∧
    Meets Generated.Neon.fexp_stream_xor .fexp_stream_xor ∧
    Meets Generated.Neon.dext .dext :=
  open Neon in ⟨butterknife, fexp_step, chain_step, fexp, fexp_xor, fexp_stream, fexp_stream_xor, dext⟩

end MachineCode
