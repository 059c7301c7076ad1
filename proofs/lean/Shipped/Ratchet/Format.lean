import Shipped.Mudh.Format
import Shipped.Ratchet.Statements

/-! # The parser of messages accepts exactly what `put_header` and `seal` write, and never panics -/

namespace Shipped.Ratchet
open Rust Session

theorem put_header_eq (header : Header) : put_header [] header =
    (Mudh.prefix (kind_of header.version header.handshake.isSome)).toList ++ (header.handshake.getD [] ++ (header.key.toList ++
      ((U64.to_be_bytes header.previous).toList ++ ((U64.to_be_bytes header.index).toList ++ Bytes.or_empty header.voucher)))) := by
  obtain ⟨_, _ | _, _⟩ := header <;> simp [put_header]

theorem take_kind_append (version : Version) (opening : Bool) (rest : List U8) :
    take_kind ((Mudh.prefix (kind_of version opening)).toList ++ rest) = .returns (.ok (version, opening), rest) := by
  cases version <;> cases opening <;> simp [take_kind, Op.loop, kind_of]

theorem take_kind_cases (bytes : List U8) : (∃ error rest, take_kind bytes = .returns (.error error, rest)) ∨
    ∃ version opening rest, bytes = (Mudh.prefix (kind_of version opening)).toList ++ rest := by
  rcases took : Mudh.take 2 bytes with ⟨error | found, rest⟩
  · exact .inl ⟨error, rest, by simp only [take_kind, took]⟩
  by_cases known : ∃ version opening, found = Mudh.prefix (kind_of version opening)
  · obtain ⟨_, _, rfl⟩ := known
    exact .inr ⟨_, _, _, Mudh.take_eq_ok.1 took⟩
  simp only [not_exists] at known
  obtain ⟨error, other⟩ : Safe (Mudh.mismatch .Message found) := by
    simp only [Mudh.mismatch, index_array _ Nat.zero_lt_two, index_array _ Nat.one_lt_two, returns_bind]
    split <;> exact safe_returns _
  exact .inl ⟨error, rest, by simp [take_kind, took, Op.loop, known, other]⟩

variable [Curve25519] {header : Header} {bytes : List U8}

theorem take_handshake_cases (present : Bool) (bytes : List U8) : ∃ result rest, take_handshake present bytes = .returns (result, rest) ∧
    ∀ handshake, result = .ok handshake → present = handshake.isSome ∧ bytes = handshake.getD [] ++ rest ∧
      ∀ wire, handshake = some wire → ∃ first, wire = Mudh.encode_first_message first := by
  cases present
  · exact ⟨_, _, rfl, by rintro _ ⟨⟩; exact ⟨rfl, rfl, nofun⟩⟩
  obtain ⟨⟨_ | _, _⟩, took⟩ := Mudh.take_first_message_safe bytes <;> simp only [take_handshake, took, if_true, returns_bind]
  · exact ⟨_, _, rfl, nofun⟩
  obtain ⟨encoded, rfl⟩ := Mudh.take_first_message_eq_ok.1 took
  exact ⟨_, _, rfl, by rintro _ ⟨⟩; exact ⟨rfl, rfl, by rintro _ ⟨⟩; exact encoded⟩⟩

theorem parse_header (formed : WellFormed header) (sealed : List U8) :
    parse_message (put_header [] header ++ sealed) =
      .returns (if sealed.length < 16 then .error .Truncated else .ok ⟨header, put_header [] header, sealed⟩) := by
  have took (rest : List U8) :
      take_handshake header.handshake.isSome (header.handshake.getD [] ++ rest) = .returns (.ok header.handshake, rest) := by
    cases present : header.handshake with
    | none => rfl
    | some wire =>
      obtain ⟨first, rfl⟩ := formed.handshake wire present
      simp [take_handshake]
  have front : take_kind (put_header [] header ++ sealed) = .returns (.ok (header.version, header.handshake.isSome),
      header.handshake.getD [] ++ (header.key.toList ++ ((U64.to_be_bytes header.previous).toList ++
        ((U64.to_be_bytes header.index).toList ++ (Bytes.or_empty header.voucher ++ sealed))))) := by
    simp only [put_header_eq, List.append_assoc, take_kind_append]
  simp only [parse_message, front, took, returns_bind, Mudh.take_append, Mudh.take_number_append, ← formed.voucher,
    Mudh.take_if_append, decide_eq_true_eq]
  split <;> simp [sub_usize, Op.slice, Op.length]

