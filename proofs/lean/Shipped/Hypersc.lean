import Shipped.Hypersc.Encodings
import Shipped.Hypersc.Toy

/-! # The theorems about the shipped HyperSC

Each proves a statement of `Shipped/Hypersc/Statements.lean`, under the laws that it names. -/

namespace Shipped.Hypersc
open Rust

theorem control : Satisfiable := Toy.satisfiable

variable [Hashes] [NistP256]

theorem no_panic : NoPanic where
  wrap := wrap_safe
  «seal» _ _ _ _ := seal_eq .. ▸ wrap_safe ..
  seal_block a b seed k_m h_m := by
    obtain ⟨_, h⟩ | ⟨_, _, _, h⟩ := seal_block_cases a b seed k_m h_m <;> exact ⟨_, h⟩
  seal_multi a receivers seed old m :=
    let ⟨_, _, _, h, _⟩ := seal_multi_outcome a receivers seed old m
    ⟨_, h⟩
  unwrap := unwrap_safe
  «open» _ _ _ _ := (open_opens ..).safe
  open_multi _ _ _ _ _ := (open_multi_opens ..).safe

theorem formats : Sends ∧ (Codec → Accepts) := ⟨sends, accepts⟩

theorem lengths : Lengths where
  «seal» _ _ _ _ result _ h := by
    cases result
    · rw [(seal_cases h).1]
    · rw [(seal_cases h).2.2, length_mask]
  seal_multi a receivers seed old m result _ _ h := by
    obtain ⟨_, _, _, ends, count, outcome⟩ := seal_multi_outcome a receivers seed old m
    cases h.symm.trans ends
    cases result
    · exact ⟨count, by rw [outcome.1]⟩
    · exact ⟨count, by rw [outcome.2.1, length_mask_body]⟩
  «open» _ _ _ _ _ _ := (open_opens ..).length_eq
  open_multi _ _ _ _ _ _ _ := (open_multi_opens ..).length_eq

theorem encodings : Inputs ∧ Injective := ⟨inputs, injective⟩

theorem agreement [Algebra] (codec : Codec) : Agrees := agrees codec

theorem refusals : Refusals where
  «seal» _ _ _ _ _ _ := seal_cases
  seal_multi a receivers seed old m _ _ _ h := by
    obtain ⟨_, _, _, ends, _, outcome⟩ := seal_multi_outcome a receivers seed old m
    cases h.symm.trans ends
    exact outcome
  «open» _ _ _ _ _ _ := (open_opens ..).zeros
  open_multi _ _ _ _ _ _ _ := (open_multi_opens ..).zeros

end Shipped.Hypersc
