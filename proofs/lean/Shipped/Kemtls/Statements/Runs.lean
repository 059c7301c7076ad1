import Shipped.Kemtls.Statements.Laws

/-! # What a party does with a sequence of messages -/

namespace Shipped.Kemtls
open Rust

/-- A message that a party takes, the event that it then gives, and what it has checked or computed to give it. -/
structure Step (ε : Type) where
  message : List U8
  event : ε
  checked : Prop

variable {σ ε : Type} (receive : σ → List U8 → Run (Except Abort ε × σ))

/-- A party's answers to the messages, in turn. It gets them all, even after it has aborted. -/
def answers : σ → List (List U8) → Run (List (Except Abort ε))
  | _, [] => .returns []
  | state, first :: rest =>
    (receive state first).bind fun (result, state) => (answers state rest).bind fun results => .returns (result :: results)

/-- The messages start with those of `steps`, whose checks hold, and the party answers them with the events of `steps`.
It answers every later message with an abort. -/
def TakesOnly (state : σ) (messages : List (List U8)) (steps : List (Step ε)) : Prop :=
  steps.map (·.message) <+: messages ∧ (∀ step ∈ steps, step.checked) ∧
  ∃ aborts : List Abort, answers receive state messages = .returns (steps.map (.ok ·.event) ++ aborts.map .error)

/-- The event is among the party's answers. -/
def Gives (state : σ) (messages : List (List U8)) (event : ε) : Prop :=
  ∃ results, answers receive state messages = .returns results ∧ .ok event ∈ results

/-- Given the messages of `steps`, the party gives all their events. -/
def Completes (state : σ) (steps : List (Step ε)) : Prop :=
  answers receive state (steps.map (·.message)) = .returns (steps.map (.ok ·.event))

end Shipped.Kemtls
