import Shipped.Mudh.Format
import Shipped.Mudh.Statements

/-! # Exactly what the parsers of keys, bundles and first messages accept, and that they do not panic -/

namespace Shipped.Mudh
open Rust

variable [Curve25519] {bytes : List U8}

theorem public_key_eq_ok {u : Bytes 32} {key : PublicKey} : public_key u = .ok key ↔ u = key.bytes ∧ key.Checked := by
  obtain ⟨bytes, point⟩ := key
  unfold public_key PublicKey.Checked
  by_cases same : u = bytes
  · subst same
    cases Curve25519.is_canonical u <;> cases Curve25519.has_small_order u <;> cases Curve25519.lift u <;> simp [Maybe.ok_or]
  · repeat' split
    all_goals simp [same]

private theorem optional_key_eq_ok {u : Option (Bytes 32)} {key : Option PublicKey} :
    optional_key u = .ok key ↔ u = key.map (·.bytes) ∧ ∀ key' ∈ key, key'.Checked := by
  cases u with
  | none => cases key <;> simp [optional_key]
  | some u => cases key <;> cases found : public_key u <;> simp [optional_key, ← public_key_eq_ok, found]

theorem parse_first_message_safe (bytes : List U8) : Safe (parse_first_message bytes) := by
  refine safe_bind (take_fields_safe _) fun _ _ => ?_
  repeat' split
  all_goals exact safe_returns _

theorem parse_first_message_eq_ok {first : FirstMessage} : parse_first_message bytes = .returns (.ok first) ↔
    bytes = encode_first_message first ∧ first.identity.Checked ∧ first.ephemeral.Checked := by
  rw [encode_first_message_eq, ← List.append_nil first.fields.encode, ← take_fields_eq_ok]
  constructor
  · intro h
    obtain ⟨⟨_ | fields, _ | _⟩, taken, h⟩ := bind_eq_returns.1 h <;> try cases h
    simp only [Fallible.map_err, (expect_end_eq_ok (done := ())).2 rfl] at h
    rcases ik : public_key fields.identity with _ | _ <;> simp only [ik] at h; cases h
    rcases ek : public_key fields.ephemeral with _ | _ <;> simp only [ek] at h <;> cases h
    rw [public_key_eq_ok] at ik ek
    exact ⟨by simp [taken, FirstMessage.fields, Maybe.map, ← ik.1, ← ek.1], ik.2, ek.2⟩
  · intro ⟨taken, ik, ek⟩
    simp [parse_first_message, taken, Fallible.map_err, expect_end, FirstMessage.fields, Maybe.map,
      public_key_eq_ok.2 ⟨rfl, ik⟩, public_key_eq_ok.2 ⟨rfl, ek⟩]

variable [Hashes] [Kems]

