import Shipped.Kemtls.Hellos

/-! # `Formats`, `MessageLength` and `Transcripts`: messages, and where each one ends -/

namespace Shipped.Kemtls
open Rust Wire

theorem Format.of {α : Type} {encode parse wire} {inRange : α → Prop}
    (encodes : ∀ value, encode value = .returns (wire value))
    (sound : ∀ bytes, Parses (fun value => inRange value ∧ bytes = wire value) (parse bytes))
    (complete : ∀ value, inRange value → parse (wire value) = .returns (.ok value))
    (isMessage : ∀ value, inRange value → IsMessage (wire value)) : Format encode parse wire inRange :=
  ⟨encodes, fun bytes => (sound bytes).safe,
    fun bytes value => ⟨(sound bytes).of_ok, fun ⟨fits, same⟩ => same ▸ complete value fits⟩,
    fun a b fits fits' same => Except.ok.inj (Run.returns.inj (by rw [← complete a fits, same, complete b fits'])),
    isMessage⟩

theorem Format.total {α : Type} {encode parse} {wire : α → List U8}
    (encodes : ∀ value, encode value = .returns (wire value))
    (sound : ∀ bytes, Parses (bytes = wire ·) (parse bytes))
    (complete : ∀ value, parse (wire value) = .returns (.ok value))
    (isMessage : ∀ value, IsMessage (wire value)) : Format encode parse wire fun _ => True :=
  .of encodes (by simpa using sound) (fun value _ => complete value) (fun value _ => isMessage value)

theorem framed_isMessage {type : U8} {body : List U8} (fits : body.length < 2 ^ 24) : IsMessage (framed type body) :=
  ⟨type, body, fits, rfl⟩

theorem formats : Formats := by
  refine ⟨fun type => ?_, ?_, ?_, ?_, ?_, ?_, ?_, ?_, ?_, ?_, fun code kem => ?_⟩
  · exact .of (by simp [message_eq]) (body_of_parses type) (fun _ => body_of_framed type) fun _ => framed_isMessage
  · exact .of client_hello_eq parse_client_hello_parses (fun _ => parse_client_hello_wire)
      fun _ ⟨_, _⟩ => framed_isMessage (by lengths)
  · exact .of server_hello_eq parse_server_hello_parses (fun _ => parse_server_hello_wire)
      fun _ (_ : _ < _) => framed_isMessage (by lengths)
  · exact .of (fun _ => certificate_eq _ _) parse_certificate_parses (fun _ => parse_certificate_wire _)
      fun _ _ => framed_isMessage (by lengths)
  · exact .of encrypted_extensions_eq parse_encrypted_extensions_parses (fun _ => parse_encrypted_extensions_wire)
      fun _ _ => framed_isMessage (by split <;> lengths)
  · exact .total (fun _ => certificate_request_eq) parse_certificate_request_parses
      (fun _ => parse_certificate_request_wire) fun _ => framed_isMessage (by lengths)
  · exact .of client_ciphertext_eq parse_client_ciphertext_parses (fun _ => parse_client_ciphertext_wire)
      fun _ _ => framed_isMessage (by lengths)
  · exact .of kem_ciphertext_eq parse_kem_ciphertext_parses (fun _ => parse_kem_ciphertext_wire)
      fun _ _ => framed_isMessage (by lengths)
  · exact .total finished_eq parse_finished_parses parse_finished_wire fun _ => framed_isMessage (by lengths)
  · exact .total key_update_eq parse_key_update_parses parse_key_update_wire fun _ => framed_isMessage (by lengths)
  · rw [kem_code_eq]
    refine ⟨fun parsed => ?_, fun same => same ▸ parse_kem_code kem⟩
    cases parsed ▸ parse_kem_checks code
    assumption

/-- Every header has a type and a length, and `message_length` goes by those. -/
theorem message_length_eq (header : Bytes 4) : ∃ first n, n < 256 ^ 3 ∧ header.toList = first :: bigEndian 3 n ∧
    ∀ type, message_length header type =
      .returns (if first = type then if n ≤ 4096 then .ok (4 + n) else .error .Oversized
        else .error .UnexpectedMessage) := by
  match header with
  | ⟨⟨[first, a, b, c]⟩, _⟩ =>
    obtain ⟨n, parsed, small, encoded⟩ := parse_number_spec .three [a, b, c] rfl
    refine ⟨first, n, small, congrArg _ encoded, fun type => ?_⟩
    have : 4 + n < USize.size := by have := usize_bounds.1; omega
    by_cases same : first = type <;> by_cases short : n ≤ 4096 <;>
      simp [message_length, require, parsed, MAX_BODY, add_usize, same, short, this]

theorem message_length_safe (header : Bytes 4) (type : U8) : Safe (message_length header type) :=
  let ⟨_, _, _, _, result⟩ := message_length_eq header
  ⟨_, result type⟩

theorem message_length_exact : MessageLength := by
  intro header type
  obtain ⟨first, n, small, encoded, result⟩ := message_length_eq header
  have accepts (length) : message_length header type = .returns (.ok length) ↔ first = type ∧ n ≤ 4096 ∧ 4 + n = length := by
    by_cases same : first = type <;> by_cases short : n ≤ 4096 <;> simp [result, same, short]
  simp only [accepts, encoded]
  refine ⟨fun length => ⟨?_, ?_⟩, ?_⟩
  · rintro ⟨rfl, short, rfl⟩
    exact ⟨n, short, rfl, rfl⟩
  · rintro ⟨m, short, rfl, same⟩
    obtain rfl := bigEndian_inj small (by omega) (List.cons.inj same).2
    exact ⟨(List.cons.inj same).1, short, rfl⟩
  · rintro _ ⟨rfl, -, rfl⟩ rest body
    constructor
    · intro parsed
      obtain ⟨fits, same⟩ := (body_of_parses _ _).of_ok parsed
      obtain ⟨length, rfl⟩ := List.append_inj (List.cons.inj same).2 (by simp)
      simp [bigEndian_inj small fits length]
      omega
    · rintro ⟨rfl, length⟩
      obtain rfl : n = body.length := by simp at length; omega
      exact body_of_framed first small

theorem transcripts : Transcripts := by
  constructor
  · have (messages : List (List U8)) : ∀ schedule, (messages.foldl absorb schedule).transcript =
        schedule.transcript ++ messages.flatten := by
      induction messages <;> simp [absorb, *]
    exact (this · new_schedule)
  · intro these
    induction these with
    | nil =>
      rintro (_ | ⟨m, _⟩) - framed same
      · rfl
      · obtain ⟨_, _, -, rfl⟩ := framed m (.head _)
        cases same
    | cons m these ih =>
      intro those framed framed' same
      obtain ⟨type, body, fits, rfl⟩ := framed m (.head _)
      obtain _ | ⟨m', those⟩ := those
      · cases same
      obtain ⟨type', body', fits', rfl⟩ := framed' m' (.head _)
      obtain ⟨rfl, tails⟩ := List.cons.inj same
      obtain ⟨rfl, later⟩ := vec_inj (W := 3) (x := these.flatten) (y := those.flatten) fits fits' tails
      rw [ih those (fun m h => framed m (.tail _ h)) (fun m h => framed' m (.tail _ h)) later]

end Shipped.Kemtls
