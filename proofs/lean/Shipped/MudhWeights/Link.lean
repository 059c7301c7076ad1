import Shipped.Mudh.Encodings
import Shipped.Mudh.Group
import Shipped.MudhWeights.Statements

/-! # Both shipped roles compute the game's Z, and give HKDF the game's inputs -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh

variable [Curve25519]

theorem hkdfBytes_injective (encodes : Function.Injective encode_point) : Function.Injective hkdfBytes := by
  rintro ⟨z, keys, tag, kem, info⟩ ⟨z', keys', tag', kem', info'⟩ same
  have fits (tag : Bool) : Fits (if tag then CONFIRM_LABEL else KEY_LABEL) := injective.labels.2 _ (by cases tag <;> simp)
  have differ : KEY_LABEL ≠ CONFIRM_LABEL := fun h => by simpa [h] using injective.labels.1
  obtain ⟨points, secrets⟩ := injective.ikm _ _ _ _ (Prod.mk.inj same).1
  obtain ⟨labels, rfl, bindings, rfl⟩ := injective.info _ _ _ _ _ _ _ _ (fits _) (fits _) (Prod.mk.inj same).2
  obtain rfl : tag = tag' := by cases tag <;> cases tag' <;> simp [differ, differ.symm] at labels ⊢
  obtain rfl : kem = kem' := by
    rcases kem with _ | ⟨_, _⟩ <;> rcases kem' with _ | ⟨_, _⟩ <;> cases secrets <;> cases bindings <;> rfl
  rw [encodes points]

variable [Algebra] [Logarithm]

theorem keyLog_checked {key : PublicKey} (checked : key.Checked) : keyLog key.bytes = log key.point := by
  rw [keyLog, checked.2.2, Option.getD_some]

variable [Kems]

theorem log_made (codecs : Codecs) {pair : KeyPair} (made : pair.Made) : log pair.«public».point = pair.logarithm := by
  rw [made.point codecs, Logarithm.log_base]

theorem keyLog_made (codecs : Codecs) {pair : KeyPair} (made : pair.Made) : keyLog pair.«public».bytes = pair.logarithm := by
  rw [keyLog_checked (made.checked codecs), log_made codecs made]

variable [Hashes]

omit [Kems] in
private theorem schedule_eq {keys : Keys} (kem : Option KemSecret) (info : List U8) {ks : List Scalar} {ps : List Point}
    (lengths : ks.length = ps.length)
    (same : dot ks (ps.map log) = dot ([1, 2, 3, 4].map (weight keys.bytes)) ((terms keys).map fun term => keyLog term.1 * keyLog term.2)) :
    ((weighted_sum ks ps).bind fun sum => .returns (schedule keys kem info sum)) = .returns (session keys kem info) := by
  have z : clear_cofactor (sum (ks.zip ps)) =
      shared ofBytes keys ([1, 2, 3, 4].map fun i => (Hashes.sha256 (Hashed.weight keys i).bytes).toList) := by
    simp only [Logarithm.cleared, Logarithm.log_sum, same, shared, List.map_cons, List.map_nil, inputs.weight]
  simp only [weighted_sum, provided_pos lengths, returns_bind, schedule, session, z, Algebra.equal_iff, hkdfBytes, if_true,
    Bool.false_eq_true, if_false]

theorem faithful (codecs : Codecs) : Faithful where
  initiator ik_a ek_a ik_b spk_b opk_b kem info made_ik made_ek checked_ik checked_spk checked_opk := by
    rw [inputs.initiator]
    rcases opk_b with _ | opk <;> simp only [initiator_sum, mul_scalar, add_scalar, returns_bind] <;>
      refine schedule_eq kem info rfl ?_ <;> generalize weight (Keys.bytes _) = a <;>
      simp only [terms, Keys.of, Option.map, Option.toList, List.map, List.cons_append, List.nil_append, dot, scalar,
        Algebra.plus_eq, Algebra.times_eq, keyLog_made codecs made_ik, keyLog_made codecs made_ek, keyLog_checked checked_ik,
        keyLog_checked checked_spk]
    · grind only
    · rw [keyLog_checked (checked_opk _ rfl)]
      grind only
  responder ik_b spk_b opk_b ik_a ek_a kem info made_ik made_spk made_opk checked_ik checked_ek := by
    rw [inputs.responder]
    rcases opk_b with _ | opk <;> simp only [responder_sum, mul_scalar, add_scalar, returns_bind] <;>
      refine schedule_eq kem info rfl ?_ <;> generalize weight (Keys.bytes _) = a <;>
      simp only [terms, Keys.of, Option.map, Option.toList, List.map, List.cons_append, List.nil_append, dot, scalar,
        Algebra.plus_eq, Algebra.times_eq, keyLog_made codecs made_ik, keyLog_made codecs made_spk, keyLog_checked checked_ik,
        keyLog_checked checked_ek]
    · grind only
    · rw [keyLog_made codecs (made_opk _ rfl)]
      grind only
  hashed := injective.hashed
  expanded := hkdfBytes_injective

end Shipped.MudhWeights
