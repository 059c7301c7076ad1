import Shipped.Mudh.Statements
import Shipped.Ratchet.Runs

/-! # What holds of the shipped ratchet

`Shipped/Ratchet.lean` proves each statement, for all primitives. `Runs.lean` defines runs, their logs and the
places of keys. The laws with the prefix `Mudh` are in `Shipped/Mudh/Statements.lean`. -/

namespace Shipped.Ratchet
open Rust Session

section
variable [Hashes] [Ciphers] [Curve25519] [Kems]

/-! ## No panic -/

/-- With the longest associated data, the header is within the AEAD model's limit of 2^36 − 32 bytes. A first message has at
most 1,715. -/
def HeaderFits (ratchet : Session.Ratchet) : Prop :=
  ∀ first, ratchet.receiving = .Unanswered first → first.length + 66 + Mudh.MAX_ASSOCIATED.toNat ≤ Aead.MAX_TEXT.toNat

/-- In any state, reachable or not. -/
def MessagesSafe : Prop :=
  (∀ bytes, Safe (parse_message bytes)) ∧
    (∀ ratchet message ad, Safe (decrypt ratchet message ad) ∧ Safe (receive ratchet message ad)) ∧
    (∀ ratchet limits, Safe (forget_skipped_keys ratchet) ∧ Safe (set_limits ratchet limits)) ∧
    ∀ ratchet plaintext ad fresh, HeaderFits ratchet → Fits plaintext → Fits ad → Safe (encrypt ratchet plaintext ad fresh)

/-- The ratchet adds no panic to the handshake's. -/
def StartsSafe : Prop :=
  (Mudh.Lifts → Mudh.KemLengths → ∀ identity bundle protocol version terms seed,
    Safe (initiate identity bundle protocol version terms seed)) ∧
  (Mudh.KemLengths → ∀ (responder : Mudh.Responder) message ad terms, responder.Made →
    Safe (accept responder message ad terms) ∧ Safe (welcome responder message ad terms))

/-- `Reached` leaves no call out. -/
def RunsGoOn : Prop := ∀ side call, Reached side →
  (∀ plaintext ad fresh, call = .encrypt plaintext ad fresh → Fits plaintext ∧ Fits ad) → Safe (side.after call)

/-! ## Formats -/

structure WellFormed (header : Header) : Prop where
  handshake : ∀ handshake, header.handshake = some handshake → ∃ first, handshake = Mudh.encode_first_message first
  voucher : header.voucher.isSome = decide (header.version ≠ .One)

/-- The parser accepts exactly a header and at least a tag's worth of bytes. `associated` is that header. -/
def ParserExact : Prop := ∀ bytes message, parse_message bytes = .returns (.ok message) ↔
  WellFormed message.header ∧ message.associated = put_header [] message.header ∧
    bytes = message.associated ++ message.sealed ∧ 16 ≤ message.sealed.length

def HeaderInjective : Prop := ∀ a b, WellFormed a → WellFormed b → put_header [] a = put_header [] b → a = b

/-- The cipher of a version, with its part of the message key. -/
def cipherOf (version : Version) (key : MessageKey) : Aead.Key :=
  if version = .One then .aes256Gcm (Bytes.part 0 32 key) else .aes256GcmSiv (Bytes.part 44 32 key)

/-- The parser gives back the header, and the cipher's output for that header and `ad` as associated data. -/
def ParserInvertsSeal : Prop := ∀ key header plaintext ad bytes, WellFormed header →
  Session.seal key header plaintext ad = .returns bytes →
    let output := Ciphers.encrypt (cipherOf header.version key) (Bytes.part 32 12 key) (put_header [] header ++ ad) plaintext
    parse_message bytes = .returns (.ok ⟨header, put_header [] header, output.1 ++ output.2.toList⟩)

/-! ## Refusals -/

def RefusalsChangeNothing : Prop :=
  (∀ ratchet plaintext ad fresh error after, encrypt ratchet plaintext ad fresh = .returns (.error error, after) → after = ratchet) ∧
  (∀ ratchet message ad error after, decrypt ratchet message ad = .returns (.error error, after) → after = ratchet) ∧
  (∀ ratchet message ad error after, receive ratchet message ad = .returns (.error error, after) → after = ratchet) ∧
  (∀ responder message ad terms error after, accept responder message ad terms = .returns (.error error, after) → after = responder) ∧
  ∀ responder message ad terms error after, welcome responder message ad terms = .returns (.error error, after) → after = responder

