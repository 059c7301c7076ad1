import Shipped.Record.Sessions

/-! # What one call of a record does, in any state -/

namespace Shipped.Record
open Rust Session

section
variable {α : Type} {items : List α} {test : α → Bool} {i : Nat}

theorem rposition_isSome : (Slice.iter_rposition items test).isSome = items.any test := by
  induction items <;> grind [Slice.iter_rposition]

theorem rposition_eq_some (found : Slice.iter_rposition items test = some i) : ∃ item, items[i]? = some item ∧ test item := by
  induction items generalizing i <;> grind [Slice.iter_rposition]

private theorem index_eq {item : α} (held : items[i]? = some item) : Op.index items i = .returns item := by
  simp only [Op.index, items_list, held]

private theorem set_eq {item : α} (held : items[i]? = some item) (new : α) : Op.set items i new = .returns (items.set i new) :=
  provided_pos (List.getElem?_eq_some_iff.1 held).1

theorem set_same {item : α} (held : items[i]? = some item) : items.set i item = items := by
  obtain ⟨_, rfl⟩ := List.getElem?_eq_some_iff.1 held
  exact List.set_getElem_self _

/-- A loop whose rounds change nothing until one exits. -/
private theorem loop_cases {ρ σ : Type} {state : σ} {body : σ → α → Run (Flow ρ σ)} (exits : ρ → Prop)
    (rounds : ∀ item ∈ items, body state item = .returns (.next state) ∨ ∃ result, body state item = .returns (.exit result) ∧ exits result) :
    Op.loop items state body = .returns (.next state) ∨ ∃ result, Op.loop items state body = .returns (.exit result) ∧ exits result := by
  induction items with
  | nil => exact .inl rfl
  | cons item _ rest =>
    obtain ran | ⟨_, ran, exited⟩ := rounds item (.head _) <;> simp only [Op.loop, ran]
    · exact rest fun _ listed => rounds _ (.tail _ listed)
    · exact .inr ⟨_, rfl, exited⟩

end

variable [Curve25519] {record after : Session.Record} {session : Session.Ratchet} {name : Bytes 32} {i : Nat}

theorem find_session_isSome : (find_session record name).isSome ↔ name ∈ names record := by
  simp [find_session, rposition_isSome, names]

theorem find_session_eq_some (found : find_session record name = some i) : ∃ session, record.sessions[i]? = some session ∧ session.id = name := by
  simpa using rposition_eq_some found

def Unseen (record : Session.Record) (name : Bytes 32) : Prop := (∀ entry ∈ record.seen, entry.id ≠ name) ∧ name ∉ names record

private theorem check_unseen_cases (record : Session.Record) (name : Bytes 32) :
    check_unseen record name = .error .Replayed ∨ check_unseen record name = .ok () ∧ Unseen record name := by
  simp only [check_unseen]
  split
  · exact .inl rfl
  next fresh => exact .inr ⟨rfl, by simpa [Unseen, rposition_isSome, ← find_session_isSome] using fresh⟩

/-- `session` is the newest and current, after others of which one has gone if there was no room. -/
structure Installed (record : Session.Record) (session : Session.Ratchet) (after : Session.Record) : Prop where
  peer : after.peer = record.peer
  current : after.current = session.id
  sessions : ∃ kept, after.sessions = kept ++ [session] ∧ kept.Sublist record.sessions ∧
    (record.sessions.length ≤ MAX_SESSIONS → kept.length < MAX_SESSIONS)

private theorem install_eq (record : Session.Record) (seen : List Seen) (session : Session.Ratchet) :
    ∃ after, install { record with seen } session = .returns after ∧ after.seen = seen ∧ Installed record session after := by
  simp only [install, decide_eq_true_eq, Slice.len]
  split
  next full =>
    have five : MAX_SESSIONS = 5 := rfl
    have removes (i : Nat) (low : i ≤ 1) : Vec.remove record.sessions i = .returns (record.sessions.eraseIdx i) := provided_pos (by omega)
    simp only [index_eq (List.getElem?_eq_getElem (by omega : 0 < record.sessions.length)), returns_bind, removes 0 (by decide),
      removes 1 (by decide)]
    split <;> exact ⟨_, rfl, rfl, rfl, rfl, _, rfl, List.eraseIdx_sublist .., by grind⟩
  next room => exact ⟨_, rfl, rfl, rfl, rfl, _, rfl, .refl _, fun _ => Nat.lt_of_not_le room⟩

