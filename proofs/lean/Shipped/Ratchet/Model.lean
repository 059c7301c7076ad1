import Shipped.Ratchet.Format
import Shipped.Ratchet.Chain

/-! # A side, told by places

A `Model` holds the place of each key where a `Side` holds its bytes, and changes by six small moves. `Refines.lean`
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

def Place.skipped (place : Place) : SkippedKey := ⟨place.turn.key, place.index, place.key⟩

variable [Curve25519]

structure Model where
  id : Bytes 32
  peer : Mudh.PublicKey
  root : Bytes 32
  /-- The peer's ratchet key, until its first turn. -/
  prekey : Bytes 32
  first : Mudh.FirstMessage
  previous : U64 := 0
  secret : Option (Bytes 32) := none
  nextOut : U64 := 0
  nextIn : U64 := 0
  ours : List Turn := []
  theirs : List Turn := []
  held : List Place := []
  sent : List (Place × Entry) := []
  opened : List (Place × Entry) := []
  swept : Mark := ⟨[], 0⟩

namespace Model

def theirKey (M : Model) : Bytes 32 := match M.theirs with | [] => M.prekey | turn :: _ => turn.key

def handshake (M : Model) : Option (List U8) :=
  match M.theirs with | [] => some (Mudh.encode_first_message M.first) | _ :: _ => none

def steps (M : Model) : Nat := M.ours.length + M.theirs.length

/-- The places that the peer's turn still owes, if it had `count` messages. -/
def owed (M : Model) (count : U64) : List Place := match M.theirs with | [] => [] | turn :: _ => turn.between M.nextIn count

def sending (M : Model) : Option Sending := match M.secret, M.ours with
  | some secret, turn :: _ => some ⟨secret, turn.key, seek turn.chain M.nextOut⟩
  | _, _ => none

def receiving (M : Model) : Receiving := match M.theirs with
  | [] => .Unanswered (Mudh.encode_first_message M.first)
  | turn :: _ => .Chain (seek turn.chain M.nextIn)

def ratchet (M : Model) : Session.Ratchet :=
  ⟨M.id, M.peer, M.root, M.theirKey, M.previous, M.sending, M.receiving, M.held.map Place.skipped⟩

def side (M : Model) : Side := ⟨M.ratchet, M.ours, M.theirs, M.sent.map (·.2), M.opened.map (·.2), M.swept⟩

/-- A secret belongs to a turn. This fails only of a responder before `accept`, which holds SPK_B's. -/
def Sound (M : Model) : Prop := M.ours = [] → M.secret = none

end Model

variable [Ciphers]

structure Sealed (place : Place) (entry : Entry) : Prop where
  key : entry.message.header.key = place.turn.key
  index : entry.message.header.index = place.index
  live : place.index ≠ CHAIN_END
  sealed : SealedWith place.key entry
  formed : WellFormed entry.message.header
  message : entry.message = sealedMessage place.key entry.message.header entry.plaintext

structure Opened (place : Place) (entry : Entry) : Prop where
  key : entry.message.header.key = place.turn.key
  index : entry.message.header.index = place.index
  opens : OpensWith place.key entry

variable [Hashes]

/-- One move, in which only messages that satisfy `heard` open. -/
inductive Move (heard : Message → Prop) (M : Model) : Model → Prop where
  | begin {secret root start} : M.secret = none → root_step M.root secret M.theirKey = .ok (root, ⟨start, 0⟩) →
    Move heard M { M with
      root, secret := some secret, nextOut := 0, ours := ⟨M.steps, Curve25519.x25519_base secret, start⟩ :: M.ours }
  | send {secret turn older entry} : M.secret = some secret → M.ours = turn :: older → Sealed ⟨turn, M.nextOut⟩ entry →
    entry.message.header.previous = M.previous → entry.message.header.handshake = M.handshake →
    Move heard M { M with nextOut := M.nextOut + 1, sent := (⟨turn, M.nextOut⟩, entry) :: M.sent }
  | switch {message secret root start} : heard message → M.secret = some secret →
    root_step M.root secret message.header.key = .ok (root, ⟨start, 0⟩) →
    Move heard M { M with
      root, previous := M.nextOut, secret := none, nextIn := 0, theirs := ⟨M.steps, message.header.key, start⟩ :: M.theirs
      held := M.held ++ M.owed message.header.previous }
  | ahead {turn older index entry} : heard entry.message → M.theirs = turn :: older → Opened ⟨turn, index⟩ entry →
    M.nextIn ≤ index → index ≠ CHAIN_END →
    Move heard M { M with
      nextIn := index + 1, held := M.held ++ turn.between M.nextIn index, opened := (⟨turn, index⟩, entry) :: M.opened }
  | late {before place after entry} : heard entry.message → M.held = before ++ place :: after → Opened place entry →
    Move heard M { M with held := before ++ after, opened := (place, entry) :: M.opened }
  | sweep {held} : held <:+ M.held → Move heard M { M with held, swept := M.side.mark }

inductive Moves (heard : Message → Prop) (M : Model) : Model → Prop where
  | none : Moves heard M M
  | more {N O} : Moves heard M N → Move heard N O → Moves heard M O

variable {heard : Message → Prop} {M N O : Model}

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
