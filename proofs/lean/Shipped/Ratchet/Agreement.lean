import Shipped.Ratchet.Joint
import Shipped.Ratchet.Refines

/-! # In a conversation both sides have the same keys, and a message that is due opens to its plaintext -/

namespace Shipped.Ratchet
open Rust Session Rust.Curve25519

attribute [local irreducible] keyAt root_step

variable [Ciphers] [Curve25519] {spk : Bytes 32} {A B : Model} {use : Place × Entry}

theorem Sealed.parses {place : Place} {entry : Entry} (sealed : Sealed place entry) :
    parse_message entry.bytes = .returns (.ok entry.message) :=
  (parse_seal sealed.formed sealed.sealed).trans (by rw [← sealed.message])

theorem Sealed.in_reach {place : Place} {entry : Entry} {next : U64} (sealed : Sealed place entry) (laws : Laws)
    (ahead : next ≤ entry.message.header.index) (near : entry.message.header.index.toNat ≤ next.toNat + MAX_GAP.toNat) :
    InReach (seek place.turn.chain next) entry.message :=
  ⟨near, sealed.index ▸ sealed.live, entry.plaintext, by
    rw [keyAt_seek (place.turn.from_zero _) ahead, sealed.index]; exact sealed.opens laws⟩

/-- A side's messages differ. -/
theorem Model.Sender.entry_eq {a b : Entry} (sender : A.Sender spk) (sent : a ∈ A.side.sent) (sent' : b ∈ A.side.sent)
    (same : a.message = b.message) : a = b := by
  obtain ⟨x, first, rfl⟩ := List.mem_map.1 sent
  obtain ⟨y, second, rfl⟩ := List.mem_map.1 sent'
  have sealed := sender.sealed _ second
  rw [eq_of_nodup_map sender.out.nodup first second
    (sender.place_eq first (sender.sent_turn second) (same ▸ sealed.key) (same ▸ sealed.index))]

variable [Hashes]

/-- A due message that is neither ahead in the newest turn nor held begins a turn. -/
theorem Joint.due_is_new (joint : Joint spk A B) (sent : use ∈ A.sent) (due : Due B.side use.2)
    (behind : ∀ chain, ¬Ahead B.ratchet use.2.message chain)
    (absent : ∀ held ∈ B.ratchet.skipped, ¬(held.ratchet_key = use.2.message.header.key ∧ held.index = use.2.message.header.index)) :
    use.2.message.header.key ∉ B.theirs.map (·.key) := fun old => by
  have sealed := joint.left.sealed _ sent
  obtain ⟨turn, seen, key⟩ := List.mem_map.1 old
  have same := congrArg Place.turn (joint.left.place_eq (place := ⟨turn, _⟩) sent (joint.known seen) key.symm rfl)
  obtain ⟨current, ahead⟩ | opened | held | swept := joint.there.kept use sent (same ▸ seen)
  · obtain ⟨_, theirs⟩ := List.head?_eq_some_iff.1 current
    refine behind (seek use.1.turn.chain B.nextIn) ?_
    simp only [Ahead, Model.ratchet, Model.receiving, Model.theirKey, theirs, sealed.key, sealed.index, seek_index, ahead, and_self]
  · exact due.unopened (List.mem_map_of_mem opened)
  · exact absent _ (List.mem_map_of_mem held) ⟨sealed.key.symm, sealed.index.symm⟩
  · obtain ⟨_, held, named⟩ := due.kept (by rw [sealed.key, sealed.index]; exact swept)
    exact absent _ held named

/-- The receiver's root step on a message of a new turn gives the chain in which it was sealed. -/
theorem Joint.first_of_turn (joint : Joint spk A B) (laws : Laws) (sent : use ∈ A.sent)
    (new : use.2.message.header.key ∉ B.theirs.map (·.key)) (near : use.2.message.header.index ≤ MAX_GAP) :
    ∃ b chain, B.secret = some b ∧ root_step B.root b use.2.message.header.key = .ok (A.root, chain) ∧ InReach chain use.2.message := by
  have sealed := joint.left.sealed _ sent
  obtain ⟨_, b, _, leads, pending, turn⟩ := joint.unseen sent fun old => new (List.mem_map.2 ⟨_, old, sealed.key.symm⟩)
  have reach := sealed.in_reach laws (next := 0) (Nat.zero_le _) (Nat.le_trans near (Nat.le_add_left ..))
  rw [Turn.seek_zero, turn] at reach
  exact ⟨b, _, leads.secret, by rw [sealed.key, turn]; exact pending.step, reach⟩

theorem Joint.openable (joint : Joint spk A B) (laws : Laws) (sound : B.Sound) (sent : use ∈ A.sent) (due : Due B.side use.2) :
    Openable B.ratchet use.2.message := by
  have sealed := joint.left.sealed _ sent
  have next {chain} (receiving : B.ratchet.receiving = .Chain chain) : B.side.mark.next = chain.index := by
    simp only [Side.mark, Model.side, receiving]
  refine ⟨fun chain ⟨receiving, same, ahead⟩ => ?_, fun _ kept key index => ?_, fun behind absent => ?_⟩
  · have near := next receiving ▸ due.near same
    obtain ⟨turn, _, theirs, key, rfl⟩ := B.receiving_chain receiving
    obtain rfl : use.1.turn = turn :=
      congrArg Place.turn (joint.left.place_eq (place := ⟨turn, _⟩) sent (joint.known (theirs ▸ .head _)) (same.trans key) rfl)
    exact sealed.in_reach laws ahead near
  · obtain ⟨place, held, rfl⟩ := List.mem_map.1 kept
    cases joint.left.place_eq sent (joint.known (joint.right.held_turn held)) key.symm index.symm
    exact ⟨_, sealed.opens laws⟩
  have new := joint.due_is_new sent due behind absent
  have ⟨near, owed⟩ := due.early new
  obtain ⟨b, chain, secret, step, reach⟩ := joint.first_of_turn laws sent new near
  refine ⟨?_, fun old receiving => next receiving ▸ owed, ?_⟩
  · simp only [Model.ratchet, Model.theirKey]
    split <;> intro same
    · exact (List.nodup_cons.1 joint.left.fresh).1
        (List.mem_map.2 ⟨_, joint.left.sent_turn sent, sealed.key.symm.trans (same.trans joint.right.prekey)⟩)
    · exact new (by simp [*])
  · obtain ⟨turn, _, ours⟩ := List.exists_cons_of_ne_nil fun none => nomatch (sound none).symm.trans secret
    exact ⟨⟨b, turn.key, seek turn.chain B.nextOut⟩, _, chain, by simp only [Model.ratchet, Model.sending, secret, ours], step, reach⟩

theorem Joint.agree (joint : Joint spk A B) : B.side.opened ⊆ A.side.sent ∧ (A.ours = B.theirs ∨ A.ours.tail = B.theirs) :=
  ⟨List.map_subset _ joint.there.opened, joint.turns.imp_right fun ⟨_, _, _, _, pending⟩ => congrArg List.tail pending.ours⟩

variable [Kems] {start : Session.Ratchet} {a b : Side}

/-- Before `accept`, the responder counts as a side that holds SPK_B's secret and the handshake's key. -/
theorem Calling.model (calling : Calling start a) (laws : Laws) : ∃ A : Model, a = A.side ∧ A.Sound ∧
    (∃ handshake, start.receiving = .Unanswered handshake ∧ A.handshake = some handshake ∧
      ∀ use ∈ A.sent, use.2.message.header.handshake = some handshake) ∧
    ∀ id peer first secret, x25519_base secret = start.theirs →
      Joint start.theirs A { id, peer, root := start.root, prekey := start.theirs, first, secret := some secret } := by
  induction calling with
  | initiate initiated =>
    obtain ⟨id, peer, root, prekey, first, rfl⟩ := initiated.model
    exact ⟨{ id, peer, root, prekey, first }, rfl, fun _ => rfl, ⟨_, rfl, rfl, nofun⟩, fun _ _ _ secret key =>
      ⟨⟨.new, rfl, by simp⟩, ⟨.new, rfl, by simp⟩, ⟨nofun, nofun, nofun⟩, ⟨nofun, nofun, nofun⟩,
        .inl ⟨secret, rfl, key.symm, rfl, nofun, .inl ⟨rfl, rfl, rfl⟩⟩⟩⟩
  | call _ ran undisturbed ih =>
    obtain ⟨A, rfl, sound, ⟨handshake, waits, carried⟩, joint⟩ := ih
    obtain ⟨N, rfl, moves⟩ := after_moves (heard := (· ∈ [])) sound ran undisturbed.unforged
    refine ⟨N, rfl, moves.keep Move.sound sound, ⟨handshake, waits, ?_⟩, fun id peer first secret key =>
      (joint id peer first secret key).moves laws moves undisturbed.fresh undisturbed.unrepeated⟩
    refine moves.keep (holds := fun M => M.handshake = some handshake ∧ ∀ use ∈ M.sent, use.2.message.header.handshake = some handshake)
      (fun move carried => ?_) carried
    cases move with
    | send _ _ _ _ carries => exact ⟨carried.1, List.forall_mem_cons.2 ⟨carries.trans carried.1, carried.2⟩⟩
    | switch heard => cases heard
    | _ => exact carried

theorem Conversation.model (conversation : Conversation start a b) (laws : Laws) :
    ∃ A B : Model, a = A.side ∧ b = B.side ∧ A.Sound ∧ B.Sound ∧ Joint start.theirs A B := by
  induction conversation with
  | accept calling matched sent accepts =>
    obtain ⟨A, rfl, sound, ⟨_, waits, -, carried⟩, joint⟩ := calling.model laws
    obtain ⟨_, _, id, peer, first, B, ⟨_, _, carries, parsed', confirmed'⟩, rfl, sound', moves, _, _, -, theirs, ours⟩ :=
      accepts.moves (heard := A.Says) (List.mem_map_of_mem sent) start.theirs
    obtain ⟨_, _, _, waits', parsed, confirmed, key⟩ := matched
    obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
    cases waits.symm.trans waits'
    cases (carried use said).symm.trans carries
    cases parsed.symm.trans parsed'
    cases confirmed.symm.trans confirmed'
    exact ⟨A, B, rfl, rfl, sound, sound', ((joint id peer first _ key).swap.moves laws moves
      (by simp [show B.ours = _ from ours]) (by simp [show B.theirs = _ from theirs])).swap⟩
  | swap _ ih =>
    obtain ⟨A, B, a, b, sound, sound', joint⟩ := ih
    exact ⟨B, A, b, a, sound', sound, joint.swap⟩
  | call _ ran undisturbed ih =>
    obtain ⟨A, B, rfl, rfl, sound, sound', joint⟩ := ih
    obtain ⟨N, rfl, moves⟩ := after_moves (heard := B.Says) sound ran undisturbed.unforged
    exact ⟨N, B, rfl, rfl, moves.keep Move.sound sound, sound', joint.moves laws moves undisturbed.fresh undisturbed.unrepeated⟩