theorem add_cases (record : Session.Record) (session : Session.Ratchet) :
    (∃ error, add_session record session = .returns (.error error, record)) ∨
    ∃ after, add_session record session = .returns (.ok (), after) ∧ session.peer.bytes = record.peer.bytes ∧ Unseen record session.id ∧
      Installed record session after ∧ after.seen = if is_unanswered session then record.seen else record.seen ++ [⟨session.id, none⟩] := by
  simp only [add_session, decide_eq_true_eq]
  by_cases same : session.peer.bytes = record.peer.bytes
  case neg => exact .inl ⟨_, if_pos same⟩
  rw [if_neg (not_not_intro same)]
  obtain checked | ⟨checked, unseen⟩ := check_unseen_cases record session.id <;> simp only [checked]
  · exact .inl ⟨_, rfl⟩
  cases is_unanswered session
  · obtain ⟨after, ran, seen, installed⟩ := install_eq record (record.seen ++ [⟨session.id, none⟩]) session
    exact .inr ⟨after, congrArg (Run.bind · _) ran, same, unseen, installed, seen⟩
  · obtain ⟨after, ran, seen, installed⟩ := install_eq record record.seen session
    exact .inr ⟨after, congrArg (Run.bind · _) ran, same, unseen, installed, seen⟩

/-- One session has moved on, and at most the choice of the current one has changed with it. -/
structure Moved (record after : Session.Record) : Prop where
  peer : after.peer = record.peer
  seen : after.seen = record.seen
  sessions : ∃ i held next, record.sessions[i]? = some held ∧ Continues held next ∧ after.sessions = record.sessions.set i next
  current : after.current = record.current ∨ after.current ∈ names record

theorem Moved.names_eq (moved : Moved record after) : names after = names record := by
  obtain ⟨_, _, _, held, same, sessions⟩ := moved.sessions
  rw [names, sessions, List.map_set, same.id]
  exact set_same (by simp [held])

theorem Moved.origin (moved : Moved record after) (member : session ∈ after.sessions) : ∃ old ∈ record.sessions, Continues old session := by
  obtain ⟨_, _, _, held, same, sessions⟩ := moved.sessions
  obtain old | rfl := List.mem_or_eq_of_mem_set (sessions ▸ member)
  · exact ⟨_, old, rfl, rfl, id⟩
  · exact ⟨_, List.mem_of_getElem? held, same⟩

variable [Hashes] [Ciphers] {message : Message} {ad : List U8}

theorem encrypt_safe {plaintext : List U8} {fresh : Option (Bytes 32)}
    (safe : ∀ session ∈ record.sessions, Safe (encrypt session plaintext ad fresh)) : Safe (record_encrypt record plaintext ad fresh) := by
  rcases found : find_session record record.current with _ | i <;> simp only [record_encrypt, found, Maybe.ok_or]
  · exact safe_returns _
  obtain ⟨session, held, -⟩ := find_session_eq_some found
  obtain ⟨⟨_ | _, _⟩, ran⟩ := safe session (List.mem_of_getElem? held) <;>
    simp only [index_eq held, returns_bind, ran, set_eq held, safe_returns]

