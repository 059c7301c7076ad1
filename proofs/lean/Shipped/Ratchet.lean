import Shipped.Ratchet.Once
import Shipped.Ratchet.Recovery
import Shipped.Ratchet.ToyLoss
import Shipped.Ratchet.ToyReplay
import Shipped.Ratchet.Versions

/-! # The theorems about the shipped ratchet

Each proves statements of `Shipped/Ratchet/Statements.lean`, under the laws that it names. -/

namespace Shipped.Ratchet
open Rust

theorem control : Satisfiable := Toy.satisfiable

theorem loss_control : LossesHappen := Toy.losses

theorem replay_without_tag : ReplayWithoutTag := Toy.replay

variable [Ciphers] [Curve25519]

theorem formats : ParserExact ∧ HeaderInjective ∧ ParserInvertsSeal :=
  ⟨parser_exact, header_injective, fun _ _ _ _ _ => parse_seal⟩

variable [Hashes] [Kems]

theorem no_panic : MessagesSafe ∧ StartsSafe ∧ RunsGoOn :=
  ⟨⟨parse_safe, fun _ _ _ => ⟨decrypt_safe .., receive_safe ..⟩, fun _ _ => ⟨⟨_, forget_eq _⟩, _, set_limits_eq ..⟩,
    fun _ _ _ => encrypt_safe⟩, starts_safe, goes_on⟩

theorem refusals : RefusalsChangeNothing := unchanged

theorem skipped_bounded : SkippedBounded := bounded

theorem keys_once : PlacesOnce ∧ KeysOnce := ⟨places, keys⟩

theorem no_replay : ReplayNeedsTwoTurns ∧ NoReplay := ⟨two_turns, replays⟩

theorem agreement (laws : Laws) : EncryptSucceeds ∧ FirstMessageOpens ∧ SidesAgree ∧ DueMessagesOpen :=
  ⟨encrypt_ok, first_opens laws, agree laws, due_opens laws⟩

theorem versions : NeverBack ∧ FollowsPeer ∧ RisesForCause ∧ SealsWithSiv := ⟨never_back, follows, rises, seals_siv⟩

theorem gap_recovery : (Laws → NewTurnOpens ∧ FarTurnTakenUp ∧ FarStartWelcomed) ∧ CostBounded :=
  ⟨fun laws => ⟨near_turn laws, far_turn laws, far_start laws⟩, cost⟩

theorem diagnosis : DuplicateIsTrue := duplicates

omit [Ciphers] in
theorem handshake [Mudh.Algebra] (lifts : Mudh.Lifts) (lengths : Mudh.KemLengths) (codecs : Mudh.Codecs) (base : SameBase) :
    HandshakeMatches := matches_up lifts lengths codecs base

end Shipped.Ratchet