theorem parse_cases (bytes : List U8) : (∃ error, parse_message bytes = .returns (.error error)) ∨
    ∃ header sealed, WellFormed header ∧ bytes = put_header [] header ++ sealed := by
  obtain ⟨error, _, kind⟩ | ⟨version, opening, rest, rfl⟩ := take_kind_cases bytes
  · exact .inl ⟨error, by simp only [parse_message, kind, returns_bind]⟩
  obtain ⟨error | handshake, rest, took, shape⟩ := take_handshake_cases opening rest <;>
    simp only [parse_message, take_kind_append, took, returns_bind]
  · exact .inl ⟨error, rfl⟩
  rcases first : Mudh.take 32 rest with ⟨error | key, rest⟩ <;> dsimp only
  · exact .inl ⟨error, rfl⟩
  rcases second : Mudh.take_number rest with ⟨error | previous, rest⟩ <;> dsimp only
  · exact .inl ⟨error, rfl⟩
  rcases third : Mudh.take_number rest with ⟨error | index, rest⟩ <;> dsimp only
  · exact .inl ⟨error, rfl⟩
  rcases fourth : Mudh.take_if 16 (decide (version ≠ .One)) rest with ⟨error | voucher, rest⟩
  · exact .inl ⟨error, rfl⟩
  obtain ⟨rfl, rfl, formed⟩ := shape _ rfl
  obtain ⟨present, rfl⟩ := Mudh.take_if_eq_ok.1 fourth
  refine .inr ⟨⟨version, handshake, key, previous, index, voucher⟩, rest, ⟨formed, present.symm⟩, ?_⟩
  simp [put_header_eq, Mudh.take_eq_ok.1 first, Mudh.take_number_eq_ok.1 second, Mudh.take_number_eq_ok.1 third]

theorem parse_safe (bytes : List U8) : Safe (parse_message bytes) := by
  obtain ⟨_, refused⟩ | ⟨_, _, formed, rfl⟩ := parse_cases bytes
  · exact ⟨_, refused⟩
  · exact ⟨_, parse_header formed _⟩

theorem parser_exact : ParserExact := by
  refine fun bytes ⟨header, associated, sealed⟩ => ⟨fun parsed => ?_, ?_⟩
  · obtain ⟨_, refused⟩ | ⟨_, _, formed, rfl⟩ := parse_cases bytes
    · cases refused.symm.trans parsed
    rw [parse_header formed] at parsed
    split at parsed <;> cases parsed
    exact ⟨formed, rfl, rfl, Nat.le_of_not_lt ‹_›⟩
  · dsimp only
    rintro ⟨formed, rfl, rfl, long⟩
    rw [parse_header formed, if_neg (by omega)]

theorem header_injective : HeaderInjective := fun a b formed formed' same => by
  have parsed := parse_header formed (List.replicate 16 0)
  rw [same, parse_header formed'] at parsed
  simpa using parsed.symm

/-- A header with a real first message is far within the AEAD's limit. -/
theorem first_message_short (first : Mudh.FirstMessage) : (Mudh.encode_first_message first).length ≤ 1715 := by
  obtain ⟨_, _, _, _ | _, _ | _, _⟩ := first <;> simp [Mudh.encode_first_message, Bytes.or_empty]

omit [Curve25519]
variable [Ciphers] {key : MessageKey} {plaintext ad : List U8}

/-- What `seal` writes, in parts. -/
def sealedMessage (key : MessageKey) (header : Header) (plaintext ad : List U8) : Message :=
  let output := Ciphers.encrypt (cipherOf header.version key) (Bytes.part 32 12 key) (put_header [] header ++ ad) plaintext
  ⟨header, put_header [] header, output.1 ++ output.2.toList⟩

theorem seal_eq_returns : Session.seal key header plaintext ad = .returns bytes ↔
    (plaintext.length ≤ Aead.MAX_TEXT.toNat ∧ (put_header [] header ++ ad).length ≤ Aead.MAX_TEXT.toNat) ∧
      bytes = put_header [] header ++ (sealedMessage key header plaintext ad).sealed := by
  have : Session.seal key header plaintext ad =
      Aead.append (cipherOf header.version key) (Bytes.part 32 12 key) (put_header [] header) ad plaintext := by
    simp only [Session.seal, cipherOf, decide_eq_true_eq]
    split <;> rfl
  simp only [this, Aead.append, Aead.seal_in_place, Run.provided, sealedMessage]
  split <;> simp only [*, returns_bind, panics_bind, Run.returns.injEq, List.append_assoc, and_self, true_and, false_and,
    reduceCtorEq, eq_comm (a := bytes)]

theorem open_eq (key : MessageKey) (message : Message) (ad : List U8) : Session.open key message ad = Maybe.ok_or
    (Aead.recover (cipherOf message.header.version key) (Bytes.part 32 12 key) message.associated ad message.sealed) .Decryption := by
  simp only [Session.open, cipherOf, decide_eq_true_eq]
  split <;> rfl

theorem open_cases (key : MessageKey) (message : Message) (ad : List U8) :
    Session.open key message ad = .error .Decryption ∨ ∃ plaintext, Session.open key message ad = .ok plaintext := by
  rw [open_eq]
  cases Aead.recover ..
  · exact .inl rfl
  · exact .inr ⟨_, rfl⟩

variable [Curve25519]

theorem parse_seal (formed : WellFormed header) (sealed : Session.seal key header plaintext ad = .returns bytes) :
    parse_message bytes = .returns (.ok (sealedMessage key header plaintext ad)) := by
  rw [(seal_eq_returns.1 sealed).2, parse_header formed, if_neg (by simp [sealedMessage])]
  rfl

theorem open_sealed (laws : Laws) : Session.open key (sealedMessage key header plaintext ad) ad = .ok plaintext := by
  simp [open_eq, sealedMessage, Aead.recover, laws.decrypts, Maybe.ok_or]

end Shipped.Ratchet