theorem encrypt_cases {plaintext : List U8} {fresh : Option (Bytes 32)} {result : Except Error (List U8)}
    (h : record_encrypt record plaintext ad fresh = .returns (result, after)) :
    match result with
    | .error _ => after = record
    | .ok _ => Moved record after ∧ after.current = record.current ∧
      after.absence = if record.absence = .Noticed then .Lasting else record.absence := by
  rcases found : find_session record record.current with _ | i <;> simp only [record_encrypt, found, Maybe.ok_or] at h
  · cases h
    rfl
  obtain ⟨session, held, -⟩ := find_session_eq_some found
  simp only [index_eq held, returns_bind, set_eq held] at h
  obtain ⟨⟨_ | _, _⟩, ran, h⟩ := bind_eq_returns.1 h <;> cases h
  · simp only [Ratchet.encrypt_refused ran, set_same held]
  · simp only [decide_eq_true_eq]
    split <;> exact ⟨⟨rfl, rfl, ⟨_, _, _, held, (Call.encrypt ran).continues, rfl⟩, .inl rfl⟩, rfl, rfl⟩

/-- How the current session is chosen once the one of this name has taken a message. -/
def Follows (own : Mudh.PublicKey) (record : Session.Record) (name : Bytes 32) (after : Session.Record) : Prop :=
  let patient := rank own < rank record.peer ∨ Waiting { after with current := record.current }
  (name = record.current ∨ ¬patient ∨ record.absence = .Lasting) ∧ after.current = name ∨
    patient ∧ record.absence ≠ .Lasting ∧ after.current = record.current ∧ after.absence = .Noticed

