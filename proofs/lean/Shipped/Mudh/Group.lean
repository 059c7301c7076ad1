import Shipped.Mudh.Calls

/-! # What the group's laws give: one's own keys and signatures pass, and both sides have the same sum -/

namespace Shipped.Mudh
open Rust Rust.Curve25519

variable [Curve25519] [Kems]

theorem KeyPair.Made.checked {pair : KeyPair} (made : pair.Made) (codecs : Codecs) : pair.«public».Checked := by
  obtain ⟨secret, made⟩ := made
  obtain ⟨_, bytes, point, _⟩ := key_pair_eq made
  rw [PublicKey.Checked, bytes, codecs.lift]
  exact ⟨codecs.canonical _, codecs.large_order _, point⟩

omit [Kems] in
theorem PublicKey.Checked.unique {a b : PublicKey} (checked : a.Checked) (checked' : b.Checked) (same : a.bytes = b.bytes) : a = b := by
  cases a
  cases b
  cases same
  exact congrArg _ (Option.some.inj (checked.2.2.symm.trans checked'.2.2))

variable [Algebra]

theorem KeyPair.Made.point {pair : KeyPair} (made : pair.Made) (codecs : Codecs) : pair.«public».point = mul_base pair.logarithm := by
  obtain ⟨secret, made⟩ := made
  obtain ⟨_, _, point, logarithm⟩ := key_pair_eq made
  rw [logarithm, negate_unless_equal]
  split
  next same => exact ((Algebra.equal_iff ..).1 same).symm
  next differs =>
    rw [Algebra.negate_eq, ← Algebra.opposite_base]
    exact (codecs.sign _ _ point).resolve_left fun same => differs ((Algebra.equal_iff ..).2 same.symm)

variable [Hashes]

theorem verify_sign (codecs : Codecs) {signer : KeyPair} {message : List U8} {z : Bytes 64} {signature : Signature}
    (made : signer.Made) (h : sign signer message z = .returns signature) : verify signer.«public» message signature = .ok () := by
  have halves (a b : Bytes 32) : Bytes.part (n := 64) 0 32 (Bytes.join a b) = a ∧ Bytes.part (n := 64) 32 32 (Bytes.join a b) = b := by
    simp [← Vector.toList_inj, toList_join a b, List.take_of_length_le]
  have cancels (r h a : Scalar) : public_sum_with_base h (Op.neg (mul_base a)) (plus r (times h a)) = mul_base r := by
    show public_sum_with_base h (opposite _) _ = _
    rw [Algebra.opposite_base, Algebra.public_sum_base, Algebra.plus_eq, Algebra.times_eq]
    exact congrArg _ (by grind)
  cases h
  simp [verify, halves, codecs.scalar, Maybe.ok_or, made.point codecs, scalar, cancels]

/-- The responder's one-time pair need only have the public key that the initiator used. -/
theorem agreements_eq (codecs : Codecs) {ik_a ek_a ik_b spk_b : KeyPair} {opk_b : Option KeyPair} (kem : Option KemSecret)
    (info : List U8) (made : ik_a.Made ∧ ek_a.Made ∧ ik_b.Made ∧ spk_b.Made) (one_time : ∀ pair ∈ opk_b, pair.Made) :
    responder_agreement ik_b spk_b opk_b ik_a.«public» ek_a.«public» kem info =
      initiator_agreement ik_a ek_a ik_b.«public» spk_b.«public» (opk_b.map (·.«public»)) kem info := by
  have two (k l a b : Scalar) : weighted_sum [k, l] [mul_base a, mul_base b] = .returns (mul_base (k * a + (l * b + 0))) :=
    congrArg Run.returns (Algebra.sum_base [(k, a), (l, b)])
  have three (k l m a b c : Scalar) :
      weighted_sum [k, l, m] [mul_base a, mul_base b, mul_base c] = .returns (mul_base (k * a + (l * b + (m * c + 0)))) :=
    congrArg Run.returns (Algebra.sum_base [(k, a), (l, b), (m, c)])
  have sums (t : List U8) : responder_sum t ik_b spk_b opk_b ik_a.«public» ek_a.«public» =
      initiator_sum t ik_a ek_a ik_b.«public» spk_b.«public» (opk_b.map (·.«public»)) := by
    obtain ⟨ik_a, ek_a, ik_b, spk_b⟩ := made
    simp only [responder_sum, initiator_sum, ik_a.point codecs, ek_a.point codecs, ik_b.point codecs, spk_b.point codecs,
      mul_scalar, add_scalar, returns_bind, Algebra.plus_eq, Algebra.times_eq, scalar, two]
    cases opk_b
    · exact congrArg (Run.returns ∘ mul_base) (by grind)
    · simp only [Option.map_some, (one_time _ rfl).point codecs, three]
      exact congrArg (Run.returns ∘ mul_base) (by grind)
  simp only [responder_agreement, initiator_agreement, sums, Maybe.is_some, Option.isSome_map]

end Shipped.Mudh
