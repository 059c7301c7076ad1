import Shipped.MudhWeights.Algebraic.Bound
import Shipped.MudhWeights.Control
import Shipped.MudhWeights.Rewinding.Bound
import Shipped.MudhWeights.Spread
import Shipped.MudhWeights.Toy

/-! # The theorems about MuDH's weights

Each proves a statement of `Shipped/MudhWeights/Statements.lean`. `Algebraic/Reduction.lean` and `Rewinding/Reduction.lean`
have the reductions, and outline the arguments. -/

namespace Shipped.MudhWeights
open Rust Mudh

theorem weights_spread : ReductionSpreads := spread

theorem laws_met : LawsMet := Toy.laws_met

variable [Curve25519] [Kems] [Algebra] [Logarithm]

theorem shipped [Hashes] (codecs : Codecs) : Faithful := faithful codecs

theorem algebraic_bound [Division] (codecs : Codecs) : AlgebraicBound toCdh toSquare := bound codecs

theorem rewinding_bound [Division] (codecs : Codecs) : RewindingBound Rewinding.toGap := Rewinding.bound codecs

theorem unweighted_broken [Division] (codecs : Codecs) : UnweightedBroken Control.attack := Control.broken codecs

end Shipped.MudhWeights