theorem deliver_at_cases (held : record.sessions[i]? = some session) (own : Mudh.PublicKey) (message : Message) (ad : List U8) :
    (∃ error, deliver_at record i own message ad = .returns (.error error, record)) ∨
    ∃ delivery after, deliver_at record i own message ad = .returns (.ok delivery, after) ∧ Moved record after ∧
      Follows own record session.id after := by
  obtain ⟨_, ran⟩ | ⟨_, next, ran, same⟩ := deliver_cases session message ad <;>
    simp only [deliver_at, index_eq held, returns_bind, ran, set_eq held]
  · exact .inl ⟨_, by rw [set_same held]⟩
  have patient (record : Session.Record) : is_patient_party record own ↔ rank own < rank record.peer ∨ Waiting record := by
    simp [is_patient_party, rposition_isSome, Waiting, is_waiting]
  rw [index_eq (List.getElem?_set_self (List.getElem?_eq_some_iff.1 held).1), returns_bind, same.id]
  refine .inr ⟨_, _, rfl, ?_⟩
  split <;> rename_i why <;>
    simp only [Op.not, Bool.or_eq_true, decide_eq_true_eq, Bool.not_eq_true', Bool.eq_false_iff, ne_eq, patient, or_assoc] at why
  · exact ⟨⟨rfl, rfl, ⟨_, _, _, held, same, rfl⟩, .inr (List.mem_map.2 ⟨_, List.mem_of_getElem? held, rfl⟩)⟩, .inl ⟨why, rfl⟩⟩
  · exact ⟨⟨rfl, rfl, ⟨_, _, _, held, same, rfl⟩, .inl rfl⟩,
      .inr ⟨Classical.byContradiction fun hasty => why (.inr (.inl hasty)), fun long => why (.inr (.inr long)), rfl, rfl⟩⟩

variable [Kems] {responder rest : Mudh.Responder} {terms : Terms} {handshake : List U8}

/-- `record_decrypt` refuses and changes nothing, or one session takes the message, or the handshake is for `start_session`. -/
inductive Routes (record : Session.Record) (responder : Mudh.Responder) (message : Message) (ad : List U8) (terms : Terms) :
    Run (Except Error Delivery × Session.Record × Mudh.Responder) → Prop
  | refused (error) : Routes record responder message ad terms (.returns (.error error, record, responder))
  | taken {i session delivery after} : record.sessions[i]? = some session →
    deliver_at record i responder.identity.«public» message ad = .returns (.ok delivery, after) → Moved record after →
    (∀ handshake ∈ message.header.handshake, session.id = session_id handshake) →
    Routes record responder message ad terms (.returns (.ok delivery, after, responder))
  | starts {handshake call} : message.header.handshake = some handshake → start_session record responder handshake message ad terms = call →
    Routes record responder message ad terms call

theorem routes (record : Session.Record) (responder : Mudh.Responder) (message : Message) (ad : List U8) (terms : Terms) :
    Routes record responder message ad terms (record_decrypt record responder message ad terms) := by
  rcases routed : route record message.header with _ | i <;> simp only [record_decrypt, routed]
  case some =>
    obtain ⟨session, held, named⟩ : ∃ session, record.sessions[i]? = some session ∧
        ∀ handshake ∈ message.header.handshake, session.id = session_id handshake := by
      rcases carries : message.header.handshake with _ | _ <;> simp only [route, carries] at routed
      · exact (rposition_eq_some routed).imp fun _ found => ⟨found.1, nofun⟩
      · exact (find_session_eq_some routed).imp fun _ found => ⟨found.1, fun | _, rfl => found.2⟩
    obtain ⟨_, ran⟩ | ⟨_, _, ran, moved, -⟩ := deliver_at_cases held responder.identity.«public» message ad <;> rw [ran]
    · exact .refused _
    · exact .taken held ran moved named
  rcases carries : message.header.handshake with _ | handshake <;> dsimp only
  case some => exact .starts carries (by cases start_session record responder handshake message ad terms <;> rfl)
  rcases found : find_session record record.current with _ | current <;> simp only [Maybe.ok_or]
  · exact .refused _
  obtain ⟨_, held, -⟩ := find_session_eq_some found
  obtain ⟨_, ran⟩ | ⟨_, _, ran, moved, -⟩ := deliver_at_cases held responder.identity.«public» message ad <;> simp only [ran, returns_bind]
  case inr => exact .taken held ran moved (by simp [carries])
  generalize looped : Op.loop _ _ _ = loop
  obtain rfl | ⟨_, rfl, exits⟩ : loop = .returns (.next record) ∨
      ∃ result, loop = .returns (.exit result) ∧ Routes record responder message ad terms (.returns result) := by
    refine looped ▸ loop_cases _ fun other listed => ?_
    have held := List.getElem?_eq_getElem (by simpa using (List.mem_range'_1.1 listed).2 : other < record.sessions.length)
    split
    · obtain ⟨_, ran⟩ | ⟨_, _, ran, moved, -⟩ := deliver_at_cases held responder.identity.«public» message ad <;> rw [ran]
      · exact .inl rfl
      · exact .inr ⟨_, rfl, .taken held ran moved (by simp [carries])⟩
    · exact .inl rfl
  · exact .refused _
  · exact exits

theorem start_safe (parses : Safe (Mudh.parse_first_message handshake)) (answers : Safe (answer responder message.header terms)) :
    Safe (start_session record responder handshake message ad terms) := by
  have installs (record : Session.Record) (session) : Safe (install record session) := (install_eq record record.seen session).imp fun _ => (·.1)
  simp only [start_session]
  split
  · exact safe_returns _
  refine safe_bind parses fun _ _ => ?_
  split
  · exact safe_returns _
  split
  · exact safe_bind answers fun | .error _, _ | .ok _, _ => safe_returns _
  split
  · exact safe_returns _
  exact safe_bind (Ratchet.welcome_safe_of answers) fun
    | (.error _, _), _ => safe_returns _
    | (.ok _, _), _ => safe_bind (installs ..) fun _ _ => safe_returns _

/-- What `start_session` has done when it succeeds. -/
structure Started (before : Party) (handshake : List U8) (first : Mudh.FirstMessage) (after : Party) : Prop where
  parsed : Mudh.parse_first_message handshake = .returns (.ok first)
  unseen : Unseen before.record (session_id handshake)
  holds : Mudh.holds_prekey before.responder (needed first)
  responder : after.responder = Mudh.use_up before.responder first
  session : ∃ session, session.id = session_id handshake ∧ session.peer.bytes = before.record.peer.bytes ∧
    Installed before.record session after.record
  seen : ∃ kept, after.record.seen = kept ++ [⟨session_id handshake, some (needed first)⟩] ∧
    (before.record.seen.length < MAX_HANDSHAKES ∧ kept = before.record.seen ∨
      has_stale before.record before.responder ∧ kept = before.record.seen.filter (!is_stale · after.responder))

theorem start_cases {result : Except Error Delivery} (carries : message.header.handshake = some handshake)
    (h : start_session record responder handshake message ad terms = .returns (result, after, rest)) :
    match result with
    | .error _ => after = record ∧ rest = responder
    | .ok _ => ∃ first, Started ⟨record, responder⟩ handshake first ⟨after, rest⟩ := by
  obtain checked | ⟨checked, unseen⟩ := check_unseen_cases record (session_id handshake) <;> simp only [start_session, checked] at h
  · cases h
    exact ⟨rfl, rfl⟩
  obtain ⟨_ | first, parsed, h⟩ := bind_eq_returns.1 h
  · cases h
    exact ⟨rfl, rfl⟩
  simp only [Fallible.map_err, decide_eq_true_eq] at h
  by_cases same : first.identity.bytes = record.peer.bytes
  case neg =>
    rw [if_pos same] at h
    obtain ⟨_ | _, -, ⟨⟩⟩ := bind_eq_returns.1 h <;> exact ⟨rfl, rfl⟩
  rw [if_neg (not_not_intro same)] at h
  by_cases stuck : (decide (MAX_HANDSHAKES ≤ Slice.len record.seen) && Op.not (has_stale record responder)) = true
  · cases (if_pos stuck).symm.trans h
    exact ⟨rfl, rfl⟩
  obtain ⟨⟨_ | ⟨session, _⟩, used⟩, welcomed, h⟩ := bind_eq_returns.1 ((if_neg stuck).symm.trans h)
  · cases h
    exact ⟨rfl, Ratchet.welcome_refused welcomed⟩
  obtain ⟨named, peer, holds, used_up⟩ := welcome_eq_ok carries parsed welcomed
  obtain ⟨_, installs, ⟨⟩⟩ := bind_eq_returns.1 h
  let kept := if MAX_HANDSHAKES ≤ record.seen.length then record.seen.filter (!is_stale · used) else record.seen
  obtain ⟨after', ran, seen, installed⟩ := install_eq record (kept ++ [⟨session_id handshake, some (needed first)⟩]) session
  obtain rfl : after' = after := by
    refine Run.returns.inj (ran.symm.trans (.trans ?_ installs))
    simp only [kept, needed, Slice.len]
    cases first.one_time <;> split <;> rfl
  refine ⟨first, parsed, unseen, holds, used_up, ⟨session, named, peer ▸ same, installed⟩, kept, seen, ?_⟩
  by_cases full : MAX_HANDSHAKES ≤ record.seen.length
  · exact .inr ⟨by simpa [full] using stuck, if_pos full⟩
  · exact .inl ⟨Nat.lt_of_not_le full, if_neg full⟩

theorem decrypt_cases {result : Except Error Delivery} (h : record_decrypt record responder message ad terms = .returns (result, after, rest)) :
    (∃ error, result = .error error ∧ after = record ∧ rest = responder) ∨
    (∃ i session delivery, result = .ok delivery ∧ rest = responder ∧ Moved record after ∧ record.sessions[i]? = some session ∧
      deliver_at record i responder.identity.«public» message ad = .returns (.ok delivery, after) ∧
      ∀ handshake ∈ message.header.handshake, session.id = session_id handshake) ∨
    ∃ handshake first delivery, result = .ok delivery ∧ message.header.handshake = some handshake ∧
      Started ⟨record, responder⟩ handshake first ⟨after, rest⟩ := by
  have routed := routes record responder message ad terms
  rw [h] at routed
  cases routed with
  | refused => exact .inl ⟨_, rfl, rfl, rfl⟩
  | taken held ran moved named => exact .inr (.inl ⟨_, _, _, rfl, rfl, moved, held, ran, named⟩)
  | starts carries ran =>
    cases result
    · exact .inl ⟨_, rfl, start_cases carries ran⟩
    · exact (start_cases carries ran).elim fun _ started => .inr (.inr ⟨_, _, _, rfl, carries, started⟩)

end Shipped.Record
