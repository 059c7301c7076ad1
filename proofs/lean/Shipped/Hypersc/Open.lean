import Shipped.Hypersc.Pad

/-! # Every way in which opening can end, and exactly what it accepts -/

namespace Shipped.Hypersc
open Rust Rust.NistP256

theorem eq_join_iff {n m : Nat} {whole : Bytes (n + m)} {a : Bytes n} {b : Bytes m} :
    whole = Bytes.join a b ↔ Bytes.part 0 n whole (by omega) = a ∧ Bytes.part n m whole (by omega) = b := by
  rw [← Vector.toList_inj (xs := Bytes.part n m whole _), ← field_inj, ← Vector.toList_inj]
  simp [List.take_of_length_le (l := whole.toList.drop n)]

variable [Hashes] [NistP256]

/-- What `unwrap` keeps of a header that decodes. -/
private def kept (mode : U8) (b : Own) (a : Peer) (t s : Scalar) : Unwrapped :=
  ⟨encode_scalar t, encode_point (recovered b a t s), !is_infinity (recovered b a t s), context mode a b.«public» b.k_ctx b.ad⟩

private def Decodes (header : Header) (t s : Scalar) : Prop :=
  decode_scalar (Bytes.part 0 32 header).toList = some t ∧ decode_scalar (Bytes.part 32 32 header).toList = some s

private theorem unwrap_cases (mode b a header payload) :
    (∀ t s, ¬Decodes header t s) ∧ unwrap mode b a header payload = .returns (none, payload) ∨
    ∃ t s, Decodes header t s ∧
      unwrap mode b a header payload = .returns (some (kept mode b a t s), mask (kept mode b a t s).z (kept mode b a t s).ctx payload) := by
  unfold unwrap Decodes
  cases decode_scalar (Bytes.part 0 32 header).toList
  · exact .inl ⟨nofun, rfl⟩
  cases decode_scalar (Bytes.part 32 32 header).toList
  · exact .inl ⟨nofun, rfl⟩
  · exact .inr ⟨_, _, ⟨rfl, rfl⟩, rfl⟩

theorem unwrap_safe (mode b a header payload) : Safe (unwrap mode b a header payload) := by
  obtain ⟨_, h⟩ | ⟨_, _, _, h⟩ := unwrap_cases mode b a header payload <;> exact ⟨_, h⟩

omit [Hashes] in
private theorem decodes_iff (codec : Codec) {header : Header} {t s : Scalar} : Decodes header t s ↔ header = header_of t s := by
  rw [Decodes, codec, codec, Vector.toList_inj, Vector.toList_inj]
  exact (eq_join_iff (n := 32) (m := 32)).symm

