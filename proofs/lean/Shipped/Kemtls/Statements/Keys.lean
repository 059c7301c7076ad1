import Shipped.Kemtls.Statements.Handshake

/-! # Long-term keys -/

namespace Shipped.Kemtls
open Rust Design

variable [Hashes] [Kems]

/-- The bytes pass the KEM's checks, and unpack to this key. -/
def PublicKey.IsValid (key : PublicKey) : Prop := Kems.from_bytes (parameterSet key.kem) key.bytes = some key.unpacked

/-- A key from a certificate is valid, has its true fingerprint, and was admitted. -/
def Admission.Accepted (judge : Admission) (key : PublicKey) : Prop :=
  11 + key.bytes.length < 2 ^ 24 ∧ key.IsValid ∧ key.fingerprint = Hashes.sha256 key.bytes ∧ judge.admits key

/-- The pair came from `key_pair`, as all the crate's do. It need have no seed. -/
def Paired (key : PrivateKey) : Prop := ∃ kem unpacked, key_pair kem unpacked = .ok key

def SeededKeysArePaired : Prop := ∀ kem seed key, private_key kem seed = .returns key → Paired key

end Shipped.Kemtls
