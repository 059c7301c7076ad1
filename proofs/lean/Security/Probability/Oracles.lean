import Security.Probability.Always

/-! Running adversaries: composition, invariants, and games that are identical until something bad happens. -/

namespace Security

open Dist

variable {α β σ τ Q R Q' R' X Y : Type}

@[simp] theorem update_same [DecidableEq X] (f : X → Y) (x : X) (y : Y) : update f x y x = y := if_pos rfl

theorem update_other [DecidableEq X] (f : X → Y) {x z : X} (y : Y) (h : z ≠ x) : update f x y z = f z := if_neg h

@[simp] theorem update_update [DecidableEq X] (f : X → Y) (x : X) (y z : Y) :
    update (update f x y) x z = update f x z := by funext; grind [update]

@[simp] theorem update_self [DecidableEq X] (f : X → Y) (x : X) : update f x (f x) = f := by funext; grind [update]

theorem update_comm [DecidableEq X] (f : X → Y) {x z : X} (a b : Y) (h : z ≠ x) :
    update (update f x a) z b = update (update f z b) x a := by funext; grind [update]

theorem randomFunction_eq [DecidableEq X] (d : Dist Y) (x : X) (table : X → Option Y) :
    randomFunction d x table = (table x).elim d pure >>= fun y => pure (y, update table x (some y)) := by
  cases found : table x <;> simp only [randomFunction, found, Option.elim, pure_bind]
  rw [← found, update_self]

theorem randomFunction_keeps [DecidableEq X] (d : Dist Y) (x : X) (table : X → Option Y) :
    (randomFunction d x table).Always fun r => r.2 x = some r.1 ∧ ∀ z y, table z = some y → r.2 z = some y := by
  cases found : table x <;> simp only [randomFunction, found]
  · exact always_bind fun _ => always_pure.2 (by grind [update])
  · exact always_pure.2 ⟨found, fun _ _ => id⟩

namespace Adversary

@[simp] theorem pure_eq (a : α) : (pure a : Adversary Q R α) = done a := rfl

@[simp] theorem done_bind (a : α) (rest : α → Adversary Q R β) : done a >>= rest = rest a := rfl

@[simp] theorem draw_bind {γ : Type} (d : Dist γ) (next : γ → Adversary Q R α) (rest : α → Adversary Q R β) :
    draw d next >>= rest = draw d fun b => next b >>= rest := rfl

@[simp] theorem ask_bind (q : Q) (next : R → Adversary Q R α) (rest : α → Adversary Q R β) :
    ask q next >>= rest = ask q fun r => next r >>= rest := rfl

theorem Asks.mono {A : Adversary Q R α} {p q : List Q → Prop} (h : A.Asks p) (imp : ∀ log, p log → q log) :
    A.Asks q := by
  induction A generalizing p q with
  | done => exact imp _ h
  | draw d next ih => exact Always.mono h fun b hb => ih b hb imp
  | ask x next ih => exact fun r => ih r (h r) fun _ => imp _

theorem Asks.exists [Inhabited R] {A : Adversary Q R α} {p : List Q → Prop} (h : A.Asks p) : ∃ log, p log := by
  induction A generalizing p with
  | done => exact ⟨_, h⟩
  | draw d next ih => exact (Always.exists h).elim fun b => ih b
  | ask x next ih => exact (ih default (h default)).elim fun _ found => ⟨_, found⟩

theorem Asks.bind {A : Adversary Q R α} {rest : α → Adversary Q R β} {p : List Q → Prop}
    (h : A.Asks fun first => ∀ a, (rest a).Asks fun later => p (first ++ later)) : (A >>= rest).Asks p := by
  induction A generalizing p with
  | done a => exact h a
  | draw d next ih => exact Always.mono h fun b => ih b
  | ask x next ih => exact fun r => ih r (h r)

end Adversary

variable {O : Oracle σ Q R} {s : σ}

@[simp] theorem run_bind (A : Adversary Q R α) (rest : α → Adversary Q R β) :
    run O (A >>= rest) s = run O A s >>= fun r => run O (rest r.1) r.2 := by
  induction A generalizing s <;> simp [run, *]

@[simp] theorem play_done (a : α) : play O (.done a) s = pure a := rfl

@[simp] theorem play_draw (d : Dist β) (next : β → Adversary Q R α) :
    play O (.draw d next) s = d >>= fun b => play O (next b) s := rfl

@[simp] theorem play_ask (q : Q) (next : R → Adversary Q R α) :
    play O (.ask q next) s = O q s >>= fun r => play O (next r.1) r.2 := rfl

theorem play_eq (A : Adversary Q R α) : play O A s = (·.1) <$> run O A s := rfl

theorem play_bind (A : Adversary Q R α) (rest : α → Adversary Q R β) :
    play O (A >>= rest) s = run O A s >>= fun r => play O (rest r.1) r.2 := by simp [play]

@[simp] theorem play_bind_done (A : Adversary Q R α) (g : α → β) :
    play O (A >>= fun a => .done (g a)) s = g <$> play O A s := by simp [play, run]

/-- A reduction and its oracle, seen as one oracle. -/
def compose (answer : Q' → τ → Adversary Q R (R' × τ)) (O : Oracle σ Q R) : Oracle (τ × σ) Q' R' :=
  fun q s => do let r ← run O (answer q s.1) s.2; return (r.1.1, r.1.2, r.2)

