import Shipped.Ratchet.Calls
import Shipped.Ratchet.Model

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

theorem Side.logOpened_ratchet {side : Side} {ratchet began entry} : (side.logOpened ratchet began entry).ratchet = ratchet := by
  simp only [Side.logOpened]; split <;> rfl

theorem Side.logOpened_log {side : Side} {ratchet began entry} : let after := side.logOpened ratchet began entry
    after.opened = entry :: side.opened ∧ after.theirs = began ++ side.theirs ∧ after.ours = side.ours := by
  simp only [Side.logOpened]; split <;> exact ⟨rfl, rfl, rfl⟩

theorem Model.sending_some {ours : Sending} (sending : M.sending = some ours) : ∃ secret turn older,
    M.secret = some secret ∧ M.ours = turn :: older ∧ ours = ⟨secret, turn.key, seek turn.chain M.nextOut⟩ := by
  unfold Model.sending at sending
  split at sending <;> cases sending
  exact ⟨_, _, _, ‹_›, ‹_›, rfl⟩

theorem Model.receiving_chain {chain : Chain} (receiving : M.receiving = .Chain chain) :
    ∃ turn older, M.theirs = turn :: older ∧ M.theirKey = turn.key ∧ chain = seek turn.chain M.nextIn := by
  unfold Model.receiving at receiving
  split at receiving <;> cases receiving
  exact ⟨_, _, ‹_›, by simp only [Model.theirKey, *], rfl⟩

theorem Model.header_eq (M : Model) (ours : Sending) :
    headerOf M.ratchet ours = ⟨M.handshake, ours.public, M.previous, ours.chain.index⟩ := by
  simp only [headerOf, Model.ratchet, Model.receiving, Model.handshake]
  cases M.theirs <;> rfl

theorem Model.header_formed (M : Model) (ours : Sending) : WellFormed (headerOf M.ratchet ours) := by
  rw [M.header_eq, Model.handshake]
  split <;> rintro _ ⟨⟩
  exact ⟨_, rfl⟩

theorem Model.header_fits (M : Model) : HeaderFits M.ratchet := fun first receiving => by
  simp only [Model.ratchet, Model.receiving] at receiving
  split at receiving <;> cases receiving
  exact Nat.le_trans (Nat.add_le_add_right (first_message_short _) 50) (by decide)

variable [Hashes] [Ciphers] {heard : Message → Prop}

omit [Ciphers] in
theorem Side.theirTurn_same (side : Side) : side.theirTurn side.ratchet.theirs = [] := by
  unfold Side.theirTurn
  split
  · exact if_pos rfl
  · rfl

/-- Logging an opened message may add a sweep. -/
theorem logOpened_moves {side : Side} {ratchet : Session.Ratchet} {began : List Turn} {entry : Entry} (moves : Moves heard M N)
    (trimmed : Trimmed (N.held.map Place.skipped) ratchet.skipped)
    (same : { side with ratchet, theirs := began ++ side.theirs, opened := entry :: side.opened } =
      { N.side with ratchet := { N.ratchet with skipped := ratchet.skipped } }) :
    ∃ O, side.logOpened ratchet began entry = O.side ∧ Moves heard M O := by
  have swept := congrArg (fun side : Side => { side with swept := side.mark }) same
  simp only [Side.logOpened]
  split
  · obtain ⟨dropped, all⟩ := trimmed.suffix
    obtain ⟨front, held, split, -, kept⟩ := List.append_eq_map_iff.1 all
    exact ⟨_, swept.trans (by rw [← kept]; rfl), moves.more (.sweep ⟨front, split.symm⟩)⟩
  · exact ⟨N, same.trans (by rw [trimmed.whole (by omega)]; rfl), moves⟩

