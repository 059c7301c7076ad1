import Shipped.Mudh.Calls

/-! # How calls change a responder: its keys stay made, a refusal changes nothing, and a one-time prekey serves once -/

namespace Shipped.Mudh
open Rust

variable [Curve25519] [Kems] {before after : Responder}

theorem use_up_eq (responder : Responder) (first : FirstMessage) : use_up responder first =
    { responder with one_time := responder.one_time.filter fun pair => first.one_time ≠ some pair.«public».bytes } := by
  unfold use_up
  cases first.one_time
  · simp [List.filter_eq_self.2]
  · simp [is_named, eq_comm]

variable [Hashes]

/-- Where each key comes from after a call. -/
theorem Step.origins (step : Step before after) : after.identity = before.identity ∧ after.protocol = before.protocol ∧
    (∀ prekey ∈ after.prekeys, prekey ∈ before.prekeys ∨ ∃ seed, signed_prekey before.identity before.protocol seed = .returns prekey) ∧
    ∀ pair ∈ after.one_time, pair ∈ before.one_time ∨
      ∃ secret, key_pair secret = .returns pair ∧ add_one_time_prekey before secret = .returns (pair.«public», after) := by
  cases step with
  | rotate h =>
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    refine ⟨rfl, rfl, fun prekey held => ?_, fun _ => .inl⟩
    simp only [Responder.prekeys, List.mem_cons, List.mem_append, List.not_mem_nil, or_false] at held ⊢
    rcases held with rfl | held
    · exact .inr ⟨_, made⟩
    · exact .inl held.symm
  | add added =>
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 added
    cases h
    refine ⟨rfl, rfl, fun _ => .inl, fun pair held => (List.mem_append.1 held).imp_right fun new => ?_⟩
    cases List.mem_singleton.1 new
    exact ⟨_, made, added⟩
  | remove name =>
    exact ⟨rfl, rfl, fun _ held => .inl (List.cons_subset_cons _ List.filter_sublist.subset held),
      fun _ held => .inl (List.mem_filter.1 held).1⟩
  | use_up first =>
    rw [use_up_eq]
    exact ⟨rfl, rfl, fun _ => .inl, fun _ held => .inl (List.mem_filter.1 held).1⟩
  | @respond _ _ result _ h =>
    cases result
    · cases respond_cases h
      exact ⟨rfl, rfl, fun _ => .inl, fun _ => .inl⟩
    · rw [(respond_cases h).1, use_up_eq]
      exact ⟨rfl, rfl, fun _ => .inl, fun _ held => .inl (List.mem_filter.1 held).1⟩

private theorem signed_prekey_made {ik_b : KeyPair} {protocol : Protocol} {seed : Bytes 32} {prekey : SignedPrekey}
    (h : signed_prekey ik_b protocol seed = .returns prekey) : prekey.Made protocol :=
  let ⟨spoken, pair, _, kem⟩ := signed_prekey_eq h
  ⟨⟨_, pair⟩, fun _ held => ⟨_, (kem _ held).1⟩, spoken⟩

theorem stays_made : Invariant Responder.Made where
  new _ _ _ _ identity h := by
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    exact ⟨identity, fun | _, .head _ => signed_prekey_made made, nofun⟩
  step _ _ made step := by
    obtain ⟨identity, protocol, prekeys, one_time⟩ := step.origins
    refine ⟨identity ▸ made.identity, fun _ held => protocol ▸ ?_, fun _ held => ?_⟩
    · exact (prekeys _ held).elim (made.prekeys _) fun ⟨_, new⟩ => signed_prekey_made new
    · exact (one_time _ held).elim (made.one_time _) fun ⟨_, new, _⟩ => ⟨_, new⟩

omit [Hashes] in
private theorem holds_of_found {first : FirstMessage} {opk_b : Option KeyPair} {name : Bytes 32}
    (found : find_one_time before first = .ok opk_b) (named : name ∈ first.one_time) : before.Holds name := by
  obtain ⟨names, held⟩ := find_one_time_eq_ok found
  obtain ⟨pair, chosen, same⟩ := Option.map_eq_some_iff.1 (names ▸ named)
  exact ⟨pair, held _ chosen, same⟩

theorem refuses : Refusals where
  unchanged _ _ _ _ _ h := respond_cases h
  confirmed _ _ _ _ _ h := (respond_cases h).2.elim fun _ => confirm_eq_ok
  used_up _ _ _ _ _ h := by
    obtain ⟨rfl, _, confirmed⟩ := respond_cases h
    obtain ⟨_, _, _, _, _, found, _⟩ := confirm_eq_ok confirmed
    refine ⟨use_up_eq .., fun name named => ⟨holds_of_found found named, ?_⟩⟩
    rintro ⟨pair, held, rfl⟩
    rw [use_up_eq] at held
    exact of_decide_eq_true (List.mem_filter.1 held).2 named
  missing responder first info name named missing := by
    rcases found : find_one_time responder first with _ | _
    · simp only [respond, confirm, found]
      cases check_protocol _ _ <;> cases Maybe.ok_or _ _ <;> exact ⟨_, rfl⟩
    · exact absurd (holds_of_found found named) missing
  stays_missing _ _ _ step missing := fun ⟨pair, held, named⟩ =>
    (step.origins.2.2.2 pair held).elim (fun old => absurd ⟨pair, old, named⟩ missing) fun ⟨_, _, added⟩ => ⟨_, _, added, named⟩
  replay before _ _ _ after h unnamed := by
    obtain rfl : after = before := by simp [(respond_cases h).1, use_up, unnamed]
    exact h

end Shipped.Mudh
