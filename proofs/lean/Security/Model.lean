/-! # Probabilities, adversaries and oracles

The words in which `Security/Games.lean` is written. Every probability is an exact rational number. -/

namespace Security

variable {α β σ Q R Q' R' X Y : Type}

/-- `Σ_{x ∈ xs} f x`. -/
def sumOver (xs : List α) (f : α → Rat) : Rat := (xs.map f).sum

/-- `m f` is the mean of `f` over the outcomes of finitely many throws of fair dice. -/
inductive IsMean : ((α → Rat) → Rat) → Prop
  | sure (a : α) : IsMean fun f => f a
  | die (n : Nat) (m : Nat → (α → Rat) → Rat) :
    (∀ i, IsMean (m i)) → IsMean fun f => sumOver (List.range (n + 1)) (m · f) / (n + 1 : Nat)

/-- A finite probability distribution, given by the mean that it assigns to each function. -/
structure Dist (α : Type) where
  mean : (α → Rat) → Rat
  isMean : IsMean mean

instance : Monad Dist where
  pure a := ⟨fun f => f a, .sure a⟩
  bind d next := ⟨fun f => d.mean fun a => (next a).mean f, by
    obtain ⟨m, h⟩ := d
    induction h with
    | sure a => exact (next a).isMean
    | die n m _ ih => exact .die n _ ih⟩

open Classical in
/-- 1 if `p` holds, and otherwise 0. -/
noncomputable def indicator (p : Prop) : Rat := if p then 1 else 0

/-- The chance of an event. -/
noncomputable def Pr (d : Dist α) (event : α → Prop) : Rat := d.mean fun a => indicator (event a)

/-- The event is certain. -/
def Dist.Always (d : Dist α) (event : α → Prop) : Prop := Pr d event = 1

/-- The distance between the chances that two games end in `true`. -/
noncomputable def advantage (real ideal : Dist Bool) : Rat := (Pr real (· = true) - Pr ideal (· = true)).abs

/-- Uniform on `0, …, n - 1`, for `n > 0`. -/
def below (n : Nat) : Dist Nat := ⟨_, .die (n - 1) (fun i f => f i) .sure⟩

/-- A fair coin. -/
def coin : Dist Bool := do return (← below 2) == 1

/-- `n` independent samples. -/
def Dist.times (d : Dist α) : Nat → Dist (List α)
  | 0 => pure []
  | n + 1 => do return (← d) :: (← d.times n)

abbrev Bytes := List (BitVec 8)

/-- `n` uniform bytes. -/
@[irreducible] def randomBytes (n : Nat) : Dist Bytes := Dist.times (do return .ofNat 8 (← below 256)) n

/-- Exactly `n` bytes. -/
structure Sized (n : Nat) where
  bytes : Bytes
  length : bytes.length = n
  deriving DecidableEq

/-- Cuts to `n` bytes, or pads with zeros. -/
def fit (n : Nat) (bytes : Bytes) : Sized n := ⟨(List.range n).map (bytes.getD · 0#8), by simp⟩

/-- A randomised, adaptive adversary that asks queries `Q`, gets answers `R`, and ends with an `α`.
It always stops. Nothing limits what it computes between queries. -/
inductive Adversary (Q R α : Type) : Type 1
  | done (result : α)
  | draw {β : Type} (d : Dist β) (next : β → Adversary Q R α)
  | ask (query : Q) (next : R → Adversary Q R α)

namespace Adversary

protected def bind : Adversary Q R α → (α → Adversary Q R β) → Adversary Q R β
  | done a, rest => rest a
  | draw d next, rest => draw d fun b => (next b).bind rest
  | ask q next, rest => ask q fun r => (next r).bind rest

instance : Monad (Adversary Q R) where
  pure := done
  bind := Adversary.bind

/-- The same adversary, ending with the list of its queries. -/
def queries : Adversary Q R α → Adversary Q R (List Q)
  | done _ => done []
  | draw d next => draw d fun b => (next b).queries
  | ask q next => ask q fun r => do return q :: (← (next r).queries)

/-- Whatever it is answered, the list of its queries has this property. -/
def Asks : Adversary Q R α → (List Q → Prop) → Prop
  | done _, allowed => allowed []
  | draw d next, allowed => d.Always fun b => (next b).Asks allowed
  | ask q next, allowed => ∀ r, (next r).Asks fun later => allowed (q :: later)

/-- Runs the adversary once, and answers it with `answer`, which has a state and an oracle of its own.
This is the shape of a reduction. -/
def via (answer : Q → σ → Adversary Q' R' (R × σ)) : Adversary Q R α → σ → Adversary Q' R' α
  | done a, _ => done a
  | draw d next, s => draw d fun b => (next b).via answer s
  | ask q next, s => answer q s >>= fun r => (next r.1).via answer r.2

end Adversary

/-- From a query and a state, an answer and the next state. -/
abbrev Oracle (σ Q R : Type) := Q → σ → Dist (R × σ)

/-- The adversary's result and the oracle's last state. -/
def run (O : Oracle σ Q R) : Adversary Q R α → σ → Dist (α × σ)
  | .done a, s => pure (a, s)
  | .draw d next, s => d >>= fun b => run O (next b) s
  | .ask q next, s => O q s >>= fun r => run O (next r.1) r.2

/-- The adversary's result. -/
def play (O : Oracle σ Q R) (A : Adversary Q R α) (start : σ) : Dist α := do return (← run O A start).1

/-- `f`, but with the value `y` at `x`. -/
def update [DecidableEq X] (f : X → Y) (x : X) (y : Y) : X → Y := fun z => if z = x then y else f z

/-- A fixed function. -/
def function (f : Q → R) : Oracle Unit Q R := fun q _ => pure (f q, ())

/-- A random function, whose values are drawn from `d` when first asked for. It starts from `fun _ => none`. -/
def randomFunction [DecidableEq X] (d : Dist Y) : Oracle (X → Option Y) X Y := fun x table =>
  match table x with
  | some y => pure (y, table)
  | none => do let y ← d; return (y, update table x (some y))

/-- An endless random string for each `x`, of which the query `(x, n)` gets `n` bytes. It starts from `fun _ => []`. -/
def randomStreams [DecidableEq X] : Oracle (X → Bytes) (X × Nat) Bytes := fun (x, n) drawn => do
  let stream := drawn x ++ (← randomBytes (n - (drawn x).length))
  return (stream.take n, update drawn x stream)

end Security
