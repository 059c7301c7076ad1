import Shipped.Rules
import Spec.Shipped.Mudh

/-! # Exactly what each reader of a field accepts, and that none panics -/

namespace Shipped.Mudh
open Rust

variable {n : Nat} {bytes rest : List U8}

theorem take_eq_ok {field : Bytes n} : take n bytes = (.ok field, rest) ↔ bytes = field.toList ++ rest := by
  rw [← split_first_chunk_eq_some, take]
  split <;> simp_all

@[simp] theorem take_append (field : Bytes n) (rest : List U8) : take n (field.toList ++ rest) = (.ok field, rest) :=
  take_eq_ok.2 rfl

theorem take_if_eq_ok {present : Bool} {field : Option (Bytes n)} :
    take_if n present bytes = (.ok field, rest) ↔ present = field.isSome ∧ bytes = Bytes.or_empty field ++ rest := by
  cases present <;> cases field <;> simp only [take_if, Bytes.or_empty, ← take_eq_ok] <;>
    rcases take n bytes with ⟨_ | _, _⟩ <;> simp

@[simp] theorem take_if_append (field : Option (Bytes n)) (rest : List U8) :
    take_if n field.isSome (Bytes.or_empty field ++ rest) = (.ok field, rest) :=
  take_if_eq_ok.2 ⟨rfl, rfl⟩

theorem take_number_eq_ok {number : U64} :
    take_number bytes = (.ok number, rest) ↔ bytes = (U64.to_be_bytes number).toList ++ rest := by
  rw [← take_eq_ok, take_number]
  rcases take 8 bytes with ⟨_ | field, _⟩
  · simp
  · simp [← to_be_bytes_inj (b := number)]

@[simp] theorem take_number_append (number : U64) (rest : List U8) :
    take_number ((U64.to_be_bytes number).toList ++ rest) = (.ok number, rest) :=
  take_number_eq_ok.2 rfl

@[simp] theorem mode_byte_inj : ∀ {a b c d : Bool}, mode_byte a b = mode_byte c d ↔ a = c ∧ b = d := by decide

