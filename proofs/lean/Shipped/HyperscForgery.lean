import Shipped.HyperscForgery.Bound
import Shipped.HyperscForgery.Controls

/-! # The theorems about forging HyperSC

Each proves a statement of `Shipped/HyperscForgery/Statements.lean`, under the laws that it names. `Reduction.lean` has the reductions. -/

namespace Shipped.Hypersc.Forgery
open Rust

theorem laws_met : Satisfiable := Toy.satisfiable

variable [NistP256] [Hashes] [Algebra] [Curve]

theorem unforgeable : Unforgeable straight rewinding := bound

theorem shipped [Blake3] [BasePoint] : Linked ∧ (Codec → Stream.Base → Covered) := ⟨linked, covered⟩

theorem control : PublishedFalls := published_falls

end Shipped.Hypersc.Forgery
