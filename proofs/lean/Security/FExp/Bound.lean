import Security.FExp.Ideal
import Security.FExp.Real

/-! FExp's bound: a random function gives the reduction new bytes unless two of its queries are equal. -/

namespace Security.FExp

open Dist

theorem over_random_function {A : FExpAdversary Bool} {q τ : Nat} (within : (fexpIdeal A.queries).Always (Within q τ)) :
    advantage (prfIdeal (reduction A)) (fexpIdeal A) ≤ ((2 * q - 1) * τ : Nat) / 2 ^ 256 := by
  rw [← reduction_ideal]
  refine Rat.le_trans (switching _ _) (Rat.le_trans (Pr_queries_le (p := (¬·.Nodup)) (bad := (¬·.inputs.Nodup)) A
    (fun cache own => own.Perm cache.inputs) (.refl _)
    (fun query cache _ before => (answer_ends query cache before).mono fun _ _ h => h.2)
    fun _ _ same => mt same.nodup_iff.2) ?_)
  rw [← wholeCalls_ideal] at within
  rw [seeds_hidden, Pr_bind]
  refine (always_logged within).mean_le fun ⟨_, _, log⟩ ⟨few, short, noWrap⟩ => ?_
  have reversed := (contexts log).reverse_perm
  refine Rat.le_trans ?_ (Rat.le_trans (collision_chance (contexts_nodup log) noWrap _
    (reversed.nodup_iff.2 (contexts_nodup log))) (natCast_div_le (Nat.mul_le_mul ?_ ?_) _))
  · rw [Pr_map]
    exact Pr_mono fun seed => mt ((reversed.flatMap_right _).append_left _).nodup_iff.1
  · simp at few ⊢; omega
  · simpa using short

theorem bound : FExpBound reduction := fun A q τ => ⟨fun within => by
  have := advantage_triangle (prfReal (reduction A)) (prfIdeal (reduction A)) (fexpIdeal A)
  rw [← reduction_real]
  exact Rat.le_trans this (Rat.add_le_add_left.2 (over_random_function within)), reduction_asks⟩

/-- The same holds over any keyed function with outputs of 128 bytes. -/
theorem bound_any_prf {Key : Type} (keys : Dist Key) (prf : Key → Sized 32 → Bytes) (A : FExpAdversary Bool) (q τ : Nat)
    (sized : ∀ key x, (prf key x).length = 128) (within : (fexpIdeal A.queries).Always (Within q τ)) :
    advantage (do play (function (over (prf (← keys)))) A ()) (fexpIdeal A) ≤
      advantage (do play (function (prf (← keys))) (reduction A) ()) (prfIdeal (reduction A)) +
        ((2 * q - 1) * τ : Nat) / 2 ^ 256 := by
  simp only [← reduction_over (sized _)]
  exact Rat.le_trans (advantage_triangle ..) (Rat.add_le_add_left.2 (over_random_function within))

/-- The paper's figure, for `σ` calls in all of which `q` are set aside for the contexts. -/
theorem paper_bound (A : FExpAdversary Bool) (q σ : Nat) (within : (fexpIdeal A.queries).Always (Within q (σ - q))) :
    advantage (fexpReal A) (fexpIdeal A) ≤ prfAdvantage (reduction A) + (2 * q * (σ - q) : Nat) / 2 ^ 256 :=
  Rat.le_trans ((bound A q _).1 within) (Rat.add_le_add_left.2 (natCast_div_le (Nat.mul_le_mul_right _ (Nat.sub_le ..)) _))

end Security.FExp
