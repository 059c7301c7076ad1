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

/-- A pair without a seed, whose key is one byte 32 times. -/
def pair (byte : U8) : PrivateKey :=
  let key := Bytes.repeated 32 byte
  ⟨key, .MlKem768, key.toList, Hash.sha256 [key.toList], key⟩

theorem paired (byte : U8) : Paired (pair byte) := by
  have valid : Kems.from_bytes (parameters .MlKem768) (Kems.public_bytes (pair byte).unpacked) =
      some (Bytes.repeated 32 byte) := sized_toList _
  refine ⟨.MlKem768, (pair byte).unpacked, ?_⟩
  simp only [key_pair, public_key, unpack, valid]
  rfl

/-- The server has key 1, and admits one client, with key 2 or without a key. A client that falls back holds key 3.
The two prefer different suites and protocols. -/
def parties (fellBack isMutual : Bool) : Parties where
  client :=
    { config := ⟨(pair (if fellBack then 3 else 1)).public, if isMutual then some (pair 2) else none,
        [.Aes128Gcm, .ChaCha20Poly1305], .XWing, [[5], [6, 7]], fellBack⟩
      trust := ⟨fun key => key.bytes = (pair 1).public.bytes⟩
      seed := Bytes.repeated 128 3
      coins := Bytes.repeated 32 5 }
  server :=
    { config := ⟨[pair 1], [.ChaCha20Poly1305, .Aes128Gcm], !isMutual, [[8], [6, 7], [5]], some (pair 1)⟩
      policy := ⟨fun key => key.bytes = (pair 2).public.bytes⟩
      seed := Bytes.repeated 96 4 }
  sk_S := pair 1
  fellBack
  suite := .ChaCha20Poly1305
  protocol := [6, 7]

theorem parties_match (fellBack isMutual : Bool) : (parties fellBack isMutual).Match where
  paired := paired _
  flow := by
    cases fellBack
    · exact Parties.KeyIsCurrent.mk rfl (List.find?_cons_of_pos (decide_eq_true rfl)) (decapsulates _ _)
    · have other : (pair 1).public.fingerprint ≠ (pair 3).public.fingerprint := by decide +kernel
      exact Parties.KeyIsOutdated.mk (paired _).checked.1 (List.forall_mem_singleton.2 other) rfl rfl
        (by simp [parties]) (decapsulates _ _)
  suite := rfl
  names := by simp [AreNames, parties]
  protocol := rfl
  short := show 2 * 2 + 5 ≤ 800 by decide
  anonymous := by cases isMutual <;> simp [parties]
  identity := by
    cases isMutual <;> rintro _ ⟨⟩
    exact ⟨paired _, by simp [parties]⟩
  ss_e := by
    intro pk_e valid
    obtain rfl := Vector.toList_inj.1 (sized_eq_some.1 valid)
    exact decapsulates _ _
  ss_C := by
    cases isMutual <;> rintro _ ⟨⟩
    exact decapsulates _ _

theorem satisfiable : Satisfiable := by
  refine ⟨hashes, kems, ciphers, generates, bounds, fun _ _ _ _ => rfl, ?_, fun _ _ _ _ _ _ => if_pos rfl,
    fun fellBack isMutual => ⟨parties fellBack isMutual, rfl, by cases isMutual <;> rfl, List.cons_ne_nil _ _,
      show Kem.XWing ≠ .MlKem768 by decide, parties_match _ _, handshakes_agree generates bounds _ (parties_match _ _)⟩⟩
  intro _ _ _ _ _ _ opened
  rw [Option.some.inj (Option.ite_none_right_eq_some.1 opened).2]

end Shipped.Kemtls.Toy
