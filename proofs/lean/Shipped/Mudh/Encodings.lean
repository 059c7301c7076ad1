import Shipped.Mudh.Calls

/-! # The bytes that MuDH hashes, expands and signs, and that they tell their fields -/

namespace Shipped.Mudh
open Rust Rust.Curve25519

private theorem length_or_empty {n : Nat} (field : Option (Bytes n)) : (Bytes.or_empty field).length = if field.isSome then n else 0 := by
  cases field <;> simp [Bytes.or_empty]

private theorem optional_inj {a b : Option (Bytes 32)} {x y : List U8} (present : a.isSome = b.isSome) :
    Bytes.or_empty a ++ x = Bytes.or_empty b ++ y ↔ a = b ∧ x = y := by
  cases a <;> cases b <;> cases present <;> simp [Bytes.or_empty]

private theorem or_empty_inj {a b : Option (Bytes 32)} : Bytes.or_empty a = Bytes.or_empty b ↔ a = b := by
  cases a <;> cases b <;> simp [Bytes.or_empty, Vector.toList_inj]

private theorem keys_inj : Function.Injective Keys.bytes := by
  rintro ⟨⟩ ⟨⟩
  simp [Keys.bytes, or_empty_inj]

private theorem length_keys (keys : Keys) : keys.bytes.length = 128 ∨ keys.bytes.length = 160 := by
  simp only [Keys.bytes, List.length_append, Vector.length_toList, length_or_empty]
  split <;> simp

private theorem length_weight (keys : Keys) (i : U8) : (Hashed.weight keys i).bytes.length = keys.bytes.length + 1 :=
  List.length_append

private theorem length_binding (pq_b ct : KemBytes) : (Hashed.binding pq_b ct).bytes.length = 3136 := by
  simp only [Hashed.bytes, List.length_append, Vector.length_toList]