theorem play_via (answer : Q' → τ → Adversary Q R (R' × τ)) (A : Adversary Q' R' α) (t : τ) :
    play O (A.via answer t) s = play (compose answer O) A (t, s) := by
  induction A generalizing s t <;> simp [Adversary.via, play_bind, compose, *]

theorem Adversary.Asks.always {A : Adversary Q R α} {p : List Q → Prop} (h : A.Asks p) :
    (play O A.queries s).Always p := by
  induction A generalizing s p with
  | done => exact always_pure.2 h
  | draw d next ih => rw [queries, play_draw]; exact Always.bind h fun b => ih b
  | ask q next ih =>
    simp only [queries, play_ask, pure_eq, play_bind_done]
    exact always_bind fun r => ih r.1 (h r.1)

/-- What every query keeps true is true at the end. -/
theorem run_invariant {inv : σ → Prop} (kept : ∀ q s, inv s → (O q s).Always (inv ·.2)) (A : Adversary Q R α)
    (start : inv s) : (run O A s).Always (inv ·.2) := by
  induction A generalizing s with
  | done => exact always_pure.2 start
  | draw d next ih => exact always_bind fun b => ih b start
  | ask q next ih => exact (kept q s start).bind fun r => ih r.1

/-- Oracles that answer alike from related states cannot be told apart. -/
theorem play_congr {O' : Oracle τ Q R} {t : τ} (related : σ → τ → Prop)
    (step : ∀ q s t, related s t → Coupled (O q s) (O' q t) fun a b => a.1 = b.1 ∧ related a.2 b.2)
    (A : Adversary Q R α) (start : related s t) : play O A s = play O' A t := by
  refine Coupled.map_eq (r := fun a b => a.1 = b.1) ?_ fun _ _ => id
  induction A generalizing s t with
  | done => exact .pure rfl
  | draw d next ih => exact .same fun b => ih b start
  | ask q next ih => exact (step q s t start).bind fun a b h => h.1 ▸ ih a.1 h.2

theorem Dist.Coupled.of_always {d : Dist α} {e : Dist β} {r : α → β → Prop} (h : e.Always fun b => ∀ a, r a b) :
    Coupled d e r :=
  fun _ _ le => d.mean_le fun a => h.le_mean fun b hb => le a b (hb a)

/-- Identical until bad. `bad` is an event of the second game, and stays true once it is. -/
theorem until_bad {O' : Oracle τ Q R} {t : τ} (related : σ → τ → Prop) (bad : τ → Prop)
    (stays : ∀ q t, bad t → (O' q t).Always (bad ·.2))
    (step : ∀ q s t, related s t → ¬bad t →
      Coupled (O q s) (O' q t) fun a b => bad b.2 ∨ a.1 = b.1 ∧ related a.2 b.2)
    (A : Adversary Q R Bool) (start : related s t) :
    advantage (play O A s) (play O' A t) ≤ Pr (run O' A t) (bad ·.2) := by
  let close (a : Bool × σ) (b : Bool × τ) := bad b.2 ∨ a.1 = b.1
  have lost {d e} (h : e.Always (bad ·.2)) : Coupled d e close := .of_always (h.mono fun _ h _ => .inl h)
  have coupled : Coupled (run O A s) (run O' A t) close := by
    induction A generalizing s t with
    | done => exact .pure (.inr rfl)
    | draw d next ih => exact .same fun b => ih b start
    | ask q next ih =>
      by_cases already : bad t
      · exact lost (run_invariant stays _ already)
      refine (step q s t start already).bind fun a b h => ?_
      rcases h with now | same
      · exact lost (run_invariant stays _ now)
      · exact same.1 ▸ ih a.1 same.2
  have upper := coupled (fun a => indicator (a.1 = true)) (fun b => indicator (b.1 = true) + indicator (bad b.2))
    (by grind [indicator])
  have lower := coupled.symm (fun b => indicator (b.1 = true) - indicator (bad b.2)) (fun a => indicator (a.1 = true))
    (by grind [indicator])
  simp only [advantage, abs_le, play_eq, Pr, mean_map, mean_add, mean_sub] at upper lower ⊢
  grind

/-- The same oracle, which also keeps the list of its queries. -/
def logged (O : Oracle σ Q R) : Oracle (σ × List Q) Q R :=
  fun q s => do let r ← O q s.1; return (r.1, r.2, s.2 ++ [q])

theorem play_logged (A : Adversary Q R α) (log : List Q) : play (logged O) A (s, log) = play O A s := by
  induction A generalizing s log <;> simp [logged, *]

theorem run_logged (A : Adversary Q R α) (log : List Q) :
    (·.2.2) <$> run (logged O) A (s, log) = (log ++ ·) <$> play O A.queries s := by
  induction A generalizing s log <;> simp [run, logged, Adversary.queries, *]

theorem always_logged {A : Adversary Q R α} {p : List Q → Prop} (h : (play O A.queries s).Always p) :
    (run (logged O) A (s, [])).Always (p ·.2.2) := by
  rw [← always_map (p := p), run_logged]; exact h

end Security
