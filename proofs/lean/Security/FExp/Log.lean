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

theorem calls_mono {m : Nat} (le : m ≤ n) : calls m ≤ calls n := by simp only [calls, Spec.div_ceil]; omega

theorem contexts_length (log : List (X × Nat)) : (contexts log).length ≤ log.length := by
  simpa using (contexts_nodup log).length_le_of_subset fun _ => mem_contexts.1

theorem within_of_longest {log : List (Sized 32 × Nat)} {q most : Nat} (few : (contexts log).length ≤ q)
    (short : ∀ query ∈ log, calls query.2 ≤ most) (noWrap : most ≤ 2 ^ 128) : Within q (q * most) log := by
  refine ⟨few, Nat.le_trans ?_ (Nat.mul_le_mul_right _ few), fun _ => Nat.le_trans (callsOn_le short) noWrap⟩
  induction contexts log with
  | nil => simp
  | cons γ rest ih => have := callsOn_le (γ := γ) short; simp [Nat.succ_mul]; omega

/-- Two queries, of which one takes one counter call. -/
theorem within_two (a b : Sized 32) {m n : Nat} (long : calls m = 1) (short : calls n = 0) :
    Within 2 1 [(a, m), (b, n)] := by
  by_cases same : a = b
  · simp [Within, contexts, callsOn, List.eraseDups_cons, long, short, same]; grind
  · simp [Within, contexts, callsOn, List.eraseDups_cons, long, short, same, Ne.symm same]; grind

end Security
