import Shipped.Mudh.Group
import Shipped.Mudh.Parsers
import Shipped.Mudh.Responder
import Shipped.Mudh.Safety

/-! # A responder's bundles pass their checks, and honest parties get the same key -/

namespace Shipped.Mudh
open Rust

variable [Hashes] [Curve25519] [Kems]
variable {ik_a : KeyPair} {responder : Responder} {prekey : SignedPrekey} {opk_b : Option KeyPair} {info : List U8}
  {seed key : Bytes 32} {first : FirstMessage}

omit [Curve25519] in
private theorem decapsulate_encapsulate {pair : KemKeyPair} {m : Bytes 32} {secret : KemSecret} {ct : KemBytes}
    (correct : KemCorrect pair m) (h : encapsulate pair.«public» m = .returns (.ok (secret, ct))) :
    decapsulate pair ct = .returns secret := by
  obtain ⟨_, valid, bytes, rfl⟩ := encapsulate_eq_ok h
  simp [decapsulate, ← bytes, correct _ valid, Maybe.expect]

private theorem finds_one_time (codecs : Codecs) (honest : Honest ik_a responder prekey opk_b seed)
    (named : first.one_time = (opk_b.map (·.«public»)).map (·.bytes)) :
    ∃ found, find_one_time responder first = .ok found ∧ found.map (·.«public») = opk_b.map (·.«public») ∧
      ∀ pair ∈ found, pair.Made := by
  cases opk_b with
  | none => exact ⟨none, by simp [find_one_time, named], rfl, nofun⟩
  | some pair =>
    have held := honest.held _ rfl
    have checked pair held := (honest.made.one_time pair held).checked codecs
    obtain ⟨other, found⟩ := Option.isSome_iff_exists.1 <|
      Table.named_isSome.2 ((refuses.names _ _ honest.made.filed).2 ⟨pair, held, rfl⟩)
    have entry := Table.mem_of_named found
    have listed : other ∈ responder.pairs := List.mem_map.2 ⟨_, entry, rfl⟩
    refine ⟨other, by simp [find_one_time, named, found, Maybe.ok_or], congrArg some ?_, fun | _, rfl => honest.made.one_time _ listed⟩
    exact (checked _ listed).unique (checked _ held) (honest.made.filed.one_time _ entry).symm

theorem offer_checked (codecs : Codecs) (honest : Honest ik_a responder prekey opk_b seed) : (offer responder prekey opk_b).Checked := by
  have held := find_signed_mem honest.found
  refine ⟨honest.made.identity.checked codecs, (honest.made.prekeys _ held).pair.checked codecs, fun _ offered => ?_, honest.signed _ held⟩
  obtain ⟨pair, chosen, rfl⟩ := Option.map_eq_some_iff.1 offered
  exact (honest.made.one_time _ (honest.held _ chosen)).checked codecs

theorem parse_initiated (codecs : Codecs) {bundle : Bundle} {protocol : Protocol} (made : ik_a.Made)
    (h : initiate ik_a bundle protocol info seed = .returns (.ok (key, first))) :
    parse_first_message (encode_first_message first) = .returns (.ok first) := by
  obtain ⟨_, _, _, ek_a, _, _, rfl⟩ := initiate_eq_ok h
  exact parse_first_message_eq_ok.2 ⟨rfl, made.checked codecs, KeyPair.Made.checked ⟨_, ek_a⟩ codecs⟩

private theorem only_neutral_sum {bundle : Bundle} {protocol : Protocol} {error : Error} (checked : check_bundle bundle = .ok ())
    (spoken : bundle.kem.isSome ↔ protocol = .PqMudh) (h : initiate ik_a bundle protocol info seed = .returns (.error error)) :
    error = .NeutralSum := by
  simp only [initiate, check_protocol_eq_ok.2 spoken] at h
  obtain ⟨_, _, h⟩ := bind_eq_returns.1 h
  obtain ⟨_ | _, part, h⟩ := bind_eq_returns.1 h
  · rcases offered : bundle.kem with _ | kem <;> simp only [kem_part, offered] at part
    · cases part
    obtain ⟨_, valid⟩ := Option.isSome_iff_exists.1 ((check_bundle_eq_ok.1 checked).2 _ offered).1
    simp only [encapsulate, valid, Maybe.ok_or] at part
    generalize kem_bytes _ = ct at part
    cases ct <;> cases part
  obtain ⟨_ | _, agreed, h⟩ := bind_eq_returns.1 h <;> cases h
  obtain ⟨_, _, derived⟩ := bind_eq_returns.1 agreed
  simp only [derive] at derived
  split at derived <;> cases derived
  rfl

