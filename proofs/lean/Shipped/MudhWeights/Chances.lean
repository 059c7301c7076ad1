import Security.Probability.Tables

/-! # Rules of probability for games that judge the attacker's queries at the end -/

namespace Shipped.MudhWeights
open Security Security.Dist

variable {α σ τ Q R : Type}

theorem sum_below (n : Nat) (f : Nat → Rat) : sumOver (List.range n) f = n * (below n).mean f := by
  rcases Nat.eq_zero_or_pos n with rfl | positive
  · simp
  · have : (0 : Rat) < n := Rat.natCast_pos.2 positive
    rw [mean_below positive]
    grind only

/-- A guess at one of `n` cases is right once in `n` times. -/
theorem Pr_by_guess {n : Nat} (d : Dist α) (case : α → Fin n) (event : Nat → α → Prop) :
    Pr d (fun a => event (case a) a) = n * (below n).mean fun i => Pr d fun a => i = case a ∧ event i a := by
  simp only [← sum_below, Pr, ← mean_sumOver]
  refine d.mean_congr fun a => ?_
  rw [sumOver_congr (g := fun i => indicator (event (case a) a) * indicator (i = (case a).val)) (by grind only [indicator]),
    sumOver_mul, sumOver_indicator_eq List.nodup_range, indicator_of (List.mem_range.2 (case a).isLt), Rat.mul_one]

/-- One of several samples may be drawn again. -/
theorem times_set (d : Dist α) (n i : Nat) (f : List α → Rat) :
    (d.mean fun a => (d.times n).mean fun rest => f (rest.set i a)) = (d.times n).mean f := by
  induction n generalizing i f with
  | zero => simp [times]
  | succ n ih =>
    cases i <;> simp only [times, mean_bind, mean_pure, List.set_cons_zero, List.set_cons_succ, mean_const]
    rw [mean_swap]
    exact d.mean_congr fun b => ih _ fun rest => f (b :: rest)

theorem queries_left [Inhabited R] {A : Adversary Q R α} {used n : Nat} (asks : A.Asks (used + ·.length ≤ n)) : 0 ≤ (n : Rat) - used := by
  obtain ⟨_, le⟩ := asks.exists
  have := Rat.natCast_le_natCast.2 (show used ≤ n by omega)
  grind only

/-- Each query adds at most `p` to the chance of a bad state. -/
theorem Pr_each_query {O : Oracle σ Q R} {bad : σ → Prop} {p : Rat} (positive : 0 ≤ p)
    (step : ∀ q s, ¬bad s → Pr (O q s) (bad ·.2) ≤ p) {A : Adversary Q R α} {used n : Nat}
    (asks : A.Asks (used + ·.length ≤ n)) [Inhabited R] (s : σ) :
    Pr (run O A s) (bad ·.2) ≤ indicator (bad s) + (n - used) * p := by
  induction A generalizing s used with
  | done => have := Rat.mul_nonneg (queries_left asks) positive; simp only [run, Pr_pure]; grind only
  | draw d next ih => exact Always.mean_le (d := d) asks fun b h => ih b h s
  | ask q next ih =>
    refine Rat.le_trans ((O q s).mean_mono fun r => ih r.1 (used := used + 1) ((asks r.1).mono (by simp only [List.length_cons]; omega)) r.2) ?_
    have once : Pr (O q s) (bad ·.2) ≤ indicator (bad s) + p := by
      have := step q s
      have := Pr_le_one (d := O q s) (p := (bad ·.2))
      grind only [indicator]
    simp only [Pr, mean_add, mean_const, Rat.natCast_add, Rat.natCast_ofNat] at once ⊢
    grind only

/-- Each query adds at most one to a count. -/
theorem count_le {O : Oracle σ Q R} {count : σ → Nat} (step : ∀ q s, (O q s).Always (count ·.2 ≤ count s + 1))
    {A : Adversary Q R α} {n : Nat} {s : σ} (asks : A.Asks (count s + ·.length ≤ n)) : (run O A s).Always (count ·.2 ≤ n) := by
  induction A generalizing s with
  | done => exact always_pure.2 asks
  | draw d next ih => exact Always.bind asks fun b => ih b
  | ask q next ih => exact (step q s).bind fun r h => ih r.1 ((asks r.1).mono (by simp only [List.length_cons]; omega))

