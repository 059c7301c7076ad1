import Shipped.Kemtls.Outcomes

/-! # From single steps of a party to any sequence of messages -/

namespace Shipped.Kemtls
open Rust

variable {σ ε : Type} {receive : σ → List U8 → Run (Except Abort ε × σ)} {allowed : List (List U8 × ε) → Prop}
  {past : List (List U8 × ε)} {state stopped : σ}

/-- The state refuses every message, and stays as it is. -/
def Stops (receive : σ → List U8 → Run (Except Abort ε × σ)) (state : σ) : Prop :=
  ∀ bytes, receive state bytes = .returns (.error .UnexpectedMessage, state)

/-- After the steps `past`, whatever the party is sent, all its steps together are `allowed`. -/
def Leads (receive : σ → List U8 → Run (Except Abort ε × σ)) (allowed : List (List U8 × ε) → Prop)
    (past : List (List U8 × ε)) (state : σ) : Prop :=
  ∀ messages, ∃ steps, TakesOnly receive state messages steps ∧ allowed (past ++ steps)

theorem Stops.answers (stops : Stops receive state) (messages : List (List U8)) :
    answers receive state messages = .returns ((messages.map fun _ => Abort.UnexpectedMessage).map .error) := by
  induction messages <;> simp only [Kemtls.answers, stops _, returns_bind, List.map, *]

theorem Stops.leads (stops : Stops receive state) (now : allowed past) : Leads receive allowed past state :=
  fun messages => ⟨[], ⟨List.nil_prefix, _, stops.answers messages⟩, by simpa⟩

theorem Leads.next {good : List U8 → ε → σ → Prop} (moves : ∀ bytes, Moves stopped (good bytes) (receive state bytes))
    (stops : Stops receive stopped) (now : allowed past)
    (later : ∀ bytes event next, good bytes event next → Leads receive allowed (past ++ [(bytes, event)]) next) :
    Leads receive allowed past state := by
  rintro (_ | ⟨first, rest⟩)
  · exact ⟨[], ⟨List.nil_prefix, [], rfl⟩, by simpa⟩
  unfold TakesOnly answers
  refine (moves first).rec (fun {why} => ?_) fun {event next} good => ?_
  · refine ⟨[], ⟨List.nil_prefix, why :: rest.map fun _ => .UnexpectedMessage, ?_⟩, by simpa⟩
    simp only [returns_bind, stops.answers]
    rfl
  · obtain ⟨steps, ⟨front, aborts, results⟩, fine⟩ := later first event next good rest
    exact ⟨(first, event) :: steps, ⟨by simpa using front, aborts, by simp [results]⟩, by simpa using fine⟩

/-- An event among the answers is that of a step. -/
theorem TakesOnly.mem {messages steps results} {event : ε} (takes : TakesOnly receive state messages steps)
    (answered : answers receive state messages = .returns results) (given : .ok event ∈ results) :
    event ∈ steps.map (·.2) := by
  obtain ⟨-, aborts, same⟩ := takes
  cases same.symm.trans answered
  simpa using given

end Shipped.Kemtls
