import Shipped.Ratchet.Joint
import Shipped.Ratchet.Memory
import Shipped.Ratchet.Refines

/-! # In a conversation both sides have the same keys, and a message that is due opens to its plaintext -/

namespace Shipped.Ratchet
open Rust Session Rust.Curve25519

attribute [local irreducible] keyAt root_step

variable [Ciphers] [Curve25519] {spk : Bytes 32} {A B : Model} {use : Place × Entry}

theorem Sealed.parses {place : Place} {entry : Entry} (sealed : Sealed place entry) :
    parse_message entry.bytes = .returns (.ok entry.message) :=
  (parse_seal sealed.formed sealed.sealed).trans (by rw [← sealed.message])

theorem Sealed.in_reach {place : Place} {entry : Entry} {next : U64} {limits : Limits} (sealed : Sealed place entry) (laws : Laws)
    (ahead : next ≤ entry.message.header.index) (near : entry.message.header.index.toNat ≤ next.toNat + limits.gap.toNat) :
    InReach limits (seek place.turn.chain next) entry.message entry.ad entry.plaintext :=
  ⟨near, sealed.index ▸ sealed.live, by rw [keyAt_seek (place.turn.from_zero _) ahead, sealed.index]; exact sealed.opens laws⟩

variable [Hashes]

