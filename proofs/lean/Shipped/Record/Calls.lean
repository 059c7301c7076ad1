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

private theorem rposition_last {item : α} (passes : test item) : Slice.iter_rposition (items ++ [item]) test = some items.length := by
  induction items <;> simp [Slice.iter_rposition, *]

theorem rposition_map {β : Type} (view : β → α) (items : List β) :
    Slice.iter_rposition (items.map view) test = Slice.iter_rposition items (test <| view ·) := by
  induction items <;> simp [Slice.iter_rposition, *]

private theorem modify_eq {item : α} (held : items[i]? = some item) (change : α → α) : items.modify i change = items.set i (change item) := by
  apply List.ext_getElem?
  grind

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
    ∃ lost after, install { record with seen } session = .returns (lost, after) ∧ after.seen = seen ∧ Installed record session after := by
  simp only [install, evicted, decide_eq_true_eq, Slice.len]
  by_cases room : record.sessions.length < MAX_SESSIONS <;> simp only [room, if_true, if_false]
  · exact ⟨_, _, rfl, rfl, rfl, rfl, _, rfl, .refl _, fun _ => room⟩
  have five : MAX_SESSIONS = 5 := rfl
  have removes (i : Nat) (low : i ≤ 1) : Vec.remove record.sessions i = .returns (record.sessions.eraseIdx i) := provided_pos (by omega)
  have reads (i : Nat) (low : i ≤ 1) := index_eq (List.getElem?_eq_getElem (by omega : i < record.sessions.length))
  rw [reads 0 (by decide), returns_bind]
  split <;> simp only [returns_bind, reads 0 (by decide), reads 1 (by decide), removes 0 (by decide), removes 1 (by decide)] <;>
    exact ⟨_, _, rfl, rfl, rfl, rfl, _, rfl, List.eraseIdx_sublist .., by grind⟩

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
  · obtain ⟨_, after, ran, seen, installed⟩ := install_eq record (record.seen ++ [⟨session.id, none⟩]) session
    exact .inr ⟨after, congrArg (Run.bind · _) ran, same, unseen, installed, seen⟩
  · obtain ⟨_, after, ran, seen, installed⟩ := install_eq record record.seen session
    exact .inr ⟨after, congrArg (Run.bind · _) ran, same, unseen, installed, seen⟩

/-- Sessions have moved on, and at most the choice of the current one has changed with them. -/
structure Moved (record after : Session.Record) : Prop where
  peer : after.peer = record.peer
  seen : after.seen = record.seen
  names_eq : names after = names record
  origin {session : Session.Ratchet} : session ∈ after.sessions → ∃ old ∈ record.sessions, Continues old session
  current : after.current = record.current ∨ after.current ∈ names record

theorem Moved.one {next : Session.Ratchet} {absence : Absence} (held : record.sessions[i]? = some session) (same : Continues session next)
    (current : name = record.current ∨ name ∈ names record) :
    Moved record { record with sessions := record.sessions.set i next, current := name, absence } := by
  refine ⟨rfl, rfl, ?_, fun member => ?_, current⟩
  · rw [names, List.map_set, same.id]
    exact set_same (by simp [held])
  obtain old | rfl := List.mem_or_eq_of_mem_set member
  · exact ⟨_, old, rfl, rfl, id⟩
  · exact ⟨_, List.mem_of_getElem? held, same⟩

theorem upheld_cases (before record : Session.Record) :
    upheld before record = record ∧ (SendsTwo before → record.current ∉ names record) ∨
    ∃ i session, find_session record record.current = some i ∧ record.sessions[i]? = some session ∧
      upheld before record = { record with sessions := record.sessions.set i (upgrade session) } := by
  rw [← find_session_isSome, upheld]
  cases SendsTwo before
  · exact .inl ⟨rfl, nofun⟩
  rcases found : find_session record record.current with _ | i
  · exact .inl ⟨rfl, fun _ => nofun⟩
  obtain ⟨_, held, -⟩ := find_session_eq_some found
  exact .inr ⟨_, _, rfl, held, by simp only [modify_eq held]⟩

theorem upheld_same (before record : Session.Record) : (upheld before record).current = record.current ∧
    (upheld before record).absence = record.absence ∧ (upheld before record).seen = record.seen := by
  obtain ⟨same, -⟩ | ⟨_, _, -, -, same⟩ := upheld_cases before record <;> rw [same] <;> exact ⟨rfl, rfl, rfl⟩

theorem Moved.upheld (moved : Moved record after) (before : Session.Record) : Moved record (upheld before after) := by
  obtain ⟨same, -⟩ | ⟨_, session, -, held, same⟩ := upheld_cases before after <;> rw [same]
  · exact moved
  have last := Moved.one (absence := after.absence) held (upgrade_continues session) (.inl rfl)
  refine ⟨moved.peer, moved.seen, last.names_eq.trans moved.names_eq, fun member => ?_, moved.current⟩
  obtain ⟨_, member, second⟩ := last.origin member
  obtain ⟨_, member, first⟩ := moved.origin member
  exact ⟨_, member, second.id.trans first.id, second.peer.trans first.peer, first.unanswered ∘ second.unanswered⟩

