import Shipped.Ratchet.Toy

/-! # The control in which a conversation in version 2 outlasts three gaps -/

namespace Shipped.Ratchet.Toy
open Rust Session

def tight : Terms := ⟨[], 1, 1⟩

/-- The error with which `receive` refuses the entry's message, if it does. -/
def complaint [Ciphers] (side : Side) (entry : Entry) : Option Error :=
  match receive side.ratchet entry.message entry.ad with
  | .returns (.error error, _) => some error
  | _ => none

theorem complaint_eq [Ciphers] {side : Side} {entry : Entry} {error : Error} (complains : complaint side entry = some error) :
    Refused side entry.message entry.ad error := by
  unfold complaint at complains
  split at complains <;> cases complains
  exact ⟨_, .inr ‹_›⟩

/-- With both limits at 1, the responder starts from message 3, takes message 5 with 1 to 3 missing, and sends three of its own. -/
def outlasts [Ciphers] (start : Session.Ratchet) (a b : Side) : Bool :=
  (∃ entry ∈ a.sent, tight.limits.gap < entry.message.header.index ∧ entry.message.header.version ≠ .One) &&
  (talk start [.inr (say 4 2), .inl (hear 0), .inl (say 5 3)] a b).any fun (a, b) =>
  (∃ entry ∈ a.sent, entry.message.header.key ∉ b.mark.keys ∧ entry.message.header.index ≤ b.ratchet.skipped.limits.gap ∧
    ¬b.Spans entry.message.header.previous) &&
  (talk start [.inr (hear 3), .inr (say 6 4), .inr (say 7 4), .inr (say 8 4), .inl fun _ => .limit ⟨0, 5⟩] a b).any fun (a, b) =>
  (∃ entry ∈ b.sent, entry.message.header.key ∉ a.mark.keys ∧ a.ratchet.skipped.limits.gap < entry.message.header.index ∧
    entry.message.header.version ≠ .One) ∧
  (∃ entry ∈ a.sent, complaint b entry = some .Duplicate) ∧ ∃ entry ∈ a.sent, complaint b entry = some .KeyDropped

theorem losses : LossesHappen := by
  let _ := keyless
  have ends : @play keyless .Two tight (@outlasts keyless) = .returns true := by
    delta play outlasts complaint meet
    simp only [talk]
    delta act Side.after Side.theirTurn welcome accept receive join_turn decrypt use_key receive_turn switch_turn end_turn keep drop_beyond
      note_dropped
    rw [Subsingleton.elim (@instDecidableEqVector U8 32 _) asLists]
    decide +kernel
  obtain ⟨_, _, _, start, _, _, -, -, matched, ⟨calling, first⟩, ends⟩ := played ends
  simp only [outlasts, Bool.and_eq_true, Option.any_eq_true, decide_eq_true_eq] at ends
  obtain ⟨opening, _, told, ⟨_, sent, new, near⟩, _, told', ⟨_, sent', new', far⟩, ⟨_, -, duplicate⟩, _, -, dropped⟩ := ends
  have second := first.talk told
  have third := second.talk told'
  exact ⟨hashes, keyless, curve, kems, laws _, start, ⟨_, _, tight, calling, matched, opening⟩, ⟨_, _, _, ⟨second, sent, new⟩, near⟩,
    ⟨_, _, _, ⟨third.swap, sent', new'⟩, far⟩, _, third.reached.2, ⟨_, _, complaint_eq duplicate⟩, _, _, complaint_eq dropped⟩

end Shipped.Ratchet.Toy
