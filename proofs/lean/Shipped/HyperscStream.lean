import Shipped.HyperscStream.Binding
import Shipped.HyperscStream.Toy

/-! # The theorems about HyperSC's streams

Each proves a statement of `Shipped/HyperscStream/Statements.lean`, under the laws that it names. -/

namespace Shipped.Hypersc.Stream
open Rust

theorem control : Satisfiable := Toy.satisfiable

theorem formats : Links := links

variable [Hashes] [Blake3] [NistP256]

theorem encodings : Inputs ∧ Injective := ⟨inputs, injective⟩

variable [BasePoint]

theorem no_panic : NoPanic where
  audience _ _ := ⟨_, inputs.audience ..⟩
  seal_key a b seed k := by obtain h | ⟨_, _, _, h⟩ := seal_key_cases a b seed k <;> exact ⟨_, h⟩
  seal_head a seed k before next := by obtain h | ⟨_, _, h⟩ := seal_head_cases a seed k before next <;> exact ⟨_, h⟩
  open_piece := open_piece_safe

theorem checks : Refusals ∧ (Codec → Accepts) := ⟨refusals, accepts⟩

theorem binding (codec : Codec) : Binds := binds codec

theorem agreement [Algebra] (codec : Codec) (base : Base) : Agrees := agrees codec base

end Shipped.Hypersc.Stream
