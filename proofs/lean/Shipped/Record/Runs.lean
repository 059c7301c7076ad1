import Shipped.Record.Calls

/-! # A record stays sound, and accepts no handshake twice

An accepted handshake is *spent*: the record remembers it, or the responder lacks a prekey that it needs. The record
forgets only in the second case, and only the caller can bring a prekey back. -/

namespace Shipped.Record
open Rust Session

variable [Curve25519]

section
variable {record after : Session.Record}

private theorem Sound.moved (sound : Sound record) (moved : Moved record after) : Sound after where
  peer _ member := (moved.origin member).elim fun _ ⟨old, same⟩ => same.peer ▸ moved.peer ▸ sound.peer _ old
  few := by
    have same := congrArg List.length moved.names_eq
    simp only [names, List.length_map] at same
    exact same ▸ sound.few
  distinct := moved.names_eq ▸ sound.distinct
  current := by
    obtain empty | current := sound.current
    · exact .inl (by simpa [names, empty] using moved.names_eq)
    · exact .inr (moved.names_eq ▸ moved.current.elim (· ▸ current) id)

private theorem Sound.installed {session : Session.Ratchet} (sound : Sound record) (installed : Installed record session after)
    (peer : session.peer.bytes = record.peer.bytes) (new : session.id ∉ names record) : Sound after := by
  obtain ⟨same, current, kept, sessions, part, room⟩ := installed
  have distinct := sound.distinct.sublist (part.map _)
  have new := mt (fun member => (part.map _).subset member) new
  have peers := fun held member => sound.peer held (part.subset member)
  have room := room sound.few
  constructor <;> simp only [names, sessions, same, current] <;> grind

end

variable [Kems] {name : Bytes 32}

private theorem holds_iff {responder : Mudh.Responder} : Mudh.holds_prekey responder name ↔
    responder.current.pair.«public».bytes = name ∨ (∃ prekey, (name, prekey) ∈ responder.previous) ∨ responder.Holds name := by
  by_cases newest : responder.current.pair.«public».bytes = name <;>
    simp [Mudh.holds_prekey, Mudh.find_signed, newest, Table.named_isSome, Mudh.Responder.Holds]

private theorem gone_used_up {responder : Mudh.Responder} (first : Mudh.FirstMessage) (gone : Mudh.holds_prekey responder name = false) :
    Mudh.holds_prekey (Mudh.use_up responder first) name = false := by
  simp only [← Bool.not_eq_true, holds_iff, Mudh.use_up_eq, Mudh.Responder.Holds] at gone ⊢
  grind

variable [Hashes]

private theorem stays_gone {before after : Mudh.Responder} (step : Mudh.Step before after) (kept : ¬Revives name before after)
    (gone : Mudh.holds_prekey before name = false) : Mudh.holds_prekey after name = false := by
  cases step with
  | rotate h =>
    have other := fun same => kept ⟨gone, .inr ⟨_, h, same⟩⟩
    obtain ⟨_, -, ⟨⟩⟩ := bind_eq_returns.1 h
    simp only [← Bool.not_eq_true, holds_iff, Mudh.Responder.Holds] at gone ⊢
    grind
  | add h =>
    have other := fun same => kept ⟨gone, .inl ⟨_, _, h, same⟩⟩
    obtain ⟨_, -, ⟨⟩⟩ := bind_eq_returns.1 h
    simp only [← Bool.not_eq_true, holds_iff, Mudh.Responder.Holds] at gone ⊢
    grind
  | remove _ =>
    simp only [← Bool.not_eq_true, holds_iff, Mudh.remove_prekey, Mudh.Responder.Holds, Table.mem_discard] at gone ⊢
    grind
  | use_up first => exact gone_used_up first gone
  | @respond _ _ result _ h =>
    cases result
    · exact Mudh.respond_cases h ▸ gone
    · exact (Mudh.respond_cases h).1 ▸ gone_used_up _ gone

variable [Ciphers] {before after : Party}

/-- What a step comes to. -/
private inductive Effect (before : Party) : Party → Prop
  | nothing : Effect before before
  | wiped (peer) : Effect before { before with record := { before.record with peer, sessions := [] } }
  | moved {record} : Moved before.record record → Effect before { before with record }
  | added {session record} : session.peer.bytes = before.record.peer.bytes → session.id ∉ names before.record →
    Installed before.record session record → before.record.seen ⊆ record.seen → Effect before { before with record }
  | started {handshake first after} : Started before handshake first after → Effect before after
  | responder {responder} : Mudh.Step before.responder responder → Effect before { before with responder }

private theorem Step.effect (step : Step before after) : Effect before after := by
  cases step with
  | trust peer =>
    unfold Session.trust
    split
    · exact .wiped peer
    · exact .nothing
  | forget => exact .wiped before.record.peer
  | @add session _ _ h =>
    obtain ⟨_, ran⟩ | ⟨_, ran, peer, unseen, installed, seen⟩ := add_cases before.record session <;> cases ran.symm.trans h
    · exact .nothing
    · exact .added peer unseen.2 installed (by grind)
  | @encrypt _ _ _ result _ h =>
    cases result
    · exact encrypt_cases h ▸ .nothing
    · exact .moved (encrypt_cases h).1
  | decrypt h =>
    obtain ⟨_, -, rfl, rfl⟩ | ⟨_, _, _, -, rfl, moved, -⟩ | ⟨_, _, _, -, -, started⟩ := decrypt_cases h
    · exact .nothing
    · exact .moved moved
    · exact .started started
  | session held call => exact .moved (.one held call.continues (.inl rfl))
  | responder step => exact .responder step

