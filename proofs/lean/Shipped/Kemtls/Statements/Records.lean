import Shipped.Kemtls.Statements.Derivation

/-! # Records -/

namespace Shipped.Kemtls
open Rust Design

/-- A traffic secret gives the key, the IV and the next secret, each under its own label. -/
def RecordKeys [Hashes] : Prop :=
  (∀ suite secret, protection suite secret =
    { suite, secret, sequence := 0, iv := expand 12 secret .iv []
      cipher := match suite with
        | .Aes128Gcm => .Aes (.aes128Gcm (expand 16 secret .key []))
        | .ChaCha20Poly1305 => .ChaCha (.chaCha20Poly1305 (expand 32 secret .key [])) }) ∧
  ∀ key, updated key = protection key.suite (expand 32 key.secret .trafficUpd [])

/-- Each record is sealed and opened under the nonce of its number, with its header as associated data. The number
then rises by one, and no two numbers share a nonce. -/
def Nonces [Ciphers] : Prop :=
  (∀ iv a b, recordNonce iv a = recordNonce iv b → a = b) ∧
  (SealingKeepsLength → ∀ (key : Protection) type (content out : List U8),
    content.length ≤ 2 ^ 14 → key.sequence.toNat + 1 < 2 ^ 64 →
    let header := Wire.recordHeader 23 (content.length + 17)
    let sealed := Ciphers.encrypt (aeadKey key.cipher) (recordNonce key.iv key.sequence) header (content ++ [type])
    protect key type content out =
      .returns ({ key with sequence := key.sequence + 1 }, out ++ header ++ sealed.1 ++ sealed.2.toList)) ∧
  (OpeningKeepsLength → ∀ key header fragment type length next buffer,
    unprotect key header fragment = .returns (.ok (type, length), next, buffer) →
    key.sequence.toNat < 2 ^ 24 ∧ next = { key with sequence := key.sequence + 1 } ∧
    ∃ sealed tag padding, fragment = sealed ++ tag.toList ∧
      Ciphers.decrypt (aeadKey key.cipher) (recordNonce key.iv key.sequence) header.toList sealed tag =
        some (buffer.take length ++ type :: List.replicate padding 0))

/-- What happens in one direction of a connection. -/
inductive Traffic where
  | record (type : U8) (content : List U8)
  | update

/-- Each record within the limits has the header that the receiver needs to find its end, and opens to its type and
content. No type is 0, which is padding. -/
def Delivers [Hashes] [Ciphers] : (sender receiver : Protection) → List Traffic → Prop
  | _, _, [] => True
  | sender, receiver, .update :: later => Delivers (updated sender) (updated receiver) later
  | sender, receiver, .record type content :: later =>
    type ≠ 0 → content.length ≤ 2 ^ 14 → sender.sequence.toNat < 2 ^ 24 →
    ∃ (header : Bytes 5) (fragment rest : List U8) (sender' receiver' : Protection),
      (∀ out, protect sender type content out = .returns (sender', out ++ header.toList ++ fragment)) ∧
      fragment_length header = .returns (.ok fragment.length) ∧
      unprotect receiver header fragment = .returns (.ok (type, content.length), receiver', content ++ rest) ∧
      Delivers sender' receiver' later

def RecordsAgree [Hashes] [Ciphers] : Prop :=
  SealingKeepsLength → AeadIsCorrect → ∀ suite secret traffic,
    Delivers (protection suite secret) (protection suite secret) traffic

/-- Which records are taken. The crate passes its own state as the flags, which is not proved. -/
structure Gates : Prop where
  safe : ∀ type content established within, Safe (classify type content established within)
  /-- Data is given out only after the handshake, and never from within a message. -/
  data : ∀ type content established within,
    classify type content established within = .returns (.ok .Data) → type = 23 ∧ established ∧ !within
  /-- Only data may be empty. -/
  empty : ∀ type established within, type ≠ 23 → classify type [] established within = .returns (.error .UnexpectedMessage)
  /-- Once there is a key, the only record taken in the clear is an alert to a server that waits for CF. -/
  clear : ∀ type waiting, is_protected type true waiting = .ok false → type = 21 ∧ waiting
  /-- Only EE, CR and SKC may share a record with what follows. -/
  boundary : ∀ type rest, check_rest type rest = .ok () ↔ (type = 8 ∨ type = 13 ∨ type = 224) ∨ rest = []
  /-- A key that is not spent has room for a record and then for its KeyUpdate. -/
  room : ∀ key, is_spent key = false → key.sequence.toNat + 2 ≤ 2 ^ 24

end Shipped.Kemtls
