import Shipped.Kemtls.Agreement

/-! # `Satisfiable`: toy primitives meet every law, and two parties meet every hypothesis

The toys hide nothing. They only show that no theorem is vacuous. -/

namespace Shipped.Kemtls.Toy
open Rust

/-- The sum of the bytes, `n` times. -/
def digest (n : Nat) (bytes : List U8) : Bytes n := Vector.replicate n (bytes.foldl (· + ·) 0)

scoped instance hashes : Hashes where
  sha256 := digest 32
  sha512 := digest 64
  hmac key text := digest 32 (key ++ text)
  expand n key info := digest n (key.toList ++ info)

/-- Both halves of a key are the same 32 bytes. A ciphertext is the coins, and the secret is their XOR with the key. -/
scoped instance kems : Kems where
  Public := Bytes 32
  Private := Bytes 32
  from_bytes _ := Bytes.sized 32
  encapsulate key coins := (coins.toList, Bytes.xor key coins)
  from_seed _ seed := Bytes.part 0 32 seed
  public_bytes key := key.toList
  decapsulate key sent := (Bytes.sized 32 sent).map (Bytes.xor key)

/-- The text goes in the clear, with a checksum. -/
scoped instance ciphers : Ciphers where
  encrypt _ _ ad text := (text, digest 16 (ad ++ text))
  decrypt _ _ ad text tag := if tag = digest 16 (ad ++ text) then some text else none

theorem generates : GeneratedKeysAreValid := fun _ _ => congrArg Option.isSome (sized_toList _)

theorem bounds : KemLengths := by
  intro _ bytes key valid
  obtain rfl := sized_eq_some.1 valid
  have (field : Bytes 32) : field.toList.length ≤ 1568 := by simp
  exact ⟨this _, this⟩

theorem decapsulates (key coins : Bytes 32) : Decapsulates key key coins :=
  congrArg (Option.map (Bytes.xor key)) (sized_toList coins)

def pair (seed : Bytes 64) : PrivateKey :=
  let key := Bytes.part 0 32 seed
  ⟨seed, key, .MlKem768, key.toList, Hash.sha256 [key.toList], key⟩

theorem generated (seed : Bytes 64) : Generated (pair seed) := by
  have valid : Kems.from_bytes (parameters .MlKem768) (Kems.public_bytes (Kems.from_seed (parameters .MlKem768) seed)) =
      some (Bytes.part 0 32 seed) := sized_toList _
  refine ⟨.MlKem768, seed, ?_⟩
  simp only [private_key, public_key, unpack, valid]
  rfl

/-- The server admits one client, with a key or without. The two prefer different suites. -/
def parties (isMutual : Bool) : Parties :=
  let sk_S := pair (Bytes.repeated 64 1)
  let sk_C := pair (Bytes.repeated 64 2)
  { client := ⟨sk_S.public, if isMutual then some sk_C else none, [.Aes128Gcm, .ChaCha20Poly1305]⟩
    clientSeed := Bytes.repeated 128 3
    server := ⟨[sk_S], [.ChaCha20Poly1305, .Aes128Gcm], !isMutual⟩
    policy := ⟨fun key => key.bytes = sk_C.public.bytes⟩
    serverSeed := Bytes.repeated 96 4
    sk_S
    suite := .ChaCha20Poly1305 }

theorem parties_match (isMutual : Bool) : (parties isMutual).Match where
  serverKey := ⟨generated _, rfl⟩
  named := List.find?_cons_of_pos (decide_eq_true rfl)
  suite := rfl
  fewSuites := show 2 ≤ 256 by decide
  anonymous := by cases isMutual <;> simp [parties]
  identity := by
    cases isMutual <;> rintro _ ⟨⟩
    exact ⟨generated _, by simp [parties]⟩
  ss_S := decapsulates _ _
  ss_e := by
    intro pk_e valid
    obtain rfl := Vector.toList_inj.1 (sized_eq_some.1 valid)
    exact decapsulates _ _
  ss_C := by
    cases isMutual <;> rintro _ ⟨⟩
    exact decapsulates _ _

theorem satisfiable : Satisfiable := by
  refine ⟨hashes, kems, ciphers, generates, bounds, fun _ _ _ _ => rfl, ?_, fun _ _ _ _ _ _ => if_pos rfl, fun isMutual =>
    ⟨parties isMutual, by cases isMutual <;> rfl, parties_match _, handshakes_agree generates bounds _ (parties_match _)⟩⟩
  intro _ _ _ _ _ _ opened
  rw [Option.some.inj (Option.ite_none_right_eq_some.1 opened).2]

end Shipped.Kemtls.Toy
