import Shipped.Mudh.Calls

/-! # How calls change a responder: its keys stay made, a refusal changes nothing, and a one-time prekey serves once -/

namespace Shipped.Mudh
open Rust

variable [Curve25519] [Kems] {before after : Responder}

theorem use_up_eq (responder : Responder) (first : FirstMessage) : use_up responder first =
    { responder with one_time := responder.one_time.filter fun entry => first.one_time ≠ some entry.1 } := by
  unfold use_up
  cases first.one_time
  · simp [List.filter_eq_self.2]
  · simp [Table.discard, eq_comm]

variable [Hashes]

/-- Where each key comes from after a call. -/
theorem Step.origins (step : Step before after) : after.identity = before.identity ∧ after.protocol = before.protocol ∧
    (∀ prekey ∈ after.prekeys, prekey ∈ before.prekeys ∨ ∃ seed, signed_prekey before.identity before.protocol seed = .returns prekey) ∧
    (∀ entry ∈ after.previous, entry ∈ before.previous ∨ entry.1 = entry.2.pair.«public».bytes) ∧
    ∀ entry ∈ after.one_time, entry ∈ before.one_time ∨ entry.1 = entry.2.«public».bytes ∧
      ∃ secret, key_pair secret = .returns entry.2 ∧ add_one_time_prekey before secret = .returns (entry.2.«public», after) := by
  cases step with
  | rotate h =>
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    refine ⟨rfl, rfl, fun prekey held => ?_, by grind, fun _ => .inl⟩
    simp only [Responder.prekeys, List.map_append, List.map_singleton, List.mem_cons, List.mem_append, List.not_mem_nil, or_false] at held ⊢
    rcases held with rfl | held
    · exact .inr ⟨_, made⟩
    · exact .inl held.symm
  | add added =>
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 added
    cases h
    refine ⟨rfl, rfl, fun _ => .inl, fun _ => .inl, fun _ held => (List.mem_append.1 held).imp_right fun new => ?_⟩
    cases List.mem_singleton.1 new
    exact ⟨rfl, _, made, added⟩
  | remove name =>
    exact ⟨rfl, rfl, fun _ held => .inl (List.cons_subset_cons _ (Table.discard_sublist.map _).subset held),
      fun _ held => .inl (List.mem_filter.1 held).1,
      fun _ held => .inl (List.mem_filter.1 held).1⟩
  | use_up first =>
    rw [use_up_eq]
    exact ⟨rfl, rfl, fun _ => .inl, fun _ => .inl, fun _ held => .inl (List.mem_filter.1 held).1⟩
  | @respond _ _ result _ h =>
    cases result
    · cases respond_cases h
      exact ⟨rfl, rfl, fun _ => .inl, fun _ => .inl, fun _ => .inl⟩
    · rw [(respond_cases h).1, use_up_eq]
      exact ⟨rfl, rfl, fun _ => .inl, fun _ => .inl, fun _ held => .inl (List.mem_filter.1 held).1⟩

private theorem signed_prekey_made {ik_b : KeyPair} {protocol : Protocol} {seed : Bytes 32} {prekey : SignedPrekey}
    (h : signed_prekey ik_b protocol seed = .returns prekey) : prekey.Made protocol :=
  let ⟨spoken, pair, _, kem⟩ := signed_prekey_eq h
  ⟨⟨_, pair⟩, fun _ held => ⟨_, (kem _ held).1⟩, spoken⟩

theorem stays_made : Invariant Responder.Made where
  new _ _ _ _ identity h := by
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    exact ⟨identity, fun | _, .head _ => signed_prekey_made made, nofun, nofun, nofun⟩
  step _ _ made step := by
    obtain ⟨identity, protocol, prekeys, previous, one_time⟩ := step.origins
    refine ⟨identity ▸ made.identity, fun _ held => protocol ▸ ?_, List.forall_mem_map.2 fun _ held => ?_,
      fun _ held => (previous _ held).elim (made.filed.previous _) id,
      fun _ held => (one_time _ held).elim (made.filed.one_time _) (·.1)⟩
    · exact (prekeys _ held).elim (made.prekeys _) fun ⟨_, new⟩ => signed_prekey_made new
    · exact (one_time _ held).elim (fun old => made.one_time _ (List.mem_map.2 ⟨_, old, rfl⟩)) fun ⟨_, _, new, _⟩ => ⟨_, new⟩

omit [Hashes] in
theorem holds_of_found {first : FirstMessage} {opk_b : Option KeyPair} {name : Bytes 32}
    (found : find_one_time before first = .ok opk_b) (named : name ∈ first.one_time) : before.Holds name := by
  obtain ⟨unnamed, -⟩ | ⟨_, same, pair, -, held⟩ := find_one_time_eq_ok found
  · cases unnamed.symm.trans named
  · cases same.symm.trans named
    exact ⟨pair, held⟩

theorem refuses : Refusals where
  names responder name filed := by
    refine ⟨fun ⟨pair, held⟩ => ⟨pair, List.mem_map.2 ⟨_, held, rfl⟩, (filed.one_time _ held).symm⟩, ?_⟩
    rintro ⟨_, listed, rfl⟩
    obtain ⟨entry, held, rfl⟩ := List.mem_map.1 listed
    exact ⟨entry.2, filed.one_time _ held ▸ held⟩
  unchanged _ _ _ _ _ h := respond_cases h
  confirmed _ _ _ _ _ h := (respond_cases h).2.elim fun _ => confirm_eq_ok
  used_up _ _ _ _ _ h := by
    obtain ⟨rfl, _, confirmed⟩ := respond_cases h
    obtain ⟨_, _, _, _, _, found, _⟩ := confirm_eq_ok confirmed
    refine ⟨use_up_eq .., fun name named => ⟨holds_of_found found named, ?_⟩⟩
    rintro ⟨pair, held⟩
    rw [use_up_eq] at held
    exact of_decide_eq_true (List.mem_filter.1 held).2 named
  missing responder first info name named missing := by
    rcases found : find_one_time responder first with _ | _
    · simp only [respond, confirm, found]
      cases check_protocol _ _ <;> cases Maybe.ok_or _ _ <;> exact ⟨_, rfl⟩
    · exact absurd (holds_of_found found named) missing
  stays_missing _ _ _ step missing := fun ⟨pair, held⟩ =>
    (step.origins.2.2.2.2 _ held).elim (fun old => absurd ⟨pair, old⟩ missing) fun ⟨named, _, _, added⟩ => ⟨_, _, added, named.symm⟩
  replay before _ _ _ after h unnamed := by
    obtain rfl : after = before := by simp [(respond_cases h).1, use_up, unnamed]
    exact h

end Shipped.Mudh