private theorem hashed_inj : Function.Injective Hashed.bytes := by
  rintro (⟨keys, _⟩ | _) (⟨keys', _⟩ | _) same <;> have lengths := congrArg List.length same
  · obtain ⟨transcripts, indices⟩ := List.append_inj' same rfl
    cases indices
    rw [keys_inj transcripts]
  · have := length_keys keys
    rw [length_weight, length_binding] at lengths
    omega
  · have := length_keys keys'
    rw [length_weight, length_binding] at lengths
    omega
  · simpa [Hashed.bytes, Vector.toList_inj] using same

private theorem info_inj (label keys binding info label' keys' binding' info') (fits : Fits label) (fits' : Fits label')
    (same : hkdf_info label keys binding info = hkdf_info label' keys' binding' info') :
    label = label' ∧ keys = keys' ∧ binding = binding' ∧ info = info' := by
  have modes : ∀ {a b c d : Bool}, mode_byte a b = mode_byte c d → a = c ∧ b = d := by decide
  simp only [hkdf_info, framed, List.append_assoc, field_inj, framed_inj fits fits', List.cons_append, List.nil_append] at same
  obtain ⟨mode, rest⟩ := List.cons.inj same.2
  cases keys
  cases keys'
  simp only [Keys.bytes, List.append_assoc, field_inj, optional_inj (modes mode).1, optional_inj (modes mode).2] at rest
  simp only [same.1, rest, and_self]

private theorem labels_fit : ∀ label ∈ [KEY_LABEL, CONFIRM_LABEL, SPK_LABEL, PQPK_LABEL], Fits label := by
  have short : ∀ label ∈ [KEY_LABEL, CONFIRM_LABEL, SPK_LABEL, PQPK_LABEL], label.length < 32 := by decide +kernel
  intro label listed
  have := short label listed
  have := usize_bounds
  unfold Fits
  omega

variable [Curve25519]

theorem injective : Injective where
  transcript := keys_inj
  hashed := hashed_inj
  not_first_message input first same := by
    have lengths := congrArg List.length same
    simp only [encode_first_message, List.flatten_cons, List.flatten_nil, List.length_append, Vector.length_toList,
      length_or_empty, List.length_cons, List.length_nil] at lengths
    cases input with
    | weight keys _ =>
      have := length_keys keys
      rw [length_weight] at lengths
      split at lengths <;> split at lengths <;> omega
    | binding _ _ =>
      rw [length_binding] at lengths
      split at lengths <;> split at lengths <;> omega
  ikm _ _ _ _ := by simp only [ikm, List.append_assoc, List.append_right_inj, field_inj, or_empty_inj, imp_self]
  info := info_inj
  needs_mode _ _ := by simp [Keys.bytes, Bytes.or_empty]
  statement _ _ _ _ fits fits' := by
    simp only [statement, List.flatten_cons, List.flatten_nil, List.append_nil, field_inj, framed_inj fits fits', imp_self]
  labels := ⟨by decide +kernel, labels_fit⟩
  nonce _ _ _ _ _ _ same := by
    obtain ⟨front, z⟩ := List.append_inj' same (by simp)
    simpa [← and_assoc, Vector.toList_inj] using And.intro front z
  challenge _ _ _ _ _ _ := by simp only [challenge_input, List.append_assoc, field_inj, imp_self]
  nonce_or_challenge _ _ _ big_r _ _ same := by
    simp only [nonce_input, challenge_input, List.append_assoc] at same
    exact (List.append_inj same big_r.length_toList.symm).1.symm
  seed _ _ := List.append_cancel_left

variable [Hashes]

private theorem derive_eq (keys : Keys) (kem : Option KemSecret) (info : List U8) (sum : Point) :
    derive sum keys.bytes keys.opk_b.isSome kem info = schedule keys kem info sum := by
  have expand_eq (prk : Bytes 32) (label : List U8) (binding : Option (Bytes 32)) :
      Hashes.expand 32 prk (hkdf_info label keys binding info) =
        expand prk label (mode_byte keys.opk_b.isSome binding.isSome) keys.bytes (Bytes.or_empty binding) info := by
    simp [expand, hkdf_info, framed, Expander.expand, Hkdf.expand]
  have key : KEY_LABEL = [115, 107, 121, 101, 45, 99, 114, 121, 112, 116, 111, 32, 109, 117, 100, 104, 32, 118, 49] := by
    decide +kernel
  have confirm : CONFIRM_LABEL = [115, 107, 121, 101, 45, 99, 114, 121, 112, 116, 111, 32, 109, 117, 100, 104, 32,
      99, 111, 110, 102, 105, 114, 109, 32, 118, 49] := by decide +kernel
  simp only [derive, schedule, expand_eq, key, confirm, ikm, Hkdf.extract, Hkdf.hmac, List.flatten_cons, List.flatten_nil,
    List.append_nil, List.append_assoc, Vector.toList_replicate, Option.isSome_map]

omit [Hashes] in
private theorem transcript_eq (ik_a ik_b ek_a spk_b opk_b) :
    transcript ik_a ik_b ek_a spk_b opk_b = (Keys.of ik_a ik_b ek_a spk_b opk_b).bytes := by
  simp [transcript, Keys.of, Keys.bytes]

theorem inputs : Inputs where
  weight _ _ := by simp [weight, reduce, Hash.sha256, Hashed.bytes]
  binding _ _ _ := by simp [kem_secret, Hash.sha256, Hashed.bytes]
  initiator _ _ _ _ opk_b _ _ := by
    simp only [initiator_agreement, transcript_eq, ← derive_eq]
    cases opk_b <;> rfl
  responder _ _ opk_b _ _ _ _ := by
    simp only [responder_agreement, transcript_eq, ← derive_eq]
    cases opk_b <;> rfl
  statement _ _ := by simp [statement, framed]
  challenge _ _ _ := by simp [challenge, reduce, Hash.sha512, challenge_input]
  sign _ _ _ := by
    simp only [sign, scalar, reduce, Hash.sha512, nonce_input, NONCE_PREFIX, mul_scalar, add_scalar, returns_bind, List.flatten_cons,
      List.flatten_nil, List.append_nil, List.append_assoc, Vector.toList_replicate, List.cons_append, List.nil_append]
  stretch _ _ _ := by
    simp only [stretch, seed_info, Hkdf.expand, List.flatten_cons, List.flatten_nil, List.append_nil]
    congr 2

theorem purposes [Kems] : Purposes where
  distinct := by decide +kernel
  initiate _ _ _ _ _ _ _ h := by
    obtain ⟨_, _, _, ek_a, part, _, rfl⟩ := initiate_eq_ok h
    refine ⟨⟨_, ek_a, rfl⟩, fun kem offered => ?_⟩
    obtain ⟨absent, _⟩ | ⟨_, present, _, rfl, made⟩ := kem_part_eq_ok part
    · cases absent.symm.trans offered
    · cases present.symm.trans offered
      exact ⟨_, _, rfl, made⟩
  signed_prekey _ _ _ _ h := (signed_prekey_eq h).2

end Shipped.Mudh
