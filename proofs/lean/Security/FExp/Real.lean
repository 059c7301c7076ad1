import Security.FExp.Counters

/-! With a function as its oracle, the reduction plays FExp's game over that function. -/

namespace Security.FExp

variable {α : Type}

theorem reduction_over {f : Sized 32 → Bytes} (sized : ∀ x, (f x).length = 128) (A : FExpAdversary α) :
    play (function f) (reduction A) () = play (function (over f)) A () := by
  rw [reduction, play_via]
  refine play_congr (fun (s : Cache × Unit) _ => ∀ γ ∈ contexts s.1.log,
    s.1.seed γ = (f γ).take 32 ∧ s.1.output γ = stream f γ (callsOn s.1.log γ)) ?_ A (by simp [Cache.empty, contexts])
  rintro ⟨γ, n⟩ ⟨cache, ⟨⟩⟩ _ right
  have start : run (function f) (known γ cache) () = pure (((f γ).take 32, stream f γ (callsOn cache.log γ)), ()) := by
    by_cases h : γ ∈ contexts cache.log
    · rw [known, if_pos h, run, (right γ h).1, (right γ h).2]
    · simp [known, h, run, function, callsOn_new h, stream]
  simp only [compose, answer, run_bind, start, pure_bind, run_askAll_function, Adversary.pure_eq, run, List.map_map,
    ← List.flatMap_def, Function.comp_def, ← stream_add]
  refine .pure ⟨(over_eq sized γ (by omega)).symm, fun δ member => ?_⟩
  simp only [mem_contexts_append, callsOn_append, update] at member ⊢
  split
  · subst δ; exact ⟨rfl, by congr 1; omega⟩
  · exact right δ (member.resolve_right ‹_›)

theorem reduction_real (A : FExpAdversary α) : prfReal (reduction A) = fexpReal A :=
  bind_congr fun key => by simp only [reduction_over (butterknife_length key), fexp_eq]

end Security.FExp