theorem check_bundle_eq_ok {bundle : Bundle} : check_bundle bundle = .ok () ↔
    verify bundle.identity (statement SPK_LABEL bundle.signed.bytes.toList) bundle.signature = .ok () ∧
    ∀ kem ∈ bundle.kem, EncapsulationKey.is_valid .MlKem1024 kem.1.toList ∧
      verify bundle.identity (statement PQPK_LABEL kem.1.toList) kem.2 = .ok () := by
  simp only [check_bundle]
  cases verify bundle.identity _ bundle.signature
  · simp
  rcases bundle.kem with _ | ⟨key, signature⟩
  · simp
  simp only [Option.mem_def, Option.some.injEq, forall_eq']
  cases EncapsulationKey.is_valid _ _ <;> cases verify bundle.identity _ signature <;> simp

theorem parse_bundle_safe (bytes : List U8) : Safe (parse_bundle bytes) := by
  refine safe_bind (after_prefix_safe ..) fun found _ => ?_
  cases found
  · exact safe_returns _
  refine safe_bind (take_mode_safe _) fun ⟨mode, after⟩ _ => ?_
  rcases mode with _ | ⟨has_opk, has_kem⟩
  · exact safe_returns _
  dsimp only
  repeat' split
  all_goals exact safe_returns _

private theorem parse_encode_bundle {bundle : Bundle} (checked : bundle.Checked) :
    parse_bundle (encode_bundle bundle) = .returns (.ok bundle) := by
  obtain ⟨identity, signed, signature, one_time, kem⟩ := bundle
  obtain ⟨ik, spk, opk, signatures⟩ := checked
  have taken {α : Type} {n : Nat} (field : Option α) (part : α → Bytes n) (rest : List U8) :
      take_if n field.isSome (Bytes.or_empty (field.map part) ++ rest) = (.ok (field.map part), rest) :=
    take_if_eq_ok.2 ⟨by simp, rfl⟩
  have zipped : Maybe.zip (kem.map (·.1)) (kem.map (·.2)) = kem := by cases kem <;> rfl
  simp only [parse_bundle, encode_bundle, List.flatten_cons, List.flatten_nil, List.singleton_append, after_prefix_append,
    returns_bind, Fallible.map_err, take_mode_append, take_append, taken, (expect_end_eq_ok (done := ())).2 rfl,
    public_key_eq_ok.2 ⟨rfl, ik⟩, public_key_eq_ok.2 ⟨rfl, spk⟩, optional_key_eq_ok.2 ⟨rfl, opk⟩, Option.map_id', zipped,
    signatures]

theorem parse_bundle_eq_ok {bundle : Bundle} :
    parse_bundle bytes = .returns (.ok bundle) ↔ bytes = encode_bundle bundle ∧ bundle.Checked := by
  refine ⟨fun h => ?_, fun ⟨wire, checked⟩ => wire ▸ parse_encode_bundle checked⟩
  obtain ⟨_ | _, opened, h⟩ := bind_eq_returns.1 h
  · cases h
  obtain ⟨⟨_ | ⟨has_opk, has_kem⟩, after⟩, mode, h⟩ := bind_eq_returns.1 h
  · cases h
  rcases ik : take 32 after with ⟨_ | identity, after⟩ <;> simp only [ik, Fallible.map_err] at h; cases h
  rcases spk : take 32 after with ⟨_ | signed, after⟩ <;> simp only [spk] at h; cases h
  rcases sig : take 64 after with ⟨_ | _, after⟩ <;> simp only [sig] at h; cases h
  rcases opk : take_if 32 has_opk after with ⟨_ | one_time, after⟩ <;> simp only [opk] at h; cases h
  rcases pq : take_if 1568 has_kem after with ⟨_ | kem_key, after⟩ <;> simp only [pq] at h; cases h
  rcases pq_sig : take_if 64 has_kem after with ⟨_ | kem_signature, after⟩ <;> simp only [pq_sig] at h; cases h
  rcases ended : expect_end after with _ | _ <;> simp only [ended] at h; cases h
  rcases ik' : public_key identity with _ | _ <;> simp only [ik'] at h; cases h
  rcases spk' : public_key signed with _ | _ <;> simp only [spk'] at h; cases h
  rcases opk' : optional_key one_time with _ | _ <;> simp only [opk'] at h; cases h
  split at h <;> cases h
  simp only [take_eq_ok, take_if_eq_ok, take_mode_eq_ok, after_prefix_eq_ok, expect_end_eq_ok, public_key_eq_ok,
    optional_key_eq_ok] at opened mode ik spk sig opk pq pq_sig ended ik' spk' opk'
  refine ⟨?_, ik'.2, spk'.2, opk'.2, by assumption⟩
  have both := pq.1.symm.trans pq_sig.1
  simp only [opened, mode, ik, spk, sig, opk, pq, pq_sig.2, ended, ik'.1, spk'.1, opk'.1]
  cases kem_key <;> cases kem_signature <;> cases both <;> simp [encode_bundle, Maybe.zip]

end Shipped.Mudh
