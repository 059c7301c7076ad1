import Security.FExp.Counters
import Security.FExp.Queries
import Security.Probability.Tables

/-! The chance that two of the reduction's queries are equal, when the seeds are drawn last. -/

namespace Security.FExp

open Dist

/-- So two runs of `a` and `b` counters meet for fewer than `a + b` differences of their seeds. -/
theorem xor_le_add (i j : Nat) : i ^^^ j ≤ i + j := by
  induction i using Nat.strongRecOn generalizing j with
  | _ i ih =>
    by_cases zero : i = 0
    · simp [zero]
    · have := ih (i / 2) (by omega) (j / 2)
      have := Nat.xor_div_two (a := i) (b := j)
      have := Nat.xor_mod_two_eq_one (a := i) (b := j)
      omega

abbrev seeds : List (Sized 32) → Dist (Sized 32 → Bytes) := (randomBytes 32).table []

theorem collision_chance {made : Sized 32 → Nat} {all : List (Sized 32)} (distinct : all.Nodup)
    (noWrap : ∀ γ, made γ ≤ 2 ^ 128) (γs : List (Sized 32)) (nodup : γs.Nodup) :
    Pr (seeds γs) (fun seed => ¬(all ++ counters made seed γs).Nodup) ≤
      ((all.length + γs.length - 1) * (γs.map made).sum : Nat) / 2 ^ 256 := by
  induction γs with
  | nil => simp [table, counters, distinct, Rat.div_def]
  | cons γ rest ih =>
    obtain ⟨new, nodup⟩ := List.nodup_cons.1 nodup
    have count : (all.length + (γ :: rest).length - 1) * ((γ :: rest).map made).sum =
        (all.length + rest.length - 1) * (rest.map made).sum +
          (all.length * made γ + (rest.map fun δ => made γ + made δ).sum) := by
      have : (rest.map fun δ => made γ + made δ).sum = rest.length * made γ + (rest.map made).sum := by
        clear ih nodup new; induction rest <;> grind
      cases rest <;> simp [← Nat.add_assoc] at this ⊢ <;> grind
    rw [count, Rat.natCast_add, Rat.div_def, Rat.add_mul]
    refine Rat.le_trans (Pr_one_more (d := seeds rest) (n := 32)
      (worse := fun seed s => ¬(all ++ counters made (update seed γ s) (γ :: rest)).Nodup)
      (always_of_forall fun seed good => ?_)) (Rat.add_le_add_right.2 (ih nodup))
    refine ⟨(all.flatMap fun x => (List.range (made γ)).map fun i => (counterInput x.bytes i).bytes) ++
      rest.flatMap fun δ => (List.range (made γ + made δ)).map fun k => (counterInput (seed δ) k).bytes,
      by simp [List.map_const'], fun s length bad => Classical.byContradiction fun missed => bad ?_⟩
    rw [counters_cons, update_same, counters_congr (made' := made) (seed' := seed) (by grind [update]),
      (List.perm_append_comm_assoc ..).nodup_iff, List.nodup_append]
    refine ⟨?_, Classical.not_not.1 good, ?_⟩
    · have := noWrap γ
      exact List.pairwise_map.2 (List.nodup_range.imp_of_mem fun hi hj ne eq =>
        ne (counterInput_injective (by grind) (by grind) eq))
    · simp only [counters, List.mem_append, List.mem_flatMap, List.mem_map, List.mem_range] at missed ⊢
      rintro _ ⟨i, hi, rfl⟩ x (context | ⟨δ, member, j, hj, rfl⟩) eq
      · exact missed (.inl ⟨x, context, i, hi, (seed_eq length eq).symm⟩)
      · have := xor_le_add j i
        exact missed (.inr ⟨δ, member, j ^^^ i, by omega, by rw [← counterInput_twice, ← seed_eq length eq]⟩)

end Security.FExp