theorem agree (laws : Laws) : SidesAgree := fun _ _ _ conversation => by
  obtain ⟨_, _, rfl, rfl, -, -, joint⟩ := conversation.model laws
  exact joint.agree

theorem first_opens (laws : Laws) : FirstMessageOpens := by
  intro start a responder info calling matched entry sent near
  obtain ⟨A, rfl, -, ⟨_, waits, -, carried⟩, joint⟩ := calling.model laws
  have ⟨_, first, prekey, waits', parsed, confirmed, key⟩ := matched
  cases waits.symm.trans waits'
  replace joint := joint A.id A.peer first _ key
  obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
  have confirms : Confirms responder use.2.message info start.root prekey := ⟨_, _, carried use said, parsed, confirmed⟩
  obtain ⟨_, _, ⟨⟩, step, reach⟩ := joint.first_of_turn laws said nofun near
  obtain ⟨-, unconfirmed, -⟩ | ⟨_, -, far⟩ | ⟨_, _, _, _, p, _, _, _, _, -, -, -, -, -, ran⟩ := accept_cases responder use.2.message info
  · exact absurd confirms (unconfirmed _ _)
  · exact absurd reach (far _ _ _ _ confirms step)
  have accepts : Accepts responder use.2.message info _ := ⟨_, _, _, ran, rfl⟩
  have real := (agree laws _ _ _ (.accept calling matched sent accepts)).1
  rw [Side.logOpened_log.1] at real
  exact ⟨(joint.left.sealed _ said).parses, _, accepts,
    Side.logOpened_log.1.trans (congrArg ([·]) (joint.left.entry_eq (real (.head _)) sent rfl))⟩

