import Shipped.Kemtls.Outcomes

/-! # From single steps of a party to any sequence of messages -/

namespace Shipped.Kemtls
open Rust

variable {σ ε : Type} {receive : σ → List U8 → Run (Except Abort ε × σ)} {allowed : List (Step ε) → Prop}
  {past steps : List (Step ε)} {state : σ} {over : σ → Prop} {good : List U8 → ε → σ → Prop}
  {messages : List (List U8)} {event : ε}

/-- Each state that is `over` refuses every message, and stays as it is. -/
def Stops (receive : σ → List U8 → Run (Except Abort ε × σ)) (over : σ → Prop) : Prop :=
  ∀ state, over state → ∀ bytes, receive state bytes = .returns (.error .UnexpectedMessage, state)

/-- In this state the party takes exactly the `good` messages, each with its event and next state. -/
structure Exactly (receive : σ → List U8 → Run (Except Abort ε × σ)) (over : σ → Prop) (state : σ)
    (good : List U8 → ε → σ → Prop) : Prop where
  sound : ∀ bytes, Moves over (good bytes) (receive state bytes)
  complete : ∀ bytes event next, good bytes event next → receive state bytes = .returns (.ok event, next)

theorem Exactly.safe (exactly : Exactly receive over state good) (bytes : List U8) : Safe (receive state bytes) :=
  (exactly.sound bytes).safe

/-! ## Any messages -/

/-- After the steps `past`, whatever the party is sent, all its steps together are `allowed`. -/
def Leads (receive : σ → List U8 → Run (Except Abort ε × σ)) (allowed : List (Step ε) → Prop)
    (past : List (Step ε)) (state : σ) : Prop :=
  ∀ messages, ∃ steps, TakesOnly receive state messages steps ∧ allowed (past ++ steps)

theorem Stops.answers (stops : Stops receive over) (ended : over state) (messages : List (List U8)) :
    answers receive state messages = .returns ((messages.map fun _ => Abort.UnexpectedMessage).map .error) := by
  induction messages <;> simp only [Kemtls.answers, stops _ ended, returns_bind, List.map, *]

theorem Stops.leads (stops : Stops receive over) (ended : over state) (now : allowed past) : Leads receive allowed past state :=
  fun messages => ⟨[], ⟨List.nil_prefix, nofun, _, stops.answers ended messages⟩, by simpa⟩

theorem Stops.next (stops : Stops receive over) (exactly : Exactly receive over state good) (now : allowed past)
    (later : ∀ bytes event next, good bytes event next →
      ∃ checked : Prop, checked ∧ Leads receive allowed (past ++ [⟨bytes, event, checked⟩]) next) :
    Leads receive allowed past state := by
  rintro (_ | ⟨first, rest⟩)
  · exact ⟨[], ⟨List.nil_prefix, nofun, [], rfl⟩, by simpa⟩
  unfold TakesOnly Kemtls.answers
  refine (exactly.sound first).rec (fun {why _} ended => ?_) fun {event next} good => ?_
  · refine ⟨[], ⟨List.nil_prefix, nofun, why :: rest.map fun _ => .UnexpectedMessage, ?_⟩, by simpa⟩
    simp only [returns_bind, stops.answers ended]
    rfl
  · obtain ⟨checked, holds, leads⟩ := later first event next good
    obtain ⟨steps, ⟨front, checks, aborts, results⟩, fine⟩ := leads rest
    exact ⟨⟨first, event, checked⟩ :: steps,
      ⟨by simpa using front, List.forall_mem_cons.2 ⟨holds, checks⟩, aborts, by simp [results]⟩, by simpa using fine⟩

/-- An event among the answers is that of a step. -/
theorem TakesOnly.mem (takes : TakesOnly receive state messages steps) (given : Gives receive state messages event) :
    ∃ step ∈ steps, step.event = event := by
  obtain ⟨-, -, aborts, same⟩ := takes
  obtain ⟨_, answered, given⟩ := given
  cases same.symm.trans answered
  simpa using given

/-- An event of a kind that only the last step has needs all the steps. -/
theorem TakesOnly.all {n : Nat} {last : Step ε} (kind : ε → Bool) (takes : TakesOnly receive state messages (steps.take n))
    (given : Gives receive state messages event) (final : kind event)
    (shape : ∃ earlier, steps = earlier ++ [last] ∧ earlier.any (kind ·.event) = false) :
    TakesOnly receive state messages steps ∧ event = last.event := by
  obtain ⟨earlier, rfl, none⟩ := shape
  obtain ⟨step, taken, rfl⟩ := takes.mem given
  have late : step ∉ earlier := fun early => List.any_eq_false.1 none step early final
  by_cases few : n ≤ earlier.length
  · exact absurd (List.mem_of_mem_take (List.take_append_of_le_length few ▸ taken)) late
  · rw [List.take_of_length_le (by simp; omega)] at takes taken
    exact ⟨takes, congrArg _ (by simpa [late] using taken)⟩

/-! ## The right messages -/

theorem Completes.nil : Completes receive state [] := rfl

theorem Completes.cons {bytes checked next} (exactly : Exactly receive over state good) (taken : good bytes event next)
    (later : Completes receive next steps) : Completes receive state (⟨bytes, event, checked⟩ :: steps) := by
  unfold Completes at later ⊢
  simp only [List.map, answers, exactly.complete _ _ _ taken, later, returns_bind]

end Shipped.Kemtls
