import Shipped.Ratchet.Places

/-! # The invariant of a conversation, and that every move keeps it

One side *leads*: it has every turn of the other's, and it alone can begin the next. -/

namespace Shipped.Ratchet
open Rust Session Rust.Curve25519

theorem eq_of_nodup_map {α β : Type} {f : α → β} {items : List α} (nodup : (items.map f).Nodup) {a b : α}
    (first : a ∈ items) (second : b ∈ items) (same : f a = f b) : a = b := by
  induction items with
  | nil => cases first
  | cons item rest ih =>
    simp only [List.map_cons, List.nodup_cons, List.mem_map, List.mem_cons] at nodup first second
    grind

variable [Hashes] [Ciphers] [Curve25519] {spk : Bytes 32} {A A' B : Model} {use : Place × Entry}

def Model.Says (A : Model) (input : Message × List U8) : Prop := input ∈ A.side.sent.map (·.input)

omit [Ciphers] in
theorem Model.Says.sent {input : Message × List U8} (says : A.Says input) : ∃ use ∈ A.sent, use.2.input = input := by
  rw [Model.Says, Model.side, List.map_map] at says
  exact List.mem_map.1 says

/-- The facts about `A` alone. -/
structure Model.Sender (spk : Bytes 32) (A : Model) : Prop extends A.Tidy where
  prekey : A.prekey = spk
  fresh : (spk :: A.ours.map (·.key)).Nodup

omit [Hashes] in
theorem Model.Sender.place_eq {place : Place} (sender : A.Sender spk) (sent : use ∈ A.sent) (ours : place.turn ∈ A.ours)
    (key : use.2.message.header.key = place.turn.key) (index : use.2.message.header.index = place.index) : use.1 = place := by
  have sealed := sender.sealed _ sent
  have turn := eq_of_nodup_map (List.nodup_cons.1 sender.fresh).2 (sender.sent_turn sent) ours (sealed.key.symm.trans key)
  have index := sealed.index.symm.trans index
  obtain ⟨⟨_, _⟩, _⟩ := use
  cases place; cases turn; cases index; rfl

omit [Hashes] in
theorem Sealed.opens {place : Place} {entry : Entry} (sealed : Sealed place entry) (laws : Laws) : OpensWith place.key entry := by
  rw [OpensWith, sealed.message, open_sealed laws]

/-- What opens at one of the sender's places is what it sealed there. -/
theorem Model.Sender.sent_of_opened {place : Place} {entry : Entry} (sender : A.Sender spk) (laws : Laws)
    (says : A.Says entry.input) (ours : place.turn ∈ A.ours) (opened : Opened place entry) : (place, entry) ∈ A.sent := by
  obtain ⟨⟨_, message, ad, plaintext⟩, sent, same⟩ := says.sent
  obtain ⟨_, _, _⟩ := entry
  cases same
  cases sender.place_eq sent ours opened.key opened.index
  cases ((sender.sealed _ sent).opens laws).symm.trans opened.opens
  exact sent

omit [Hashes] in
theorem Model.Sender.newest {turn : Turn} {older : List Turn} (sender : A.Sender spk) (ours : A.ours = turn :: older) :
    turn ∉ older := fun old => (List.nodup_cons.1 (List.nodup_cons.1 (ours ▸ sender.fresh)).2).1 (List.mem_map_of_mem old)

/-- What `B` has of `A`'s messages. -/
structure Hears (A B : Model) : Prop where
  opened : B.opened ⊆ A.sent
  front : ∀ turn, A.ours.head? = some turn → B.theirs.head? = some turn → B.nextIn ≤ A.nextOut
  kept : ∀ use ∈ A.sent, use.1.turn ∈ B.theirs → (B.theirs.head? = some use.1.turn ∧ B.nextIn ≤ use.1.index) ∨
    use ∈ B.opened ∨ use.1 ∈ B.held ∨ B.swept.Passed use.1.turn.key use.1.index

/-- `A` has begun a turn with the secret `a`, which `B`, whose secret is `b`, has not seen. -/
structure Pending (A B : Model) (a b start : Bytes 32) : Prop where
  secret : A.secret = some a
  ours : A.ours = ⟨B.steps, x25519_base a, start⟩ :: B.theirs
  step : root_step B.root b (x25519_base a) = .ok (A.root, ⟨start, 0⟩)
  previous : ∀ use ∈ A.sent, use.1.turn ∉ B.theirs → use.2.message.header.previous = A.previous ∧
    (use.2.message.header.version ≠ .One → use.2.message.header.voucher = some (voucher A.root use.1.turn.key A.previous))

structure Leads (A B : Model) (b : Bytes 32) : Prop where
  secret : B.secret = some b
  key : A.theirKey = x25519_base b
  current : B.ours = A.theirs
  closed : ∀ use ∈ A.sent, B.theirs.head? = some use.1.turn → use.1.index < A.previous
  phase : (A.secret = none ∧ A.ours = B.theirs ∧ A.root = B.root) ∨ ∃ a start, Pending A B a b start

structure Joint (spk : Bytes 32) (A B : Model) : Prop where
  left : A.Sender spk
  right : B.Sender spk
  there : Hears A B
  back : Hears B A
  link : (∃ b, Leads A B b) ∨ ∃ a, Leads B A a

theorem Joint.swap (joint : Joint spk A B) : Joint spk B A := ⟨joint.right, joint.left, joint.back, joint.there, joint.link.symm⟩

theorem Joint.turns (joint : Joint spk A B) : A.ours = B.theirs ∨ ∃ a b start, Leads A B b ∧ Pending A B a b start := by
  obtain ⟨b, leads⟩ | ⟨_, follows⟩ := joint.link
  · exact leads.phase.imp (·.2.1) fun ⟨a, start, pending⟩ => ⟨a, b, start, leads, pending⟩
  · exact .inl follows.current

theorem Joint.known {turn : Turn} (joint : Joint spk A B) (theirs : turn ∈ B.theirs) : turn ∈ A.ours := by
  obtain same | ⟨_, _, _, -, pending⟩ := joint.turns
  · exact same ▸ theirs
  · exact pending.ours ▸ .tail _ theirs

/-- A message from a turn that `B` has not seen is from the pending one. -/
theorem Joint.unseen (joint : Joint spk A B) (sent : use ∈ A.sent) (new : use.1.turn ∉ B.theirs) :
    ∃ a b start, Leads A B b ∧ Pending A B a b start ∧ use.1.turn = ⟨B.steps, x25519_base a, start⟩ := by
  have ours := joint.left.sent_turn sent
  obtain same | ⟨a, b, start, leads, pending⟩ := joint.turns
  · exact absurd (same ▸ ours) new
  · exact ⟨a, b, start, leads, pending, (List.mem_cons.1 (pending.ours ▸ ours)).resolve_right new⟩

/-- A change of turn, on a message that `A` sent under a new key, repeats `A`'s root step. -/
theorem Joint.switch {header : Header} {b root start : Bytes 32} (joint : Joint spk A B) (says : Vouches A.Says header)
    (new : header.key ∉ B.theirs.map (·.key)) (secret : B.secret = some b)
    (step : root_step B.root b header.key = .ok (root, ⟨start, 0⟩)) :
    ∃ a, Leads A B b ∧ Pending A B a b start ∧ header.key = x25519_base a ∧ root = A.root ∧ header.previous = A.previous := by
  obtain ⟨_, says, key, count⟩ := says
  obtain ⟨use, sent, rfl⟩ := says.sent
  replace key := key.symm.trans (joint.left.sealed _ sent).key
  have unseen : use.1.turn ∉ B.theirs := fun old => new (List.mem_map.2 ⟨_, old, key.symm⟩)
  obtain ⟨a, _, _, leads, pending, turn⟩ := joint.unseen sent unseen
  cases leads.secret.symm.trans secret
  replace key : header.key = x25519_base a := key.trans (congrArg _ turn)
  cases pending.step.symm.trans (key ▸ step)
  exact ⟨a, leads, pending, key, rfl, count.symm.trans (pending.previous _ sent unseen).1⟩

theorem Joint.move_there (joint : Joint spk A B) (move : Move B.Says A A') : Hears A' B := by
  have ⟨opened, front, kept⟩ := joint.there
  cases move with
  | begin =>
    refine ⟨opened, fun _ new old => ?_, kept⟩
    cases new
    exact absurd (joint.left.numbered _ (.inl (joint.known (List.mem_of_head? old)))) (Nat.lt_irrefl _)
  | @send _ turn _ _ _ ours sealed =>
    refine ⟨List.subset_cons_of_subset _ opened, fun _ newest current => ?_, List.forall_mem_cons.2 ⟨fun seen => .inl ?_, kept⟩⟩
    · exact Nat.le_trans (front _ newest current) (Nat.le.intro (toNat_succ sealed.live).symm)
    · obtain same | ⟨_, _, _, -, pending⟩ := joint.turns
      · have newest : A.ours.head? = some turn := ours ▸ rfl
        exact ⟨same ▸ newest, front _ newest (same ▸ newest)⟩
      · cases ours.symm.trans pending.ours
        exact absurd seen (joint.left.newest ours)
  | _ => exact ⟨opened, front, kept⟩

theorem Joint.move_back (joint : Joint spk A B) (laws : Laws) (move : Move B.Says A A')
    (unrepeated : (A'.theirs.map (·.key)).Nodup) : Hears B A' := by
  have ⟨opened, front, kept⟩ := joint.back
  cases move with
  | begin | send | note => exact ⟨opened, front, kept⟩
  | switch says secret step =>
    obtain ⟨_, leads, -, -, -, previous⟩ := joint.swap.switch says (List.nodup_cons.1 unrepeated).1 secret step
    refine ⟨opened, fun _ _ _ => Nat.zero_le _, fun use sent seen => ?_⟩
    obtain new | old := List.mem_cons.1 seen
    · exact .inl ⟨congrArg some new.symm, Nat.zero_le _⟩
    obtain ⟨current, ahead⟩ | behind := kept use sent old
    · obtain ⟨_, theirs⟩ := List.head?_eq_some_iff.1 current
      refine .inr (.inr (.inl (List.mem_append_right _ ?_)))
      simp only [Model.owed, theirs, mem_between, previous]
      exact ⟨trivial, ahead, leads.closed use sent current⟩
    · exact .inr (behind.imp_right (.imp_left (List.mem_append_left _)))
  | @ahead turn _ index _ says theirs opens _ live =>
    have newest : A.theirs.head? = some turn := theirs ▸ rfl
    have real := joint.right.sent_of_opened laws says (joint.swap.known (List.mem_of_head? newest)) opens
    have succ := toNat_succ live
    refine ⟨List.cons_subset.2 ⟨real, opened⟩, fun _ ours current => ?_, fun use sent seen => ?_⟩
    · cases newest.symm.trans current
      exact BitVec.le_def.2 (succ ▸ joint.right.out.front _ (List.mem_map_of_mem real) ours)
    obtain ⟨current, ahead⟩ | behind := kept use sent seen
    · cases newest.symm.trans current
      obtain before | same | after := Nat.lt_trichotomy use.1.index.toNat index.toNat
      · exact .inr (.inr (.inl (List.mem_append_right _ (mem_between.2 ⟨rfl, ahead, before⟩))))
      · cases BitVec.eq_of_toNat_eq same
        exact .inr (.inl (List.mem_cons.2 (.inl (eq_of_nodup_map joint.right.out.nodup sent real rfl))))
      · exact .inl ⟨current, BitVec.le_def.2 (succ ▸ after)⟩
    · exact .inr (behind.imp (.tail _) (.imp_left (List.mem_append_left _)))
  | @late place _ says held opens =>
    have ours := joint.swap.known (joint.left.held_turn held)
    have real := joint.right.sent_of_opened laws says ours opens
    refine ⟨List.cons_subset.2 ⟨real, opened⟩, front, fun use sent seen => (kept use sent seen).imp_right fun behind => ?_⟩
    by_cases same : use.1.name = place.name
    · have sealed := joint.right.sealed _ sent
      exact .inl (List.mem_cons.2 (.inl (eq_of_nodup_map joint.right.out.nodup sent real
        (joint.right.place_eq sent ours (sealed.key.trans (Prod.mk.inj same).1) (sealed.index.trans (Prod.mk.inj same).2)))))
    · exact behind.imp (.tail _) (.imp_left fun held => List.mem_filter.2 ⟨held, decide_eq_true same⟩)
  | sweep =>
    refine ⟨opened, front, fun use _ seen => Classical.or_iff_not_imp_left.2 fun behind => .inr (.inr ?_)⟩
    obtain ⟨turn, older, theirs⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem seen)
    simp only [show A.theirs = turn :: older from theirs, Mark.Passed, Side.mark, Model.side, Model.ratchet, Model.receiving,
      List.map_cons, List.tail_cons, List.head?_cons, seek_index, List.mem_cons] at seen behind ⊢
    obtain rfl | old := seen
    · exact .inr ⟨rfl, BitVec.not_le.1 fun ahead => behind ⟨rfl, ahead⟩⟩
    · exact .inl (List.mem_map_of_mem old)

theorem Joint.move_link (joint : Joint spk A B) (laws : Laws) (move : Move B.Says A A')
    (unrepeated : (A'.theirs.map (·.key)).Nodup) : (∃ b, Leads A' B b) ∨ ∃ a, Leads B A' a := by
  cases move with
  | @begin a _ start idle step =>
    obtain ⟨b, leads⟩ | ⟨_, follows⟩ := joint.link
    case inr => cases idle.symm.trans follows.secret
    obtain ⟨-, ours, root⟩ | ⟨_, _, pending⟩ := leads.phase
    case inr => cases idle.symm.trans pending.secret
    refine .inl ⟨b, { leads with phase := .inr ⟨a, start, rfl, ?_, ?_, fun _ sent new => absurd (ours ▸ joint.left.sent_turn sent) new⟩ }⟩
    · simp only [Model.steps, ours, leads.current, Nat.add_comm]
    · rw [← step, leads.key, root, root_step, laws.commutes, root_step]
  | send secret ours _ header =>
    refine joint.link.imp (.imp fun b leads => ?_) (.imp fun _ follows =>
      { follows with phase := follows.phase.imp_right fun ⟨a, start, pending⟩ => ⟨a, start, { pending with }⟩ })
    obtain ⟨idle, -⟩ | ⟨a, start, pending⟩ := leads.phase
    · cases idle.symm.trans secret
    cases ours.symm.trans pending.ours
    exact { leads with
      closed := List.forall_mem_cons.2 ⟨fun old => absurd (List.mem_of_head? old) (joint.left.newest ours), leads.closed⟩
      phase := .inr ⟨a, start, { pending with
        previous := List.forall_mem_cons.2 ⟨fun _ => by rw [header]; exact ⟨rfl, fun new => if_neg new⟩, pending.previous⟩ }⟩ }
  | switch says secret step =>
    obtain ⟨b, leads, pending, key, root, -⟩ := joint.swap.switch says (List.nodup_cons.1 unrepeated).1 secret step
    exact .inl ⟨b, pending.secret, key, key ▸ pending.ours,
      fun _ sent newest => joint.left.out.front _ (List.mem_map_of_mem sent) (leads.current ▸ newest), .inl ⟨rfl, leads.current, root⟩⟩
  | _ =>
    refine joint.link.imp ?_ ?_ <;> exact .imp fun _ leads =>
      { leads with phase := leads.phase.imp_right fun ⟨a, start, pending⟩ => ⟨a, start, { pending with }⟩ }

/-- The hypotheses on a run's ratchet keys are asked only of its end. -/
theorem Joint.moves (joint : Joint spk A B) (laws : Laws) (moves : Moves B.Says A A')
    (fresh : (spk :: A'.ours.map (·.key)).Nodup) (unrepeated : (A'.theirs.map (·.key)).Nodup) : Joint spk A' B := by
  induction moves with
  | none => exact joint
  | @more N O _ move ih =>
    have ⟨prekey, ours, theirs⟩ : O.prekey = N.prekey ∧ N.ours.Sublist O.ours ∧ N.theirs.Sublist O.theirs := by
      cases move <;> simp
    have joint := ih (fresh.sublist ((ours.map _).cons_cons _)) (unrepeated.sublist (theirs.map _))
    exact ⟨⟨move.tidy joint.left.toTidy, prekey.trans joint.left.prekey, fresh⟩, joint.right, joint.move_there move,
      joint.move_back laws move unrepeated, joint.move_link laws move unrepeated⟩

end Shipped.Ratchet