theorem Installed.upheld (installed : Installed record session after) (before : Session.Record) :
    ∃ next, Continues session next ∧ Installed record next (upheld before after) := by
  obtain ⟨same, -⟩ | ⟨_, _, found, held, same⟩ := upheld_cases before after <;> rw [same]
  · exact ⟨_, ⟨rfl, rfl, id⟩, installed⟩
  obtain ⟨peer, current, kept, sessions, rest⟩ := installed
  rw [find_session, sessions, rposition_last (by simp [current])] at found
  cases found
  rw [sessions, List.getElem?_concat_length] at held
  cases held
  exact ⟨_, upgrade_continues _, peer, current.trans (upgrade_continues _).id.symm, kept, by simp [sessions], rest⟩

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
    split <;> exact ⟨.one held (Call.encrypt ran).continues (.inl rfl), rfl, rfl⟩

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
  · exact ⟨.one held same (.inr (List.mem_map.2 ⟨_, List.mem_of_getElem? held, rfl⟩)), .inl ⟨why, rfl⟩⟩
  · exact ⟨.one held same (.inl rfl),
      .inr ⟨Classical.byContradiction fun hasty => why (.inr (.inl hasty)), fun long => why (.inr (.inr long)), rfl, rfl⟩⟩

variable [Kems] {responder rest : Mudh.Responder} {terms : Terms} {handshake : List U8}

/-- `dispatch` refuses and changes nothing, or one session takes the message, or the handshake is for `start_session`. -/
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
    Routes record responder message ad terms (dispatch record responder message ad terms) := by
  rcases routed : route record message.header with _ | i <;> simp only [dispatch, routed]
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
  have installs (record : Session.Record) (session) : Safe (install record session) :=
    let ⟨_, _, ran, _⟩ := install_eq record record.seen session
    ⟨_, ran⟩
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
  obtain ⟨⟨_, after⟩, installs, ⟨⟩⟩ := bind_eq_returns.1 h
  let kept := if MAX_HANDSHAKES ≤ record.seen.length then record.seen.filter (!is_stale · used) else record.seen
  obtain ⟨_, after', ran, seen, installed⟩ := install_eq record (kept ++ [⟨session_id handshake, some (needed first)⟩]) session
  obtain rfl : after' = after := by
    refine congrArg Prod.snd (Run.returns.inj (ran.symm.trans (.trans ?_ installs)))
    simp only [kept, needed, Slice.len]
    cases first.one_time <;> split <;> rfl
  refine ⟨first, parsed, unseen, holds, used_up, ⟨session, named, peer ▸ same, installed⟩, kept, seen, ?_⟩
  by_cases full : MAX_HANDSHAKES ≤ record.seen.length
  · exact .inr ⟨by simpa [full] using stuck, if_pos full⟩
  · exact .inl ⟨Nat.lt_of_not_le full, if_neg full⟩

theorem decrypt_eq (record : Session.Record) (responder : Mudh.Responder) (message : Message) (ad : List U8) (terms : Terms) :
    record_decrypt record responder message ad terms = (dispatch record responder message ad terms).bind fun (result, taken, rest) =>
      .returns (result, if result.isOk then upheld record taken else taken, rest) := by
  have before : sends_version_2 record = .returns (SendsTwo record) := by
    rcases found : find_session record record.current with _ | i <;> simp only [sends_version_2, SendsTwo, found]
    · rfl
    obtain ⟨_, held, -⟩ := find_session_eq_some found
    simp only [index_eq held, Option.bind_some, held]
    rfl
  simp only [record_decrypt, before, returns_bind, upheld]
  refine congrArg _ (funext fun ⟨result, taken, _⟩ => ?_)
  cases result
  · rfl
  cases SendsTwo record
  · rfl
  rcases found : find_session taken taken.current with _ | i <;> dsimp only
  · rfl
  obtain ⟨_, held, -⟩ := find_session_eq_some found
  simp only [index_eq held, returns_bind, set_eq held, modify_eq held]
  rfl

theorem decrypt_cases {result : Except Error Delivery} (h : record_decrypt record responder message ad terms = .returns (result, after, rest)) :
    (∃ error, result = .error error ∧ after = record ∧ rest = responder) ∨
    (∃ i session delivery, result = .ok delivery ∧ rest = responder ∧ Moved record after ∧ record.sessions[i]? = some session ∧
      (∃ taken, deliver_at record i responder.identity.«public» message ad = .returns (.ok delivery, taken) ∧ after = upheld record taken) ∧
      ∀ handshake ∈ message.header.handshake, session.id = session_id handshake) ∨
    ∃ handshake first delivery, result = .ok delivery ∧ message.header.handshake = some handshake ∧
      Started ⟨record, responder⟩ handshake first ⟨after, rest⟩ := by
  obtain ⟨⟨_, taken, _⟩, dispatched, ⟨⟩⟩ := bind_eq_returns.1 (decrypt_eq .. ▸ h)
  have routed := routes record responder message ad terms
  rw [dispatched] at routed
  cases routed with
  | refused => exact .inl ⟨_, rfl, rfl, rfl⟩
  | taken held ran moved named => exact .inr (.inl ⟨_, _, _, rfl, rfl, moved.upheld _, held, ⟨_, ran, rfl⟩, named⟩)
  | starts carries ran =>
    cases result
    · exact .inl ⟨_, rfl, start_cases carries ran⟩
    obtain ⟨_, parsed, unseen, holds, used, ⟨_, named, peer, installed⟩, _, seen, kept⟩ := start_cases carries ran
    obtain ⟨_, same, installed⟩ := installed.upheld record
    exact .inr (.inr ⟨_, _, _, rfl, carries, parsed, unseen, holds, used, ⟨_, same.id.trans named, same.peer ▸ peer, installed⟩,
      _, (upheld_same record taken).2.2.trans seen, kept⟩)

end Shipped.Record
