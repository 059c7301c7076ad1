import Security.Games
import Security.Probability.Oracles

/-! How the contexts and the counter calls of a list of queries grow with it. -/

namespace Security

variable {X : Type} [DecidableEq X] {log : List (X × Nat)} {γ : X} {n : Nat}

theorem le_calls (n : Nat) : n ≤ 96 + 128 * calls n := by simp only [calls, Spec.div_ceil]; omega

theorem mem_contexts : γ ∈ contexts log ↔ γ ∈ log.map (·.1) := List.mem_eraseDups

theorem contexts_known (h : γ ∈ contexts log) : contexts (log ++ [(γ, n)]) = contexts log := by
  have := mem_contexts.1 h
  simp [contexts, List.eraseDups_append, List.removeAll, -List.mem_map, this]

theorem contexts_new (h : γ ∉ contexts log) : contexts (log ++ [(γ, n)]) = contexts log ++ [γ] := by
  have := mt mem_contexts.2 h
  simp [contexts, List.eraseDups_append, List.removeAll, -List.mem_map, this, List.eraseDups_cons]

theorem mem_contexts_append {δ : X} : δ ∈ contexts (log ++ [(γ, n)]) ↔ δ ∈ contexts log ∨ δ = γ := by
  simp [mem_contexts]

theorem contexts_nodup (log : List (X × Nat)) : (contexts log).Nodup := by
  rw [← log.reverse_reverse]
  induction log.reverse with
  | nil => simp [contexts]
  | cons q rest ih =>
    rw [List.reverse_cons]
    by_cases h : q.1 ∈ contexts rest.reverse
    · rwa [contexts_known h]
    · rw [contexts_new h]; grind

theorem callsOn_append : callsOn (log ++ [(γ, n)]) = update (callsOn log) γ (max (callsOn log γ) (calls n)) := by
  funext δ
  induction log with
  | nil => simp [callsOn, update, eq_comm]
  | cons q rest ih => simp only [callsOn, List.cons_append, List.foldr_cons, update] at ih ⊢; grind

theorem callsOn_new (h : γ ∉ contexts log) : callsOn log γ = 0 := by
  rw [mem_contexts] at h
  induction log with
  | nil => rfl
  | cons q rest ih => simp only [callsOn, List.foldr_cons] at ih ⊢; grind

theorem callsOn_le {most : Nat} (h : ∀ q ∈ log, calls q.2 ≤ most) : callsOn log γ ≤ most := by
  induction log with
  | nil => exact Nat.zero_le _
  | cons q rest ih => simp only [callsOn, List.foldr_cons] at ih ⊢; grind

end Security
