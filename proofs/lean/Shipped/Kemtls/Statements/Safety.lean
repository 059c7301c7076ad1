import Shipped.Kemtls.Statements.Laws

/-! # No panic

The crate also calls `require`, `public_key`, `key_pair`, `kem_code`, `parse_kem`, `server_start`, `client_expects`,
`server_expects`, `protection`, `updated` and `record_header`. They are not `Run`s, as they contain no operation that
could panic. `Formats` covers the other parsers and encoders. -/

namespace Shipped.Kemtls
open Rust

/-- For every state, reachable or not, and whatever the primitives return. -/
def HandshakeIsSafe [Hashes] [Kems] : Prop :=
  (∀ config seed coins, Safe (client_start config seed coins)) ∧
  (∀ client trust bytes, Safe (client_receive client trust bytes)) ∧
  (∀ server policy bytes, Safe (server_receive server policy bytes)) ∧
  (∀ header expected, Safe (message_length header expected))

/-- For names and labels of any length. -/
def OptionsAreSafe [Hashes] : Prop :=
  (∀ names, Safe (protocol_list names)) ∧
  (∀ bytes, Safe (parse_protocol_list bytes)) ∧
  (∀ own list, Safe (choose_protocol own list)) ∧
  (∀ ems label context output, Safe (export_key ems label context output))

def KeysAreSafe [Hashes] [Kems] : Prop := GeneratedKeysAreValid → ∀ kem seed, Safe (private_key kem seed)

/-- `protect`'s caller keeps the content to 2^14 bytes, and the record's number far below the bound here. -/
def RecordsAreSafe [Ciphers] : Prop :=
  (∀ header, Safe (fragment_length header)) ∧
  (∀ ask, Safe (key_update ask)) ∧
  (∀ bytes, Safe (parse_key_update bytes)) ∧
  (OpeningKeepsLength → ∀ key header fragment, Safe (unprotect key header fragment)) ∧
  (SealingKeepsLength → ∀ (key : Protection) type (content out : List U8),
    content.length ≤ 2 ^ 14 → key.sequence.toNat + 1 < 2 ^ 64 → Safe (protect key type content out))

end Shipped.Kemtls
