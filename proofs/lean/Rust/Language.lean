/-! # Rust's built-in operations, for the translation of the shipped protocols

These are our own models, and are trusted. A `usize` is a natural number below `USize.size`, which is
2^32 or 2^64: no theorem can tell which. Memory never runs out. -/

namespace Rust

abbrev U8 := BitVec 8
abbrev U64 := BitVec 64

/-- `[u8; n]`, and `Secret<n>`. -/
abbrev Bytes (n : Nat) := Vector U8 n

/-- An array, where a slice is wanted. -/
instance {α : Type} {n : Nat} : CoeOut (Vector α n) (List α) := ⟨Vector.toList⟩

/-- `[byte; n]`. -/
abbrev Bytes.repeated (n : Nat) (byte : U8) : Bytes n := Vector.replicate n byte

/-- What a call does, with overflow checks on. -/
inductive Run (α : Type) where
  | returns (value : α)
  | panics

def Run.bind {α β : Type} : Run α → (α → Run β) → Run β
  | .returns value, next => next value
  | .panics, _ => .panics

/-- The value, if the condition holds. -/
def Run.provided {α : Type} (condition : Prop) [Decidable condition] (value : α) : Run α :=
  if condition then .returns value else .panics

/-- How one round of a loop ends: it goes on with a state, or returns from the function. -/
inductive Flow (ρ σ : Type) where
  | next (state : σ)
  | exit (results : ρ)

/-- `&` on verdicts. -/
instance : AndOp Bool := ⟨and⟩

namespace Op

class Add (α : Type) where add : α → α → Run α
class Sub (α : Type) where sub : α → α → Run α
class Mul (α β : Type) where mul : α → β → Run α
export Add (add)
export Sub (sub)
export Mul (mul)

instance : Add Nat := ⟨fun a b => .provided (a + b < USize.size) (a + b)⟩
instance : Sub Nat := ⟨fun a b => .provided (b ≤ a) (a - b)⟩
instance : Mul Nat Nat := ⟨fun a b => .provided (a * b < USize.size) (a * b)⟩
instance : Add U64 := ⟨fun a b => .provided (a.toNat + b.toNat < 2 ^ 64) (a + b)⟩

abbrev not (a : Bool) : Bool := !a

/-- Unary `-`, which only groups have. -/
class Neg (α : Type) where neg : α → α
export Neg (neg)

/-- `as`, which keeps the low bits. -/
class Cast (α β : Type) where cast : α → β
export Cast (cast)

instance : Cast Nat U8 := ⟨BitVec.ofNat 8⟩
instance : Cast Nat U64 := ⟨BitVec.ofNat 64⟩
instance : Cast U8 Nat := ⟨BitVec.toNat⟩

variable {α γ ρ σ : Type}

/-- What can be indexed: arrays and slices. -/
class Items (γ : Type) (α : outParam Type) where list : γ → List α

instance : Items (List α) α := ⟨id⟩
instance {n : Nat} : Items (Vector α n) α := ⟨Vector.toList⟩

/-- The end of `items[start..]`. -/
abbrev length [Items γ α] (items : γ) : Nat := (Items.list items).length

/-- `items[i]`. -/
def index [Items γ α] (items : γ) (i : Nat) : Run α :=
  match (Items.list items)[i]? with
  | some item => .returns item
  | none => .panics

/-- `items[i] = item`. -/
def set (items : List α) (i : Nat) (item : α) : Run (List α) :=
  .provided (i < items.length) (items.set i item)

/-- `items[start..stop]`. -/
def slice [Items γ α] (items : γ) (start stop : Nat) : Run (List α) :=
  .provided (start ≤ stop ∧ stop ≤ length items) (((Items.list items).take stop).drop start)

/-- `items`, after `items[start..stop]` was lent and became `part`. Rust cannot change a slice's length,
so that counts as a panic here, and each theorem shows that it does not happen. -/
def splice (items : List α) (start stop : Nat) (part : List α) : Run (List α) :=
  .provided (start + part.length = stop) (items.take start ++ part ++ items.drop stop)

/-- An array, after it was lent as a slice. A change of length counts as in `splice`. -/
def refill {n : Nat} (_old : Vector α n) (new : List α) : Run (Vector α n) :=
  if h : new.length = n then .returns ⟨new.toArray, h⟩ else .panics

/-- `start..stop`. -/
class Range (α : Type) where range : α → α → List α
export Range (range)

instance : Range Nat := ⟨fun start stop => List.range' start (stop - start)⟩
instance : Range U64 := ⟨fun start stop => (List.range' start.toNat (stop.toNat - start.toNat)).map (BitVec.ofNat 64)⟩

/-- A `for` loop. The state is the variables that its body assigns. -/
def fold : List α → σ → (σ → α → Run σ) → Run σ
  | [], state, _ => .returns state
  | item :: rest, state, body => (body state item).bind fun state => fold rest state body

/-- A `for` loop whose body may return. -/
def loop : List α → σ → (σ → α → Run (Flow ρ σ)) → Run (Flow ρ σ)
  | [], state, _ => .returns (.next state)
  | item :: rest, state, body => (body state item).bind fun
    | .next state => loop rest state body
    | .exit results => .returns (.exit results)

end Op
end Rust