/-! ## The table of skipped keys -/

/-- The table is within its limit, which is not 2^64 − 1. That one bounds no real table, and Lean's lists could outgrow it. -/
def Within (skipped : Skipped) : Prop := skipped.keys.length ≤ skipped.limits.keys.toNat ∧ skipped.limits.keys ≠ CHAIN_END

/-- A session starts within its limit, and stays within the one in force. So does any restored state that is within it. -/
def SkippedBounded : Prop :=
  (∀ ratchet, Initiated ratchet → ratchet.skipped.limits.keys ≠ CHAIN_END → Within ratchet.skipped) ∧
  (∀ responder message ad terms side, Accepts responder message ad terms side → terms.limits.keys ≠ CHAIN_END →
    Within side.ratchet.skipped) ∧
  ∀ (side side' : Side) calls, side.afterAll calls = .returns side' → (∀ limits, .limit limits ∈ calls → limits.keys ≠ CHAIN_END) →
    Within side.ratchet.skipped → Within side'.ratchet.skipped

/-! ## Each key once, and each message once -/

/-- The header names the place, which is in one of these turns. Two turns fit only if they share a ratchet key. -/
def Names (turns : List Turn) (entry : Entry) (place : Place) : Prop :=
  place.turn ∈ turns ∧ entry.message.header.key = place.turn.key ∧ entry.message.header.index = place.index

def SealedWith (key : MessageKey) (entry : Entry) : Prop :=
  Session.seal key entry.message.header entry.plaintext entry.ad = .returns entry.bytes

def OpensWith (key : MessageKey) (entry : Entry) : Prop := Session.open key entry.message entry.ad = .ok entry.plaintext

/-- Each message of the log has a place that it names, and was sealed or opened with that place's key. -/
structure Placed (side : Side) (sent opened : List (Place × Entry)) : Prop where
  sent_eq : side.sent = sent.map (·.2)
  opened_eq : side.opened = opened.map (·.2)
  sealed : ∀ use ∈ sent, Names side.ours use.2 use.1 ∧ SealedWith use.1.key use.2
  opens : ∀ use ∈ opened, Names side.theirs use.2 use.1 ∧ OpensWith use.1.key use.2

/-- No place serves twice. Nothing is assumed. -/
def PlacesOnce : Prop := ∀ side, Reached side →
  ∃ sent opened, Placed side sent opened ∧ ((sent ++ opened).map (·.1)).Nodup

/-- The places that the messages of this run name. -/
def Side.Named (side : Side) (place : Place) : Prop :=
  (∃ entry ∈ side.sent, Names side.ours entry place) ∨ ∃ entry ∈ side.opened, Names side.theirs entry place

/-- Hypothesis on a run: the keys at the places that it names do not collide. -/
def KeysDiffer (side : Side) : Prop := ∀ p q, side.Named p → side.Named q → p.key = q.key → p = q

/-- No message key serves twice. -/
def KeysOnce : Prop := ∀ side, Reached side → KeysDiffer side →
  ∃ sent opened, Placed side sent opened ∧ ((sent ++ opened).map (·.1.key)).Nodup

/-- A message is accepted twice only if it opens under the keys of two root steps with the same ratchet key.
Nothing is assumed. -/
def ReplayNeedsTwoTurns : Prop := ∀ side, Reached side → (side.opened.map (·.message)).Nodup ∨
  ∃ a ∈ side.opened, ∃ b ∈ side.opened, ∃ p q, a.message = b.message ∧ p.turn ≠ q.turn ∧
    Names side.theirs a p ∧ Names side.theirs b q ∧ OpensWith p.key a ∧ OpensWith q.key b

/-- Hypothesis on a run: no message that it accepts opens under two different keys of places that the message names, with
associated data that it was accepted with. -/
def OneKeyOpens (side : Side) : Prop := ∀ a ∈ side.opened, ∀ b ∈ side.opened, a.message = b.message → ∀ p q x y,
  Names side.theirs a p → Names side.theirs b q →
    Session.open p.key a.message a.ad = .ok x → Session.open q.key b.message b.ad = .ok y → p.key = q.key

/-- No message is accepted twice, whatever its associated data, counting the one that started the session. -/
def NoReplay : Prop := ∀ side, Reached side → KeysDiffer side → OneKeyOpens side → (side.opened.map (·.message)).Nodup

/-! ## Agreement -/

structure Laws : Prop where
  commutes : ∀ a b, Curve25519.x25519 a (Curve25519.x25519_base b) = Curve25519.x25519 b (Curve25519.x25519_base a)
  decrypts : ∀ key nonce ad plaintext,
    Ciphers.decrypt key nonce ad (Ciphers.encrypt key nonce ad plaintext).1 (Ciphers.encrypt key nonce ad plaintext).2 =
      some plaintext

/-- Hypotheses on one side of a conversation, when the peer has sent `heard`. `prekey` is SPK_B. -/
structure Undisturbed (prekey : Bytes 32) (side : Side) (heard : List Entry) : Prop where
  /-- Its ratchet keys differ from each other, and from SPK_B. -/
  fresh : (prekey :: side.ours.map (·.key)).Nodup
  /-- The AEAD has refused whatever the peer did not send with that associated data. -/
  unforged : ∀ entry ∈ side.opened, entry.input ∈ heard.map (·.input)
  /-- No voucher has passed for a ratchet key and count that the peer did not send. The rest of such a message may be anything. -/
  vouched : ∀ header ∈ side.joined, ∃ entry ∈ heard,
    entry.message.header.key = header.key ∧ entry.message.header.previous = header.previous
  /-- No message of an old turn has passed when it was tried under a new root step. -/
  unrepeated : (side.theirs.map (·.key)).Nodup

/-- The handshake gives the responder this new session's root key, and the secret of its SPK_B. -/
def Matched (start : Session.Ratchet) (responder : Mudh.Responder) (info : List U8) : Prop :=
  ∃ handshake first prekey, start.receiving = .Unanswered handshake ∧
    Mudh.parse_first_message handshake = .returns (.ok first) ∧
    Mudh.confirm responder first (bound_info start.version info) = .returns (.ok (start.root, prekey)) ∧
    Curve25519.x25519_base prekey.secret = start.theirs

/-- `x25519_base` gives the public key that MuDH computes on the Edwards curve. -/
def SameBase : Prop := ∀ secret, Curve25519.x25519_base secret = Mudh.own_u secret

/-- An honest handshake is matched, in all four modes and every version, unless the initiator finds that its sum is the neutral
element. -/
def HandshakeMatches : Prop := ∀ identity responder prekey one_time version terms seed,
  Mudh.Honest identity responder prekey one_time seed →
  let call := initiate identity (Mudh.offer responder prekey one_time) responder.protocol version terms seed
  (∃ start, call = .returns (.ok start) ∧ Matched start responder terms.info) ∨ call = .returns (.error (.Handshake .NeutralSum))

/-- The initiator, before the responder has a session. -/
inductive Calling (start : Session.Ratchet) : Side → Prop where
  | initiate : Initiated start → Calling start { ratchet := start }
  | call {a call a'} : Calling start a → a.after call = .returns a' → Undisturbed start.theirs a' [] → Calling start a'

/-- Two sides, after any calls by either. Messages may be lost, reordered and repeated, and any bytes may arrive. -/
inductive Conversation (start : Session.Ratchet) : Side → Side → Prop where
  | accept {a responder terms entry b} : Calling start a → Matched start responder terms.info → entry ∈ a.sent →
    Accepts responder entry.message entry.ad terms b → Conversation start a b
  | swap {a b} : Conversation start a b → Conversation start b a
  | call {a b call a'} : Conversation start a b → a.after call = .returns a' → Undisturbed start.theirs a' b.sent →
    Conversation start a' b

/-- Any message of the first turn, within the gap, starts the responder's session and opens to its plaintext. -/
def FirstMessageOpens : Prop := ∀ start a responder (terms : Terms), Calling start a → Matched start responder terms.info →
  ∀ entry ∈ a.sent, entry.message.header.index ≤ terms.limits.gap → parse_message entry.bytes = .returns (.ok entry.message) ∧
    ∃ ratchet rest, accept responder entry.message entry.ad terms = .returns (.ok (ratchet, entry.plaintext), rest) ∧
      welcome responder entry.message entry.ad terms = .returns (.ok (ratchet, some entry.plaintext), rest)

/-- What opens is what was sealed. The receiver has the sender's chains, and so its keys, but perhaps not yet the newest. -/
def SidesAgree : Prop := ∀ start a b, Conversation start a b →
  b.opened ⊆ a.sent ∧ (a.ours = b.theirs ∨ a.ours.tail = b.theirs)

/-- The message has not opened yet, is within the gap, and its key has not been dropped. -/
structure Due (side : Side) (entry : Entry) : Prop where
  unopened : entry ∉ side.opened
  /-- In the peer's newest turn. -/
  near : entry.message.header.key = side.ratchet.theirs → side.Near entry.message.header.index
  /-- As the first of a new turn, however many messages of the last are missing. -/
  early : entry.message.header.key ∉ side.mark.keys → entry.message.header.index ≤ side.ratchet.skipped.limits.gap
  /-- If keys may have been dropped since the message was overtaken, its key is still there. -/
  kept : side.swept.Passed entry.message.header.key entry.message.header.index →
    (entry.message.header.key, entry.message.header.index) ∈ side.ratchet.skipped.keys.map (·.1)

/-- `decrypt` and `receive` both open the message to its plaintext, and leave `after`. -/
def OpensTo (side : Side) (entry : Entry) (after : Side) : Prop :=
  side.after (.decrypt entry.bytes entry.ad) = .returns after ∧ side.after (.receive entry.bytes entry.ad) = .returns after ∧
    after.opened = entry :: side.opened

/-- A message that is due opens to its plaintext, and the conversation's hypotheses still hold.
So loss and reordering alone ask nothing of the AEAD but `Laws.decrypts`. -/
def DueMessagesOpen : Prop := ∀ start a b, Conversation start a b → ∀ entry ∈ a.sent, Due b entry →
  ∃ b', OpensTo b entry b' ∧ Undisturbed start.theirs b' a.sent

/-- `encrypt` refuses only a plaintext or associated data that is too long, an exhausted chain, and a new turn with no secret or a
Diffie-Hellman output of zero. -/
def EncryptSucceeds : Prop := ∀ ratchet plaintext ad fresh, HeaderFits ratchet → plaintext.length ≤ Aead.MAX_TEXT.toNat →
  ad.length ≤ Mudh.MAX_ASSOCIATED.toNat →
  (match ratchet.sending with
    | some ours => ours.chain.index ≠ CHAIN_END
    | none => ∃ secret, fresh = some secret ∧ Curve25519.x25519 secret ratchet.theirs ≠ Bytes.repeated 32 0) →
  ∃ bytes after, encrypt ratchet plaintext ad fresh = .returns (.ok bytes, after)

/-! ## Versions -/

/-- From any state. -/
def NeverBack : Prop := ∀ (side side' : Side) calls, side.afterAll calls = .returns side' → side.ratchet.version ≠ .One →
  side'.ratchet.version = side.ratchet.version

/-- A session is past version 1 after `upgrade`, and once a message of a later version has opened. -/
def FollowsPeer : Prop := (∀ ratchet, (upgrade ratchet).version ≠ .One) ∧
  ∀ side, Reached side → ∀ entry ∈ side.opened, entry.message.header.version ≠ .One → side.ratchet.version ≠ .One

/-- Nothing else moves it: not a refused message, and not a voucher. -/
def RisesForCause : Prop := ∀ (side side' : Side) call, side.after call = .returns side' → side.ratchet.version = .One →
  side'.ratchet.version ≠ .One → call = .upgrade ∨ ∃ entry, side'.opened = entry :: side.opened ∧ entry.message.header.version ≠ .One

/-- In any state. `PlacesOnce` says which message key it is. -/
def SealsWithSiv : Prop := ∀ ratchet plaintext ad fresh bytes after, ratchet.version ≠ .One →
  encrypt ratchet plaintext ad fresh = .returns (.ok bytes, after) → ∃ (key : MessageKey) (header : Header), header.version = ratchet.version ∧
    let output := Ciphers.encrypt (.aes256GcmSiv (Bytes.part 44 32 key)) (Bytes.part 32 12 key) (put_header [] header ++ ad) plaintext
    bytes = put_header [] header ++ (output.1 ++ output.2.toList)

/-! ## Recovery from a gap -/

/-- `a` has sent the message in a turn that `b` has not seen. -/
structure NewTurn (start : Session.Ratchet) (a b : Side) (entry : Entry) : Prop where
  conversation : Conversation start a b
  sent : entry ∈ a.sent
  unseen : entry.message.header.key ∉ b.mark.keys

/-- Within the gap it opens, whatever its `previous`. The conversation goes on, and the receiver has all the sender's chains. -/
def NewTurnOpens : Prop := ∀ start a b entry, NewTurn start a b entry → entry.message.header.index ≤ b.ratchet.skipped.limits.gap →
  ∃ b', OpensTo b entry b' ∧ Conversation start a b' ∧ b'.theirs = a.ours

/-- Beyond the gap and past version 1, `receive` gives no text but does the rest, and the receiver's next message begins a turn. -/
def FarTurnTakenUp : Prop := ∀ start a b entry, NewTurn start a b entry → b.ratchet.skipped.limits.gap < entry.message.header.index →
  entry.message.header.version ≠ .One → ∃ b', b.after (.receive entry.bytes entry.ad) = .returns b' ∧
    b'.opened = b.opened ∧ b'.ratchet.sending = none ∧ Conversation start a b' ∧ b'.theirs = a.ours

/-- So does `welcome`, for the first turn. -/
def FarStartWelcomed : Prop := ∀ start a responder (terms : Terms), Calling start a → Matched start responder terms.info →
  ∀ entry ∈ a.sent, terms.limits.gap < entry.message.header.index → entry.message.header.version ≠ .One →
    ∃ ratchet rest, welcome responder entry.message entry.ad terms = .returns (.ok (ratchet, none), rest)

/-- How far the loops over a chain go, in any state and for any header, forged or not. `keep` and `open_ahead` loop from the
chain's index to the one that they are given, and these three functions are their only callers. The statements are equations
between results: the model has no clock. -/
structure CostBounded : Prop where
  /-- `end_turn` is `keep` over at most `span` indices, whatever `length` is. The rest touches no key. -/
  ending : ∀ (skipped : Skipped) key (chain : Chain) (length : U64), ∃ (stop : U64) (kept : Skipped), ∃ turns dropped,
    stop.toNat = min length.toNat (chain.index.toNat + span skipped.limits) ∧ keep skipped key chain stop = .returns kept ∧
      end_turn skipped key chain length = .returns { kept with turns, dropped }
  /-- In the peer's newest turn, `use_key` calls them only within the gap. -/
  ahead : ∀ (ratchet : Session.Ratchet) (message : Message) ad chain, ratchet.receiving = .Chain chain →
    message.header.key = ratchet.theirs → chain.index ≤ message.header.index → use_key ratchet message ad =
      if message.header.index.toNat ≤ chain.index.toNat + ratchet.skipped.limits.gap.toNat then
        (open_ahead chain message ad).bind fun
          | .error error => .returns (.error error, ratchet)
          | .ok (after, text) => (keep ratchet.skipped message.header.key chain message.header.index).bind fun skipped =>
            .returns (.ok text, { ratchet with skipped, receiving := .Chain after })
      else .returns (.error .GapTooLarge, ratchet)
  /-- So does `receive_turn`, in a new one. -/
  turn : ∀ (ratchet : Session.Ratchet) (message : Message) ad root chain, their_turn ratchet message.header = .ok (root, chain) →
    receive_turn ratchet message ad =
      if message.header.index.toNat ≤ chain.index.toNat + ratchet.skipped.limits.gap.toNat then
        (open_ahead chain message ad).bind fun
          | .error error => .returns (.error error, ratchet)
          | .ok (after, text) => (switch_turn ratchet message.header root after).bind fun next =>
            (keep next.skipped message.header.key chain message.header.index).bind fun skipped =>
              .returns (.ok text, { next with skipped })
      else .returns (.error .GapTooLarge, ratchet)

/-! ## Why a message has no key -/

/-- `decrypt` or `receive` gives this error. -/
def Refused (side : Side) (message : Message) (ad : List U8) (error : Error) : Prop := ∃ after,
  decrypt side.ratchet message ad = .returns (.error error, after) ∨ receive side.ratchet message ad = .returns (.error error, after)

/-- A message with the same ratchet key and index has opened. Nothing is assumed, and the two may differ in all else. -/
def DuplicateIsTrue : Prop := ∀ side message ad, Reached side → Refused side message ad .Duplicate →
  ∃ entry ∈ side.opened, entry.message.header.key = message.header.key ∧ entry.message.header.index = message.header.index

end

/-! ## Controls -/

def plaintexts (entries : List Entry) : List (List U8) := entries.reverse.map (·.plaintext)

/-- Some primitives, with the real FExp, meet every law, and a conversation meets every hypothesis on runs.
It has four turns, and associated data. The responder starts from message 3 and upgrades, and the initiator follows.
The responder opens 1 two turns late, and refuses it when it comes again. Each side has a message still due. -/
def Satisfiable : Prop := ∃ (_ : Hashes) (_ : Ciphers) (_ : Curve25519) (_ : Kems) (_ : Mudh.Algebra),
  Laws ∧ SameBase ∧ Mudh.Lifts ∧ Mudh.KemLengths ∧ Mudh.Codecs ∧
  ∃ identity responder terms seed start a b, Mudh.Honest identity responder responder.current none seed ∧
    initiate identity (Mudh.offer responder responder.current none) responder.protocol .One terms seed = .returns (.ok start) ∧
    Conversation start a b ∧ (∀ side ∈ [a, b], Reached side ∧ KeysDiffer side ∧ OneKeyOpens side) ∧
    (∃ earlier : Side, plaintexts earlier.opened = plaintexts b.opened ∧
      earlier.after (.receive ((a.sent.reverse.map Entry.bytes).getD 0 []) [7]) = .returns b) ∧
    plaintexts a.sent = [[1], [2], [3], [5]] ∧ plaintexts b.opened = [[3], [5], [1]] ∧
    plaintexts b.sent = [[4], [6]] ∧ plaintexts a.opened = [[4]] ∧ b.steps = 4 ∧
    b.opened.reverse.map (·.message.header.version) = [.One, .Upgraded, .One] ∧
    (∃ entry ∈ a.sent, Due b entry) ∧ ∃ entry ∈ b.sent, Due a entry

/-- The hypotheses of `FarStartWelcomed`, of `NewTurnOpens` with `previous` beyond both limits, and of `FarTurnTakenUp` can be met,
and both diagnoses are given. -/
def LossesHappen : Prop := ∃ (_ : Hashes) (_ : Ciphers) (_ : Curve25519) (_ : Kems), Laws ∧ ∃ start,
  (∃ a responder, ∃ terms : Terms, Calling start a ∧ Matched start responder terms.info ∧
    ∃ entry ∈ a.sent, terms.limits.gap < entry.message.header.index ∧ entry.message.header.version ≠ .One) ∧
  (∃ a b entry, NewTurn start a b entry ∧ entry.message.header.index ≤ b.ratchet.skipped.limits.gap ∧
    ¬b.Spans entry.message.header.previous) ∧
  (∃ a b entry, NewTurn start a b entry ∧ b.ratchet.skipped.limits.gap < entry.message.header.index ∧
    entry.message.header.version ≠ .One) ∧
  ∃ side, Reached side ∧ (∃ message ad, Refused side message ad .Duplicate) ∧ ∃ message ad, Refused side message ad .KeyDropped

/-- `NoReplay` needs its hypothesis: with a correct cipher that ignores its key, a message opens again once its turn is forgotten. -/
def ReplayWithoutTag : Prop := ∃ (_ : Hashes) (_ : Ciphers) (_ : Curve25519) (_ : Kems),
  Laws ∧ ∃ side, Reached side ∧ ¬(side.opened.map (·.message)).Nodup

end Shipped.Ratchet
