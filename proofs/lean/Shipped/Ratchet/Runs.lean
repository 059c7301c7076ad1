import Shipped.Terms
import Spec.Shipped.Session

/-! # Runs of the shipped ratchet, and the names of its keys

These definitions are the vocabulary of `Statements.lean`. A `Side` is a real `Ratchet` with a log beside it.
Only the shipped functions change the ratchet, and they never see the log. -/

namespace Shipped.Ratchet
open Rust Session

/-! ## Where a key comes from -/

/-- `ck_(i+1) ‖ id` and `mk_i`. -/
def chainStep (state : Bytes 32) (i : U64) : Bytes 32 × Bytes 80 := FExp.chain_step state i (Bytes.repeated 80 0)

/-- A chain's state, some steps later. -/
def stateAfter (chain : Chain) : Nat → Bytes 32
  | 0 => chain.state
  | n + 1 => (chainStep (stateAfter chain n) (chain.index + BitVec.ofNat 64 n)).1

/-- The chain, moved forward to index `i`. -/
def seek (chain : Chain) (i : U64) : Chain := ⟨stateAfter chain (i.toNat - chain.index.toNat), i⟩

/-- The chain's message key `i`. -/
def keyAt (chain : Chain) (i : U64) : MessageKey := Bytes.part 0 76 (chainStep (seek chain i).state i).2

/-- A root step that a side has taken. -/
structure Turn where
  /-- How many root steps the side had taken before. -/
  number : Nat
  /-- The sender's ratchet key. -/
  key : Bytes 32
  /-- `ck_0 ‖ id`, as `root_step` gave it. -/
  start : Bytes 32

def Turn.chain (turn : Turn) : Chain := ⟨turn.start, 0⟩

/-- Which root step, and which index. -/
structure Place where
  turn : Turn
  index : U64

def Place.key (place : Place) : MessageKey := keyAt place.turn.chain place.index

/-! ## The log -/

/-- A message that was sent or accepted. -/
structure Entry where
  message : Message
  /-- The application's associated data. -/
  ad : List U8
  plaintext : List U8

/-- What the receiver's call is given. -/
def Entry.input (entry : Entry) : Message × List U8 := (entry.message, entry.ad)

def Entry.bytes (entry : Entry) : List U8 := entry.message.associated ++ entry.message.sealed

/-- How far a side has come in the peer's messages. -/
structure Mark where
  /-- The ratchet keys of the peer's turns, the newest first. -/
  keys : List (Bytes 32)
  /-- The index after the highest that has opened in the newest turn. -/
  next : U64

/-- The message with this ratchet key and index lies before the mark. -/
def Mark.Passed (mark : Mark) (key : Bytes 32) (index : U64) : Prop :=
  key ∈ mark.keys.tail ∨ mark.keys.head? = some key ∧ index < mark.next

variable [Curve25519]

/-- A session and its log. Each list has the newest first. -/
structure Side where
  ratchet : Session.Ratchet
  ours : List Turn := []
  theirs : List Turn := []
  sent : List Entry := []
  opened : List Entry := []
  /-- The headers that were taken on their vouchers, with no text. -/
  joined : List Header := []
  /-- The mark when keys may last have been dropped: the table was full or cleared, or a turn ended beyond both limits. -/
  swept : Mark := ⟨[], 0⟩

def Side.mark (side : Side) : Mark :=
  ⟨side.theirs.map (·.key), match side.ratchet.receiving with | .Chain chain => chain.index | .Unanswered _ => 0⟩

def Side.steps (side : Side) : Nat := side.ours.length + side.theirs.length

/-- The table of skipped keys is at its limit. -/
abbrev Full (ratchet : Session.Ratchet) : Prop := ratchet.skipped.limits.keys.toNat ≤ ratchet.skipped.keys.length

/-- At most `gap` messages lie between the mark and `index`. -/
abbrev Side.Near (side : Side) (index : U64) : Prop := index.toNat ≤ side.mark.next.toNat + side.ratchet.skipped.limits.gap.toNat

/-- The most keys that are computed when a turn ends. -/
abbrev span (limits : Limits) : Nat := max limits.gap.toNat limits.keys.toNat

/-- At most `span` messages are missing from the peer's turn, if it had `count`. -/
abbrev Side.Spans (side : Side) (count : U64) : Prop := count.toNat ≤ side.mark.next.toNat + span side.ratchet.skipped.limits

/-- Logs a message that has been taken, with its text if it has opened, and the turn that it began, if any. -/
def Side.logTaken (side : Side) (ratchet : Session.Ratchet) (began : List Turn) (message : Message) (ad : List U8)
    (text : Option (List U8)) : Side :=
  let theirs := began ++ side.theirs
  { side with
    ratchet, theirs
    opened := match text with | some plaintext => ⟨message, ad, plaintext⟩ :: side.opened | none => side.opened
    joined := match text with | some _ => side.joined | none => message.header :: side.joined
    swept := if Full ratchet ∨ began.length ≠ 0 ∧ ¬side.Spans message.header.previous then Side.mark { ratchet, theirs } else side.swept }

