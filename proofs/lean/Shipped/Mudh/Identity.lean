import Shipped.Mudh.Group

/-! # What an application's signature covers, that it verifies, and what a fingerprint hashes -/

namespace Shipped.Mudh
open Rust

private theorem message_statement_eq (context message : List U8) :
    message_statement context message = framed MESSAGE_LABEL ++ framed context ++ message := by
  simp [message_statement, statement, framed]

private theorem fold_repeat {α σ : Type} (round : σ → σ) (items : List α) (state : σ) :
    Op.fold items state (fun state _ => .returns (round state)) = .returns (Nat.repeat round items.length state) := by
  have commutes (n : Nat) (state : σ) : Nat.repeat round n (round state) = round (Nat.repeat round n state) := by
    induction n <;> simp [Nat.repeat, *]
  induction items generalizing state <;> simp [Op.fold, Nat.repeat, *]

variable [Hashes]

theorem fingerprints : Fingerprints where
  value key name := by
    have rounds : (Op.range 0 FINGERPRINT_ROUNDS).length = 4096 := (List.length_map _).trans List.length_range'
    have label : ascii "skye-crypto safety number v1" = [115, 107, 121, 101, 45, 99, 114, 121, 112, 116, 111, 32,
        115, 97, 102, 101, 116, 121, 32, 110, 117, 109, 98, 101, 114, 32, 118, 49] := by decide +kernel
    simp only [fingerprint, fold_repeat, rounds, returns_bind, fingerprint_input, framed, label, statement, Hash.sha512,
      List.flatten_cons, List.flatten_nil, List.append_nil, List.append_assoc]
  injective _ _ _ _ := by simp only [fingerprint_input, List.append_assoc, List.append_right_inj, field_inj, imp_self]

variable [Curve25519]

theorem statements : Signatures where
  statement := message_statement_eq
  sign _ _ _ _ := rfl
  verify _ _ _ _ := rfl
  no_panic _ _ _ _ := ⟨_, rfl⟩
  injective _ _ _ _ fits fits' := by
    simp only [message_statement_eq, List.append_assoc, List.append_right_inj]
    simp only [framed, List.append_assoc, field_inj, framed_inj fits fits', imp_self]
  not_prekey _ _ _ label listed same := by
    have lengths : ∀ label ∈ [SPK_LABEL, PQPK_LABEL], Bytes.length_prefix MESSAGE_LABEL ≠ Bytes.length_prefix label := by decide +kernel
    exact lengths label listed (field_inj.1 same).1
  purpose := by decide +kernel

theorem verifies [Kems] [Algebra] (codecs : Codecs) : SignaturesVerify :=
  fun _ _ _ _ made => ⟨_, rfl, verify_sign codecs (z := stretch 64 _ MESSAGE_LABEL) made rfl⟩

end Shipped.Mudh