theorem stays_sound : StaysSound where
  new _ := ⟨nofun, Nat.zero_le _, .nil, .inl rfl⟩
  later _ _ sound later := by
    induction later with
    | now => exact sound
    | step _ step _ sound =>
      cases step.effect with
      | nothing | responder => exact sound
      | wiped => exact ⟨nofun, Nat.zero_le _, .nil, .inl rfl⟩
      | moved moved => exact sound.moved moved
      | added peer new installed => exact sound.installed installed peer new
      | started started =>
        obtain ⟨_, named, peer, installed⟩ := started.session
        exact sound.installed installed peer (named ▸ started.unseen.2)
  seen record responder _ _ _ _ after rest h := by
    obtain ⟨_, -, rfl, -⟩ | ⟨_, _, _, -, -, moved, -⟩ | ⟨_, first, _, -, -, started⟩ := decrypt_cases h
    · omega
    · exact moved.seen ▸ Nat.le_max_right ..
    obtain ⟨_, seen, ⟨room, rfl⟩ | ⟨stale, rfl⟩⟩ := started.seen <;> simp only at seen <;> rw [seen, List.length_append, List.length_singleton]
    · exact Nat.le_trans room (Nat.le_max_left ..)
    obtain ⟨⟨id, _ | name⟩, member, stale⟩ := List.any_eq_true.1 (rposition_isSome.symm.trans stale)
    · cases stale
    refine Nat.le_trans (List.length_filter_lt_length_iff_exists.2 ⟨_, member, ?_⟩) (Nat.le_max_right ..)
    have gone := gone_used_up first (responder := responder) (name := name) (by simpa [is_stale] using stale)
    simp [is_stale, show rest = _ from started.responder, gone]

private def Spent (entry : Seen) (party : Party) : Prop :=
  entry ∈ party.record.seen ∨ ∃ name ∈ entry.prekey, Mudh.holds_prekey party.responder name = false

private theorem Spent.later {entry : Seen} (spent : Spent entry before) (later : Later entry.prekey before after) : Spent entry after := by
  induction later with
  | now => exact spent
  | @step _ after _ step kept spent =>
    cases step.effect with
    | nothing | wiped => exact spent
    | moved moved => exact spent.imp_left (moved.seen ▸ ·)
    | added _ _ _ seen => exact spent.imp_left (seen ·)
    | responder call => exact spent.imp_right fun ⟨name, named, gone⟩ => ⟨name, named, stays_gone call (kept _ named) gone⟩
    | started started =>
      obtain member | ⟨name, named, gone⟩ := spent
      case inr => exact .inr ⟨name, named, started.responder ▸ gone_used_up _ gone⟩
      obtain ⟨_, seen, ⟨-, rfl⟩ | ⟨-, rfl⟩⟩ := started.seen
      · exact .inl (seen ▸ List.mem_append_left _ member)
      cases stale : is_stale entry after.responder
      · exact .inl (seen ▸ List.mem_append_left _ (List.mem_filter.2 ⟨member, by rw [stale]; rfl⟩))
      · obtain ⟨_, _ | name⟩ := entry
        · cases stale
        · exact .inr ⟨name, rfl, by simpa [is_stale] using stale⟩

private theorem Accepts.started {handshake : List U8} (accepts : Accepts before handshake after) : ∃ first, Started before handshake first after := by
  obtain ⟨_, _, _, _, carries, new, h⟩ := accepts
  obtain ⟨_, ⟨⟩, -⟩ | ⟨_, _, _, -, -, -, held, -, named⟩ | ⟨_, first, _, -, carried, started⟩ := decrypt_cases h
  · exact absurd (List.mem_map.2 ⟨_, List.mem_of_getElem? held, named _ carries⟩) new
  · cases carries.symm.trans carried
    exact ⟨first, started⟩

theorem routed : Routing := by
  intro _ _ _ _ _ _ _ _ h
  obtain ⟨_, ⟨⟩, -⟩ | ⟨i, session, _, ⟨⟩, same, moved, held, ⟨_, ran, raised⟩, named⟩ | ⟨_, _, _, -, carries, started⟩ := decrypt_cases h
  · exact .inr ⟨i, session.id, _, by simp [names, held], ran, raised, named, moved.names_eq, same⟩
  · obtain ⟨_, named, -, installed⟩ := started.session
    exact .inl ⟨_, carries, ⟨_, _, _, _, carries, started.unseen.2, h⟩, installed.current.trans named⟩

theorem replays : NoReplay where
  accepted _ handshake after accepts := by
    obtain ⟨first, started⟩ := accepts.started
    refine ⟨first, started.parsed, fun _ _ later again => ?_⟩
    obtain ⟨_, seen, -⟩ := started.seen
    obtain ⟨_, again⟩ := again.started
    cases started.parsed.symm.trans again.parsed
    have spent : Spent ⟨session_id handshake, some (needed first)⟩ after := .inl (by simp [seen])
    obtain member | ⟨_, ⟨⟩, gone⟩ := spent.later later
    · exact again.unseen.1 _ member rfl
    · cases gone.symm.trans again.holds
  added record responder session after _ h answered named _ _ later again := by
    obtain ⟨_, again⟩ := again.started
    obtain ⟨_, ran⟩ | ⟨_, ran, -, -, -, seen⟩ := add_cases record session <;> cases ran.symm.trans h
    have spent : Spent ⟨session.id, none⟩ ⟨after, responder⟩ := .inl (by simp [seen, answered])
    obtain member | ⟨_, ⟨⟩, -⟩ := spent.later later
    exact again.unseen.1 _ member named

end Shipped.Record
