import Shipped.Mudh.Encodings
import Shipped.Mudh.Identity
import Shipped.Mudh.Restored
import Shipped.Mudh.Storage
import Shipped.Mudh.ToyExtras

/-! # The theorems about the shipped MuDH and pqMuDH

Each proves a statement of `Shipped/Mudh/Statements.lean`, under the laws that it names. -/

namespace Shipped.Mudh
open Rust

theorem readers : Readers where
  after_prefix _ _ _ := after_prefix_eq_ok
  kinds _ _ := prefix_inj.1
  take _ _ _ _ := take_eq_ok
  take_if _ _ _ _ _ := take_if_eq_ok
  take_number _ _ _ := take_number_eq_ok
  expect_end _ := expect_end_eq_ok

theorem control : Satisfiable := Toy.satisfiable

theorem extras_control : ExtrasSatisfiable := ToyExtras.satisfiable

theorem storage [Hashes] [Ciphers] : Checksums ∧ Envelopes := ⟨checksums, envelopes⟩

theorem signatures [Hashes] [Curve25519] : Signatures ∧ Fingerprints := ⟨statements, fingerprints⟩

variable [Hashes] [Curve25519] [Kems]

theorem no_panic : NoPanic :=
  ⟨after_prefix_safe, take_mode_safe, take_first_message_safe, parse_bundle_safe, parse_first_message_safe, sign_safe,
    initiator_agreement_safe, responder_agreement_safe⟩

theorem no_panic_with_keys : NoPanicWithKeys ∧ Invariant Responder.Made :=
  ⟨⟨key_pair_safe, add_one_time_prekey_safe, kem_key_pair_safe, encapsulate_safe, decapsulate_safe, confirm_safe, respond_safe,
    initiate_safe, signed_prekey_safe, new_responder_safe, rotate_safe⟩, stays_made⟩

theorem formats : Formats where
  public_key _ _ := public_key_eq_ok
  bundle _ _ := parse_bundle_eq_ok
  first_message _ _ := parse_first_message_eq_ok
  take_first_message _ _ _ := take_first_message_eq_ok
  check_bundle _ := check_bundle_eq_ok

theorem encodings : Inputs ∧ Purposes ∧ Injective := ⟨inputs, purposes, injective⟩

theorem own_bundles_pass [Algebra] (codecs : Codecs) : Invariant fun responder => responder.Made ∧ responder.Signed :=
  stays_signed codecs

theorem agreement [Algebra] (lifts : Lifts) (lengths : KemLengths) (codecs : Codecs) : Agrees := agrees lifts lengths codecs

theorem refusals : Refusals := refuses

theorem restored : PointsUnused := points_unused

theorem signatures_verify [Algebra] (codecs : Codecs) : SignaturesVerify := verifies codecs

end Shipped.Mudh