/-- A side's messages differ. -/
theorem Model.Sender.entry_eq {a b : Entry} (sender : A.Sender spk) (sent : a ∈ A.side.sent) (sent' : b ∈ A.side.sent)
    (same : a.message = b.message) : a = b := by
  obtain ⟨x, first, rfl⟩ := List.mem_map.1 sent
  obtain ⟨y, second, rfl⟩ := List.mem_map.1 sent'
  have sealed := sender.sealed _ second
  rw [eq_of_nodup_map sender.out.nodup first second
    (sender.place_eq first (sender.sent_turn second) (same ▸ sealed.key) (same ▸ sealed.index))]

/-- A due message that is neither ahead in the newest turn nor held begins a turn. -/
theorem Joint.due_is_new (joint : Joint spk A B) (sent : use ∈ A.sent) (due : Due B.side use.2)
    (keyless : Keyless B.ratchet use.2.message.header) : use.2.message.header.key ∉ B.theirs.map (·.key) := fun old => by
  have sealed := joint.left.sealed _ sent
  obtain ⟨turn, seen, key⟩ := List.mem_map.1 old
  have same := congrArg Place.turn (joint.left.place_eq (place := ⟨turn, _⟩) sent (joint.known seen) key.symm rfl)
  obtain ⟨current, ahead⟩ | opened | held | swept := joint.there.kept use sent (same ▸ seen)
  · obtain ⟨_, theirs⟩ := List.head?_eq_some_iff.1 current
    refine keyless.behind (seek use.1.turn.chain B.nextIn) ?_
    simp only [Ahead, Model.ratchet, Model.receiving, Model.theirKey, theirs, sealed.key, sealed.index, seek_index, ahead, and_self]
  · exact due.unopened (List.mem_map_of_mem opened)
  · exact keyless.absent (List.mem_map.2 ⟨_, List.mem_map_of_mem held, by rw [sealed.key, sealed.index]; rfl⟩)
  · exact keyless.absent (due.kept (by rw [sealed.key, sealed.index]; exact swept))

/-- The receiver's root step on a message of a new turn gives the chain in which it was sealed, and its voucher. -/
theorem Joint.first_of_turn (joint : Joint spk A B) (sent : use ∈ A.sent) (new : use.2.message.header.key ∉ B.theirs.map (·.key)) :
    ∃ b, B.secret = some b ∧ root_step B.root b use.2.message.header.key = .ok (A.root, use.1.turn.chain) ∧
      (use.2.message.header.version ≠ .One → is_vouched A.root use.2.message.header) := by
  have sealed := joint.left.sealed _ sent
  have unseen : use.1.turn ∉ B.theirs := fun old => new (List.mem_map.2 ⟨_, old, sealed.key.symm⟩)
  obtain ⟨_, b, _, leads, pending, turn⟩ := joint.unseen sent unseen
  have ⟨previous, voucher⟩ := pending.previous _ sent unseen
  exact ⟨b, leads.secret, by rw [sealed.key, turn]; exact pending.step,
    fun two => by simp only [is_vouched, voucher two, previous, sealed.key, Bytes.or_empty, decide_eq_true_eq]⟩

omit [Hashes] in
theorem Sealed.first_reach {place : Place} {entry : Entry} {limits : Limits} (sealed : Sealed place entry) (laws : Laws)
    (near : entry.message.header.index ≤ limits.gap) : InReach limits place.turn.chain entry.message entry.ad entry.plaintext :=
  place.turn.seek_zero ▸ sealed.in_reach laws (next := 0) (Nat.zero_le _) (Nat.le_trans near (Nat.le_add_left ..))

/-- The code takes a message of a new turn for one, and can take its root step. -/
theorem Joint.begins (joint : Joint spk A B) (sound : B.Sound) (remembers : Remembers B.side) (sent : use ∈ A.sent)
    (new : use.2.message.header.key ∉ B.theirs.map (·.key)) :
    Unknown B.ratchet use.2.message.header ∧ ∃ ours, Begins B.ratchet use.2.message.header ours A.root use.1.turn.chain := by
  obtain ⟨b, secret, step, -⟩ := joint.first_of_turn sent new
  obtain ⟨turn, _, ours⟩ := List.exists_cons_of_ne_nil fun none => nomatch (sound none).symm.trans secret
  refine ⟨⟨?_, fun held => ?_, fun known => new (remembers.known known)⟩,
    ⟨b, turn.key, voucher B.root turn.key B.previous, seek turn.chain B.nextOut⟩,
    by simp only [Model.ratchet, Model.sending, secret, ours], step⟩
  · simp only [Model.ratchet, Model.theirKey]
    split <;> intro same
    · exact (List.nodup_cons.1 joint.left.fresh).1
        (List.mem_map.2 ⟨_, joint.left.sent_turn sent, (joint.left.sealed _ sent).key.symm.trans (same.trans joint.right.prekey)⟩)
    · exact new (by simp [*])
  · obtain ⟨place, held, name⟩ := List.mem_map.1 (List.map_map ▸ held)
    exact new (List.mem_map.2 ⟨_, joint.right.held_turn held, (Prod.mk.inj name).1⟩)

theorem Joint.unrefused {error : Error} (joint : Joint spk A B) (laws : Laws) (sound : B.Sound) (remembers : Remembers B.side)
    (sent : use ∈ A.sent) (due : Due B.side use.2) : ¬Refuses B.ratchet use.2.message use.2.ad error := fun refuses => by
  have sealed := joint.left.sealed _ sent
  have begins keyless := joint.begins sound remembers sent (joint.due_is_new sent due keyless)
  cases refuses with
  | ahead ahead far =>
    obtain ⟨receiving, same, ahead⟩ := ahead
    have near := due.near same
    simp only [Side.Near, Side.mark, Model.side, receiving] at near
    obtain ⟨turn, _, theirs, key, rfl⟩ := B.receiving_chain receiving
    obtain rfl : use.1.turn = turn :=
      congrArg Place.turn (joint.left.place_eq (place := ⟨turn, _⟩) sent (joint.known (theirs ▸ .head _)) (same.trans key) rfl)
    exact far _ (sealed.in_reach laws ahead near)
  | late kept fails =>
    obtain ⟨place, held, named⟩ := List.mem_map.1 kept
    obtain ⟨name, rfl⟩ := Prod.mk.inj named
    cases joint.left.place_eq sent (joint.known (joint.right.held_turn held)) (Prod.mk.inj name).1.symm (Prod.mk.inj name).2.symm
    cases fails.symm.trans (sealed.opens laws)
  | spent keyless known => exact (begins keyless).1.forgotten (List.mem_map.2 ⟨_, named_mem known, rfl⟩)
  | same keyless same => exact (begins keyless).1.other same
  | turn unknown far =>
    obtain ⟨_, begins⟩ := (begins unknown.keyless).2
    exact far _ _ _ _ begins (sealed.first_reach laws (due.early (joint.due_is_new sent due unknown.keyless)))

theorem Joint.agree (joint : Joint spk A B) : B.side.opened ⊆ A.side.sent ∧ (A.ours = B.theirs ∨ A.ours.tail = B.theirs) :=
  ⟨List.map_subset _ joint.there.opened, joint.turns.imp_right fun ⟨_, _, _, _, pending⟩ => congrArg List.tail pending.ours⟩

omit [Hashes] [Ciphers] in
theorem Undisturbed.vouches {side : Side} {heard : List Entry} (undisturbed : Undisturbed spk side heard) :
    ∀ header ∈ side.joined, Vouches (· ∈ heard.map (·.input)) header := fun _ joined =>
  let ⟨_, sent, same⟩ := undisturbed.vouched _ joined
  ⟨_, List.mem_map_of_mem sent, same⟩

omit [Hashes] [Ciphers] [Curve25519] in
theorem bound_info_raised (version : Version) : bound_info (raised version) = bound_info version := by cases version <;> rfl

variable [Kems] {start : Session.Ratchet} {a b : Side} {responder : Mudh.Responder} {info : List U8}

/-- The header of a message that the initiator sends before any reply. -/
def Opening (start : Session.Ratchet) (version : Version) (handshake : Option (List U8)) : Prop :=
  bound_info version = bound_info start.version ∧ ∀ first, start.receiving = .Unanswered first → handshake = some first

/-- Before `answer`, the responder counts as a side that holds SPK_B's secret and the handshake's key. -/
theorem Calling.model (calling : Calling start a) (laws : Laws) : ∃ A : Model, a = A.side ∧ A.Sound ∧
    (Opening start A.version A.handshake ∧ ∀ use ∈ A.sent, Opening start use.2.message.header.version use.2.message.header.handshake) ∧
    ∀ id peer version exporter first limits secret, x25519_base secret = start.theirs → Joint start.theirs A
      { id, peer, version, exporter, root := start.root, prekey := start.theirs, first, limits, secret := some secret } := by
  induction calling with
  | initiate initiated =>
    obtain ⟨id, peer, version, exporter, root, prekey, first, limits, rfl⟩ := initiated.model
    exact ⟨{ id, peer, version, exporter, root, prekey, first, limits }, rfl, fun _ => rfl, ⟨⟨rfl, by rintro _ ⟨⟩; rfl⟩, nofun⟩,
      fun _ _ _ _ _ _ secret key => ⟨⟨.new, rfl, by simp⟩, ⟨.new, rfl, by simp⟩, ⟨nofun, nofun, nofun⟩, ⟨nofun, nofun, nofun⟩,
        .inl ⟨secret, rfl, key.symm, rfl, nofun, .inl ⟨rfl, rfl, rfl⟩⟩⟩⟩
  | call _ ran undisturbed ih =>
    obtain ⟨A, rfl, sound, carried, joint⟩ := ih
    obtain ⟨N, rfl, moves⟩ := (after_does ran).moves (heard := (· ∈ [])) sound undisturbed.unforged undisturbed.vouches
    refine ⟨N, rfl, moves.keep Move.sound sound, ?_, fun id peer version exporter first limits secret key =>
      (joint id peer version exporter first limits secret key).moves laws moves undisturbed.fresh undisturbed.unrepeated⟩
    refine moves.keep (holds := fun M => Opening start M.version M.handshake ∧
      ∀ use ∈ M.sent, Opening start use.2.message.header.version use.2.message.header.handshake) (fun move carried => ?_) carried
    cases move with
    | send _ _ _ header => exact ⟨carried.1, List.forall_mem_cons.2 ⟨header ▸ carried.1, carried.2⟩⟩
    | switch heard => obtain ⟨_, ⟨⟩, -⟩ := heard
    | note _ _ _ _ version =>
      obtain rfl | rfl := version
      · exact carried
      · exact ⟨⟨(bound_info_raised _).trans carried.1.1, carried.1.2⟩, carried.2⟩
    | _ => exact carried

omit [Ciphers] in
theorem Matched.confirms {header : Header} (matched : Matched start responder info) (opening : Opening start header.version header.handshake) :
    ∃ handshake first prekey, Confirms responder header info handshake first start.root prekey ∧ x25519_base prekey.secret = start.theirs :=
  let ⟨_, _, _, waits, parsed, confirmed, key⟩ := matched
  ⟨_, _, _, ⟨opening.2 _ waits, parsed, opening.1 ▸ confirmed⟩, key⟩

theorem Conversation.model (conversation : Conversation start a b) (laws : Laws) :
    ∃ A B : Model, a = A.side ∧ b = B.side ∧ A.Sound ∧ B.Sound ∧ Joint start.theirs A B := by
  induction conversation with
  | accept calling matched sent accepts =>
    obtain ⟨A, rfl, sound, ⟨-, carried⟩, joint⟩ := calling.model laws
    obtain ⟨_, first, _, _, id, peer, _, B, ⟨carries', parsed', confirmed'⟩, rfl, sound', moves, _, theirs, ours⟩ :=
      accepts.moves (heard := A.Says) (List.mem_map_of_mem (f := Entry.input) sent) start.theirs
    obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
    obtain ⟨_, _, _, ⟨carries, parsed, confirmed⟩, key⟩ := matched.confirms (carried use said)
    cases carries.symm.trans carries'
    cases parsed.symm.trans parsed'
    cases confirmed.symm.trans confirmed'
    exact ⟨A, B, rfl, rfl, sound, sound', ((joint id peer _ _ first _ _ key).swap.moves laws moves
      (by simp [show B.ours = _ from ours]) (by simp [show B.theirs = _ from theirs])).swap⟩
  | swap _ ih =>
    obtain ⟨A, B, a, b, sound, sound', joint⟩ := ih
    exact ⟨B, A, b, a, sound', sound, joint.swap⟩
  | call _ ran undisturbed ih =>
    obtain ⟨A, B, rfl, rfl, sound, sound', joint⟩ := ih
    obtain ⟨N, rfl, moves⟩ := (after_does ran).moves (heard := B.Says) sound undisturbed.unforged undisturbed.vouches
    exact ⟨N, B, rfl, rfl, moves.keep Move.sound sound, sound', joint.moves laws moves undisturbed.fresh undisturbed.unrepeated⟩

