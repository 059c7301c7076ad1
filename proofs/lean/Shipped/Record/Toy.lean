import Shipped.Mudh.Toy
import Shipped.Record.Calls

/-! # The controls: simultaneous starts, run by the kernel

The primitives are MuDH's toys, with a constant X25519 and a cipher that ignores its key. -/

namespace Shipped.Record.Toy
open Rust Session
open Mudh.Toy (filled)

local instance : Hashes := open scoped Mudh.Toy in inferInstance
local instance : Kems := open scoped Mudh.Toy in inferInstance
local instance : Curve25519 := { (open scoped Mudh.Toy in inferInstance : Curve25519) with x25519 := fun _ _ => filled 32 1 }

local instance : Ciphers where
  encrypt _ _ _ text := (text, filled 16 0)
  decrypt _ _ _ text _ := some text

def value {α : Type} : Run α → Option α
  | .returns value => some value
  | .panics => none

def passed {ε α σ : Type} : Run (Except ε α × σ) → Option (α × σ)
  | .returns (.ok value, state) => some (value, state)
  | _ => none

private theorem value_eq {α : Type} {call : Run α} {a : α} : value call = some a ↔ call = .returns a := by
  cases call <;> simp [value]

private theorem passed_eq {ε α σ : Type} {call : Run (Except ε α × σ)} {a : α × σ} : passed call = some a ↔ call = .returns (.ok a.1, a.2) := by
  obtain ⟨_ | _, _⟩ | _ := call <;> simp [passed, Prod.ext_iff]

def terms : Terms := ⟨[], 10, 10⟩

def responder (secret : Nat) : Option Mudh.Responder :=
  value ((Mudh.key_pair (filled 32 secret)).bind fun identity => Mudh.new_responder identity .Mudh (filled 32 3))

private theorem responder_made {secret : Nat} {made : Mudh.Responder} (h : responder secret = some made) : made.Made :=
  (bind_eq_returns.1 (value_eq.1 h)).elim fun _ ⟨identity, new⟩ => Mudh.stays_made.new _ _ _ _ ⟨_, identity⟩ new

def speak (record : Session.Record) (fresh : Nat) : Option (Message × Session.Record) :=
  (passed (record_encrypt record [1] [] (some (filled 32 fresh)))).bind fun sent =>
  ((value (parse_message sent.1)).bind (·.toOption)).map (·, sent.2)

private theorem speaks {record : Session.Record} {fresh : Nat} {sent} (h : speak record fresh = some sent) : Speaks record sent.2 := by
  obtain ⟨_, ran, parsed⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨_, -, rfl⟩ := Option.map_eq_some_iff.1 parsed
  exact ⟨_, _, _, _, passed_eq.1 ran⟩

/-- The sender's current session takes its message. -/
def hear (sender record : Session.Record) (message : Message) : Option Session.Record :=
  (find_session record sender.current).bind fun i => (passed (deliver_at record i sender.peer message [])).map (upheld record ·.2)

private theorem hears {sender record after : Session.Record} {message : Message} (h : hear sender record message = some after) :
    Hears sender.peer record sender.current after := by
  obtain ⟨i, found, taken⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨_, ran, rfl⟩ := Option.map_eq_some_iff.1 taken
  obtain ⟨_, held, named⟩ := find_session_eq_some found
  exact ⟨i, _, _, _, _, by simp [names, held, named], passed_eq.1 ran, rfl⟩

/-- A new record with a session that it has initiated, and that session's first message. -/
def opening (own peer : Mudh.Responder) (seed : Nat) (version := Version.Two) : Option (Message × Session.Record) := do
  let session ← value (initiate own.identity (Mudh.bundle_of peer.identity peer.current) .Mudh version terms (filled 32 seed))
  let added ← passed (add_session (new_record peer.identity.«public») (← session.toOption))
  speak added.2 seed

def accept (party : Party) (message : Message) : Option (List U8 × Party) :=
  (message.header.handshake.filter (session_id · ∉ names party.record)).bind fun handshake =>
  (passed (record_decrypt party.record party.responder message [] terms)).map fun (_, record, responder) => (handshake, ⟨record, responder⟩)

private theorem accepts {party : Party} {message : Message} {after} (h : accept party message = some after) :
    message.header.handshake = some after.1 ∧ Accepts party after.1 after.2 := by
  obtain ⟨_, new, taken⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨_, ran, rfl⟩ := Option.map_eq_some_iff.1 taken
  obtain ⟨carries, new⟩ := Option.filter_eq_some_iff.1 new
  exact ⟨carries, _, _, _, _, carries, of_decide_eq_true new, passed_eq.1 ran⟩

