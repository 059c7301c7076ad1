import Shipped.Ratchet.Statements

/-! # What holds of the shipped record of one peer's sessions

`Shipped/Record.lean` proves each statement, for all primitives. Only `NoPanic` needs a law. Nothing here is about
secrecy or forgery. -/

namespace Shipped.Record
open Rust Session

section
variable [Hashes] [Ciphers] [Curve25519] [Kems]

/-! ## Runs -/

/-- A record, and the responder that its calls are given. -/
structure Party where
  record : Session.Record
  responder : Mudh.Responder

/-- Every call that changes a single session. -/
inductive Call (before : Session.Ratchet) : Session.Ratchet → Prop
  | encrypt {plaintext ad fresh result after} : encrypt before plaintext ad fresh = .returns (result, after) → Call before after
  | decrypt {message ad result after} : decrypt before message ad = .returns (result, after) → Call before after
  | receive {message ad result after} : receive before message ad = .returns (result, after) → Call before after
  | upgrade : Call before (upgrade before)
  | forget {after} : forget_skipped_keys before = .returns after → Call before after
  | limit {limits after} : set_limits before limits = .returns after → Call before after

/-- Every call of a record, of one of its sessions, or of the responder, with any arguments. What another record or `accept`
does to the responder is a `use_up`. -/
inductive Step (before : Party) : Party → Prop
  | trust (peer) : Step before { before with record := trust before.record peer }
  | forget : Step before { before with record := forget_sessions before.record }
  | add {session result record} : add_session before.record session = .returns (result, record) → Step before { before with record }
  | encrypt {plaintext ad fresh result record} :
    record_encrypt before.record plaintext ad fresh = .returns (result, record) → Step before { before with record }
  | decrypt {message ad terms result record responder} :
    record_decrypt before.record before.responder message ad terms = .returns (result, record, responder) → Step before ⟨record, responder⟩
  | session {i held after} : before.record.sessions[i]? = some held → Call held after →
    Step before { before with record.sessions := before.record.sessions.set i after }
  | responder {responder} : Mudh.Step before.responder responder → Step before { before with responder }

/-- The prekey of this name was gone, and the caller makes the same key again. -/
def Revives (name : Bytes 32) (before after : Mudh.Responder) : Prop :=
  Mudh.holds_prekey before name = false ∧
    ((∃ secret key, Mudh.add_one_time_prekey before secret = .returns (key, after) ∧ key.bytes = name) ∨
      ∃ seed, Mudh.rotate before seed = .returns after ∧ after.current.pair.«public».bytes = name)

/-- Any number of steps, none of which revives `prekey`. With `none`, that is every run. -/
inductive Later (prekey : Option (Bytes 32)) (start : Party) : Party → Prop
  | now : Later prekey start start
  | step {before after} : Later prekey start before → Step before after →
    (∀ name ∈ prekey, ¬Revives name before.responder after.responder) → Later prekey start after

/-! ## No panic, and refusals -/

/-- In any state of the record, reachable or not. The responder may be a restored one. -/
structure NoPanic : Prop where
  add : ∀ record session, Safe (add_session record session)
  encrypt : ∀ (record : Session.Record) plaintext ad fresh, (∀ session ∈ record.sessions, Ratchet.HeaderFits session) →
    Fits plaintext → Fits ad → Safe (record_encrypt record plaintext ad fresh)
  deliver : ∀ session message ad, Safe (deliver session message ad)
  decrypt : Mudh.KemLengths → ∀ record (responder original : Mudh.Responder) message ad terms, original.Made → responder.Alike original →
    Safe (record_decrypt record responder message ad terms)

/-- In any state. -/
structure Refusals : Prop where
  add : ∀ record session error after, add_session record session = .returns (.error error, after) → after = record
  encrypt : ∀ record plaintext ad fresh error after,
    record_encrypt record plaintext ad fresh = .returns (.error error, after) → after = record
  decrypt : ∀ record responder message ad terms error after rest,
    record_decrypt record responder message ad terms = .returns (.error error, after, rest) → after = record ∧ rest = responder

/-! ## The sessions that a record keeps -/

def names (record : Session.Record) : List (Bytes 32) := record.sessions.map (·.id)