theorem agree (laws : Laws) : SidesAgree := fun _ _ _ conversation => by
  obtain ⟨_, _, rfl, rfl, -, -, joint⟩ := conversation.model laws
  exact joint.agree

/-- Each voucher that has passed is one of the peer's. -/
theorem Conversation.vouched (conversation : Conversation start a b) :
    (∀ header ∈ a.joined, ∃ entry ∈ b.sent, entry.message.header.key = header.key ∧ entry.message.header.previous = header.previous) ∧
    ∀ header ∈ b.joined, ∃ entry ∈ a.sent, entry.message.header.key = header.key ∧ entry.message.header.previous = header.previous := by
  induction conversation with
  | accept calling _ sent accepts =>
    refine ⟨fun _ joined => ?_, ?_⟩
    · cases calling with
      | initiate => cases joined
      | call _ _ undisturbed => obtain ⟨_, ⟨⟩, -⟩ := undisturbed.vouched _ joined
    · obtain ⟨_, _ | _, _, -, rfl⟩ := accepts
      · exact List.forall_mem_singleton.2 ⟨_, sent, rfl, rfl⟩
      · exact nofun
  | swap _ ih => exact ih.symm
  | call _ ran undisturbed ih =>
    refine ⟨undisturbed.vouched, fun _ joined => (ih.2 _ joined).imp fun _ => .imp_left fun sent => ?_⟩
    cases after_does ran with
    | sends => exact .tail _ sent
    | _ => exact sent

