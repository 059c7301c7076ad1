import Shipped.Kemtls.Statements.Wire

/-! # Formats -/

namespace Shipped.Kemtls
open Rust

/-- The encoder writes `wire`, and the parser accepts exactly the `wire` of the values whose lengths fit their fields. -/
structure Format {α : Type} (encode : α → Run (List U8)) (parse : List U8 → Run (Except Abort α))
    (wire : α → List U8) (inRange : α → Prop) : Prop where
  encodes : ∀ value, encode value = .returns (wire value)
  safe : ∀ bytes, Safe (parse bytes)
  parses : ∀ bytes value, parse bytes = .returns (.ok value) ↔ inRange value ∧ bytes = wire value
  injective : ∀ a b, inRange a → inRange b → wire a = wire b → a = b
  isMessage : ∀ value, inRange value → Wire.IsMessage (wire value)

def Formats : Prop :=
  (∀ type, Format (message type [·]) (body_of type) (Wire.framed type) (·.length < 2 ^ 24)) ∧
  Format client_hello parse_client_hello Wire.CH (·.InRange) ∧
  Format server_hello parse_server_hello Wire.SH (·.InRange) ∧
  Format (fun key => certificate key.1 key.2) parse_certificate (fun key => Wire.Certificate key.1 key.2)
    (11 + ·.2.length < 2 ^ 24) ∧
  Format encrypted_extensions parse_encrypted_extensions Wire.EE (·.length < 256) ∧
  Format (fun _ => certificate_request) parse_certificate_request (fun _ => Wire.CR) (fun _ => True) ∧
  Format client_ciphertext parse_client_ciphertext Wire.CKC (·.length < 2 ^ 16) ∧
  Format kem_ciphertext parse_kem_ciphertext Wire.SKC (·.length < 2 ^ 16) ∧
  Format finished parse_finished Wire.Finished (fun _ => True) ∧
  Format key_update parse_key_update Wire.KeyUpdate (fun _ => True) ∧
  ∀ code kem, parse_kem code = .ok kem ↔ code = kem_code kem

/-- The same for the list of protocols in CH, which is no message. -/
def ProtocolLists : Prop :=
  (∀ names, protocol_list names = .returns (Wire.protocolList names)) ∧
  (∀ bytes names, parse_protocol_list bytes = .returns (.ok names) ↔ AreNames names ∧ bytes = Wire.protocolList names) ∧
  ∀ a b, AreNames a → AreNames b → Wire.protocolList a = Wire.protocolList b → a = b

/-- Of the bytes that start with a header, `body_of` accepts exactly those of the length that `message_length` gives.
`message_length` refuses another type, and a body above 4,096 bytes. -/
def MessageLength : Prop :=
  ∀ (header : Bytes 4) type,
    (∀ length, message_length header type = .returns (.ok length) ↔
      ∃ n ≤ 4096, length = 4 + n ∧ header.toList = type :: Wire.bigEndian 3 n) ∧
    ∀ length, message_length header type = .returns (.ok length) → ∀ rest body,
      body_of type (header.toList ++ rest) = .returns (.ok body) ↔ body = rest ∧ (header.toList ++ rest).length = length

/-- The types are those of alerts, of handshake messages and of protected records. -/
def RecordHeaders : Prop :=
  (∀ type length, (record_header type length).toList = Wire.recordHeader type length) ∧
  ∀ header length, fragment_length header = .returns (.ok length) ↔
    ∃ type, header = record_header type length ∧
      ((type = 21 ∨ type = 22) ∧ length ≤ 2 ^ 14 ∨ type = 23 ∧ length ≤ 2 ^ 14 + 256)

end Shipped.Kemtls
