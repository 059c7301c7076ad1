import Shipped.Ratchet.Model
import Shipped.Ratchet.Steps

/-! # Each call of the shipped code is some moves of the model -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

theorem Turn.from_zero (turn : Turn) (i : U64) : turn.chain.index ≤ i := Nat.zero_le _

theorem Turn.seek_zero (turn : Turn) : seek turn.chain 0 = turn.chain := seek_self (chain := turn.chain)

theorem Turn.seek_succ (turn : Turn) {i j : U64} (ordered : i ≤ j) (live : j ≠ CHAIN_END) :
    seek (seek turn.chain i) (j + 1) = seek turn.chain (j + 1) :=
  seek_seek (turn.from_zero i) (by rw [BitVec.le_def, toNat_succ live] at *; omega)

theorem Turn.missed_eq (turn : Turn) (i j : U64) : missed turn.key (seek turn.chain i) j = (turn.between i j).map Place.skipped := by
  rw [Turn.between, List.map_map]
  exact List.map_congr_left fun k within => congrArg _ (keyAt_seek (turn.from_zero i) (mem_range.1 within).1)

variable [Curve25519] {M N : Model}

theorem Model.receiving_chain {chain : Chain} (receiving : M.receiving = .Chain chain) :
    ∃ turn older, M.theirs = turn :: older ∧ M.theirKey = turn.key ∧ chain = seek turn.chain M.nextIn := by
  unfold Model.receiving at receiving
  split at receiving <;> cases receiving
  exact ⟨_, _, ‹_›, by simp only [Model.theirKey, *], rfl⟩

variable [Hashes]

theorem Model.sending_some {ours : Sending} (sending : M.sending = some ours) : ∃ secret turn older,
    M.secret = some secret ∧ M.ours = turn :: older ∧
      ours = ⟨secret, turn.key, voucher M.root turn.key M.previous, seek turn.chain M.nextOut⟩ := by
  unfold Model.sending at sending
  split at sending <;> cases sending
  exact ⟨_, _, _, ‹_›, ‹_›, rfl⟩

theorem Model.header_eq (M : Model) (ours : Sending) : headerOf M.ratchet ours =
    ⟨M.version, M.handshake, ours.public, M.previous, ours.chain.index, if M.version = .One then none else some ours.voucher⟩ := by
  simp only [headerOf, Model.ratchet, Model.receiving, Model.handshake]
  cases M.theirs <;> cases M.version <;> rfl

theorem Model.header_formed (M : Model) (ours : Sending) : WellFormed (headerOf M.ratchet ours) := by
  rw [M.header_eq, Model.handshake]
  refine ⟨?_, by cases M.version <;> rfl⟩
  cases M.theirs <;> rintro _ ⟨⟩
  exact ⟨_, rfl⟩

theorem Model.header_fits (M : Model) : HeaderFits M.ratchet := fun first receiving => by
  simp only [Model.ratchet, Model.receiving] at receiving
  split at receiving <;> cases receiving
  exact Nat.le_trans (Nat.add_le_add_right (Nat.add_le_add_right (first_message_short _) 66) _) (by decide)

