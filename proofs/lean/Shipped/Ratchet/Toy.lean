import Shipped.Mudh.Toy
import Shipped.Ratchet.FastStep
import Shipped.Ratchet.Handshake
import Shipped.Ratchet.Joint
import Shipped.Ratchet.Steps
import Shipped.Ratchet.Story

/-! # The controls: toy primitives that meet every law, with which the kernel runs conversations

The hashes, the group and the KEM are MuDH's toys, with an X25519 on that group. FExp is the real one. -/

namespace Shipped.Ratchet.Toy
open Rust Session
open Mudh.Toy (filled number)

scoped instance hashes : Hashes := open scoped Mudh.Toy in inferInstance
scoped instance kems : Kems := open scoped Mudh.Toy in inferInstance

def u (p : Fin 11) : Bytes 32 := filled 32 (min p.val (11 - p.val))
def scalar (secret : Bytes 32) : Fin 10 := Fin.ofNat 10 (number secret.toList)

abbrev group : Curve25519 := open scoped Mudh.Toy in inferInstance
abbrev ring : @Mudh.Algebra group := open scoped Mudh.Toy in inferInstance

scoped instance curve : Curve25519 := { group with
  x25519 := fun secret theirs => u ((scalar secret).succ * Fin.ofNat 11 (number theirs.toList))
  x25519_base := fun secret => u (scalar secret).succ }

scoped instance algebra : Mudh.Algebra := { ring with }

def tag : Aead.Key → Bytes 16
  | .aes256Gcm key => filled 16 (number key.toList)
  | .aes256GcmSiv key => filled 16 (number key.toList + 1)
  | _ => filled 16 0

/-- It hides nothing. Its tag is a function of the key. -/
@[instance_reducible] def cipher (tag : Aead.Key → Bytes 16) : Ciphers where
  encrypt key _ _ plaintext := (plaintext, tag key)
  decrypt key _ _ text claimed := if claimed.toList = (tag key).toList then some text else none

abbrev keyless : Ciphers := cipher fun _ => filled 16 0

theorem laws (tag : Aead.Key → Bytes 16) : @Laws (cipher tag) _ :=
  have commutes : ∀ a b : Fin 10, (a.succ * Fin.ofNat 11 (number (u b.succ).toList)) = (b.succ * Fin.ofNat 11 (number (u a.succ).toList)) ∨
      (a.succ * Fin.ofNat 11 (number (u b.succ).toList)) = -(b.succ * Fin.ofNat 11 (number (u a.succ).toList)) := by decide +kernel
  have even : ∀ p : Fin 11, min (-p).val (11 - (-p).val) = min p.val (11 - p.val) := by decide +kernel
  @Laws.mk (cipher tag) _ (fun _ _ => (commutes _ _).elim (congrArg u) fun h => (congrArg u h).trans (congrArg (filled 32) (even _)))
    fun _ _ _ _ => if_pos rfl

theorem base : SameBase := fun _ => rfl
theorem lifts : Mudh.Lifts := Mudh.Toy.lifts
theorem codecs : Mudh.Codecs := { Mudh.Toy.codecs with }

/-- Makes both parties, lets them meet, and puts `ending` to the two sides. -/
def play [Ciphers] (version : Version) (terms : Terms) (ending : Session.Ratchet → Side → Side → Bool) : Run Bool :=
  (Mudh.key_pair (filled 32 1)).bind fun ik_a =>
  (Mudh.key_pair (filled 32 7)).bind fun ik_b =>
  (Mudh.new_responder ik_b .Mudh (filled 32 3)).bind fun responder =>
  (initiate ik_a (Mudh.offer responder responder.current none) responder.protocol version terms (filled 32 5)).bind fun result =>
  .returns (result.toOption.any fun start => (meet start responder terms).any fun (a, b) => ending start a b)

