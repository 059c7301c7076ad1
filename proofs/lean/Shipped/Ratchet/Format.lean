import Shipped.Mudh.Format
import Shipped.Ratchet.Statements

/-! # The parser of messages accepts exactly what `put_header` and `seal` write, and never panics -/

namespace Shipped.Ratchet
open Rust Session

/-- What precedes the ratchet key. -/
def opening : Option (List U8) → List U8
  | none => (Mudh.prefix .Message).toList
  | some first => (Mudh.prefix .OpeningMessage).toList ++ first

theorem put_header_eq (header : Header) : put_header [] header = opening header.handshake ++
    (header.key.toList ++ ((U64.to_be_bytes header.previous).toList ++ (U64.to_be_bytes header.index).toList)) := by
  obtain ⟨_ | _, _⟩ := header <;> simp [put_header, opening]

theorem take_handshake_safe (bytes : List U8) : Safe (take_handshake bytes) := by
  refine safe_bind (Mudh.after_prefix_safe ..) fun found _ => ?_
  cases found
  · exact safe_bind (Mudh.after_prefix_safe ..) fun found _ => by cases found <;> exact safe_returns _
  · exact safe_bind (Mudh.take_first_message_safe _) fun ⟨found, _⟩ _ => by cases found <;> exact safe_returns _

variable [Curve25519] {header : Header} {bytes : List U8}

theorem take_handshake_ok {handshake : Option (List U8)} {rest : List U8}
    (took : take_handshake bytes = .returns (.ok handshake, rest)) :
    (∀ wire, handshake = some wire → ∃ first, wire = Mudh.encode_first_message first) ∧ bytes = opening handshake ++ rest := by
  obtain ⟨_ | _, opened, took⟩ := bind_eq_returns.1 took
  · obtain ⟨_ | _, plain, took⟩ := bind_eq_returns.1 took <;> cases took
    exact ⟨nofun, Mudh.after_prefix_eq_ok.1 plain⟩
  · obtain ⟨⟨_ | _, _⟩, first, took⟩ := bind_eq_returns.1 took <;> cases took
    obtain ⟨encoded, rfl⟩ := Mudh.take_first_message_eq_ok.1 first
    exact ⟨fun _ same => Option.some.inj same ▸ encoded, by simp [Mudh.after_prefix_eq_ok.1 opened, opening]⟩

theorem parse_header (formed : WellFormed header) (sealed : List U8) :
    parse_message (put_header [] header ++ sealed) =
      .returns (if sealed.length < 16 then .error .Truncated else .ok ⟨header, put_header [] header, sealed⟩) := by
  have took (rest : List U8) : take_handshake (opening header.handshake ++ rest) = .returns (.ok header.handshake, rest) := by
    cases present : header.handshake with
    | none => simp [take_handshake, opening, Mudh.after_prefix_other (kind := .OpeningMessage) (other := .Message) nofun]
    | some wire =>
      obtain ⟨first, rfl⟩ := formed wire present
      simp [take_handshake, opening]
  have front : take_handshake (put_header [] header ++ sealed) = .returns (.ok header.handshake, header.key.toList ++
      ((U64.to_be_bytes header.previous).toList ++ ((U64.to_be_bytes header.index).toList ++ sealed))) := by
    simp only [put_header_eq, List.append_assoc, took]
  simp only [parse_message, front, returns_bind, Mudh.take_append, Mudh.take_number_append, decide_eq_true_eq]
  split <;> simp [sub_usize, Op.slice, Op.length]

theorem parse_cases (bytes : List U8) : (∃ error, parse_message bytes = .returns (.error error)) ∨
    ∃ header sealed, WellFormed header ∧ bytes = put_header [] header ++ sealed := by
  obtain ⟨⟨error | handshake, rest⟩, took⟩ := take_handshake_safe bytes
  · exact .inl ⟨error, by simp only [parse_message, took, returns_bind]⟩
  rcases first : Mudh.take 32 rest with ⟨error | key, rest⟩
  · exact .inl ⟨error, by simp only [parse_message, took, returns_bind, first]⟩
  rcases second : Mudh.take_number rest with ⟨error | previous, rest⟩
  · exact .inl ⟨error, by simp only [parse_message, took, returns_bind, first, second]⟩
  rcases third : Mudh.take_number rest with ⟨error | index, rest⟩
  · exact .inl ⟨error, by simp only [parse_message, took, returns_bind, first, second, third]⟩
  obtain ⟨formed, rfl⟩ := take_handshake_ok took
  refine .inr ⟨⟨handshake, key, previous, index⟩, rest, formed, ?_⟩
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
variable [Ciphers] {key : MessageKey} {plaintext : List U8}

/-- What `seal` writes, in parts. -/
def sealedMessage (key : MessageKey) (header : Header) (plaintext : List U8) : Message :=
  let output := Ciphers.encrypt (.aes256Gcm (Bytes.part 0 32 key)) (Bytes.part 32 12 key) (put_header [] header) plaintext
  ⟨header, put_header [] header, output.1 ++ output.2.toList⟩

theorem seal_eq_returns : Session.seal key header plaintext = .returns bytes ↔
    (plaintext.length ≤ Aead.MAX_TEXT.toNat ∧ (put_header [] header).length ≤ Aead.MAX_TEXT.toNat) ∧
      bytes = put_header [] header ++ (sealedMessage key header plaintext).sealed := by
  simp only [Session.seal, Aead.seal_once, Aead.seal_in_place, Run.provided, sealedMessage, Vec.with_capacity]
  split <;> simp only [*, returns_bind, panics_bind, Run.returns.injEq, List.append_assoc, and_self, true_and, false_and,
    reduceCtorEq, eq_comm (a := bytes)]

variable [Curve25519]

theorem parse_seal (formed : WellFormed header) (sealed : Session.seal key header plaintext = .returns bytes) :
    parse_message bytes = .returns (.ok (sealedMessage key header plaintext)) := by
  rw [(seal_eq_returns.1 sealed).2, parse_header formed, if_neg (by simp [sealedMessage])]
  rfl

theorem open_sealed (laws : Laws) : Session.open key (sealedMessage key header plaintext) = .ok plaintext := by
  simp [Session.open, sealedMessage, Aead.open_once, laws.decrypts, Maybe.ok_or]

end Shipped.Ratchet
