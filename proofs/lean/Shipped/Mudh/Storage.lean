import Shipped.Mudh.Format
import Shipped.Mudh.Statements

/-! # Exactly what the checksum and the encryption of a stored state write and accept -/

namespace Shipped.Mudh
open Rust

private theorem last_chunk_eq_some {n : Nat} {bytes : List U8} {last : Bytes n} (found : Slice.last_chunk n bytes = some last) :
    ∃ front, bytes = front ++ last.toList :=
  ⟨bytes.take (bytes.length - n), by rw [← sized_eq_some.1 found, List.take_append_drop]⟩

variable [Hashes]

private theorem checked_body_eq (kind : Kind) (body : List U8) (sum : Bytes 32) :
    checked_body kind ((«prefix» kind).toList ++ (body ++ sum.toList)) =
      .returns (if Hashes.sha256 ((«prefix» kind).toList ++ body) = sum then .ok body else .error .Damaged) := by
  have length (front : List U8) : Op.sub (Slice.len (front ++ sum.toList)) 32 = .returns front.length := by simp [sub_usize]
  have slice (front : List U8) : Op.slice (front ++ sum.toList) 0 front.length = .returns front := by simp [Op.slice, Op.length]
  simp only [checked_body, after_prefix_append, returns_bind, last_chunk_append, Maybe.ok_or]
  simp only [← List.append_assoc, length, slice, returns_bind]
  by_cases same : Hashes.sha256 ((«prefix» kind).toList ++ body) = sum <;> simp [checksum, Hash.sha256, Vector.toList_inj, same]

private theorem checked_body_cases (kind : Kind) (bytes : List U8) : (∃ error, checked_body kind bytes = .returns (.error error)) ∨
    ∃ (body : List U8) (sum : Bytes 32), bytes = («prefix» kind).toList ++ (body ++ sum.toList) := by
  obtain ⟨error | rest, opened⟩ := after_prefix_safe kind bytes
  · exact .inl ⟨error, by simp [checked_body, opened]⟩
  rcases found : Slice.last_chunk 32 rest with _ | sum
  · exact .inl ⟨.Truncated, by simp [checked_body, opened, found, Maybe.ok_or]⟩
  obtain ⟨body, rfl⟩ := last_chunk_eq_some found
  exact .inr ⟨body, sum, after_prefix_eq_ok.1 opened⟩

private theorem checked_body_eq_ok {kind : Kind} {bytes body : List U8} :
    checked_body kind bytes = .returns (.ok body) ↔ bytes = checksummed kind body := by
  refine ⟨fun h => ?_, fun h => by rw [h, checksummed, List.append_assoc, checked_body_eq, if_pos rfl]⟩
  obtain ⟨_, refused⟩ | ⟨_, _, rfl⟩ := checked_body_cases kind bytes
  · cases refused.symm.trans h
  rw [checked_body_eq] at h
  split at h <;> cases h
  simp [checksummed, *]

theorem checksums : Checksums where
  checksum _ := by simp [checksum, Hash.sha256]
  no_panic kind bytes := by
    obtain ⟨_, refused⟩ | ⟨_, _, rfl⟩ := checked_body_cases kind bytes
    · exact ⟨_, refused⟩
    · exact ⟨_, checked_body_eq ..⟩
  exact _ _ _ := checked_body_eq_ok
  damage _ _ _ _ damaged accepted := by
    cases checked_body_eq_ok.1 accepted
    exact ⟨fun same => damaged (same ▸ rfl), by simp only [checksummed, last_chunk_append, Option.some.injEq, imp_self]⟩

private theorem storage_cipher_eq (key salt : Bytes 32) : storage_cipher key salt = storage_okm key salt := by
  simp only [storage_cipher, storage_okm, Hkdf.derive, Hkdf.expand, Hkdf.extract, Hkdf.hmac, List.flatten_cons, List.flatten_nil,
    List.append_nil]
  congr 1

