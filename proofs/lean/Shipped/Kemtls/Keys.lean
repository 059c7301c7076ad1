import Shipped.Kemtls.Schedule

/-! # `KeysAreSafe`, and what `private_key` gives -/

namespace Shipped.Kemtls
open Rust Design

variable [Hashes] [Kems]

theorem keys_are_safe : KeysAreSafe := by
  intro law kem seed
  obtain ⟨_, valid⟩ := Option.isSome_iff_exists.1 (law (parameters kem) seed)
  simp only [private_key, public_key, unpack, valid]
  exact safe_returns _

/-- The public half of a generated pair is valid, and is what `public_key` makes of its bytes. -/
theorem Generated.checked {key : PrivateKey} (generated : Generated key) :
    Kems.from_bytes (parameterSet key.public.kem) key.public.bytes = some key.public.unpacked ∧
    public_key key.public.kem key.public.bytes = .ok key.public := by
  obtain ⟨kem, seed, made⟩ := generated
  simp only [private_key, public_key, unpack, ← parameters_eq] at made ⊢
  cases valid : Kems.from_bytes (parameters kem) (Kems.public_bytes (Kems.from_seed (parameters kem) seed)) <;>
    rw [valid] at made <;> cases made
  exact ⟨valid, by simp only [Slice.to_vec, valid]; rfl⟩

end Shipped.Kemtls