def replayed {α σ : Type} : Run (Except Error α × σ) → Bool
  | .returns (.error .Replayed, _) => true
  | _ => false

def fits (session : Session.Ratchet) : Bool :=
  match session.receiving with
  | .Unanswered first => first.length + 66 + Mudh.MAX_ASSOCIATED.toNat ≤ Aead.MAX_TEXT.toNat
  | .Chain _ => true

local instance (record : Session.Record) : Decidable (Waiting record) := by unfold Waiting; infer_instance

def story : Bool :=
  (responder 1).any fun own_a => (responder 7).any fun own_b =>
  (opening own_a own_b 5).any fun hello_a => (opening own_b own_a 6).any fun hello_b =>
  (accept ⟨hello_a.2, own_a⟩ hello_b.1).any fun (_, ⟨a, responder⟩) => (accept ⟨hello_b.2, own_b⟩ hello_a.1).any fun (_, ⟨b, _⟩) =>
  (speak a 11).any fun a₁ => (hear a b a₁.1).any fun b₁ =>
  (speak b₁ 12).any fun b₂ => (hear b₁ a₁.2 b₂.1).any fun a₂ =>
  (speak a₂ 13).any fun a₃ => (hear a₂ b₂.2 a₃.1).any fun _ =>
  (speak b 14).any fun crossing => (hear b a₁.2 crossing.1).any fun _ => (hear a crossing.2 a₁.1).any fun _ =>
  let wiped := trust (trust a b.peer) a.peer
  (passed (record_decrypt { wiped with seen := [] } responder hello_b.1 [] terms)).any fun _ =>
  decide (a.current ≠ b.current ∧ ¬Waiting a ∧ ¬Waiting b ∧ a.absence = .Present ∧ b.absence = .Present ∧ rank a.peer ≠ rank b.peer) &&
    a.sessions.all fits && wiped.sessions.isEmpty && replayed (record_decrypt wiped responder hello_b.1 [] terms)

private theorem told : story := by decide +kernel

theorem satisfiable : Satisfiable := by
  have story := told
  simp only [Toy.story, Option.any_eq_true, Bool.and_eq_true, decide_eq_true_eq] at story
  obtain ⟨_, made, _, -, _, -, hello, -, ⟨_, a⟩, accepts_a, ⟨_, b⟩, accepts_b, _, first, _, first', _, second, _, second', _, third, _, third',
    _, crossing, _, crossed_a, _, crossed_b, _, forgetful, ⟨⟨⟨differ, a_ready, b_ready, a_present, b_present, ranks⟩, fit⟩, wiped⟩, refused⟩ := story
  refine ⟨inferInstance, inferInstance, inferInstance, inferInstance, Mudh.Toy.lengths, _, _, a, b, _, _, responder_made made,
    (accepts accepts_a).2, (accepts accepts_b).2, differ, a_ready, b_ready, a_present, b_present, ranks, fun session held _ unanswered => ?_,
    ⟨_, _, _, _, speaks first, speaks crossing, hears crossed_a, hears crossed_b⟩,
    ⟨_, _, _, _, _, _, ⟨speaks first, hears first'⟩, ⟨speaks second, hears second'⟩, speaks third, hears third'⟩,
    hello.1, terms, (accepts accepts_a).1, List.isEmpty_iff.1 wiped, ?_, _, _, passed_eq.1 forgetful⟩
  · simpa only [fits, unanswered, decide_eq_true_eq] using List.all_eq_true.1 fit session held
  · unfold replayed at refused
    split at refused
    · exact ⟨_, ‹_›⟩
    · cases refused

def heldBack : Bool :=
  (responder 1).any fun own_a => (responder 7).any fun own_b =>
  (opening own_a own_b 5).any fun (_, a) => (opening own_b own_a 6 .One).any fun (old, _) =>
  (passed (dispatch a own_a old [] terms)).any fun (_, after, _) =>
  SendsTwo a ∧ ∃ session ∈ after.sessions, session.id = after.current ∧ session.version = .One ∧ SendsTwo after = false

theorem downgrade : DowngradeWithoutUpgrade := by
  have story : heldBack := by decide +kernel
  simp only [heldBack, Option.any_eq_true, decide_eq_true_eq] at story
  obtain ⟨_, -, _, -, _, -, _, -, _, ran, two, one⟩ := story
  replace ran := passed_eq.1 ran
  exact ⟨inferInstance, inferInstance, inferInstance, inferInstance, _, _, _, _, two,
    ⟨_, _, (decrypt_eq ..).trans (congrArg (Run.bind · _) ran)⟩, _, _, _, ran, one⟩

end Shipped.Record.Toy
