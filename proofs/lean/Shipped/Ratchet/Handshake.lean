import Shipped.Mudh.Agreement
import Shipped.Ratchet.Calls

/-! # What the calls that start a session take from the theorems about MuDH: no panic, and the same root key -/

namespace Shipped.Ratchet
open Rust Session

variable [Hashes] [Curve25519] [Kems]

theorem answer_safe (lengths : Mudh.KemLengths) {responder : Mudh.Responder} (made : responder.Made) (header : Header) (terms : Terms) :
    Safe (answer responder header terms) :=
  answer_safe_of Mudh.parse_first_message_safe fun _ _ => Mudh.confirm_safe lengths _ _ _ made

theorem starts_safe [Ciphers] : StartsSafe := by
  refine ⟨fun lifts lengths _ _ _ _ _ _ => safe_bind (Mudh.initiate_safe lifts lengths ..) fun result _ => ?_,
    fun lengths _ _ _ _ made => ⟨accept_safe_of (answer_safe lengths made ..), welcome_safe_of (answer_safe lengths made ..)⟩⟩
  cases result <;> exact safe_returns _

theorem matches_up [Mudh.Algebra] (lifts : Mudh.Lifts) (lengths : Mudh.KemLengths) (codecs : Mudh.Codecs) (base : SameBase) :
    HandshakeMatches := by
  intro identity responder prekey one_time version terms seed honest
  obtain ⟨key, first, -, ran, parsed, -⟩ | ran := Mudh.agrees lifts lengths codecs _ _ _ _ (bound_info version terms.info) _ honest <;>
    simp only [initiate, ran]
  · obtain ⟨_, made⟩ := (honest.made.prekeys _ (Mudh.find_signed_mem honest.found)).pair
    obtain ⟨rfl, bytes, -⟩ := Mudh.key_pair_eq made
    exact .inl ⟨_, rfl, _, first, prekey.pair, rfl, parsed, Mudh.confirm_initiated codecs honest ran, (base _).trans bytes.symm⟩
  · exact .inr rfl

end Shipped.Ratchet
