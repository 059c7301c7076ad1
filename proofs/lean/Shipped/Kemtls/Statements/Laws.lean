import Shipped.Terms
import Spec.Shipped.Kemtls

/-! # The laws of the primitives

SHA-256, HMAC and HKDF have none. X-Wing counts as one more parameter set of ML-KEM. -/

namespace Shipped.Kemtls
open Rust

section
variable [Kems]

/-- A generated encapsulation key passes FIPS 203's checks. -/
def GeneratedKeysAreValid : Prop :=
  ∀ set seed, (Kems.from_bytes set (Kems.public_bytes (Kems.from_seed set seed))).isSome

/-- No valid key and no ciphertext is longer than ML-KEM-1024's. -/
def KemLengths : Prop :=
  ∀ set bytes key, Kems.from_bytes set bytes = some key →
    bytes.length ≤ 1568 ∧ ∀ coins, (Kems.encapsulate key coins).1.length ≤ 1568

/-- The KEM is correct for these keys and coins. That fails with a tiny probability, so it is no law. -/
def Decapsulates (sk : Kems.Private) (pk : Kems.Public) (coins : Bytes 32) : Prop :=
  Kems.decapsulate sk (Kems.encapsulate pk coins).1 = some (Kems.encapsulate pk coins).2

end

section
variable [Ciphers]

/-- Without its tag, a ciphertext is as long as its plaintext. -/
def SealingKeepsLength : Prop := ∀ key nonce ad text, (Ciphers.encrypt key nonce ad text).1.length = text.length

/-- What a ciphertext opens to is as long as it. -/
def OpeningKeepsLength : Prop :=
  ∀ key nonce ad sealed tag text, Ciphers.decrypt key nonce ad sealed tag = some text → text.length = sealed.length

/-- Opening gives what was sealed, within the ciphers' limit. -/
def AeadIsCorrect : Prop :=
  ∀ key nonce ad text, ad.length ≤ Aead.MAX_TEXT.toNat → text.length ≤ Aead.MAX_TEXT.toNat →
    Ciphers.decrypt key nonce ad (Ciphers.encrypt key nonce ad text).1 (Ciphers.encrypt key nonce ad text).2 = some text

end

end Shipped.Kemtls
