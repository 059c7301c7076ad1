import Shipped.Ratchet.Calls
import Shipped.Mudh.Responder
import Shipped.Record.Statements

/-! # What a record needs to know of its sessions: no call renames one or changes its peer -/

namespace Shipped.Record
open Rust Session

variable [Curve25519] {before after : Session.Ratchet}

/-- The same session, which stays answered if it was. -/
structure Continues (before after : Session.Ratchet) : Prop where
  id : after.id = before.id
  peer : after.peer = before.peer
  unanswered : is_unanswered after → is_unanswered before

theorem upgrade_continues (session : Session.Ratchet) : Continues session (upgrade session) := Ratchet.upgrade_eq session ▸ ⟨rfl, rfl, id⟩

variable [Hashes] [Ciphers] {message : Message} {ad : List U8}

private theorem opens_continues {plaintext : List U8} (opens : Ratchet.Opens before message ad plaintext after) :
    Continues before (Ratchet.followed after message.header) := by
  cases opens
  · exact ⟨rfl, rfl, nofun⟩
  · exact ⟨rfl, rfl, id⟩
  · exact ⟨rfl, rfl, nofun⟩

theorem Call.continues (call : Call before after) : Continues before after := by
  cases call with
  | @encrypt plaintext ad fresh _ _ h =>
    obtain ⟨_, ran, -⟩ | ⟨_, _, -, -, -, ran⟩ := Ratchet.encrypt_cases before plaintext ad fresh <;> rw [ran] at h
    · cases h
      exact ⟨rfl, rfl, id⟩
    · obtain ⟨_, -, ⟨⟩⟩ := bind_eq_returns.1 h
      exact ⟨rfl, rfl, id⟩
  | @decrypt message ad _ _ h =>
    obtain ⟨_, ran, -⟩ | ⟨_, _, ran, opens⟩ := Ratchet.decrypt_cases before message ad <;> cases ran.symm.trans h
    · exact ⟨rfl, rfl, id⟩
    · exact opens_continues opens
  | @receive message ad _ _ h =>
    obtain ⟨_, ran, -⟩ | ⟨_, _, ran, opens⟩ | ⟨_, _, _, ran, -⟩ := Ratchet.receive_cases before message ad <;> cases ran.symm.trans h
    · exact ⟨rfl, rfl, id⟩
    · exact opens_continues opens
    · exact ⟨rfl, rfl, nofun⟩
  | upgrade => exact upgrade_continues before
  | forget h | limit h =>
    obtain ⟨_, -, ⟨⟩⟩ := bind_eq_returns.1 h
    exact ⟨rfl, rfl, id⟩

theorem deliver_cases (session : Session.Ratchet) (message : Message) (ad : List U8) :
    (∃ error, deliver session message ad = .returns (.error error, session)) ∨
      ∃ delivery after, deliver session message ad = .returns (.ok delivery, after) ∧ Continues session after := by
  obtain ⟨⟨_ | _, _⟩, ran⟩ := Ratchet.receive_safe session message ad <;> simp only [deliver, ran]
  · cases Ratchet.receive_refused ran
    exact .inl ⟨_, rfl⟩
  · exact .inr ⟨_, _, rfl, (Call.receive ran).continues⟩

variable [Kems] {responder rest : Mudh.Responder} {first : Mudh.FirstMessage}

omit [Ciphers] in
private theorem holds_needed {info : List U8} {key : Bytes 32} {prekey : Mudh.KeyPair}
    (confirmed : Mudh.confirm responder first info = .returns (.ok (key, prekey))) : Mudh.holds_prekey responder (needed first) := by
  obtain ⟨-, _, _, _, signed, one_time, -⟩ := Mudh.confirm_eq_ok confirmed
  rcases named : first.one_time with _ | name <;> simp only [Mudh.holds_prekey, needed, named, Bool.or_eq_true]
  · exact .inl (congrArg Option.isSome signed)
  · exact .inr (Table.named_isSome.2 (Mudh.holds_of_found one_time named))

theorem welcome_eq_ok {terms : Terms} {handshake : List U8} {session : Session.Ratchet} {plaintext : Option (List U8)}
    (carries : message.header.handshake = some handshake) (parsed : Mudh.parse_first_message handshake = .returns (.ok first))
    (ran : welcome responder message ad terms = .returns (.ok (session, plaintext), rest)) :
    session.id = session_id handshake ∧ session.peer = first.identity ∧ Mudh.holds_prekey responder (needed first) ∧
      rest = Mudh.use_up responder first := by
  obtain ⟨_, ⟨⟩, -⟩ | ⟨answered, _, answers, rfl, opened⟩ := Ratchet.welcome_cases ran
  have same : Continues answered session := by
    obtain ⟨_, _, opens, ⟨⟩⟩ | ⟨-, ⟨⟩⟩ := opened
    · exact opens_continues opens
    · exact ⟨rfl, rfl, id⟩
  obtain ⟨_, _, _, _, _, ⟨carried, parses, confirmed⟩, -, rfl⟩ := Ratchet.answer_eq_ok.1 answers
  cases carries.symm.trans carried
  cases parsed.symm.trans parses
  exact ⟨same.id, same.peer, holds_needed confirmed, rfl⟩

end Shipped.Record
