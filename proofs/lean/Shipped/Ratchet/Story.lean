import Shipped.Ratchet.Statements

/-! # The controls' conversation as a program, and that it meets the hypotheses on runs if it gets to its end -/

namespace Shipped.Ratchet
open Rust Session

/-- The kernel compares lists much faster than arrays. -/
scoped instance (priority := high) asLists : DecidableEq (Bytes 32) := fun _ _ => decidable_of_iff _ Vector.toList_inj

deriving instance DecidableEq for Header, Message, Entry

variable [Curve25519]

instance (prekey side heard) : Decidable (Undisturbed prekey side heard) :=
  decidable_of_iff (_ ∧ _ ∧ _) ⟨fun ⟨a, b, c⟩ => ⟨a, b, c⟩, fun h => ⟨h.fresh, h.unforged, h.unrepeated⟩⟩

instance (mark : Mark) (key index) : Decidable (mark.Passed key index) := inferInstanceAs (Decidable (_ ∨ _))

instance (side entry) : Decidable (Due side entry) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _) ⟨fun ⟨a, b, c, d⟩ => ⟨a, b, c, d⟩, fun h => ⟨h.unopened, h.near, h.early, h.kept⟩⟩

def named (turns : List Turn) (entries : List Entry) : List Place :=
  entries.flatMap fun entry => (turns.filter (entry.message.header.key = ·.key)).map (⟨·, entry.message.header.index⟩)

/-- The places that the log names. -/
def Side.places (side : Side) : List Place := named side.ours side.sent ++ named side.theirs side.opened

theorem Side.Named.mem {side : Side} {place : Place} (h : side.Named place) : place ∈ side.places := by
  refine List.mem_append.2 (h.imp ?_ ?_) <;> exact fun ⟨entry, logged, turn, key, index⟩ =>
    List.mem_flatMap.2 ⟨entry, logged, List.mem_map.2 ⟨_, List.mem_filter.2 ⟨turn, decide_eq_true key⟩, by rw [index]⟩⟩

variable [Hashes] [Ciphers]

/-- One call, if the conversation's hypotheses hold after it. -/
def act (start : Session.Ratchet) (side : Side) (heard : List Entry) (call : Call) : Option Side :=
  match side.after call with
  | .returns side => if Undisturbed start.theirs side heard then some side else none
  | .panics => none

theorem act_eq {start side heard call side'} (acted : act start side heard call = some side') :
    side.after call = .returns side' ∧ Undisturbed start.theirs side' heard := by
  unfold act at acted
  repeat' split at acted
  all_goals cases acted
  exact ⟨‹_›, ‹_›⟩

variable [Kems] {start : Session.Ratchet} {responder : Mudh.Responder} {a b : Side}

def answer (responder : Mudh.Responder) (message : Message) : Option Side :=
  match accept responder message [] with
  | .returns (.ok (ratchet, plaintext), _) =>
    some (Side.logOpened { ratchet } ratchet (firstTurn responder message []) ⟨message, plaintext⟩)
  | _ => none

def say (plaintext secret : U8) : Call := .encrypt [plaintext] (some (Bytes.repeated 32 secret))

/-- Delivers the side's message number `n`. -/
def hear (side : Side) (n : Nat) : Call := .decrypt ((side.sent.reverse.map Entry.bytes).getD n [])

def story (start : Session.Ratchet) (responder : Mudh.Responder) : Option (Side × Side) :=
  (act start { ratchet := start } [] (say 1 1)).bind fun a =>
  (act start a [] (say 2 1)).bind fun a =>
  (act start a [] (say 3 1)).bind fun a =>
  a.sent.head?.bind fun third =>
  (answer responder third.message).bind fun b =>
  (act start b a.sent (say 4 2)).bind fun b =>
  (act start a b.sent (hear b 0)).bind fun a =>
  (act start a b.sent (say 5 3)).bind fun a =>
  (act start b a.sent (hear a 3)).bind fun b =>
  (act start b a.sent (hear a 0)).bind fun b =>
  (act start b a.sent (say 6 4)).bind fun b => some (a, b)

theorem Conversation.act {call : Call} {a' : Side} (conversation : Conversation start a b) (acted : act start a b.sent call = some a') :
    Conversation start a' b := conversation.call (act_eq acted).1 (act_eq acted).2

theorem story_converses (initiated : Initiated start) (matched : Matched start responder []) (told : story start responder = some (a, b)) :
    Conversation start a b := by
  simp only [story, Option.bind_eq_some_iff] at told
  obtain ⟨_, one, _, two, a, three, _, third, b, answered, _, four, _, heard_four, _, five, _, heard_five, _, heard_one, _, six, ⟨⟩⟩ := told
  have calls {a a' call} (calling : Calling start a) (acted : act start a [] call = some a') : Calling start a' :=
    calling.call (act_eq acted).1 (act_eq acted).2
  have begun : Conversation start a b := by
    refine .accept (calls (calls (calls (.initiate initiated) one) two) three) matched (List.mem_of_head? third) ?_
    unfold answer at answered
    split at answered <;> cases answered
    exact ⟨_, _, _, ‹_›, rfl⟩
  exact (((((begun.swap.act four).swap.act heard_four).act five).swap.act heard_five).act heard_one).act six |>.swap

theorem Calling.reached (calling : Calling start a) : Reached a := by
  induction calling with
  | initiate initiated => exact .initiate initiated
  | call _ ran _ ih => exact ih.call ran

theorem Conversation.reached (conversation : Conversation start a b) : Reached a ∧ Reached b := by
  induction conversation with
  | accept calling _ _ accepts => exact ⟨calling.reached, .accept accepts⟩
  | swap _ ih => exact ih.symm
  | call _ ran _ ih => exact ⟨ih.1.call ran, ih.2⟩

end Shipped.Ratchet
