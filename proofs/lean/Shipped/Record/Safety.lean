import Shipped.Mudh.Parsers
import Shipped.Mudh.Restored
import Shipped.Mudh.Safety
import Shipped.Record.Calls

/-! # No call of a record panics, and a refused one changes nothing -/

namespace Shipped.Record
open Rust Session

variable [Hashes] [Ciphers] [Curve25519] [Kems]

theorem safe : NoPanic where
  add record session := by obtain ⟨_, ran⟩ | ⟨_, ran, -⟩ := add_cases record session <;> exact ⟨_, ran⟩
  encrypt _ _ _ _ headers text data := encrypt_safe fun _ held => Ratchet.encrypt_safe _ (headers _ held) text data
  deliver session message ad := by obtain ⟨_, ran⟩ | ⟨_, _, ran, -⟩ := deliver_cases session message ad <;> exact ⟨_, ran⟩
  decrypt lengths record responder original message ad terms made alike := by
    have routed := routes record responder message ad terms
    rw [decrypt_eq]
    refine safe_bind ?_ fun _ _ => safe_returns _
    generalize dispatch record responder message ad terms = call at routed
    cases routed with
    | refused | taken => exact safe_returns _
    | starts _ ran =>
      exact ran ▸ start_safe (Mudh.parse_first_message_safe _) (Ratchet.answer_safe_of Mudh.parse_first_message_safe fun _ _ =>
        Mudh.points_unused.confirm _ _ _ _ alike ▸ Mudh.confirm_safe lengths _ _ _ made)

theorem unchanged : Refusals where
  add record session _ _ h := by
    obtain ⟨_, ran⟩ | ⟨_, ran, -⟩ := add_cases record session <;> cases ran.symm.trans h
    rfl
  encrypt _ _ _ _ _ _ h := encrypt_cases h
  decrypt _ _ _ _ _ _ _ _ h := by
    obtain ⟨_, -, same⟩ | ⟨_, _, _, ⟨⟩, -⟩ | ⟨_, _, _, ⟨⟩, -⟩ := decrypt_cases h
    exact same

end Shipped.Record