structure Sound (record : Session.Record) : Prop where
  peer : ∀ session ∈ record.sessions, session.peer.bytes = record.peer.bytes
  few : record.sessions.length ≤ MAX_SESSIONS
  distinct : (names record).Nodup
  current : record.sessions = [] ∨ record.current ∈ names record

structure StaysSound : Prop where
  new : ∀ peer, Sound (new_record peer)
  later : ∀ before after, Sound before.record → Later none before after → Sound after.record
  /-- No message takes the memory of handshakes beyond its limit. Only the caller's `add_session` does. -/
  seen : ∀ record responder message ad terms result after rest,
    record_decrypt record responder message ad terms = .returns (result, after, rest) →
    after.seen.length ≤ max MAX_HANDSHAKES record.seen.length

/-! ## Versions -/

/-- The session that `record_encrypt` uses is past version 1. -/
def SendsTwo (record : Session.Record) : Bool :=
  ((find_session record record.current).bind (record.sessions[·]?)).any (·.version ≠ .One)

/-- In any state and for any message, whichever session is current afterwards. -/
def NoDowngrade : Prop := ∀ record responder message ad terms result after rest, SendsTwo record →
  record_decrypt record responder message ad terms = .returns (result, after, rest) → SendsTwo after

/-- `taken`, with its current session upgraded if `before` sent in version 2. -/
def upheld (before taken : Session.Record) : Session.Record :=
  match SendsTwo before, find_session taken taken.current with
  | true, some i => { taken with sessions := taken.sessions.modify i upgrade }
  | _, _ => taken

/-! ## Routing and replays -/

/-- A session of this name takes a message. `own` is the receiver's identity. -/
def Hears (own : Mudh.PublicKey) (before : Session.Record) (name : Bytes 32) (after : Session.Record) : Prop :=
  ∃ i message ad delivery taken, (names before)[i]? = some name ∧ deliver_at before i own message ad = .returns (.ok delivery, taken) ∧
    after = upheld before taken

/-- A message with this handshake passes, though the record has no session of its name. -/
def Accepts (before : Party) (handshake : List U8) (after : Party) : Prop :=
  ∃ message ad terms delivery, message.header.handshake = some handshake ∧ session_id handshake ∉ names before.record ∧
    record_decrypt before.record before.responder message ad terms = .returns (.ok delivery, after.record, after.responder)

/-- A message that passes starts the session of a new handshake, or is taken by one of the record's: by its handshake's, if it
has one. Then no session comes or goes, and the responder stays as it is. -/
def Routing : Prop := ∀ record responder message ad terms delivery after rest,
  record_decrypt record responder message ad terms = .returns (.ok delivery, after, rest) →
  (∃ handshake ∈ message.header.handshake, Accepts ⟨record, responder⟩ handshake ⟨after, rest⟩ ∧ after.current = session_id handshake) ∨
  ∃ i name taken, (names record)[i]? = some name ∧ deliver_at record i responder.identity.«public» message ad = .returns (.ok delivery, taken) ∧
    after = upheld record taken ∧ (∀ handshake ∈ message.header.handshake, name = session_id handshake) ∧ names after = names record ∧ rest = responder

/-- Its one-time prekey, or else its signed one. -/
def needed (first : Mudh.FirstMessage) : Bytes 32 := first.one_time.getD first.signed

/-- From any state. Nothing is assumed of SHA-256: a collision could only get a fresh handshake refused. -/
structure NoReplay : Prop where
  accepted : ∀ before handshake after, Accepts before handshake after →
    ∃ first, Mudh.parse_first_message handshake = .returns (.ok first) ∧
      ∀ later next, Later (some (needed first)) after later → ¬Accepts later handshake next
  /-- Nor does a record accept the handshake of a session that was accepted elsewhere and then added. -/
  added : ∀ record responder session after handshake, add_session record session = .returns (.ok (), after) →
    is_unanswered session = false → session.id = session_id handshake →
    ∀ later next, Later none ⟨after, responder⟩ later → ¬Accepts later handshake next

/-! ## Settling on one session

Each party's identity is the other's `peer`. That a message is taken by the session that sent it is a hypothesis here. -/