theorem opens_moves {m : Message} {p : List U8} {r' : Session.Ratchet} (opens : Opens M.ratchet m p r') (real : heard m) :
    ∃ N, M.side.logOpened r' (M.side.theirTurn r'.theirs) ⟨m, p⟩ = N.side ∧ Moves heard M N := by
  have stays : M.side.theirTurn M.ratchet.theirs = [] := M.side.theirTurn_same
  cases opens with
  | ahead receiving same ordered live opens keeps =>
    obtain ⟨turn, older, theirs, key, rfl⟩ := M.receiving_chain receiving
    replace same : m.header.key = turn.key := same.trans key
    rw [keyAt_seek (turn.from_zero M.nextIn) ordered] at opens
    rw [same, turn.missed_eq] at keeps
    refine logOpened_moves (.more .none (.ahead (entry := ⟨m, p⟩) real theirs ⟨same, rfl, opens⟩ ordered live))
      (by rw [List.map_append]; exact keeps.toTrimmed) ?_
    simp only [stays, turn.seek_succ (i := M.nextIn) ordered live]
    simp only [Model.side, Model.ratchet, Model.receiving, Model.theirKey, Model.sending, theirs, List.map_cons, List.nil_append]
  | @late n held there key index opens =>
    obtain ⟨place, found, rfl⟩ := Option.map_eq_some_iff.1 (List.getElem?_map ▸ there)
    obtain ⟨within, rfl⟩ := List.getElem?_eq_some_iff.1 found
    have erased : M.ratchet.skipped.eraseIdx n = (M.held.take n ++ M.held.drop (n + 1)).map Place.skipped := by
      simp [Model.ratchet, List.eraseIdx_eq_take_drop_succ]
    refine logOpened_moves (.more .none (.late (M := M) (entry := ⟨m, p⟩) (before := M.held.take n) (place := M.held[n])
      (after := M.held.drop (n + 1)) real (by simp) ⟨key.symm, index.symm, opens⟩)) ?_ ?_
    · simp only [erased]
      exact ⟨List.suffix_rfl, fun _ => rfl⟩
    · simp only [stays]
      rfl
  | @turn ours root chain kept other sending step live opens _ keeps =>
    have began : M.side.theirTurn m.header.key = [⟨M.steps, m.header.key, chain.state⟩] := by
      simp only [Side.theirTurn, Model.side, sending, if_neg other, turnOf, step]
      rfl
    obtain ⟨secret, _, _, secret_eq, -, rfl⟩ := M.sending_some sending
    have zero := root_step_index step
    generalize chain.state = start at zero began
    subst zero
    have owes : owed M.ratchet m.header.previous = (M.owed m.header.previous).map Place.skipped := by
      simp only [owed, Model.ratchet, Model.receiving, Model.theirKey, Model.owed]
      cases M.theirs
      · rfl
      · exact Turn.missed_eq ..
    have misses := Turn.missed_eq ⟨M.steps, m.header.key, start⟩ 0 m.header.index
    rw [Turn.seek_zero] at misses
    refine logOpened_moves (.more (.more .none (.switch real secret_eq step))
      (.ahead (entry := ⟨m, p⟩) real rfl ⟨rfl, rfl, opens⟩ (Nat.zero_le _) live)) ?_ ?_
    · simp only [List.map_append, ← owes, ← misses, List.append_assoc]
      exact keeps.toTrimmed
    · simp only [began]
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