theorem played [Ciphers] {version terms} {ending : Session.Ratchet → Side → Side → Bool} (ends : play version terms ending = .returns true) :
    ∃ identity responder seed start a b, Mudh.Honest identity responder responder.current none seed ∧
      initiate identity (Mudh.offer responder responder.current none) responder.protocol version terms seed = .returns (.ok start) ∧
      Matched start responder terms.info ∧ (Calling start a ∧ Conversation start a b) ∧ ending start a b := by
  obtain ⟨identity, made_a, ends⟩ := bind_eq_returns.1 ends
  obtain ⟨_, made_b, ends⟩ := bind_eq_returns.1 ends
  obtain ⟨responder, new, ends⟩ := bind_eq_returns.1 ends
  obtain ⟨_ | start, initiated, ends⟩ := bind_eq_returns.1 ends
  · cases ends
  obtain ⟨⟨a, b⟩, met, ends⟩ := (Option.any_eq_true _ (meet start responder terms)).1 (Run.returns.inj ends)
  have ⟨made, signed⟩ := (Mudh.stays_signed codecs).new _ _ _ _ ⟨_, made_b⟩ new
  have honest : Mudh.Honest identity responder responder.current none (filled 32 5) :=
    ⟨⟨_, made_a⟩, made, signed, by simp [Mudh.find_signed], nofun,
      fun _ held => Mudh.Toy.kem_correct ((made.prekeys _ (.head _)).kem _ held) _⟩
  obtain ⟨_, ran, matched⟩ | ran := matches_up lifts Mudh.Toy.lengths codecs base _ _ _ _ version terms _ honest <;>
    cases Run.returns.inj (initiated.symm.trans ran)
  exact ⟨_, _, _, _, a, b, honest, initiated, matched, meet_converses ⟨_, _, _, _, _, _, initiated⟩ matched met, ends⟩

def roomy : Terms := ⟨[], 10, 20⟩

/-- Three more turns. Then message 1 comes again and is refused, and the two sides are as `Satisfiable` says. -/
def refused [Ciphers] (start : Session.Ratchet) (a b : Side) : Bool :=
  (talk start [.inr fun _ => .upgrade, .inr (say 4 2), .inl (hear 0), .inl (say 5 3), .inr (hear 3), .inr (hear 0), .inr (say 6 4)] a b).any
  fun (a, earlier) => (act start earlier a.sent (hear 0 a)).any fun b =>
  [a, b].all (fun side => (side.places.map (·.key.toList)).Nodup ∧ (side.theirs.map (·.key)).Nodup) &&
    (plaintexts earlier.opened = plaintexts b.opened ∧ plaintexts a.sent = [[1], [2], [3], [5]] ∧ plaintexts b.opened = [[3], [5], [1]] ∧
      plaintexts b.sent = [[4], [6]] ∧ plaintexts a.opened = [[4]] ∧ b.steps = 4 ∧
      b.opened.reverse.map (·.message.header.version) = [.One, .Upgraded, .One] ∧
      (∃ entry ∈ a.sent, Due b entry) ∧ ∃ entry ∈ b.sent, Due a entry)

/-- It unfolds the story down to the chain step and the comparisons of keys, and puts in their fast forms. -/
theorem ends_refused : @play (cipher tag) .One roomy (@refused (cipher tag)) = .returns true := by
  delta play refused meet
  simp only [talk]
  delta act Side.after Side.theirTurn welcome accept encrypt receive join_turn decrypt use_key receive_turn switch_turn end_turn
    note_turn open_ahead keep drop_beyond note_dropped next_key Place.key keyAt seek
  rw [stateAfter_eq]
  delta chainStep
  rw [chain_step_fast, Subsingleton.elim (@instDecidableEqVector U8 32 _) asLists]
  decide +kernel

theorem satisfiable : Satisfiable := by
  let _ := cipher tag
  obtain ⟨identity, responder, seed, start, _, _, honest, initiated, -, ⟨-, conversation⟩, ends⟩ := played ends_refused
  obtain ⟨⟨a, _⟩, told, ends⟩ := (Option.any_eq_true ..).1 ends
  obtain ⟨b, acted, ends⟩ := (Option.any_eq_true ..).1 ends
  replace conversation := ((conversation.talk told).swap.act acted).swap
  simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at ends
  refine ⟨hashes, cipher tag, curve, kems, algebra, laws tag, base, lifts, Mudh.Toy.lengths, codecs,
    identity, responder, _, seed, start, a, b, honest, initiated, conversation, fun side either => ?_,
    ⟨_, ends.2.1, (act_eq acted).1⟩, ends.2.2⟩
  have ⟨keys, turns⟩ := ends.1 side either
  refine ⟨?_, fun _ _ p q same => eq_of_nodup_map keys p.mem q.mem (congrArg _ same), fun _ _ _ _ same p q _ _ names names' _ _ => ?_⟩
  · obtain rfl | rfl : side = a ∨ side = b := by simpa using either
    · exact conversation.reached.1
    · exact conversation.reached.2
  · rw [Names, ← same] at names'
    rw [Place.key, eq_of_nodup_map turns names.1 names'.1 (names.2.1.symm.trans names'.2.1), ← names.2.2, names'.2.2, Place.key]

end Shipped.Ratchet.Toy
