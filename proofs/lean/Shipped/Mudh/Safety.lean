import Shipped.Mudh.Calls

/-! # Making keys, initiating and responding do not panic -/

namespace Shipped.Mudh
open Rust Rust.Curve25519

private theorem kem_bytes_safe {bytes : List U8} (length : bytes.length = 1568) : Safe (kem_bytes bytes) := by
  simp [kem_bytes, Bytes.sized, length, Maybe.expect]

private theorem expect_safe {α : Type} : ∀ {value : Option α}, value.isSome → Safe (Maybe.expect value ())
  | some _, _ => safe_returns _

theorem key_pair_safe [Curve25519] (lifts : Lifts) (secret : Bytes 32) : Safe (key_pair secret) :=
  safe_bind (safe_bind (expect_safe (lifts secret)) fun _ _ => safe_returns _) fun _ _ => safe_returns _

theorem add_one_time_prekey_safe [Curve25519] [Kems] (lifts : Lifts) (responder : Responder) (secret : Bytes 32) :
    Safe (add_one_time_prekey responder secret) :=
  safe_bind (key_pair_safe lifts _) fun _ _ => safe_returns _

theorem kem_key_pair_safe [Kems] (lengths : KemLengths) (seed : Bytes 64) : Safe (kem_key_pair seed) :=
  safe_bind (kem_bytes_safe (lengths.key seed)) fun _ _ => safe_returns _

variable [Hashes]

theorem encapsulate_safe [Kems] (lengths : KemLengths) (pq_b : KemBytes) (m : Bytes 32) : Safe (encapsulate pq_b m) := by
  rcases valid : Kems.from_bytes .MlKem1024 pq_b.toList with _ | key <;> simp only [encapsulate, valid, Maybe.ok_or]
  · exact safe_returns _
  · exact safe_bind (kem_bytes_safe (lengths.ciphertext _ _ _ valid)) fun _ _ => safe_returns _

theorem decapsulate_safe [Kems] (lengths : KemLengths) (pair : KemKeyPair) (ct : KemBytes) (made : pair.Made) :
    Safe (decapsulate pair ct) := by
  obtain ⟨seed, made⟩ := made
  refine safe_bind (expect_safe ?_) fun _ _ => safe_returns _
  exact (kem_key_pair_eq made).1 ▸ lengths.decapsulates seed _ ct.length_toList

variable [Curve25519]

theorem sign_safe (signer : KeyPair) (message : List U8) (z : Bytes 64) : Safe (sign signer message z) := ⟨_, rfl⟩

theorem initiator_agreement_safe (ik_a ek_a ik_b spk_b opk_b kem info) :
    Safe (initiator_agreement ik_a ek_a ik_b spk_b opk_b kem info) := by
  cases opk_b <;> exact ⟨_, rfl⟩

theorem responder_agreement_safe (ik_b spk_b opk_b ik_a ek_a kem info) :
    Safe (responder_agreement ik_b spk_b opk_b ik_a ek_a kem info) := by
  cases opk_b <;> exact ⟨_, rfl⟩

variable [Kems]

theorem confirm_safe (lengths : KemLengths) (responder : Responder) (first : FirstMessage) (info : List U8)
    (made : responder.Made) : Safe (confirm responder first info) := by
  unfold confirm
  split
  · exact safe_returns _
  rcases found : find_signed responder first.signed with _ | prekey <;> simp only [Maybe.ok_or]
  · exact safe_returns _
  split
  · exact safe_returns _
  refine safe_bind ?_ fun _ _ => safe_bind (responder_agreement_safe ..) fun _ _ => ?_
  · split
    next pair =>
      have kem := (made.prekeys _ (find_signed_mem found)).kem _ (Prod.mk.inj pair).1
      exact safe_bind (decapsulate_safe lengths _ _ kem) fun _ _ => safe_returns _
    next => exact safe_returns _
  · repeat' split
    all_goals exact safe_returns _

theorem respond_safe (lengths : KemLengths) (responder : Responder) (first : FirstMessage) (info : List U8)
    (made : responder.Made) : Safe (respond responder first info) :=
  safe_bind (confirm_safe lengths _ _ _ made) fun | .error _, _ | .ok _, _ => safe_returns _

theorem initiate_safe (lifts : Lifts) (lengths : KemLengths) (ik_a bundle protocol info seed) :
    Safe (initiate ik_a bundle protocol info seed) := by
  unfold initiate
  split
  · exact safe_returns _
  refine safe_bind (key_pair_safe lifts _) fun _ _ => safe_bind ?_ fun
    | .error _, _ => safe_returns _
    | .ok _, _ => safe_bind (initiator_agreement_safe ..) fun | .error _, _ | .ok _, _ => safe_returns _
  unfold kem_part
  split
  · exact safe_bind (encapsulate_safe lengths ..) fun | .error _, _ | .ok _, _ => safe_returns _
  · exact safe_returns _

theorem signed_prekey_safe (lifts : Lifts) (lengths : KemLengths) (ik_b protocol seed) : Safe (signed_prekey ik_b protocol seed) := by
  refine safe_bind (key_pair_safe lifts _) fun _ _ => safe_bind (sign_safe ..) fun _ _ => safe_bind ?_ fun _ _ => safe_returns _
  split
  · exact safe_bind (kem_key_pair_safe lengths _) fun _ _ => safe_bind (sign_safe ..) fun _ _ => safe_returns _
  · exact safe_returns _

theorem new_responder_safe (lifts : Lifts) (lengths : KemLengths) (identity protocol seed) : Safe (new_responder identity protocol seed) :=
  safe_bind (signed_prekey_safe lifts lengths ..) fun _ _ => safe_returns _

theorem rotate_safe (lifts : Lifts) (lengths : KemLengths) (responder seed) : Safe (rotate responder seed) :=
  safe_bind (signed_prekey_safe lifts lengths ..) fun _ _ => safe_returns _

end Shipped.Mudh