theorem due_opens (laws : Laws) : DueMessagesOpen := by
  intro start a b conversation entry sent due
  obtain ⟨A, B, rfl, rfl, -, sound, joint⟩ := conversation.model laws
  obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
  obtain ⟨_, -, refused⟩ | ⟨p, r', decrypted, opens⟩ := decrypt_cases B.side.ratchet use.2.message
  · exact absurd (joint.openable laws sound said due) refused
  have ran : B.side.after (.decrypt use.2.bytes) = .returns (B.side.logOpened r' (B.side.theirTurn r'.theirs) ⟨use.2.message, p⟩) := by
    simp only [Side.after, (joint.left.sealed _ said).parses, returns_bind, decrypted]
  have distinct : (B.theirs.map (·.key)).Nodup := by
    have fresh := (List.nodup_cons.1 joint.left.fresh).2
    obtain same | same := joint.agree.2 <;> rw [← same]
    · exact fresh
    · exact fresh.sublist ((List.tail_sublist _).map _)
  have undisturbed : Undisturbed start.theirs (B.side.logOpened r' (B.side.theirTurn r'.theirs) ⟨use.2.message, p⟩) A.side.sent := by
    refine ⟨?_, ?_, ?_⟩
    · rw [Side.logOpened_log.2.2]
      exact joint.right.fresh
    · rw [Side.logOpened_log.1]
      exact List.forall_mem_cons.2 ⟨List.mem_map.2 ⟨_, sent, rfl⟩, fun _ old => List.mem_map_of_mem (joint.agree.1 old)⟩
    rw [Side.logOpened_log.2.1]
    cases opens with
    | ahead | late => rw [B.side.theirTurn_same]; exact distinct
    | turn other sending step _ _ absent =>
      simp only [Side.theirTurn, sending, if_neg other, turnOf, step]
      exact List.nodup_cons.2 ⟨joint.due_is_new said due (fun _ ahead => other ahead.2.1) absent, distinct⟩
  have real := (agree laws _ _ _ (conversation.swap.call ran undisturbed).swap).1
  rw [Side.logOpened_log.1] at real
  exact ⟨_, ran, Side.logOpened_log.1.trans (congrArg (· :: _) (joint.left.entry_eq (real (.head _)) sent rfl)), undisturbed⟩

end Shipped.Ratchet
