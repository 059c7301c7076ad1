import Shipped.Rules
import Shipped.Table
import Shipped.Mudh.Statements

/-! # What each call that makes a key, or makes or reads a first message, has done when it succeeds -/

namespace Shipped.Mudh
open Rust Rust.Curve25519

@[simp] theorem expect_eq_returns {α : Type} {value : Option α} {a : α} : Maybe.expect value () = .returns a ↔ value = some a := by
  cases value <;> simp [Maybe.expect]

theorem check_protocol_eq_ok {protocol : Protocol} {has_kem : Bool} :
    check_protocol protocol has_kem = .ok () ↔ (has_kem ↔ protocol = .PqMudh) := by
  cases protocol <;> cases has_kem <;> simp [check_protocol]

theorem purposes_eq :
    ascii "ek" = [101, 107] ∧ ascii "m" = [109] ∧ ascii "spk" = [115, 112, 107] ∧ ascii "pqpk" = [112, 113, 112, 107] := by
  decide +kernel

theorem kem_key_pair_eq [Kems] {seed : Bytes 64} {pair : KemKeyPair} (h : kem_key_pair seed = .returns pair) :
    pair.unpacked = Kems.from_seed .MlKem1024 seed ∧ Kems.public_bytes pair.unpacked = pair.«public».toList := by
  obtain ⟨_, sized, h⟩ := bind_eq_returns.1 h
  cases h
  exact ⟨rfl, sized_eq_some.1 (expect_eq_returns.1 sized)⟩

theorem encapsulate_eq_ok [Hashes] [Kems] {pq_b ct : KemBytes} {m : Bytes 32} {secret : KemSecret}
    (h : encapsulate pq_b m = .returns (.ok (secret, ct))) : ∃ key, Kems.from_bytes .MlKem1024 pq_b.toList = some key ∧
      (Kems.encapsulate key m).1 = ct.toList ∧ secret = kem_secret (Kems.encapsulate key m).2 pq_b ct := by
  rcases valid : Kems.from_bytes .MlKem1024 pq_b.toList with _ | key <;> simp only [encapsulate, valid, Maybe.ok_or] at h
  · cases h
  obtain ⟨_, sized, h⟩ := bind_eq_returns.1 h
  cases h
  exact ⟨key, rfl, sized_eq_some.1 (expect_eq_returns.1 sized), rfl⟩

section
variable [Curve25519]

theorem key_pair_eq {secret : Bytes 32} {pair : KeyPair} (h : key_pair secret = .returns pair) :
    pair.secret = secret ∧ pair.«public».bytes = own_u secret ∧ from_u (own_u secret) = some pair.«public».point ∧
      pair.logarithm = negate_unless_equal (clamp secret) (mul_base (clamp secret)) pair.«public».point := by
  obtain ⟨_, key, h⟩ := bind_eq_returns.1 h
  obtain ⟨_, lifted, key⟩ := bind_eq_returns.1 key
  cases key
  cases h
  exact ⟨rfl, rfl, expect_eq_returns.1 lifted, rfl⟩

@[simp] theorem add_scalar (a b : Scalar) : Op.add a b = .returns (plus a b) := rfl
@[simp] theorem mul_scalar (a b : Scalar) : Op.mul a b = .returns (times a b) := rfl

variable [Kems] {responder : Responder} {first : FirstMessage}

theorem find_signed_mem {name : Bytes 32} {prekey : SignedPrekey} (h : find_signed responder name = some prekey) :
    prekey ∈ responder.prekeys := by
  unfold find_signed at h
  split at h
  · cases h
    exact .head _
  · exact .tail _ (List.mem_map.2 ⟨_, Table.mem_of_named h, rfl⟩)

theorem find_one_time_eq_ok {opk_b : Option KeyPair} (h : find_one_time responder first = .ok opk_b) :
    first.one_time = none ∧ opk_b = none ∨ ∃ name ∈ first.one_time, ∃ pair ∈ opk_b, (name, pair) ∈ responder.one_time := by
  rcases named : first.one_time with _ | name <;> simp only [find_one_time, named] at h
  · cases h
    exact .inl ⟨rfl, rfl⟩
  rcases found : Table.named responder.one_time name with _ | pair <;> simp only [found, Maybe.ok_or] at h <;> cases h
  exact .inr ⟨_, rfl, _, rfl, Table.mem_of_named found⟩

variable [Hashes] {info : List U8} {seed key : Bytes 32}

