import Shipped.Kemtls.Schedule

/-! # `KeysAreSafe` and `SeededKeysArePaired`, and what `public_key` and `key_pair` give -/

namespace Shipped.Kemtls
open Rust Design

variable [Hashes] [Kems]

theorem public_key_checks (kem : Kem) (bytes : List U8) :
    Checks (fun key => key.kem = kem ∧ key.bytes = bytes ∧ key.IsValid ∧ key.fingerprint = Hashes.sha256 key.bytes)
      (public_key kem bytes) := by
  unfold public_key unpack
  step ok_or_checks (Kems.from_bytes (parameters kem) bytes) .InvalidKey with unpacked valid
  rw [parameters_eq] at valid
  exact .gives ⟨rfl, rfl, valid, congrArg Hashes.sha256 (List.append_nil _)⟩

theorem public_key_eq {key : PublicKey} (valid : key.IsValid) (named : key.fingerprint = Hashes.sha256 key.bytes) :
    public_key key.kem key.bytes = .ok key := by
  simp only [public_key, unpack, parameters_eq, show Kems.from_bytes _ _ = _ from valid, ok_or_some, Hash.sha256,
    List.flatten_singleton, ← named]

theorem keys_are_safe : KeysAreSafe := by
  intro law kem seed
  obtain ⟨_, valid⟩ := Option.isSome_iff_exists.1 (law (parameters kem) seed)
  simp only [private_key, key_pair, public_key, unpack, valid]
  exact safe_returns _

theorem seeded_keys_are_paired : SeededKeysArePaired := by
  refine fun kem seed key made => ⟨kem, Kems.from_seed (parameters kem) seed, ?_⟩
  unfold private_key at made
  generalize key_pair _ _ = pair at made ⊢
  cases pair <;> cases made
  rfl

/-- The public half of a pair is valid, and has its true fingerprint. -/
theorem Paired.checked {key : PrivateKey} (paired : Paired key) :
    key.public.IsValid ∧ key.public.fingerprint = Hashes.sha256 key.public.bytes := by
  obtain ⟨kem, unpacked, made⟩ := paired
  revert made
  unfold key_pair
  refine (public_key_checks kem (Kems.public_bytes unpacked)).rec nofun ?_
  rintro _ checked ⟨⟩
  exact checked.2.2

theorem Paired.accepted {key : PrivateKey} {judge : Admission} (paired : Paired key) (bounds : KemLengths)
    (admitted : judge.admits key.public) : judge.Accepted key.public :=
  ⟨by have := (bounds _ _ _ paired.checked.1).1; omega, paired.checked.1, paired.checked.2, admitted⟩

end Shipped.Kemtls