/-- `answer` on a message of the first turn gives the chain in which it was sealed. -/
theorem Calling.answers {entry : Entry} (calling : Calling start a) (laws : Laws) (terms : Terms) (matched : Matched start responder terms.info)
    (sent : entry ∈ a.sent) : ∃ place r first, Sealed place entry ∧ answer responder entry.message.header terms = .returns (.ok (r, first)) ∧
      r.receiving = .Chain place.turn.chain ∧ (entry.message.header.version ≠ .One → is_vouched r.root entry.message.header) := by
  obtain ⟨A, rfl, -, ⟨-, carried⟩, joint⟩ := calling.model laws
  obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
  obtain ⟨_, first, prekey, confirms, key⟩ := matched.confirms (carried use said)
  obtain ⟨_, ⟨⟩, step, vouched⟩ := (joint A.id A.peer .One none first terms.limits _ key).first_of_turn said nofun
  exact ⟨_, _, _, (joint A.id A.peer .One none first terms.limits _ key).left.sealed _ said,
    answer_eq_ok.2 ⟨_, _, _, _, _, confirms, step, rfl⟩, rfl, vouched⟩

theorem first_opens (laws : Laws) : FirstMessageOpens := by
  intro start a responder terms calling matched entry sent near
  obtain ⟨place, r, first, sealed, answered, receiving, -⟩ := calling.answers laws terms matched sent
  obtain ⟨_, _, _, _, _, ⟨carries, -⟩, -, shape⟩ := answer_eq_ok.1 answered
  have reach : InReach r.skipped.limits place.turn.chain entry.message entry.ad entry.plaintext :=
    sealed.first_reach laws (by rw [shape, note_turn_table.2]; exact near)
  have accepted : accept responder entry.message entry.ad terms = .returns
      (.ok (followed (advanced r entry.message.header place.turn.chain) entry.message.header, entry.plaintext), Mudh.use_up responder first) := by
    have gap : check_gap terms.limits 0 entry.message.header.index = .ok () :=
      (check_gap_eq ..).trans (if_pos (Nat.le_trans near (Nat.le_add_left ..)))
    simp only [accept, carries, Maybe.ok_or, gap, answered, returns_bind,
      decrypt_ahead ⟨receiving, by rw [shape], place.turn.from_zero _⟩ reach]
  exact ⟨sealed.parses, _, _, accepted, by simp only [welcome, near, decide_true, Bool.true_or, if_true, accepted, returns_bind]⟩

