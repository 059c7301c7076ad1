import Shipped.Ratchet.Statements

/-! # The controls' conversations as programs, which meet the hypotheses on runs if they get to their ends -/

namespace Shipped.Ratchet
open Rust Session

/-- The kernel compares lists much faster than arrays. -/
scoped instance (priority := high) asLists : DecidableEq (Bytes 32) := fun _ _ => decidable_of_iff _ Vector.toList_inj

deriving instance DecidableEq for Header, Message, Entry

variable [Curve25519]

instance (prekey side heard) : Decidable (Undisturbed prekey side heard) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _) ⟨fun ⟨a, b, c, d⟩ => ⟨a, b, c, d⟩, fun h => ⟨h.fresh, h.unforged, h.vouched, h.unrepeated⟩⟩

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

def say (plaintext secret : U8) (_ : Side) : Call := .encrypt [plaintext] [7] (some (Bytes.repeated 32 secret))

/-- Delivers the peer's message number `n`. -/
def hear (n : Nat) (peer : Side) : Call := .receive ((peer.sent.reverse.map Entry.bytes).getD n []) [7]

/-- Each line is a call by the first side or the second, which may depend on the other's log. -/
def talk (start : Session.Ratchet) : List ((Side → Call) ⊕ (Side → Call)) → Side → Side → Option (Side × Side)
  | [], a, b => some (a, b)
  | .inl call :: rest, a, b => (act start a b.sent (call b)).bind fun a => talk start rest a b
  | .inr call :: rest, a, b => (act start b a.sent (call a)).bind fun b => talk start rest a b

variable [Kems] {start : Session.Ratchet} {responder : Mudh.Responder} {terms : Terms} {a b a' b' : Side}

/-- The initiator sends three messages, and the responder starts from the last. -/
def meet (start : Session.Ratchet) (responder : Mudh.Responder) (terms : Terms) : Option (Side × Side) :=
  (act start { ratchet := start } [] (say 1 1 { ratchet := start })).bind fun a =>
  (act start a [] (say 2 1 a)).bind fun a =>
  (act start a [] (say 3 1 a)).bind fun a =>
  a.sent.head?.bind fun third =>
  match welcome responder third.message third.ad terms with
  | .returns (.ok (ratchet, text), _) =>
    some (a, Side.logTaken { ratchet, theirs := firstTurn responder third.message.header terms.info } ratchet [] third.message third.ad text)
  | _ => none

theorem meet_converses (initiated : Initiated start) (matched : Matched start responder terms.info)
    (met : meet start responder terms = some (a, b)) : Calling start a ∧ Conversation start a b := by
  simp only [meet, Option.bind_eq_some_iff] at met
  obtain ⟨_, one, _, two, _, three, _, third, answered⟩ := met
  have calls {a a' call} (calling : Calling start a) (acted : act start a [] call = some a') : Calling start a' :=
    calling.call (act_eq acted).1 (act_eq acted).2
  have calling := calls (calls (calls (.initiate initiated) one) two) three
  split at answered <;> cases answered
  exact ⟨calling, .accept calling matched (List.mem_of_head? third) ⟨_, _, _, .inl ‹_›, rfl⟩⟩

theorem Conversation.act {call : Call} (conversation : Conversation start a b) (acted : act start a b.sent call = some a') :
    Conversation start a' b := conversation.call (act_eq acted).1 (act_eq acted).2

theorem Conversation.talk {lines} (conversation : Conversation start a b) (told : talk start lines a b = some (a', b')) :
    Conversation start a' b' := by
  induction lines generalizing a b with
  | nil => cases told; exact conversation
  | cons line _ ih =>
    cases line <;> obtain ⟨_, acted, rest⟩ := Option.bind_eq_some_iff.1 told
    · exact ih (conversation.act acted) rest
    · exact ih (conversation.swap.act acted).swap rest

end Shipped.Ratchet