variable [Algebra]

private theorem signed_prekey_passes (codecs : Codecs) {ik_b : KeyPair} {protocol : Protocol} (made : ik_b.Made)
    (h : signed_prekey ik_b protocol seed = .returns prekey) : check_bundle (bundle_of ik_b prekey) = .ok () := by
  obtain ⟨_, _, signature, kem⟩ := signed_prekey_eq h
  refine check_bundle_eq_ok.2 ⟨verify_sign codecs made signature, fun _ offered => ?_⟩
  obtain ⟨⟨pair, _⟩, held, rfl⟩ := Option.map_eq_some_iff.1 offered
  obtain ⟨unpacked, bytes⟩ := kem_key_pair_eq (kem _ held).1
  refine ⟨?_, verify_sign codecs made (kem _ held).2⟩
  dsimp only at unpacked bytes ⊢
  rw [← bytes, unpacked]
  exact codecs.kem_key _

theorem stays_signed (codecs : Codecs) : Invariant fun responder => responder.Made ∧ responder.Signed where
  new _ _ _ _ identity h := by
    refine ⟨stays_made.new _ _ _ _ identity h, ?_⟩
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    exact fun | _, .head _ => signed_prekey_passes codecs identity made
  step _ _ := fun ⟨made, signed⟩ step => by
    obtain ⟨identity, _, prekeys, _⟩ := step.origins
    refine ⟨stays_made.step _ _ made step, fun _ held => identity ▸ ?_⟩
    exact (prekeys _ held).elim (signed _) fun ⟨_, new⟩ => signed_prekey_passes codecs made.identity new

/-- `confirm` gives the initiator's key, and the pair of the signed prekey. -/
theorem confirm_initiated (codecs : Codecs) (honest : Honest ik_a responder prekey opk_b seed)
    (h : initiate ik_a (offer responder prekey opk_b) responder.protocol info seed = .returns (.ok (key, first))) :
    confirm responder first info = .returns (.ok (key, prekey.pair)) := by
  obtain ⟨ek_a, part, _, ephemeral, encapsulated, agreed, fields⟩ := initiate_eq_ok h
  obtain ⟨found, one_time, same, found_made⟩ := finds_one_time (first := first) codecs honest (fields ▸ rfl)
  have made := honest.made.prekeys _ (find_signed_mem honest.found)
  have spoken := check_protocol_eq_ok.2 made.protocol
  have agreement := agreements_eq codecs (opk_b := found) (part.map (·.1)) info
    ⟨honest.initiator, ⟨_, ephemeral⟩, honest.made.identity, made.pair⟩ found_made
  replace agreement := (same ▸ agreement).trans agreed
  simp only [confirm, one_time]
  simp only [fields, offer, bundle_of, honest.found, Maybe.ok_or]
  obtain ⟨absent, rfl⟩ | ⟨_, offered, ⟨secret, ct⟩, rfl, encapsulated⟩ := kem_part_eq_ok encapsulated
  · have absent := Option.map_eq_none_iff.1 absent
    simp only [absent, Option.isSome_none, Option.map_none] at spoken agreement
    simp [absent, spoken, agreement]
  · obtain ⟨⟨pair, _⟩, held, rfl⟩ := Option.map_eq_some_iff.1 offered
    simp only [held, Option.isSome_some, Option.map_some] at spoken agreement
    simp [held, spoken, agreement, decapsulate_encapsulate (honest.kem _ held) encapsulated]

theorem agrees (lifts : Lifts) (lengths : KemLengths) (codecs : Codecs) : Agrees := by
  intro ik_a responder prekey opk_b info seed honest
  have checked := offer_checked codecs honest
  obtain ⟨error | ⟨key, first⟩, h⟩ := initiate_safe lifts lengths ik_a (offer responder prekey opk_b) responder.protocol info seed
  · have spoken := (honest.made.prekeys _ (find_signed_mem honest.found)).protocol
    exact .inr (only_neutral_sum checked.2.2.2 (by simpa [offer, bundle_of] using spoken) h ▸ h)
  · refine .inl ⟨key, first, parse_bundle_eq_ok.2 ⟨rfl, checked⟩, h, parse_initiated codecs honest.initiator h, ?_⟩
    simp only [respond, confirm_initiated codecs honest h, returns_bind]

end Shipped.Mudh
