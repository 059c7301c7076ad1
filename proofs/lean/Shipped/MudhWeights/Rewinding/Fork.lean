import Security.Model

/-! # Running an adversary, and then again from one of its queries -/

namespace Shipped.MudhWeights
open Security

/-- An oracle whose answer to a query can be drawn again, with `common` kept. `opens q s last` says that the state `last`
holds a find that goes back to the query `q` in the state `s`. -/
structure Fork (σ Q R γ β : Type) where
  common : Dist γ
  step : γ → Oracle σ Q R
  opens : Q → σ → σ → Bool
  extract : σ → σ → β

variable {σ Q R α β γ : Type} (F : Fork σ Q R γ β)

def Fork.oracle : Oracle σ Q R := fun q s => F.common >>= (F.step · q s)

/-- The last state of a run from this query on. -/
def Fork.branch (g : γ) (q : Q) (next : R → Adversary Q R α) (s : σ) : Dist σ := do
  let r ← F.step g q s
  return (← run F.oracle (next r.1) r.2).2

/-- The first run's last state, and what is extracted from both runs. -/
def Fork.rewind : Adversary Q R α → σ → Dist (σ × β)
  | .done _, s => pure (s, F.extract s s)
  | .draw d next, s => d >>= fun b => rewind (next b) s
  | .ask q next, s => do
    let g ← F.common
    let r ← F.step g q s
    let first ← rewind (next r.1) r.2
    if F.opens q s first.1 then (fun second => (first.1, F.extract first.1 second)) <$> F.branch g q next s else pure first

end Shipped.MudhWeights