def Speaks (before after : Session.Record) : Prop :=
  ∃ plaintext ad fresh bytes, record_encrypt before plaintext ad fresh = .returns (.ok bytes, after)

/-- It has initiated its current session, and has had no reply. -/
def Waiting (record : Session.Record) : Prop := ∃ session ∈ record.sessions, session.id = record.current ∧ is_unanswered session

/-- A message from `a` reaches `b`. -/
def Sends (a b a' b' : Session.Record) : Prop := Speaks a a' ∧ Hears a.peer b a.current b'

/-- Both send before either receives. -/
def Cross (a b a' b' : Session.Record) : Prop :=
  ∃ a₁ b₁, Speaks a a₁ ∧ Speaks b b₁ ∧ Hears b.peer a₁ b.current a' ∧ Hears a.peer b₁ a.current b'

/-- From any two states. -/
structure Settles : Prop where
  /-- A message and its reply settle it, unless a party waits for its first reply. -/
  reply : ∀ a b a₁ b₁ a₂ b₂, ¬Waiting a → ¬Waiting b → Sends a b a₁ b₁ → Sends b₁ a₁ b₂ a₂ → a₂.current = b₂.current
  /-- A third message always does. -/
  third : ∀ a b a₁ b₁ a₂ b₂ a₃ b₃, Sends a b a₁ b₁ → Sends b₁ a₁ b₂ a₂ → Sends a₂ b₂ a₃ b₃ → a₃.current = b₃.current
  /-- So do two messages that cross, as after a simultaneous start, if the keys differ in their first eight bytes. -/
  cross : ∀ a b a' b', ¬Waiting a → ¬Waiting b → a.absence = .Present → b.absence = .Present → rank a.peer ≠ rank b.peer →
    Cross a b a' b' → a'.current = b'.current
  stays : ∀ a b a' b', a.current = b.current → Sends a b a' b' ∨ Cross a b a' b' → a'.current = b'.current

end

/-! ## Controls -/

/-- With some primitives, two parties accept each other's handshakes and so disagree, in a state that meets the hypotheses of
`NoPanic` and `Settles`. Once `a` has wiped its sessions, only its memory refuses the message that it accepted. -/
def Satisfiable : Prop := ∃ (_ : Hashes) (_ : Ciphers) (_ : Curve25519) (_ : Kems), Mudh.KemLengths ∧
  ∃ (a₀ b₀ a b : Party) (from_a from_b : List U8), a₀.responder.Made ∧ Accepts a₀ from_b a ∧ Accepts b₀ from_a b ∧
    a.record.current ≠ b.record.current ∧ ¬Waiting a.record ∧ ¬Waiting b.record ∧
    a.record.absence = .Present ∧ b.record.absence = .Present ∧ rank a.record.peer ≠ rank b.record.peer ∧
    (∀ session ∈ a.record.sessions, Ratchet.HeaderFits session) ∧ (∃ a' b', Cross a.record b.record a' b') ∧
    (∃ a₁ b₁ a₂ b₂ a₃ b₃, Sends a.record b.record a₁ b₁ ∧ Sends b₁ a₁ b₂ a₂ ∧ Sends a₂ b₂ a₃ b₃) ∧
    ∃ message terms, message.header.handshake = some from_b ∧
      let wiped := trust (trust a.record b.record.peer) a.record.peer
      wiped.sessions = [] ∧ (∃ after, record_decrypt wiped a.responder message [] terms = .returns (.error .Replayed, after)) ∧
        ∃ delivery after, record_decrypt { wiped with seen := [] } a.responder message [] terms = .returns (.ok delivery, after)

/-- A message of version 1 passes at a record that sends in version 2, and `dispatch` alone would take the record back. -/
def DowngradeWithoutUpgrade : Prop := ∃ (_ : Hashes) (_ : Ciphers) (_ : Curve25519) (_ : Kems),
  ∃ record responder message terms, SendsTwo record ∧
    (∃ delivery after, record_decrypt record responder message [] terms = .returns (.ok delivery, after)) ∧
    ∃ delivery after rest, dispatch record responder message [] terms = .returns (.ok delivery, after, rest) ∧
      ∃ session ∈ after.sessions, session.id = after.current ∧ session.version = .One ∧ SendsTwo after = false

end Shipped.Record