private theorem take_mode_cons (mode : U8) (rest : List U8) : take_mode (mode :: rest) = .returns
    (if 3 < mode then .error .InvalidField else .ok (decide (mode &&& 1 ≠ 0), decide (mode &&& 2 ≠ 0)), rest) := by
  have : take 1 (mode :: rest) = (.ok #v[mode], rest) := take_append #v[mode] rest
  have first : Op.index #v[mode] 0 = .returns mode := rfl
  simp only [take_mode, this, first, returns_bind, decide_eq_true_eq]
  split <;> rfl

theorem take_mode_safe (bytes : List U8) : Safe (take_mode bytes) := by
  cases bytes
  · exact ⟨_, rfl⟩
  · exact ⟨_, take_mode_cons ..⟩

theorem take_mode_eq_ok {has_opk has_kem : Bool} :
    take_mode bytes = .returns (.ok (has_opk, has_kem), rest) ↔ bytes = mode_byte has_opk has_kem :: rest := by
  cases bytes with
  | nil => exact ⟨nofun, nofun⟩
  | cons mode _ =>
    have bits : ∀ (mode : U8) (a b : Bool),
        mode = mode_byte a b ↔ ¬3 < mode ∧ decide (mode &&& 1 ≠ 0) = a ∧ decide (mode &&& 2 ≠ 0) = b := by decide +kernel
    rw [take_mode_cons, List.cons.injEq, bits]
    split <;> simp only [*, Run.returns.injEq, Prod.mk.injEq, Except.ok.injEq, reduceCtorEq, not_true, not_false_iff,
      false_and, true_and]

@[simp] theorem take_mode_append (has_opk has_kem : Bool) (rest : List U8) :
    take_mode (mode_byte has_opk has_kem :: rest) = .returns (.ok (has_opk, has_kem), rest) :=
  take_mode_eq_ok.2 rfl

@[simp] theorem prefix_inj {a b : Kind} : «prefix» a = «prefix» b ↔ a = b := by
  refine ⟨fun same => ?_, congrArg _⟩
  cases a <;> cases b <;> first | rfl | exact absurd same (by decide)

theorem mismatch_eq (kind : Kind) (found : Bytes 2) : mismatch kind found = .returns
    (if (found[0] = 1 ∨ found[0] = 2) ∧ found[1] ≠ («prefix» kind)[1] then .WrongKind else .UnknownVersion found[0]) := by
  simp [mismatch, apply_ite Run.returns]

theorem mismatch_safe (kind : Kind) (found : Bytes 2) : Safe (mismatch kind found) := ⟨_, mismatch_eq ..⟩

theorem after_prefix_safe (kind : Kind) (bytes : List U8) : Safe (after_prefix kind bytes) := by
  simp only [after_prefix, mismatch_eq, returns_bind]
  repeat' split
  all_goals exact safe_returns _

@[simp] theorem after_prefix_append (kind : Kind) (rest : List U8) :
    after_prefix kind ((«prefix» kind).toList ++ rest) = .returns (.ok rest) := by
  simp [after_prefix]

theorem after_prefix_eq_ok {kind : Kind} :
    after_prefix kind bytes = .returns (.ok rest) ↔ bytes = («prefix» kind).toList ++ rest := by
  refine ⟨?_, fun h => h ▸ after_prefix_append ..⟩
  simp only [← take_eq_ok, after_prefix, mismatch_eq, returns_bind]
  rcases take 2 bytes with ⟨_ | found, _⟩
  · simp
  · by_cases same : found = «prefix» kind <;> simp [same]

@[simp] theorem expect_end_eq_ok {done : Unit} : expect_end rest = .ok done ↔ rest = [] := by
  cases rest <;> simp [expect_end]

/-- `encode_first_message`, for keys that are only bytes. -/
def Fields.encode (fields : Fields) : List U8 :=
  («prefix» .FirstMessage).toList ++ mode_byte fields.one_time.isSome fields.ciphertext.isSome ::
    (fields.identity.toList ++ (fields.ephemeral.toList ++ (fields.signed.toList ++
      (Bytes.or_empty fields.one_time ++ (Bytes.or_empty fields.ciphertext ++ fields.confirmation.toList)))))

theorem take_fields_safe (bytes : List U8) : Safe (take_fields bytes) := by
  refine safe_bind (after_prefix_safe ..) fun found _ => ?_
  cases found
  · exact safe_returns _
  refine safe_bind (take_mode_safe _) fun _ _ => ?_
  repeat' split
  all_goals exact safe_returns _

@[simp] theorem take_fields_append (fields : Fields) (rest : List U8) :
    take_fields (fields.encode ++ rest) = .returns (.ok fields, rest) := by
  simp [take_fields, Fields.encode]

theorem take_fields_eq_ok {fields : Fields} :
    take_fields bytes = .returns (.ok fields, rest) ↔ bytes = fields.encode ++ rest := by
  refine ⟨fun h => ?_, fun h => h ▸ take_fields_append ..⟩
  obtain ⟨_ | _, opened, h⟩ := bind_eq_returns.1 h
  · cases h
  obtain ⟨⟨_ | ⟨has_opk, has_kem⟩, after⟩, mode, h⟩ := bind_eq_returns.1 h
  · cases h
  rcases ik : take 32 after with ⟨_ | _, after⟩ <;> simp only [ik] at h; cases h
  rcases ek : take 32 after with ⟨_ | _, after⟩ <;> simp only [ek] at h; cases h
  rcases spk : take 32 after with ⟨_ | _, after⟩ <;> simp only [spk] at h; cases h
  rcases opk : take_if 32 has_opk after with ⟨_ | _, after⟩ <;> simp only [opk] at h; cases h
  rcases ct : take_if 1568 has_kem after with ⟨_ | _, after⟩ <;> simp only [ct] at h; cases h
  rcases tag : take 16 after with ⟨_ | _, after⟩ <;> simp only [tag] at h <;> cases h
  simp only [take_eq_ok, take_if_eq_ok, take_mode_eq_ok, after_prefix_eq_ok] at opened mode ik ek spk opk ct tag
  simp [Fields.encode, opened, mode, ik, ek, spk, opk, ct, tag]

private theorem take_first_message_fields (fields : Fields) (rest : List U8) :
    take_first_message (fields.encode ++ rest) = .returns (.ok fields.encode, rest) := by
  simp [take_first_message, sub_usize, Op.slice, Op.length]

private theorem take_first_message_cases (bytes : List U8) :
    (∃ error rest, take_first_message bytes = .returns (.error error, rest)) ∨
      ∃ (fields : Fields) (rest : List U8), bytes = fields.encode ++ rest := by
  obtain ⟨⟨error | fields, rest⟩, h⟩ := take_fields_safe bytes
  · exact .inl ⟨error, rest, by simp [take_first_message, h]⟩
  · exact .inr ⟨fields, rest, take_fields_eq_ok.1 h⟩

theorem take_first_message_safe (bytes : List U8) : Safe (take_first_message bytes) := by
  obtain ⟨_, _, h⟩ | ⟨_, _, rfl⟩ := take_first_message_cases bytes
  · exact ⟨_, h⟩
  · exact ⟨_, take_first_message_fields ..⟩

variable [Curve25519]

/-- A first message without its keys' points. -/
def FirstMessage.fields (first : FirstMessage) : Fields :=
  ⟨first.identity.bytes, first.ephemeral.bytes, first.signed, first.one_time, first.ciphertext, first.confirmation⟩

theorem encode_first_message_eq (first : FirstMessage) : encode_first_message first = first.fields.encode := by
  simp [encode_first_message, Fields.encode, FirstMessage.fields]

@[simp] theorem take_first_message_append (first : FirstMessage) (rest : List U8) :
    take_first_message (encode_first_message first ++ rest) = .returns (.ok (encode_first_message first), rest) := by
  rw [encode_first_message_eq, take_first_message_fields]

theorem take_first_message_eq_ok {wire : List U8} : take_first_message bytes = .returns (.ok wire, rest) ↔
    (∃ first, wire = encode_first_message first) ∧ bytes = wire ++ rest := by
  refine ⟨fun h => ?_, fun ⟨⟨_, wire⟩, bytes⟩ => by rw [bytes, wire, take_first_message_append]⟩
  obtain ⟨_, _, refused⟩ | ⟨⟨ik, ek, spk, opk, ct, tag⟩, _, rfl⟩ := take_first_message_cases bytes
  · cases refused.symm.trans h
  · cases (take_first_message_fields ..).symm.trans h
    exact ⟨⟨⟨⟨ik, Curve25519.neutral⟩, ⟨ek, Curve25519.neutral⟩, spk, opk, ct, tag⟩, by rw [encode_first_message_eq]; rfl⟩, rfl⟩

end Shipped.Mudh