theorem signed_prekey_eq {ik_b : KeyPair} {protocol : Protocol} {prekey : SignedPrekey}
    (h : signed_prekey ik_b protocol seed = .returns prekey) : (prekey.kem.isSome ↔ protocol = .PqMudh) ∧
    key_pair (stretch 32 seed (ascii "spk")) = .returns prekey.pair ∧
    sign ik_b (statement SPK_LABEL prekey.pair.«public».bytes.toList) (stretch 64 seed SPK_LABEL) = .returns prekey.signature ∧
    ∀ kem ∈ prekey.kem, kem_key_pair (stretch 64 seed (ascii "pqpk")) = .returns kem.1 ∧
      sign ik_b (statement PQPK_LABEL kem.1.«public».toList) (stretch 64 seed PQPK_LABEL) = .returns kem.2 := by
  simp only [purposes_eq]
  obtain ⟨_, pair, h⟩ := bind_eq_returns.1 h
  obtain ⟨_, signature, h⟩ := bind_eq_returns.1 h
  obtain ⟨_, kem, h⟩ := bind_eq_returns.1 h
  cases h
  cases protocol
  · cases kem
    exact ⟨by simp, pair, signature, nofun⟩
  · rw [if_pos (by decide)] at kem
    obtain ⟨_, kem_pair, kem⟩ := bind_eq_returns.1 kem
    obtain ⟨_, kem_signature, kem⟩ := bind_eq_returns.1 kem
    cases kem
    exact ⟨by simp, pair, signature, fun | _, rfl => ⟨kem_pair, kem_signature⟩⟩

theorem kem_part_eq_ok {bundle : Bundle} {part : Option (KemSecret × KemBytes)} (h : kem_part bundle seed = .returns (.ok part)) :
    bundle.kem = none ∧ part = none ∨
      ∃ kem ∈ bundle.kem, ∃ made ∈ part, encapsulate kem.1 (stretch 32 seed (ascii "m")) = .returns (.ok made) := by
  simp only [purposes_eq]
  rcases offered : bundle.kem with _ | kem <;> simp only [kem_part, offered] at h
  · cases h
    exact .inl ⟨rfl, rfl⟩
  · obtain ⟨_ | _, made, h⟩ := bind_eq_returns.1 h <;> cases h
    exact .inr ⟨_, rfl, _, rfl, made⟩

theorem initiate_eq_ok {ik_a : KeyPair} {bundle : Bundle} {protocol : Protocol}
    (h : initiate ik_a bundle protocol info seed = .returns (.ok (key, first))) : ∃ ek_a part confirmation,
      key_pair (stretch 32 seed (ascii "ek")) = .returns ek_a ∧ kem_part bundle seed = .returns (.ok part) ∧
      initiator_agreement ik_a ek_a bundle.identity bundle.signed bundle.one_time (part.map (·.1)) info =
        .returns (.ok ⟨key, confirmation⟩) ∧
      first = ⟨ik_a.«public», ek_a.«public», bundle.signed.bytes, bundle.one_time.map (·.bytes), part.map (·.2), confirmation⟩ := by
  simp only [purposes_eq]
  unfold initiate at h
  split at h
  · cases h
  obtain ⟨_, ek_a, h⟩ := bind_eq_returns.1 h
  obtain ⟨_ | _, part, h⟩ := bind_eq_returns.1 h
  · cases h
  obtain ⟨_ | _, agreed, h⟩ := bind_eq_returns.1 h <;> cases h
  exact ⟨_, _, _, ek_a, part, agreed, rfl⟩

theorem confirm_eq_ok {spk_b : KeyPair} (h : confirm responder first info = .returns (.ok (key, spk_b))) :
    (first.ciphertext.isSome ↔ responder.protocol = .PqMudh) ∧
    ∃ prekey opk_b kem, find_signed responder first.signed = some prekey ∧ find_one_time responder first = .ok opk_b ∧
      (∀ held ∈ prekey.kem, ∀ ct ∈ first.ciphertext, ∃ secret ∈ kem, decapsulate held.1 ct = .returns secret) ∧
      responder_agreement responder.identity prekey.pair opk_b first.identity first.ephemeral kem info =
        .returns (.ok ⟨key, first.confirmation⟩) := by
  rcases spoken : check_protocol responder.protocol first.ciphertext.isSome with _ | _ <;> simp only [confirm, spoken] at h; cases h
  rcases found : find_signed responder first.signed with _ | prekey <;> simp only [found, Maybe.ok_or] at h; cases h
  rcases held : find_one_time responder first with _ | opk_b <;> simp only [held] at h; cases h
  obtain ⟨kem, decapsulated, h⟩ := bind_eq_returns.1 h
  obtain ⟨_ | ⟨_, confirmation⟩, agreed, h⟩ := bind_eq_returns.1 h
  · cases h
  dsimp only at h
  split at h <;> cases h
  obtain rfl : confirmation = first.confirmation := by simp_all [Vector.toList_inj]
  refine ⟨check_protocol_eq_ok.1 spoken, prekey, opk_b, kem, rfl, rfl, fun _ held _ sent => ?_, agreed⟩
  simp only [Option.mem_def.1 held, Option.mem_def.1 sent] at decapsulated
  obtain ⟨secret, decapsulated, same⟩ := bind_eq_returns.1 decapsulated
  exact ⟨secret, (Run.returns.inj same).symm, decapsulated⟩

theorem respond_cases {result : Except Error (Bytes 32)} {after : Responder} (h : respond responder first info = .returns (result, after)) :
    match result with
    | .error _ => after = responder
    | .ok key => after = use_up responder first ∧ ∃ spk_b, confirm responder first info = .returns (.ok (key, spk_b)) := by
  obtain ⟨_ | ⟨_, _⟩, confirmed, h⟩ := bind_eq_returns.1 h <;> cases h
  · rfl
  · exact ⟨rfl, _, confirmed⟩

end
end Shipped.Mudh
