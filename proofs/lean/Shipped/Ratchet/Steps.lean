import Shipped.Ratchet.Calls

/-! # Every way in which a call changes a side, so that an invariant need not look at the code -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

variable [Curve25519] {side side' : Side}

theorem advanced_theirs {r : Session.Ratchet} {header chain} : (advanced r header chain).theirs = r.theirs := rfl

theorem switched_theirs {r : Session.Ratchet} {ours header root chain} : (switched r ours header root chain).theirs = header.key := rfl

variable [Hashes]

theorem Side.theirTurn_same (side : Side) : side.theirTurn side.ratchet.theirs = [] := by
  unfold Side.theirTurn
  split
  · exact if_pos rfl
  · rfl

theorem Begins.theirTurn {header ours root chain} (begins : Begins side.ratchet header ours root chain)
    (other : header.key ≠ side.ratchet.theirs) : side.theirTurn header.key = [⟨side.steps, header.key, chain.state⟩] := by
  simp only [Side.theirTurn, begins.sending, if_neg other, turnOf, begins.step]

variable [Ciphers]

/-- What the call may do. It allows more than the code does. -/
inductive Does (side : Side) : Call → Side → Prop where
  | nothing {call} : Does side call side
  | sends {p ad fresh ours root bytes message} : Turns side.ratchet fresh ours root → ours.chain.index ≠ CHAIN_END →
    Session.seal (keyAt ours.chain ours.chain.index) (headerOf side.ratchet ours) p ad = .returns bytes →
    parse_message bytes = .returns (.ok message) →
    Does side (.encrypt p ad fresh) { side with
      ratchet := { side.ratchet with root, sending := some { ours with chain := seek ours.chain (ours.chain.index + 1) } }
      ours := side.ourTurn fresh ++ side.ours, sent := ⟨message, ad, p⟩ :: side.sent }
  | opens {call m ad p r} : Opens side.ratchet m ad p r →
    Does side call (side.logTaken (followed r m.header) (side.theirTurn r.theirs) m ad (some p))
  | joins {call m ad ours root chain} : Unknown side.ratchet m.header → Begins side.ratchet m.header ours root chain →
    Does side call (side.logTaken (switched side.ratchet ours m.header root chain) (side.theirTurn m.header.key) m ad none)
  | welcomes {call m ad} : Does side call (side.logTaken side.ratchet [] m ad none)
  | forgets : Does side .forget { side with ratchet.skipped := trim side.ratchet.skipped 0, swept := side.mark }
  | upgrades : Does side .upgrade { side with ratchet.version := raised side.ratchet.version }
  | limits {limits swept} : swept = side.mark ∨ swept = side.swept ∧
      (trim { side.ratchet.skipped with limits } limits.keys).keys.length < limits.keys.toNat →
    Does side (.limit limits) { side with ratchet.skipped := trim { side.ratchet.skipped with limits } limits.keys, swept }

theorem after_does {call : Call} (ran : side.after call = .returns side') : Does side call side' := by
  cases call with
  | forget => simp only [Side.after, forget_eq] at ran; cases ran; exact .forgets
  | upgrade => simp only [Side.after, upgrade_eq] at ran; cases ran; exact .upgrades
  | limit limits =>
    simp only [Side.after, set_limits_eq] at ran
    cases ran
    refine .limits ?_
    split
    · exact .inl rfl
    next room => exact .inr ⟨rfl, by simpa only [Full, (trim_table ..).2, Nat.not_le] using room⟩
  | decrypt bytes ad =>
    obtain ⟨_ | m, -, ran⟩ := bind_eq_returns.1 ran
    · cases ran; exact .nothing
    obtain ⟨_, result, -⟩ | ⟨_, _, result, opens⟩ := decrypt_cases side.ratchet m ad <;> simp only [result] at ran <;> cases ran
    · exact .nothing
    · exact .opens opens
  | receive bytes ad =>
    obtain ⟨_ | m, -, ran⟩ := bind_eq_returns.1 ran
    · cases ran; exact .nothing
    obtain ⟨_, result, -⟩ | ⟨_, _, result, opens⟩ | ⟨_, _, _, result, unknown, begins, -⟩ := receive_cases side.ratchet m ad <;>
      simp only [result] at ran <;> cases ran
    · exact .nothing
    · exact .opens opens
    · exact .joins unknown begins
  | encrypt p ad fresh =>
    obtain ⟨_, encrypted, ran⟩ := bind_eq_returns.1 ran
    obtain ⟨_, same, -⟩ | ⟨_, _, turns, live, -, same⟩ := encrypt_cases side.ratchet p ad fresh <;> rw [same] at encrypted
    · cases encrypted; cases ran; exact .nothing
    obtain ⟨_, sealed, ⟨⟩⟩ := bind_eq_returns.1 encrypted
    obtain ⟨_ | _, parsed, ⟨⟩⟩ := bind_eq_returns.1 ran
    exact .sends turns live sealed parsed

theorem afterAll_keeps {holds : Side → Prop} {calls : List Call} (ran : side.afterAll calls = .returns side')
    (step : ∀ call ∈ calls, ∀ {side side'}, Does side call side' → holds side → holds side') (start : holds side) : holds side' := by
  induction calls generalizing side with
  | nil => cases ran; exact start
  | cons call _ ih =>
    obtain ⟨_, first, rest⟩ := bind_eq_returns.1 ran
    exact ih rest (fun _ later => step _ (.tail _ later)) (step call (.head _) (after_does first) start)

/-- The responder's side as `answer` leaves it. -/
def Side.answered (id : Bytes 32) (peer : Mudh.PublicKey) (exporter : Option (Bytes 32)) (limits : Limits) (header : Header)
    (root start : Bytes 32) : Side where
  ratchet := ⟨id, peer, header.version, exporter, root, header.key, 0, none, .Chain ⟨start, 0⟩,
    limits, [], [(header.key, ⟨CHAIN_END, CHAIN_END, 0⟩)], 0⟩
  theirs := [⟨0, header.key, start⟩]

variable [Kems] {m : Message} {ad : List U8} {responder : Mudh.Responder} {terms : Terms}

/-- A session that is accepted is one step from what `answer` gives. -/
theorem Accepts.does (accepts : Accepts responder m ad terms side) : ∃ handshake first key prekey root start id peer exporter,
    Confirms responder m.header terms.info handshake first key prekey ∧
    root_step key prekey.secret m.header.key = .ok (root, ⟨start, 0⟩) ∧ side.theirs = [⟨0, m.header.key, start⟩] ∧
    Does (.answered id peer exporter terms.limits m.header root start) (.receive [] ad) side := by
  obtain ⟨ratchet, text, _, ran, rfl⟩ := accepts
  obtain ⟨r, first, answered, ends⟩ : ∃ r first, answer responder m.header terms = .returns (.ok (r, first)) ∧
      ((∃ p r', Opens r m ad p r' ∧ ratchet = followed r' m.header ∧ text = some p) ∨ ratchet = r ∧ text = none) := by
    obtain ran | ⟨_, rfl, ran⟩ := ran
    · obtain ⟨_, ⟨⟩, -⟩ | ⟨_, _, answered, -, ⟨_, _, opens, ⟨⟩⟩ | ⟨-, ⟨⟩⟩⟩ := welcome_cases ran
      · exact ⟨_, _, answered, .inl ⟨_, _, opens, rfl, rfl⟩⟩
      · exact ⟨_, _, answered, .inr ⟨rfl, rfl⟩⟩
    · obtain ⟨_, ⟨⟩, -⟩ | ⟨_, _, _, _, answered, opens, ⟨⟩, -⟩ := accept_cases ran
      exact ⟨_, _, answered, .inl ⟨_, _, opens, rfl, rfl⟩⟩
  obtain ⟨handshake, key, prekey, root, ⟨start, _⟩, confirms, step, rfl⟩ := answer_eq_ok.1 answered
  cases root_step_zero step
  have began : firstTurn responder m.header terms.info = [⟨0, m.header.key, start⟩] := by
    simp only [firstTurn, confirms.1, Option.map_some, confirms.2.1, confirms.2.2, turnOf, step]
  rw [began]
  refine ⟨_, _, _, _, _, _, session_id handshake, first.identity, exporter_of m.header.version key, confirms, step, rfl, ?_⟩
  obtain ⟨_, _, opens, rfl, rfl⟩ | ⟨rfl, rfl⟩ := ends
  · refine (congrArg (Does _ _) ?_).mp (Does.opens (side := .answered ..) opens)
    simp [Side.logTaken, Side.answered, Side.theirTurn]
  · exact Does.welcomes (side := .answered ..)

/-- What holds at both starts and survives each step holds in every run. -/
theorem Reached.keeps {holds : Side → Prop} (reached : Reached side)
    (initiated : ∀ id peer version exporter root theirs first limits, holds
      { ratchet := ⟨id, peer, version, exporter, root, theirs, 0, none, .Unanswered (Mudh.encode_first_message first), limits, [], [], 0⟩ })
    (answered : ∀ id peer exporter limits header root start, holds (.answered id peer exporter limits header root start))
    (step : ∀ {side call side'}, Does side call side' → holds side → holds side') : holds side := by
  induction reached with
  | initiate start =>
    obtain ⟨_, _, _, _, _, _, _, _, rfl⟩ := start.shape
    exact initiated ..
  | accept accepts =>
    obtain ⟨_, _, _, _, _, _, _, _, _, -, -, -, does⟩ := accepts.does
    exact step does (answered ..)
  | call _ ran ih => exact step (after_does ran) ih

theorem Calling.reached {start : Session.Ratchet} (calling : Calling start side) : Reached side := by
  induction calling with
  | initiate initiated => exact .initiate initiated
  | call _ ran _ ih => exact ih.call ran

theorem Conversation.reached {start : Session.Ratchet} (conversation : Conversation start side side') : Reached side ∧ Reached side' := by
  induction conversation with
  | accept calling _ _ accepts => exact ⟨calling.reached, .accept accepts⟩
  | swap _ ih => exact ih.symm
  | call _ ran _ ih => exact ⟨ih.1.call ran, ih.2⟩

end Shipped.Ratchet
