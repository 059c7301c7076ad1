import Security.FExp.Log
import Security.FExp.Reduction

/-! Which queries the reduction makes, and how many. -/

namespace Security.FExp

open Adversary

/-- The inputs of these contexts' counter calls. -/
def counters (made : Sized 32 → Nat) (seed : Sized 32 → Bytes) (γs : List (Sized 32)) : List (Sized 32) :=
  γs.flatMap fun γ => (List.range (made γ)).map (counterInput (seed γ))

theorem counters_cons {made seed γ γs} :
    counters made seed (γ :: γs) = (List.range (made γ)).map (counterInput (seed γ)) ++ counters made seed γs := rfl

theorem counters_congr {made made' seed seed' γs} (h : ∀ γ ∈ γs, made γ = made' γ ∧ seed γ = seed' γ) :
    counters made seed γs = counters made' seed' γs := by
  simp only [counters, List.flatMap_def]
  exact congrArg _ (List.map_congr_left fun γ member => by rw [(h γ member).1, (h γ member).2])

/-- The reduction's queries so far, in some order. -/
def Cache.inputs (cache : Cache) : List (Sized 32) :=
  contexts cache.log ++ counters (callsOn cache.log) cache.seed (contexts cache.log)

theorem answer_ends (query : Sized 32 × Nat) (cache : Cache) {own : List (Sized 32)} (before : own.Perm cache.inputs) :
    (answer query cache).Ends fun r new => r.2.log = cache.log ++ [query] ∧ (own ++ new).Perm r.2.inputs := by
  obtain ⟨γ, n⟩ := query
  have others (seed γs) (h : γ ∉ γs) : counters (callsOn (cache.log ++ [(γ, n)])) (update cache.seed γ seed) γs =
      counters (callsOn cache.log) cache.seed γs := counters_congr (by rw [callsOn_append]; grind [update])
  have grown : List.range (callsOn (cache.log ++ [(γ, n)]) γ) =
      List.range (callsOn cache.log γ) ++ List.range' (callsOn cache.log γ) (calls n - callsOn cache.log γ) := by
    rw [List.range'_eq_map_range, ← List.range_add, callsOn_append, update_same]; congr 1; omega
  have append (made seed a b) : counters made seed (a ++ b) = counters made seed a ++ counters made seed b :=
    List.flatMap_append
  simp only [answer, known, List.perm_iff_count, Cache.inputs] at before ⊢
  split <;> rename_i h
  · refine Ends.bind (A := askAll _) ((askAll_ends _).mono ?_)
    rintro _ _ rfl
    refine ⟨rfl, fun x => ?_⟩
    obtain ⟨a, b, split⟩ := List.append_of_mem h
    have := contexts_nodup cache.log
    simp only [contexts_known h, split] at before this ⊢
    simp only [append, counters_cons, others _ a (by grind), others _ b (by grind), grown, update_same,
      List.count_append, before, List.map_append, List.count_nil]
    omega
  · refine fun y => Ends.bind (A := askAll _) ((askAll_ends _).mono ?_)
    rintro _ _ rfl
    refine ⟨rfl, fun x => ?_⟩
    simp only [contexts_new h, append, counters_cons, others _ _ h, grown, update_same, List.count_append, before,
      List.map_append, callsOn_new h, List.count_cons]
    simp [counters]
    omega

/-- The reduction makes exactly one query for each distinct context and one for each counter call. -/
theorem reduction_cost {α : Type} {A : FExpAdversary α} {p : Nat → Prop}
    (h : A.Asks fun log => p ((contexts log).length + ((contexts log).map (callsOn log)).sum)) :
    (reduction A).Asks (p ·.length) := by
  refine h.simulated (fun log (cache : Cache) own => cache.log = log ∧ own.Perm cache.inputs) ⟨rfl, .refl _⟩ ?_ ?_
  · rintro query _ cache own ⟨rfl, before⟩
    exact answer_ends query cache before
  · rintro _ cache own ⟨rfl, same⟩ cost
    simpa [same.length_eq, Cache.inputs, counters] using cost

theorem reduction_asks {α : Type} {A : FExpAdversary α} {q τ : Nat} (h : A.Asks (Within q τ)) :
    (reduction A).Asks (·.length ≤ q + τ) :=
  reduction_cost (p := (· ≤ q + τ)) (h.mono fun _ within => Nat.add_le_add within.1 within.2.1)

end Security.FExp
