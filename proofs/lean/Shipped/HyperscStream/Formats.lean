import Shipped.Hypersc.Encodings
import Shipped.Hypersc.Open
import Shipped.HyperscStream.Statements

/-! # Links parse as they were written, and what streams hash tells its purpose and its fields -/

namespace Shipped.Hypersc.Stream
open Rust

theorem is_chunk_length_iff (length : U64) : is_chunk_length length ↔ 0 < length.toNat ∧ length.toNat ≤ 2 ^ 20 := by
  simp [is_chunk_length, MAX_CHUNK, BitVec.lt_def, BitVec.le_def]

private theorem parse_encode {next} (allowed : Allowed next) : parse_link (encode_link next) = some next := by
  have no_chunk : is_chunk_length (U64.from_be_bytes (Bytes.repeated 8 0)) = false := by decide +kernel
  have differ : encode_link .End ≠ encode_link .Segment := by decide +kernel
  have parts (a : Bytes 8) (b : Bytes 32) := (eq_join_iff (a := a) (b := b)).1 rfl
  cases next with
  | Chunk length d => simp only [parse_link, encode_link, parts, from_to_be_bytes, (is_chunk_length_iff length).2 allowed, if_true]
  | Segment =>
    have : Bytes.part 0 8 (encode_link .Segment) = _ := (parts ..).1
    simp only [parse_link, this, no_chunk]
    simp
  | End =>
    have : Bytes.part 0 8 (encode_link .End) = _ := (parts ..).1
    simp only [parse_link, this, no_chunk]
    simp [differ]

theorem links : Links := by
  refine fun link next => ⟨fun h => ?_, fun ⟨written, allowed⟩ => written ▸ parse_encode allowed⟩
  simp only [parse_link, decide_eq_true_eq] at h
  repeat' split at h
  all_goals cases h
  next length => exact ⟨(eq_join_iff (n := 8) (m := 32)).2 ⟨(to_from_be_bytes _).symm, rfl⟩, (is_chunk_length_iff _).1 length⟩
  next same => exact ⟨same, trivial⟩
  next same => exact ⟨same, trivial⟩

private theorem digests_inj : ∀ {a b : List Digest}, a.flatMap (·.toList) = b.flatMap (·.toList) → a = b
  | [], [], _ => rfl
  | [], _ :: _, same | _ :: _, [], same => by have := congrArg List.length same; simp at this <;> omega
  | _ :: _, _ :: _, same => by
    simp only [List.flatMap_cons, field_inj] at same
    rw [same.1, digests_inj same.2]

theorem injective : Injective where
  sha256 a b := by
    cases a <;> cases b <;> simp [Input.bytes, Vector.toList_inj]
    exact digests_inj
  sha256_apart a b same := by
    have heads := congrArg List.head? same
    rw [first_byte] at heads
    cases a <;> cases b <;> simp [Input.bytes] at heads
  pad _ _ := by simp [pad_info, Vector.toList_inj]
  pad_apart _ b := by cases b <;> simp [pad_info, PadInput.info]
  modes := by decide

private theorem fold_append {α : Type} (part : α → List U8) (items : List α) (start : List U8) :
    Op.fold items start (fun so_far item => .returns (so_far ++ part item)) = .returns (start ++ items.flatMap part) := by
  induction items generalizing start <;> simp [Op.fold, *]

theorem inputs [Hashes] [Blake3] [NistP256] : Inputs where
  audience a receivers := by
    by_cases empty : receivers = [] <;> simp [audience, empty, Sha256.update, fold_append, Input.bytes, List.flatMap_map]
  stream_key _ _ _ := by simp [stream_key, Hash.sha256, Input.bytes]
  key_digest _ := by simp [key_digest, Hash.sha256, Input.bytes]
  head_digest _ _ := by simp [head_digest, Hash.sha256, Input.bytes]
  chunk_digest _ _ _ _ := by simp [chunk_digest, Hash.sha256, Input.bytes]
  mask_chunk _ _ _ := by simp [mask_chunk, xor_pad, pad_info, Hkdf.derive, Hkdf.expand, Hkdf.extract, Hkdf.hmac]

end Shipped.Hypersc.Stream