variable [Hashes]

/-- The turn that `root_step` gives for these arguments. -/
def turnOf (number : Nat) (key root secret theirs : Bytes 32) : List Turn :=
  match root_step root secret theirs with
  | .ok (_, chain) => [⟨number, key, chain.state⟩]
  | .error _ => []

/-- The turn that a successful `encrypt` begins, if any. -/
def Side.ourTurn (side : Side) (fresh : Option (Bytes 32)) : List Turn :=
  match side.ratchet.sending, fresh with
  | none, some secret => turnOf side.steps (Curve25519.x25519_base secret) side.ratchet.root secret side.ratchet.theirs
  | _, _ => []

/-- The turn that a successful `decrypt` or `receive` has begun, if it has changed the peer's ratchet key to `key`. -/
def Side.theirTurn (side : Side) (key : Bytes 32) : List Turn :=
  match side.ratchet.sending with
  | some ours => if key = side.ratchet.theirs then [] else turnOf side.steps key side.ratchet.root ours.secret key
  | none => []

/-! ## Runs -/

variable [Ciphers]

/-- What the crate can do to a session, apart from saving and restoring it. -/
inductive Call where
  | encrypt (plaintext ad : List U8) (fresh : Option (Bytes 32))
  | decrypt (bytes ad : List U8)
  | receive (bytes ad : List U8)
  | forget
  | upgrade
  | limit (limits : Limits)

/-- One call, as rust-wrapper/src/session makes it. The log reads back what `encrypt` wrote; `RunsGoOn` says that it can. -/
def Side.after (side : Side) : Call → Run Side
  | .encrypt plaintext ad fresh => (encrypt side.ratchet plaintext ad fresh).bind fun
    | (.error _, ratchet) => .returns { side with ratchet }
    | (.ok bytes, ratchet) => (parse_message bytes).bind fun
      | .error _ => .panics
      | .ok message =>
        .returns { side with ratchet, ours := side.ourTurn fresh ++ side.ours, sent := ⟨message, ad, plaintext⟩ :: side.sent }
  | .decrypt bytes ad => (parse_message bytes).bind fun
    | .error _ => .returns side
    | .ok message => (decrypt side.ratchet message ad).bind fun
      | (.error _, ratchet) => .returns { side with ratchet }
      | (.ok plaintext, ratchet) => .returns (side.logTaken ratchet (side.theirTurn ratchet.theirs) message ad (some plaintext))
  | .receive bytes ad => (parse_message bytes).bind fun
    | .error _ => .returns side
    | .ok message => (receive side.ratchet message ad).bind fun
      | (.error _, ratchet) => .returns { side with ratchet }
      | (.ok text, ratchet) => .returns (side.logTaken ratchet (side.theirTurn ratchet.theirs) message ad text)
  | .forget => (forget_skipped_keys side.ratchet).bind fun ratchet => .returns { side with ratchet, swept := side.mark }
  | .upgrade => .returns { side with ratchet := upgrade side.ratchet }
  | .limit limits => (set_limits side.ratchet limits).bind fun ratchet =>
    .returns { side with ratchet, swept := if Full ratchet then side.mark else side.swept }

/-- Several calls, in order. -/
def Side.afterAll (side : Side) (calls : List Call) : Run Side := Op.fold calls side Side.after

variable [Kems]

/-- The turn that a successful `accept` or `welcome` begins. -/
def firstTurn (responder : Mudh.Responder) (header : Header) (info : List U8) : List Turn :=
  match header.handshake.map Mudh.parse_first_message with
  | some (.returns (.ok first)) => match Mudh.confirm responder first (bound_info header.version info) with
    | .returns (.ok (key, prekey)) => turnOf 0 header.key key prekey.secret header.key
    | _ => []
  | _ => []

/-- `accept` or `welcome` takes the message, and `side` is the new session. -/
def Accepts (responder : Mudh.Responder) (message : Message) (ad : List U8) (terms : Terms) (side : Side) : Prop :=
  ∃ ratchet text rest, (welcome responder message ad terms = .returns (.ok (ratchet, text), rest) ∨
      ∃ plaintext, text = some plaintext ∧ accept responder message ad terms = .returns (.ok (ratchet, plaintext), rest)) ∧
    side = Side.logTaken { ratchet, theirs := firstTurn responder message.header terms.info } ratchet [] message ad text

/-- `initiate` gives this session, for some arguments. -/
def Initiated (ratchet : Session.Ratchet) : Prop :=
  ∃ identity bundle protocol version terms seed, initiate identity bundle protocol version terms seed = .returns (.ok ratchet)

/-- A session after any calls, with any arguments. -/
inductive Reached : Side → Prop where
  | initiate {ratchet} : Initiated ratchet → Reached { ratchet }
  | accept {responder message ad terms side} : Accepts responder message ad terms side → Reached side
  | call {side call side'} : Reached side → side.after call = .returns side' → Reached side'

end Shipped.Ratchet