/-- The hypotheses still hold when a side has taken one of the peer's messages, and begun at most a new turn with it. -/
theorem Conversation.taken {entry : Entry} {r began text} (conversation : Conversation start a b) (laws : Laws) (sent : entry ∈ a.sent)
    (new : began = [] ∨ ∃ turn : Turn, began = [turn] ∧ turn.key ∉ b.theirs.map (·.key)) :
    Undisturbed start.theirs (b.logTaken r began entry.message entry.ad text) a.sent := by
  have vouched := conversation.vouched.2
  obtain ⟨A, B, rfl, rfl, -, -, joint⟩ := conversation.model laws
  have unforged : ∀ entry ∈ B.side.opened, entry.input ∈ A.side.sent.map (·.input) := fun _ old => List.mem_map_of_mem (joint.agree.1 old)
  have distinct : (B.theirs.map (·.key)).Nodup := by
    have fresh := (List.nodup_cons.1 joint.left.fresh).2
    obtain same | same := joint.agree.2 <;> rw [← same]
    · exact fresh
    · exact fresh.sublist ((List.tail_sublist _).map _)
  refine ⟨joint.right.fresh, ?_, ?_, ?_⟩
  · cases text
    · exact unforged
    · exact List.forall_mem_cons.2 ⟨List.mem_map.2 ⟨_, sent, rfl⟩, unforged⟩
  · cases text
    · exact List.forall_mem_cons.2 ⟨⟨_, sent, rfl, rfl⟩, vouched⟩
    · exact vouched
  · obtain rfl | ⟨_, rfl, new⟩ := new
    · exact distinct
    · exact List.nodup_cons.2 ⟨new, distinct⟩

omit [Kems] in
theorem opensTo {entry : Entry} {r : Session.Ratchet} (parses : parse_message entry.bytes = .returns (.ok entry.message))
    (decrypted : decrypt b.ratchet entry.message entry.ad = .returns (.ok entry.plaintext, r)) :
    OpensTo b entry (b.logTaken r (b.theirTurn r.theirs) entry.message entry.ad (some entry.plaintext)) := by
  simp only [OpensTo, Side.after, parses, returns_bind, decrypted, receive_opens decrypted, true_and]
  rfl

theorem due_opens (laws : Laws) : DueMessagesOpen := by
  intro start a b conversation entry sent due
  obtain ⟨A, B, rfl, rfl, -, sound, joint⟩ := conversation.model laws
  obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
  obtain ⟨_, -, refuses⟩ | ⟨p, r, decrypted, opens⟩ := decrypt_cases B.side.ratchet use.2.message use.2.ad
  · exact absurd refuses (joint.unrefused laws sound conversation.reached.2.remembers said due)
  let after := B.side.logTaken (followed r use.2.message.header) (B.side.theirTurn r.theirs) use.2.message use.2.ad (some p)
  have ran : OpensTo B.side ⟨use.2.message, use.2.ad, p⟩ after := opensTo (joint.left.sealed _ said).parses decrypted
  have undisturbed : Undisturbed start.theirs after A.side.sent := conversation.taken laws sent <| by
    cases opens with
    | ahead | late => exact .inl B.side.theirTurn_same
    | turn unknown begins => exact .inr ⟨_, begins.theirTurn unknown.other, joint.due_is_new said due unknown.keyless⟩
  have real := (agree laws _ _ _ (conversation.swap.call ran.1 undisturbed).swap).1
  exact ⟨after, (congrArg (OpensTo _ · _) (joint.left.entry_eq (real (.head _)) sent rfl)).mp ran, undisturbed⟩

end Shipped.Ratchet