/-- The code computes some of the keys that a turn owes, and all if they are within either limit. -/
theorem Model.owed_eq (M : Model) (count : U64) : (Ratchet.owed M.ratchet count).Sublist ((M.owed count).map Place.skipped) ∧
    (M.side.Spans count → Ratchet.owed M.ratchet count = (M.owed count).map Place.skipped) := by
  simp only [Ratchet.owed, Side.Spans, Side.mark, Model.side, Model.ratchet, Model.receiving, Model.theirKey, Model.owed]
  cases M.theirs
  · exact ⟨.slnil, fun _ => rfl⟩
  simp only [Turn.missed_eq, Turn.between, range_eq, toNat_cutoff, seek_index]
  exact ⟨(((List.range'_sublist_right.2 (by omega)).map _).map _).map _, fun near => by rw [Nat.min_eq_left near]⟩

variable [Ciphers] {heard : Message × List U8 → Prop}

/-- A side that differs from the model only in what `note` and `sweep` change. -/
theorem Moves.settle {side : Side} (moves : Moves heard M N)
    (version : side.ratchet.version = N.version ∨ side.ratchet.version = raised N.version)
    (fewer : side.ratchet.skipped.keys.Sublist (N.held.map Place.skipped))
    (swept : side.swept = side.mark ∨ side.swept = N.swept ∧ side.ratchet.skipped.keys = N.held.map Place.skipped)
    (same : side = { N.side with
      ratchet := { N.ratchet with version := side.ratchet.version, skipped := side.ratchet.skipped }
      joined := side.joined, swept := side.swept }) : ∃ O, side = O.side ∧ Moves heard M O := by
  obtain ⟨⟨_, _, _, _, _, _, _, _, _, limits, keys, turns, dropped⟩, _, _, _, _, joined, mark⟩ := side
  simp only [Side.mk.injEq, Session.Ratchet.mk.injEq, true_and, and_true] at same
  obtain ⟨⟨rfl, rfl, rfl, rfl, rfl, rfl, rfl, rfl⟩, rfl, rfl, rfl, rfl⟩ := same
  have noted := moves.more (.note limits turns dropped joined version)
  obtain ⟨held, part, rfl : keys = _⟩ := List.sublist_map_iff.1 fewer
  obtain swept | ⟨rfl : mark = _, whole⟩ := swept
  · exact ⟨_, congrArg (Side.mk _ _ _ _ _ _) swept, noted.more (.sweep part)⟩
  · exact ⟨_, by rw [show held.map _ = _ from whole]; rfl, noted⟩

/-- The table has taken `new`, which is all that the model has unless a turn ended beyond both limits. -/
theorem Moves.taken {r : Session.Ratchet} {began m ad text} {old : Skipped} {new : List Held} (moves : Moves heard M N)
    (version : r.version = N.version ∨ r.version = raised N.version) (keeps : Keeps old new r.skipped)
    (fewer : (old.keys ++ new).Sublist (N.held.map Place.skipped))
    (whole : began.length = 0 ∨ M.side.Spans m.header.previous → old.keys ++ new = N.held.map Place.skipped)
    (same : { M.side.logTaken r began m ad text with joined := N.joined, swept := M.swept } =
      { N.side with ratchet := { N.ratchet with version := r.version, skipped := r.skipped } }) :
    ∃ O, M.side.logTaken r began m ad text = O.side ∧ Moves heard M O := by
  refine moves.settle version (keeps.suffix.sublist.trans fewer) ?_ (congrArg (fun side : Side =>
    { side with joined := (M.side.logTaken r began m ad text).joined, swept := (M.side.logTaken r began m ad text).swept }) same)
  by_cases lost : Full r ∨ began.length ≠ 0 ∧ ¬M.side.Spans m.header.previous
  · exact .inl (if_pos lost)
  · exact .inr ⟨(if_neg lost).trans (congrArg Side.swept same),
      (keeps.whole (Nat.not_le.1 fun full => lost (.inl full))).trans (whole (by omega))⟩

omit [Hashes] [Ciphers] in
theorem followed_version (r : Session.Ratchet) (header : Header) :
    (followed r header).version = r.version ∨ (followed r header).version = raised r.version := by
  simp only [followed]
  split <;> simp

theorem opens_moves {m : Message} {ad p : List U8} {r : Session.Ratchet} (opens : Opens M.ratchet m ad p r) (real : heard (m, ad)) :
    ∃ N, M.side.logTaken (followed r m.header) (M.side.theirTurn r.theirs) m ad (some p) = N.side ∧ Moves heard M N := by
  have version := followed_version r m.header
  cases opens with
  | ahead ahead reach =>
    obtain ⟨receiving, same, ordered⟩ := ahead
    obtain ⟨turn, older, theirs, key, rfl⟩ := M.receiving_chain receiving
    replace same : m.header.key = turn.key := same.trans key
    have opens := keyAt_seek (turn.from_zero M.nextIn) ordered ▸ reach.opens
    have whole : M.ratchet.skipped.keys ++ missed m.header.key (seek turn.chain M.nextIn) m.header.index =
        (M.held ++ turn.between M.nextIn m.header.index).map Place.skipped := by
      rw [same, turn.missed_eq, List.map_append]; rfl
    rw [advanced_theirs, show M.side.theirTurn M.ratchet.theirs = [] from M.side.theirTurn_same]
    refine Moves.taken (.more .none (.ahead (entry := ⟨m, ad, p⟩) real theirs ⟨same, rfl, opens⟩ ordered reach.live))
      version (.store ..) (whole ▸ .refl _) (fun _ => whole) ?_
    simp only [Side.logTaken, followed, advanced, turn.seek_succ (i := M.nextIn) ordered reach.live]
    simp only [Model.side, Model.ratchet, Model.receiving, Model.theirKey, Model.sending, theirs, List.map_cons, List.nil_append]
  | late there opens =>
    obtain ⟨place, held, named⟩ := List.mem_map.1 there
    obtain ⟨name, rfl⟩ := Prod.mk.inj named
    have whole : Table.discard M.ratchet.skipped.keys (m.header.key, m.header.index) ++ [] =
        (M.held.filter (·.name ≠ place.name)).map Place.skipped := by
      rw [← name, List.append_nil]; exact List.filter_map
    rw [show M.side.theirTurn M.ratchet.theirs = [] from M.side.theirTurn_same]
    exact Moves.taken (.more .none (.late (entry := ⟨m, ad, p⟩) real held ⟨(Prod.mk.inj name).1.symm, (Prod.mk.inj name).2.symm, opens⟩))
      version (.same ⟨rfl, rfl⟩) ((congrArg (List.Sublist _) whole).mp (.refl _)) (fun _ => whole) rfl
  | @turn ours root chain unknown begins reach =>
    rw [advanced_theirs, switched_theirs, begins.theirTurn (side := M.side) unknown.other]
    obtain ⟨secret, _, _, secret_eq, -, rfl⟩ := M.sending_some begins.sending
    obtain ⟨start, _⟩ := chain
    cases root_step_zero begins.step
    have misses := Turn.missed_eq ⟨M.steps, m.header.key, start⟩ 0 m.header.index
    rw [Turn.seek_zero] at misses
    have ⟨fewer, whole⟩ := M.owed_eq m.header.previous
    refine Moves.taken (.more (.more .none (.switch ⟨_, real, rfl, rfl⟩ secret_eq begins.step))
      (.ahead (entry := ⟨m, ad, p⟩) real rfl ⟨rfl, rfl, reach.opens⟩ (Nat.zero_le _) reach.live))
      version ((Keeps.switch ..).trans (.store ..)) ?_ (fun near => ?_) rfl
    · simp only [List.map_append, ← misses, List.append_assoc]
      exact (fewer.append_right _).append_left _
    · simp only [List.map_append, ← misses, List.append_assoc, whole (near.resolve_left nofun)]
      rfl

/-- The turn in which `encrypt` sends is the model's newest, after a `begin` if need be. -/
theorem turns_moves {fresh : Option (Bytes 32)} {ours : Sending} {root : Bytes 32} (sound : M.Sound)
    (turns : Turns M.ratchet fresh ours root) : ∃ N, Moves heard M N ∧ N.sending = some ours ∧
      N.side = { M.side with ratchet := { M.ratchet with root, sending := some ours }, ours := M.side.ourTurn fresh ++ M.ours } := by
  cases turns with
  | same sending => exact ⟨M, .none, sending, by simp only [Side.ourTurn, Model.side, sending]; rw [← sending]; rfl⟩
  | @new secret _ chain sending given step =>
    have idle : M.secret = none := by
      simp only [Model.ratchet, Model.sending] at sending
      rcases ours : M.ours with _ | _
      · exact sound ours
      · rcases secret : M.secret with _ | _
        · rfl
        · simp [ours, secret] at sending
    have began : M.side.ourTurn fresh = [⟨M.steps, Curve25519.x25519_base secret, chain.state⟩] := by
      simp only [Side.ourTurn, Model.side, sending, given, turnOf, step]
      rfl
    have zero := root_step_index step
    generalize chain.state = start at zero began
    subst zero
    exact ⟨_, .more .none (.begin idle step), rfl, by rw [began]; rfl⟩

theorem Does.moves {call : Call} {side : Side} (does : Does M.side call side) (sound : M.Sound)
    (real : ∀ entry ∈ side.opened, heard entry.input) (vouched : ∀ header ∈ side.joined, Vouches heard header) :
    ∃ N, side = N.side ∧ Moves heard M N := by
  cases does with
  | nothing => exact ⟨M, rfl, .none⟩
  | forgets => exact Moves.none.settle (.inl rfl) ((trim_table ..).1 ▸ List.drop_sublist ..) (.inl rfl) rfl
  | upgrades => exact Moves.none.settle (.inr rfl) (.refl _) (.inr ⟨rfl, rfl⟩) rfl
  | @limits limits _ swept =>
    have keeps := Keeps.trim { M.side.ratchet.skipped with limits } [] (Nat.zero_le _)
    have ⟨fewer, whole⟩ := And.intro keeps.suffix.sublist keeps.whole
    simp only [List.append_nil, (trim_table ..).2] at fewer whole
    exact Moves.none.settle (.inl rfl) fewer (swept.imp_right (.imp_right whole)) rfl
  | welcomes =>
    exact Moves.none.taken (.inl rfl) (.same ⟨rfl, rfl⟩) (by rw [List.append_nil]; exact .refl _) (fun _ => List.append_nil _) rfl
  | opens opens => exact opens_moves opens (real _ (.head _))
  | @joins _ m _ _ _ chain unknown begins =>
    replace vouched := vouched _ (.head _)
    clear real
    rw [begins.theirTurn unknown.other]
    obtain ⟨secret, _, _, secret_eq, -, rfl⟩ := M.sending_some begins.sending
    obtain ⟨start, _⟩ := chain
    cases root_step_zero begins.step
    have ⟨fewer, whole⟩ := M.owed_eq m.header.previous
    refine Moves.taken (.more .none (.switch vouched secret_eq begins.step)) (.inl rfl) (.switch ..) ?_ (fun near => ?_) rfl
    · rw [List.map_append]; exact fewer.append_left _
    · rw [List.map_append, ← whole (near.resolve_left nofun)]; rfl
  | @sends p ad _ ours _ _ _ turns live sealed parsed =>
    clear real vouched
    cases (parse_seal (M.header_formed ours) sealed).symm.trans parsed
    clear parsed
    obtain ⟨N, moves, sending, begun⟩ := turns_moves (heard := heard) sound turns
    have header : headerOf N.ratchet ours = headerOf M.ratchet ours := congrArg (headerOf ·.ratchet ours) begun
    obtain ⟨secret, turn, older, secret_eq, newest, rfl⟩ := N.sending_some sending
    simp only [seek_index, keyAt_seek (turn.from_zero N.nextOut) (BitVec.le_refl _),
      turn.seek_succ (BitVec.le_refl N.nextOut) live] at sealed ⊢
    refine ⟨_, ?_, moves.more (.send (entry := ⟨sealedMessage (keyAt turn.chain N.nextOut) (headerOf M.ratchet _) p ad, ad, p⟩)
      secret_eq newest ⟨rfl, rfl, live, sealed.trans (congrArg _ (seal_eq_returns.1 sealed).2), M.header_formed _, rfl⟩
      (header.symm.trans (N.header_eq _)))⟩
    simp only [Model.side, Model.ratchet, Side.mk.injEq, Session.Ratchet.mk.injEq] at begun ⊢
    obtain ⟨⟨id, peer, version, exporter, root, theirKey, previous, -, receiving, held⟩, ours, theirs, sent, opened, joined, swept⟩ := begun
    exact ⟨⟨id.symm, peer.symm, version.symm, exporter.symm, root.symm, theirKey.symm, previous.symm,
      by simp only [Model.sending, secret_eq, newest], receiving.symm, held.symm⟩,
      ours.symm, theirs.symm, congrArg _ sent.symm, opened.symm, joined.symm, swept.symm⟩

variable [Kems] {responder : Mudh.Responder} {m : Message} {ad : List U8} {terms : Terms}

omit [Ciphers] in
theorem Initiated.model {r : Session.Ratchet} (initiated : Initiated r) : ∃ id peer version exporter root prekey first limits,
    r = Model.ratchet { id, peer, version, exporter, root, prekey, first, limits } := initiated.shape

/-- `answer` is a change of turn by a responder that holds SPK_B's secret and has sent nothing. -/
theorem Accepts.moves {side : Side} (accepts : Accepts responder m ad terms side) (real : heard (m, ad)) (name : Bytes 32) :
    ∃ handshake first root prekey id peer exporter N, Confirms responder m.header terms.info handshake first root prekey ∧
      side = N.side ∧ N.Sound ∧ Moves heard {
        id, peer, version := m.header.version, exporter, root, prekey := name, first, limits := terms.limits, secret := some prekey.secret } N ∧
      ∃ turn, side.theirs = [turn] ∧ side.ours = [] := by
  obtain ⟨handshake, first, key, prekey, root, start, id, peer, exporter, confirms, step, theirs, does⟩ := accepts.does
  have ⟨ours, opened, joined⟩ :
      side.ours = [] ∧ (∀ entry ∈ side.opened, heard entry.input) ∧ ∀ header ∈ side.joined, Vouches heard header := by
    obtain ⟨_, _ | _, _, -, rfl⟩ := accepts
    · exact ⟨rfl, nofun, List.forall_mem_singleton.2 ⟨_, real, rfl, rfl⟩⟩
    · exact ⟨rfl, List.forall_mem_singleton.2 real, nofun⟩
  let before : Model := {
    id, peer, version := m.header.version, exporter, root := key, prekey := name, first, limits := terms.limits, secret := some prekey.secret }
  let turned : Model := {
    before with root, secret := none, theirs := [⟨0, m.header.key, start⟩], turns := [(m.header.key, ⟨CHAIN_END, CHAIN_END, 0⟩)] }
  have answers : Moves heard before turned :=
    .more (.more .none (.switch (M := before) ⟨_, real, rfl, rfl⟩ rfl step)) (.note _ _ _ _ (.inl rfl))
  obtain ⟨N, same, moves⟩ := Does.moves (M := turned) does (fun _ => rfl) opened joined
  exact ⟨_, _, _, _, id, peer, exporter, N, confirms, same, moves.keep Move.sound fun _ => rfl, answers.trans moves, _, theirs, ours⟩

end Shipped.Ratchet