omit [Hashes] in
private theorem fits_cipher_iff {text ad : List U8} (fits : Fits text) (fits' : Fits ad) :
    fits_cipher text ad ↔ text.length ≤ 2 ^ 36 - 32 ∧ ad.length < 2 ^ 32 := by
  have := fits.lt
  have := fits'.lt
  have limits : Aead.MAX_TEXT.toNat = 2 ^ 36 - 32 ∧ MAX_ASSOCIATED.toNat = 2 ^ 32 - 1 := ⟨rfl, rfl⟩
  simp only [fits_cipher, Slice.len, cast_u64, Bool.and_eq_true, decide_eq_true_eq, BitVec.le_def, BitVec.toNat_ofNat, limits]
  omega

variable [Ciphers]

private theorem encrypt_state_eq (key : Bytes 32) (place state : List U8) (salt : Bytes 32) : encrypt_state key place state salt =
    if fits_cipher state place then
      (Aead.seal_siv (Bytes.part 0 32 (storage_okm key salt)) (Bytes.part 32 12 (storage_okm key salt)) (storage_header salt) place state).bind
        fun bytes => .returns (.ok bytes)
    else .returns (.error .TooLong) := by
  cases fits : fits_cipher state place <;> simp [encrypt_state, fits, storage_cipher_eq, storage_header]

private theorem decrypt_state_eq_ok {key : Bytes 32} {place bytes state : List U8} : decrypt_state key place bytes = .returns (.ok state) ↔
    ∃ salt text tag, bytes = storage_header salt ++ text ++ tag.toList ∧
      Ciphers.decrypt (.aes256GcmSiv (Bytes.part 0 32 (storage_okm key salt))) (Bytes.part 32 12 (storage_okm key salt))
        (storage_header salt ++ place) text tag = some state := by
  have ok_or (value : Option (List U8)) : Maybe.ok_or value Error.Undecryptable = .ok state ↔ value = some state := by
    cases value <;> simp [Maybe.ok_or]
  constructor
  · intro h
    obtain ⟨_ | rest, opened, h⟩ := bind_eq_returns.1 h
    · cases h
    rcases taken : take 32 rest with ⟨_ | salt, rest⟩ <;> simp only [taken, Fallible.map_err] at h
    · cases h
    obtain ⟨tag, found, opens⟩ := Option.bind_eq_some_iff.1 ((ok_or _).1 (Run.returns.inj h))
    obtain ⟨text, rfl⟩ := last_chunk_eq_some found
    exact ⟨salt, text, tag, by simp [after_prefix_eq_ok.1 opened, take_eq_ok.1 taken, storage_header],
      by simpa [storage_cipher_eq, storage_header] using opens⟩
  · rintro ⟨salt, text, tag, rfl, opens⟩
    simpa [decrypt_state, storage_header, Fallible.map_err, ok_or, Aead.open_siv, Aead.recover, storage_cipher_eq] using opens

theorem envelopes : Envelopes where
  encrypt key place state salt fits fits' := by
    simp only [encrypt_state_eq, fits_cipher_iff fits' fits]
    split
    · have header : (storage_header salt ++ place).length = 34 + place.length := by simp [storage_header]; omega
      have limit : Aead.MAX_TEXT.toNat = 2 ^ 36 - 32 := rfl
      rw [Aead.seal_siv, Aead.append, Aead.seal_in_place, provided_pos (by omega)]
      rfl
    · rfl
  no_panic _ _ _ := safe_bind (after_prefix_safe ..) fun _ _ => by
    repeat' split
    all_goals exact safe_returns _
  decrypt _ _ _ _ := decrypt_state_eq_ok
  inverts correct _ _ _ salt _ h := by
    rw [encrypt_state_eq] at h
    split at h
    · obtain ⟨_, sealed, h⟩ := bind_eq_returns.1 h
      obtain ⟨_, ran, sealed⟩ := bind_eq_returns.1 sealed
      obtain ⟨within, rfl⟩ := provided_eq_returns.1 ran
      cases sealed
      cases h
      exact decrypt_state_eq_ok.2 ⟨salt, _, _, rfl, correct _ _ _ _ within.2 within.1⟩
    · cases h

end Shipped.Mudh
