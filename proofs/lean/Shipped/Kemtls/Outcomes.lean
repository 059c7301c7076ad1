import Shipped.Rules
import Shipped.Kemtls.Statements

/-! # A call either aborts or gives a value with some property, and never panics

There is one predicate for each shape of result. `step` follows Rust's `?` through any of them. -/

namespace Shipped.Kemtls
open Rust

variable {α σ : Type}

/-- For a call that cannot panic. -/
inductive Checks (good : α → Prop) : Except Abort α → Prop
  | aborts {why} : Checks good (.error why)
  | gives {value} : good value → Checks good (.ok value)

/-- For one that also gives the bytes that it left. -/
inductive Takes (good : α → List U8 → Prop) : Except Abort α × List U8 → Prop
  | aborts {why rest} : Takes good (.error why, rest)
  | gives {value rest} : good value rest → Takes good (.ok value, rest)

/-- For a `Run`. -/
inductive Parses (good : α → Prop) : Run (Except Abort α) → Prop
  | aborts {why} : Parses good (.returns (.error why))
  | gives {value} : good value → Parses good (.returns (.ok value))

/-- For a `Run` that also gives its `&mut` arguments. -/
inductive Reads (good : α → σ → Prop) : Run (Except Abort α × σ) → Prop
  | aborts {why state} : Reads good (.returns (.error why, state))
  | gives {value state} : good value state → Reads good (.returns (.ok value, state))

/-- For a step of the handshake, which leaves a state that is `over` if it aborts. -/
inductive Moves (over : σ → Prop) (good : α → σ → Prop) : Run (Except Abort α × σ) → Prop
  | aborts {why state} (ended : over state := by exact rfl) : Moves over good (.returns (.error why, state))
  | gives {value state} : good value state → Moves over good (.returns (.ok value, state))

/-- Passes the call that `fact` describes: if that aborts so does the caller, and else the patterns name what it gave. -/
macro "step " fact:term " with " patterns:(colGt rintroPat)+ : tactic =>
  `(tactic| (refine ($fact).rec (by intros; exact .aborts) ?_; rintro $patterns*; try dsimp only [returns_bind]))

theorem Parses.safe {good : α → Prop} {call} (h : Parses good call) : Safe call := by
  cases h <;> exact safe_returns _

theorem Reads.safe {good : α → σ → Prop} {call} (h : Reads good call) : Safe call := by
  cases h <;> exact safe_returns _

theorem Moves.safe {over : σ → Prop} {good : α → σ → Prop} {call} (h : Moves over good call) : Safe call := by
  cases h <;> exact safe_returns _

theorem Parses.of_ok {good : α → Prop} {call value} (h : Parses good call) (ok : call = .returns (.ok value)) :
    good value := by
  cases h <;> cases ok
  assumption

theorem Reads.of_ok {good : α → σ → Prop} {call value state} (h : Reads good call)
    (ok : call = .returns (.ok value, state)) : good value state := by
  cases h <;> cases ok
  assumption

theorem require_checks (condition : Bool) (why : Abort) : Checks (fun _ => condition = true) (require condition why) := by
  cases condition
  · exact .aborts
  · exact .gives rfl

theorem ok_or_checks (found : Option α) (why : Abort) : Checks (found = some ·) (Maybe.ok_or found why) := by
  cases found
  · exact .aborts
  · exact .gives rfl

@[simp] theorem require_true (why : Abort) : require true why = .ok () := rfl

@[simp] theorem ok_or_some (value : α) (why : Abort) : Maybe.ok_or (some value) why = .ok value := rfl

end Shipped.Kemtls