/-- The chance of a good result after fair queries. -/
noncomputable def fairly (good : α → Prop) (fair : List Q → Prop) (O : Oracle σ Q R) (A : Adversary Q R α) (s : σ) (log : List Q) : Rat :=
  Pr (run (logged O) A (s, log)) fun r => good r.1 ∧ fair r.2.2

variable {good : α → Prop} {fair : List Q → Prop}

theorem fairly_ask (O : Oracle σ Q R) (q : Q) (next : R → Adversary Q R α) (s : σ) (log : List Q) :
    fairly good fair O (.ask q next) s log = (O q s).mean fun r => fairly good fair O (next r.1) r.2 (log ++ [q]) := rfl

theorem fairly_foul (earlier : ∀ log q, fair (log ++ [q]) → fair log) (O : Oracle σ Q R) (A : Adversary Q R α) (s : σ)
    {log : List Q} (foul : ¬fair log) : fairly good fair O A s log = 0 := by
  induction A generalizing s log with
  | done => exact indicator_of_not (foul ·.2)
  | draw d next ih => exact (d.mean_congr fun b => ih b s foul).trans (d.mean_const 0)
  | ask q next ih => simp only [fairly_ask, ih _ _ (mt (earlier log q) foul), mean_const]

/-- Identical until bad, for oracles that need agree only on fair queries. -/
theorem until_bad_or_foul {O : Oracle σ Q R} {O' : Oracle τ Q R} (related : List Q → σ → τ → Prop) (bad : τ → Prop)
    (earlier : ∀ log q, fair (log ++ [q]) → fair log) (stays : ∀ q t, bad t → (O' q t).Always (bad ·.2))
    (step : ∀ log q s t, fair (log ++ [q]) → related log s t →
      Coupled (O q s) (O' q t) fun a b => bad b.2 ∨ a.1 = b.1 ∧ related (log ++ [q]) a.2 b.2)
    (A : Adversary Q R α) {s : σ} {t : τ} {log : List Q} (start : related log s t) :
    fairly good fair O A s log ≤ fairly good fair O' A t log + Pr (run O' A t) (bad ·.2) ∧
    fairly good fair O' A t log - Pr (run O' A t) (bad ·.2) ≤ fairly good fair O A s log := by
  induction A generalizing s t log with
  | done => have := indicator_nonneg (bad t); simp only [fairly, run, Pr_pure]; grind only
  | draw d next ih =>
    have upper := d.mean_mono fun b => (ih b start).1
    have lower := d.mean_mono fun b => (ih b start).2
    rw [mean_add] at upper
    rw [mean_sub] at lower
    exact ⟨upper, lower⟩
  | ask q next ih =>
    by_cases allowed : fair (log ++ [q])
    · have each (a : R × σ) (b : R × τ) (h : bad b.2 ∨ a.1 = b.1 ∧ related (log ++ [q]) a.2 b.2) :
          let real := fairly good fair O (next a.1) a.2 (log ++ [q])
          let own := fairly good fair O' (next b.1) b.2 (log ++ [q])
          real ≤ own + Pr (run O' (next b.1) b.2) (bad ·.2) ∧ own - Pr (run O' (next b.1) b.2) (bad ·.2) ≤ real := by
        rcases h with now | same
        · intro real own
          have : 0 ≤ real ∧ real ≤ 1 ∧ 0 ≤ own ∧ own ≤ 1 := ⟨Pr_nonneg, Pr_le_one, Pr_nonneg, Pr_le_one⟩
          rw [run_invariant stays (next b.1) now]
          clear_value real own
          clear ih step stays earlier
          grind only
        · exact same.1 ▸ ih a.1 same.2
      have coupled := step log q s t allowed start
      have upper := coupled _ _ fun a b h => (each a b h).1
      have lower := coupled.symm _ _ fun b a h => (each a b h).2
      rw [mean_add] at upper
      rw [mean_sub] at lower
      exact ⟨upper, lower⟩
    · have := Pr_nonneg (d := run O' (.ask q next) t) (p := (bad ·.2))
      simp only [fairly_ask, fairly_foul earlier _ _ _ allowed, mean_const]
      clear ih step stays earlier
      grind only

end Shipped.MudhWeights