private theorem unwraps_iff (codec : Codec) {mode b a header masked d payload t s} (decodes : Decodes header t s) :
    Unwraps mode b a header masked d payload ↔
      payload = mask (kept mode b a t s).z (kept mode b a t s).ctx masked ∧ signs (kept mode b a t s) d := by
  have injective (k l : Scalar) : (encode_scalar k).toList = (encode_scalar l).toList ↔ k = l := by
    rw [← codec, (codec _ k).2 rfl, Option.some.injEq]
  simp only [Unwraps, ← decodes_iff codec, signs, kept, verdict_and, Bool.and_eq_true, decide_eq_true_eq, injective, Bool.not_eq_true']
  constructor
  · rintro ⟨t', s', decodes', finite, unmasked, signed⟩
    cases decodes.1.symm.trans decodes'.1
    cases decodes.2.symm.trans decodes'.2
    exact ⟨unmasked, finite, signed⟩
  · exact fun ⟨unmasked, finite, signed⟩ => ⟨t, s, decodes, finite, unmasked, signed⟩

/-- `unwrap` and then `signs` decide `Unwraps`. -/
theorem unwrap_outcome (mode b a header masked) : ∃ found out, unwrap mode b a header masked = .returns (found, out) ∧
    out.length = masked.length ∧
    (Codec → ∀ d payload, Unwraps mode b a header masked d payload ↔ payload = out ∧ ∃ unwrapped, found = some unwrapped ∧ signs unwrapped d) := by
  obtain ⟨garbled, h⟩ | ⟨t, s, decodes, h⟩ := unwrap_cases mode b a header masked
  · exact ⟨_, _, h, rfl, fun codec _ _ => ⟨fun ⟨t, s, encoded, _⟩ => (garbled t s ((decodes_iff codec).2 encoded)).elim, nofun⟩⟩
  · exact ⟨_, _, h, length_mask .., fun codec _ _ => by simp [unwraps_iff codec decodes]⟩

/-- It gives the one message that `accepted` allows, or zeros if there is none. Only `accepted` needs the codec's law. -/
def Opens (call : Run (Except Error Unit × List U8)) (length : Nat) (accepted : List U8 → Prop) : Prop :=
  call = .returns (.error .Open, List.replicate length 0) ∧ (Codec → ∀ m, ¬accepted m) ∨
    ∃ m, call = .returns (.ok (), m) ∧ m.length = length ∧ (Codec → ∀ m', accepted m' ↔ m' = m)

theorem open_opens (b a header c) : Opens (Hypersc.open b a header c) c.length fun m => Unwraps ONE b a header c (Hashes.sha256 m) m := by
  obtain ⟨garbled, h⟩ | ⟨t, s, decodes, h⟩ := unwrap_cases ONE b a header c <;>
    simp only [Hypersc.open, h, returns_bind, Hash.sha256, List.flatten_singleton, Wipe.bytes, length_mask]
  · exact .inl ⟨rfl, fun codec _ ⟨t, s, encoded, _⟩ => garbled t s ((decodes_iff codec).2 encoded)⟩
  split
  next signed =>
    exact .inr ⟨_, rfl, length_mask .., fun codec _ => (unwraps_iff codec decodes).trans ⟨And.left, fun same => ⟨same, same ▸ signed⟩⟩⟩
  next unsigned =>
    refine .inl ⟨rfl, fun codec _ unwraps => ?_⟩
    obtain ⟨rfl, signed⟩ := (unwraps_iff codec decodes).1 unwraps
    exact unsigned signed

theorem open_multi_opens (b a block key_hash c) : Opens (open_multi b a block key_hash c) c.length fun m =>
    ∃ k_m, key_hash = commitment k_m ∧ m = mask_body k_m c ∧
      Unwraps MANY b a (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList (block_digest k_m (Hashes.sha256 m)) k_m.toList := by
  simp only [open_multi]
  generalize Bytes.part 0 64 block = header
  generalize Bytes.part 64 32 block = masked
  obtain ⟨garbled, h⟩ | ⟨t, s, decodes, h⟩ := unwrap_cases MANY b a header masked.toList
  · simp only [h, returns_bind, refill_toList]
    exact .inl ⟨rfl, fun codec _ ⟨_, _, _, t, s, encoded, _⟩ => garbled t s ((decodes_iff codec).2 encoded)⟩
  obtain ⟨k_m, unmasked⟩ := mask_digest (kept MANY b a t s).z (kept MANY b a t s).ctx masked
  simp only [h, unmasked, returns_bind, refill_toList, Hash.sha256, List.flatten_singleton, Wipe.bytes, length_mask_body,
    verdict_and, Bool.and_eq_true, decide_eq_true_eq, Vector.toList_inj]
  have unwraps (codec : Codec) (d k : Digest) :
      Unwraps MANY b a header masked.toList d k.toList ↔ k = k_m ∧ signs (kept MANY b a t s) d := by
    rw [unwraps_iff codec decodes, unmasked, Vector.toList_inj]
  split
  next checked =>
    refine .inr ⟨_, rfl, length_mask_body .., fun codec _ => ⟨fun ⟨_, _, body, block⟩ => ((unwraps codec ..).1 block).1 ▸ body, ?_⟩⟩
    rintro rfl
    exact ⟨k_m, checked.1.symm, rfl, (unwraps codec ..).2 ⟨rfl, checked.2⟩⟩
  next refused =>
    refine .inl ⟨rfl, ?_⟩
    rintro codec _ ⟨_, committed, rfl, block⟩
    obtain ⟨rfl, signed⟩ := (unwraps codec ..).1 block
    exact refused ⟨committed.symm, signed⟩

namespace Opens
omit [Hashes]
variable {call : Run (Except Error Unit × List U8)} {length : Nat} {accepted : List U8 → Prop} {m : List U8}

theorem safe (opens : Opens call length accepted) : Safe call := by
  obtain ⟨h, _⟩ | ⟨_, h, _⟩ := opens <;> exact ⟨_, h⟩

theorem length_eq (opens : Opens call length accepted) {result} (h : call = .returns (result, m)) : m.length = length := by
  obtain ⟨rfl, _⟩ | ⟨_, rfl, same, _⟩ := opens <;> cases h
  · exact List.length_replicate
  · exact same

theorem zeros (opens : Opens call length accepted) {error} (h : call = .returns (.error error, m)) :
    m = List.replicate length 0 ∧ error = .Open := by
  obtain ⟨rfl, _⟩ | ⟨_, rfl, _⟩ := opens <;> cases h
  exact ⟨rfl, rfl⟩

theorem eq_ok (opens : Opens call length accepted) (codec : Codec) : call = .returns (.ok (), m) ↔ accepted m := by
  obtain ⟨rfl, none⟩ | ⟨_, rfl, _, one⟩ := opens
  · simp [none codec]
  · simp [one codec, eq_comm]

end Opens

theorem accepts (codec : Codec) : Accepts where
  «open» _ _ _ _ _ := (open_opens ..).eq_ok codec
  open_multi _ _ _ _ _ _ := (open_multi_opens ..).eq_ok codec

end Shipped.Hypersc