theorem after_moves {call : Call} {side : Side} (sound : M.Sound) (ran : M.side.after call = .returns side)
    (real : ∀ entry ∈ side.opened, heard entry.message) : ∃ N, side = N.side ∧ Moves heard M N := by
  cases call with
  | forget => cases ran; exact ⟨_, rfl, .more .none (.sweep List.nil_suffix)⟩
  | decrypt bytes =>
    obtain ⟨_ | m, -, ran⟩ := bind_eq_returns.1 ran
    · cases ran; exact ⟨M, rfl, .none⟩
    obtain ⟨_, decrypted, -⟩ | ⟨p, r', decrypted, opens⟩ := decrypt_cases M.side.ratchet m <;> simp only [decrypted] at ran <;> cases ran
    · exact ⟨M, rfl, .none⟩
    · exact opens_moves opens (real ⟨m, p⟩ (Side.logOpened_log.1 ▸ .head _))
  | encrypt p fresh =>
    obtain ⟨_, encrypted, ran⟩ := bind_eq_returns.1 ran
    obtain ⟨_, same, -⟩ | ⟨ours, root, turns, live, -, same⟩ := encrypt_cases M.side.ratchet p fresh <;> rw [same] at encrypted
    · cases encrypted; cases ran; exact ⟨M, rfl, .none⟩
    obtain ⟨bytes, sealed, ⟨⟩⟩ := bind_eq_returns.1 encrypted
    simp only [parse_seal (M.header_formed ours) sealed] at ran
    cases ran
    obtain ⟨N, moves, sending, begun⟩ := turns_moves (heard := heard) sound turns
    have header : headerOf N.ratchet ours = headerOf M.ratchet ours := congrArg (headerOf ·.ratchet ours) begun
    obtain ⟨secret, turn, older, secret_eq, newest, rfl⟩ := N.sending_some sending
    simp only [seek_index, keyAt_seek (turn.from_zero N.nextOut) (BitVec.le_refl _),
      turn.seek_succ (BitVec.le_refl N.nextOut) live] at sealed ⊢
    have fields := header.symm.trans (N.header_eq _)
    refine ⟨_, ?_, moves.more (.send (entry := ⟨sealedMessage (keyAt turn.chain N.nextOut) (headerOf M.ratchet _) p, p⟩)
      secret_eq newest ⟨rfl, rfl, live, sealed.trans (congrArg _ (seal_eq_returns.1 sealed).2), M.header_formed _, rfl⟩
      (congrArg (·.previous) fields) (congrArg (·.handshake) fields))⟩
    simp only [Model.side, Model.ratchet, Side.mk.injEq, Session.Ratchet.mk.injEq] at begun ⊢
    obtain ⟨⟨id, peer, root, theirKey, previous, -, receiving, held⟩, ours, theirs, sent, opened, swept⟩ := begun
    exact ⟨⟨id.symm, peer.symm, root.symm, theirKey.symm, previous.symm, by simp only [Model.sending, secret_eq, newest],
      receiving.symm, held.symm⟩, ours.symm, theirs.symm, congrArg _ sent.symm, opened.symm, swept.symm⟩

variable [Kems] {responder : Mudh.Responder} {m : Message} {info : List U8}

omit [Ciphers] in
theorem Initiated.model {r : Session.Ratchet} (initiated : Initiated r) :
    ∃ id peer root prekey first, r = Model.ratchet { id, peer, root, prekey, first } := initiated.shape

/-- `accept` is a change of turn by a responder that holds SPK_B's secret and has sent nothing. -/
theorem Accepts.moves {side : Side} (accepts : Accepts responder m info side) (real : heard m) (name : Bytes 32) :
    ∃ root prekey id peer first N, Confirms responder m info root prekey ∧ side = N.side ∧ N.Sound ∧
      Moves heard { id, peer, root, prekey := name, first, secret := some prekey.secret } N ∧
      ∃ turn p, side.opened = [⟨m, p⟩] ∧ side.theirs = [turn] ∧ side.ours = [] := by
  obtain ⟨_, _, _, accepted, rfl⟩ := accepts
  obtain ⟨ran, -⟩ | ⟨_, ran, -⟩ | ⟨key, prekey, root, chain, p, id, peer, kept, _, confirms, step, live, opens, keeps, ran⟩ :=
    accept_cases responder m info <;> cases ran.symm.trans accepted
  have ⟨_, first, carries, parsed, confirmed⟩ := confirms
  have began : firstTurn responder m info = [⟨0, m.header.key, chain.state⟩] := by
    simp only [firstTurn, carries, Option.map_some, parsed, confirmed, turnOf, step]
  have zero := root_step_index step
  generalize chain.state = start at zero began
  subst zero
  have misses := Turn.missed_eq ⟨0, m.header.key, start⟩ 0 m.header.index
  rw [Turn.seek_zero] at misses
  let before : Model := { id, peer, root := key, prekey := name, first, secret := some prekey.secret }
  let turned : Model := { before with root, secret := none, theirs := [⟨0, m.header.key, start⟩] }
  have switch : Move heard before turned := .switch real rfl step
  have ahead := Move.ahead (M := turned) (entry := ⟨m, _⟩) real rfl ⟨rfl, rfl, opens⟩ (Nat.zero_le _) live
  rw [began]
  refine ⟨key, prekey, id, peer, first, (logOpened_moves (.more .none ahead) ?_ ?_).imp fun N ⟨same, moves⟩ =>
    ⟨confirms, same, moves.keep Move.sound fun _ => rfl, (Moves.none.more switch).trans moves, _, _, Side.logOpened_log⟩⟩
  · exact (show Trimmed _ kept from misses ▸ keeps.toTrimmed)
  · rfl

end Shipped.Ratchet
