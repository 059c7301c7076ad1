import Shipped.Record.Calls

/-! # Two parties settle on one session

At most one is patient by its key. If that one stays on its session, the other follows it there. -/

namespace Shipped.Record
open Rust Session

variable [Curve25519] {before after : Session.Record}

private theorem Moved.waiting (moved : Moved before after) : Waiting { after with current := before.current } → Waiting before :=
  fun ⟨_, member, named, unanswered⟩ =>
    (moved.origin member).elim fun old ⟨held, same⟩ => ⟨old, held, same.id ▸ named, same.unanswered unanswered⟩

variable [Hashes] [Ciphers]

private theorem Speaks.facts (speaks : Speaks before after) : after.peer = before.peer ∧ after.current = before.current ∧
    (Waiting after → Waiting before) ∧ after.absence = if before.absence = .Noticed then .Lasting else before.absence := by
  obtain ⟨_, _, _, _, h⟩ := speaks
  obtain ⟨moved, current, absence⟩ := encrypt_cases h
  exact ⟨moved.peer, current, fun waiting => moved.waiting (current ▸ waiting), absence⟩

private theorem Hears.facts {own : Mudh.PublicKey} {name : Bytes 32} (hears : Hears own before name after) :
    after.current = name ∧ (name = before.current ∨ ¬rank own < rank before.peer ∨ before.absence = .Lasting) ∨
    after.current = before.current ∧ after.absence = .Noticed ∧ before.absence ≠ .Lasting ∧ (rank own < rank before.peer ∨ Waiting before) := by
  obtain ⟨i, message, ad, _, taken, named, h, rfl⟩ := hears
  obtain ⟨session, held, rfl⟩ := Option.map_eq_some_iff.1 (List.getElem?_map.symm.trans named)
  obtain ⟨_, ran⟩ | ⟨_, _, ran, moved, follows⟩ := deliver_at_cases held own message ad <;> cases ran.symm.trans h
  rw [(upheld_same before taken).1, (upheld_same before taken).2.1]
  obtain ⟨why, current⟩ | ⟨patient, brief, current, absence⟩ := follows
  · exact .inl ⟨current, why.imp_right (.imp_left (mt .inl))⟩
  · exact .inr ⟨current, absence, brief, patient.imp_right moved.waiting⟩

private theorem Hears.peer {own : Mudh.PublicKey} {name : Bytes 32} (hears : Hears own before name after) : after.peer = before.peer := by
  obtain ⟨i, message, ad, _, taken, named, h, rfl⟩ := hears
  obtain ⟨session, held, -⟩ := Option.map_eq_some_iff.1 (List.getElem?_map.symm.trans named)
  obtain ⟨_, ran⟩ | ⟨_, _, ran, moved, -⟩ := deliver_at_cases held own message ad <;> cases ran.symm.trans h
  exact (moved.upheld _).peer

theorem settled : Settles where
  reply _ _ _ _ _ _ _ _ first second := by
    have := first.1.facts
    have := first.2.facts
    have := first.2.peer
    have := second.1.facts
    have := second.2.facts
    grind
  third _ _ _ _ _ _ _ _ first second third := by
    have := first.1.facts
    have := first.2.facts
    have := second.1.facts
    have := second.2.facts
    have := third.1.facts
    have := third.2.facts
    grind
  cross _ _ _ _ _ _ _ _ _ := fun ⟨_, _, a, b, a', b'⟩ => by
    have := a.facts
    have := b.facts
    have := a'.facts
    have := b'.facts
    grind
  stays _ _ _ _ _
    | .inl ⟨a, b'⟩ => by
      have := a.facts
      have := b'.facts
      grind
    | .inr ⟨_, _, a, b, a', b'⟩ => by
      have := a.facts
      have := b.facts
      have := a'.facts
      have := b'.facts
      grind

end Shipped.Record
