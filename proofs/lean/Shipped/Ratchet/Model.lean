import Shipped.Ratchet.Calls

/-! # A side, told by places

A `Model` holds the place of each key where a `Side` holds its bytes, and changes by seven small moves. `Refines.lean`
proves that every call of the shipped code is some of these moves, so invariants need only be proved of them. -/

namespace Shipped.Ratchet
open Rust Session

/-- The places of `turn` from `start` up to `stop`. -/
def Turn.between (turn : Turn) (start stop : U64) : List Place := (Op.range start stop).map (⟨turn, ·⟩)

theorem mem_between {turn : Turn} {start stop : U64} {place : Place} :
    place ∈ turn.between start stop ↔ place.turn = turn ∧ start ≤ place.index ∧ place.index < stop := by
  simp only [Turn.between, List.mem_map, mem_range]
  exact ⟨by rintro ⟨_, within, rfl⟩; exact ⟨rfl, within⟩, by rintro ⟨rfl, within⟩; exact ⟨_, within, rfl⟩⟩

theorem between_nodup (turn : Turn) (start stop : U64) : (turn.between start stop).Nodup :=
  List.pairwise_map.2 ((range_nodup start stop).imp fun differ same => differ (congrArg Place.index same))

def Place.name (place : Place) : Bytes 32 × U64 := (place.turn.key, place.index)

def Place.skipped (place : Place) : Held := (place.name, place.key)

variable [Curve25519]

structure Model where
  id : Bytes 32
  peer : Mudh.PublicKey
  version : Version
  exporter : Option (Bytes 32)
  root : Bytes 32
  /-- The peer's ratchet key, until its first turn. -/
  prekey : Bytes 32
  first : Mudh.FirstMessage
  limits : Limits
  turns : List (Bytes 32 × PastTurn) := []
  dropped : U64 := 0
  previous : U64 := 0
  secret : Option (Bytes 32) := none
  nextOut : U64 := 0
  nextIn : U64 := 0
  ours : List Turn := []
  theirs : List Turn := []
  held : List Place := []
  sent : List (Place × Entry) := []
  opened : List (Place × Entry) := []
  joined : List Header := []
  swept : Mark := ⟨[], 0⟩

namespace Model

def theirKey (M : Model) : Bytes 32 := match M.theirs with | [] => M.prekey | turn :: _ => turn.key

def handshake (M : Model) : Option (List U8) :=
  match M.theirs with | [] => some (Mudh.encode_first_message M.first) | _ :: _ => none

def steps (M : Model) : Nat := M.ours.length + M.theirs.length

/-- The places that the peer's turn still owes, if it had `count` messages. -/
def owed (M : Model) (count : U64) : List Place := match M.theirs with | [] => [] | turn :: _ => turn.between M.nextIn count

def receiving (M : Model) : Receiving := match M.theirs with
  | [] => .Unanswered (Mudh.encode_first_message M.first)
  | turn :: _ => .Chain (seek turn.chain M.nextIn)

/-- A secret belongs to a turn. This fails only of a responder before `answer`, which holds SPK_B's. -/
def Sound (M : Model) : Prop := M.ours = [] → M.secret = none

variable [Hashes]

def sending (M : Model) : Option Sending := match M.secret, M.ours with
  | some secret, turn :: _ => some ⟨secret, turn.key, voucher M.root turn.key M.previous, seek turn.chain M.nextOut⟩
  | _, _ => none

/-- The next header, in the turn with this ratchet key. -/
def header (M : Model) (key : Bytes 32) : Header :=
  ⟨M.version, M.handshake, key, M.previous, M.nextOut, if M.version = .One then none else some (voucher M.root key M.previous)⟩

def ratchet (M : Model) : Session.Ratchet :=
  ⟨M.id, M.peer, M.version, M.exporter, M.root, M.theirKey, M.previous, M.sending, M.receiving,
    M.limits, M.held.map Place.skipped, M.turns, M.dropped⟩

