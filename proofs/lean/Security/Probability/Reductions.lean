import Security.Probability.Oracles

/-! The queries that a reduction makes. -/

namespace Security

open Dist

variable {α β σ τ Q R Q' R' : Type}

namespace Adversary

/-- Whatever it is answered, its result and the list of its queries have this property. -/
def Ends : Adversary Q R α → (α → List Q → Prop) → Prop
  | done a, post => post a []
  | draw d next, post => d.Always fun b => (next b).Ends post
  | ask q next, post => ∀ r, (next r).Ends fun a later => post a (q :: later)

theorem Ends.mono {A : Adversary Q R α} {p q : α → List Q → Prop} (h : A.Ends p) (imp : ∀ a log, p a log → q a log) :
    A.Ends q := by
  induction A generalizing p q with
  | done => exact imp _ _ h
  | draw d next ih => exact Always.mono h fun b hb => ih b hb imp
  | ask x next ih => exact fun r => ih r (h r) fun _ _ => imp _ _

theorem Ends.bind {A : Adversary Q R α} {rest : α → Adversary Q R β} {p : β → List Q → Prop}
    (h : A.Ends fun a first => (rest a).Ends fun b later => p b (first ++ later)) : (A >>= rest).Ends p := by
  induction A generalizing p with
  | done a => exact h
  | draw d next ih => exact Always.mono h fun b => ih b
  | ask x next ih => exact fun r => ih r (h r)

theorem Ends.asks_bind {A : Adversary Q R α} {rest : α → Adversary Q R β} {p : List Q → Prop}
    (h : A.Ends fun a first => (rest a).Asks fun later => p (first ++ later)) : (A >>= rest).Asks p := by
  induction A generalizing p with
  | done a => exact h
  | draw d next ih => exact Always.mono h fun b => ih b
  | ask x next ih => exact fun r => ih r (h r)

/-- `inv` relates the adversary's queries so far, the reduction's state, and the reduction's queries so far. -/
theorem Asks.simulated {answer : Q → σ → Adversary Q' R' (R × σ)} {A : Adversary Q R α} {p : List Q → Prop}
    {p' : List Q' → Prop} {s : σ} (h : A.Asks p) (inv : List Q → σ → List Q' → Prop) (start : inv [] s [])
    (step : ∀ q log s own, inv log s own → (answer q s).Ends fun r new => inv (log ++ [q]) r.2 (own ++ new))
    (finish : ∀ log s own, inv log s own → p log → p' own) : (A.via answer s).Asks p' := by
  suffices ∀ log own, inv log s own → A.Asks (fun later => p (log ++ later)) →
    (A.via answer s).Asks fun later => p' (own ++ later) from this [] [] start h
  clear start h
  induction A generalizing s with
  | done => intro log own now h; simpa [via, Asks] using finish log s own now (by simpa [Asks] using h)
  | draw d next ih => exact fun log own now h => Always.mono h fun b => ih b log own now
  | ask q next ih =>
    intro log own now h
    refine Ends.asks_bind ((step q log s own now).mono fun r new later => ?_)
    simpa using ih r.1 _ _ later (by simpa using h r.1)

/-- Asks each of these in turn. -/
def askAll : List Q → Adversary Q R (List R)
  | [] => done []
  | q :: rest => ask q fun r => do return r :: (← askAll rest)

theorem askAll_ends (qs : List Q) : (askAll (R := R) qs).Ends fun _ log => log = qs := by
  induction qs with
  | nil => rfl
  | cons q qs ih => exact fun r => Ends.bind (ih.mono (by simp [Ends]))

end Adversary

theorem run_askAll_function (f : Q → R) (qs : List Q) (s : Unit) :
    run (function f) (.askAll qs) s = pure (qs.map f, ()) := by
  induction qs <;> simp [Adversary.askAll, run, function, *]

theorem run_askAll_length (O : Oracle σ Q R) (qs : List Q) (s : σ) :
    (run O (.askAll qs) s).Always (·.1.length = qs.length) := by
  induction qs generalizing s with
  | nil => exact always_pure.2 rfl
  | cons q qs ih =>
    simp only [Adversary.askAll, run, run_bind]
    exact always_bind fun r => (ih r.2).bind (by simp [run])

/-- An event of a reduction's queries is no likelier than one of its last state, if an invariant ties the two. -/
theorem Pr_queries_le {O : Oracle σ Q' R'} {answer : Q → τ → Adversary Q' R' (R × τ)} {p : List Q' → Prop}
    {bad : τ → Prop} {s : σ} {t : τ} (A : Adversary Q R α) (inv : τ → List Q' → Prop) (start : inv t [])
    (step : ∀ q t own, inv t own → (answer q t).Ends fun r new => inv r.2 (own ++ new))
    (finish : ∀ t own, inv t own → p own → bad t) :
    Pr (run (logged O) (A.via answer t) (s, [])) (p ·.2.2) ≤ Pr (run (compose answer O) A (t, s)) (bad ·.2.1) := by
  have one (X : Adversary Q' R' (R × τ)) (post : R × τ → List Q' → Prop) (s own)
      (h : X.Ends fun r new => post r (own ++ new)) :
      Coupled (run (logged O) X (s, own)) (run O X s) fun a b => a.1 = b.1 ∧ a.2.1 = b.2 ∧ post b.1 a.2.2 := by
    induction X generalizing s own with
    | done => exact .pure (by simpa [Adversary.Ends] using h)
    | draw d next ih => exact Always.coupled h fun b => ih b s own
    | ask q next ih =>
      simp only [run, logged, bind_assoc, pure_bind]
      exact .same fun r => ih _ _ _ (by simpa using h r.1)
  generalize ([] : List Q') = own at start
  induction A generalizing s t own with
  | done => have := finish t own start; simp only [Adversary.via, run, Pr_pure]; grind [indicator]
  | draw d next ih => exact d.mean_mono fun b => ih b own start
  | ask q next ih =>
    simp only [Adversary.via, run_bind, run, compose, bind_assoc, pure_bind, Pr_bind]
    refine one _ (fun r own => inv r.2 own) s own (step q t own start) _ _ ?_
    rintro ⟨r, s, own⟩ ⟨_, _⟩ ⟨rfl, rfl, h⟩
    exact ih _ _ h

end Security