def side (M : Model) : Side := ⟨M.ratchet, M.ours, M.theirs, M.sent.map (·.2), M.opened.map (·.2), M.joined, M.swept⟩

end Model

variable [Ciphers]

structure Sealed (place : Place) (entry : Entry) : Prop where
  key : entry.message.header.key = place.turn.key
  index : entry.message.header.index = place.index
  live : place.index ≠ CHAIN_END
  sealed : SealedWith place.key entry
  formed : WellFormed entry.message.header
  message : entry.message = sealedMessage place.key entry.message.header entry.plaintext entry.ad

structure Opened (place : Place) (entry : Entry) : Prop where
  key : entry.message.header.key = place.turn.key
  index : entry.message.header.index = place.index
  opens : OpensWith place.key entry

variable [Hashes]

/-- A message in `heard` has this header's ratchet key and count. -/
def Vouches (heard : Message × List U8 → Prop) (header : Header) : Prop :=
  ∃ input, heard input ∧ input.1.header.key = header.key ∧ input.1.header.previous = header.previous

/-- One move, in which only messages that satisfy `heard` open or begin a turn. -/
inductive Move (heard : Message × List U8 → Prop) (M : Model) : Model → Prop where
  | begin {secret root start} : M.secret = none → root_step M.root secret M.theirKey = .ok (root, ⟨start, 0⟩) →
    Move heard M { M with
      root, secret := some secret, nextOut := 0, ours := ⟨M.steps, Curve25519.x25519_base secret, start⟩ :: M.ours }
  | send {secret turn older entry} : M.secret = some secret → M.ours = turn :: older → Sealed ⟨turn, M.nextOut⟩ entry →
    entry.message.header = M.header turn.key →
    Move heard M { M with nextOut := M.nextOut + 1, sent := (⟨turn, M.nextOut⟩, entry) :: M.sent }
  | switch {header secret root start} : Vouches heard header → M.secret = some secret →
    root_step M.root secret header.key = .ok (root, ⟨start, 0⟩) →
    Move heard M { M with
      root, previous := M.nextOut, secret := none, nextIn := 0, theirs := ⟨M.steps, header.key, start⟩ :: M.theirs
      held := M.held ++ M.owed header.previous }
  | ahead {turn older index entry} : heard entry.input → M.theirs = turn :: older → Opened ⟨turn, index⟩ entry →
    M.nextIn ≤ index → index ≠ CHAIN_END →
    Move heard M { M with
      nextIn := index + 1, held := M.held ++ turn.between M.nextIn index, opened := (⟨turn, index⟩, entry) :: M.opened }
  | late {place entry} : heard entry.input → place ∈ M.held → Opened place entry →
    Move heard M { M with held := M.held.filter (·.name ≠ place.name), opened := (place, entry) :: M.opened }
  | sweep {held} : held.Sublist M.held → Move heard M { M with held, swept := M.side.mark }
  | note {version} (limits turns dropped joined) : version = M.version ∨ version = raised M.version →
    Move heard M { M with version, limits, turns, dropped, joined }

inductive Moves (heard : Message × List U8 → Prop) (M : Model) : Model → Prop where
  | none : Moves heard M M
  | more {N O} : Moves heard M N → Move heard N O → Moves heard M O

variable {heard : Message × List U8 → Prop} {M N O : Model}

theorem Moves.trans (first : Moves heard M N) (second : Moves heard N O) : Moves heard M O := by
  induction second with
  | none => exact first
  | more _ move ih => exact ih.more move

theorem Moves.keep {holds : Model → Prop} (moves : Moves heard M N) (step : ∀ {M N}, Move heard M N → holds M → holds N)
    (start : holds M) : holds N := by
  induction moves with
  | none => exact start
  | more _ move ih => exact step move ih

theorem Move.sound (move : Move heard M N) (sound : M.Sound) : N.Sound := by
  cases move with
  | begin => exact nofun
  | switch => exact fun _ => rfl
  | _ => exact sound

end Shipped.Ratchet
