import Security.FExp.Counters
import Security.FExp.Log

/-! With ButterKnife as its oracle, the reduction plays the real game. -/

namespace Security.FExp

theorem reduction_real {α : Type} (A : FExpAdversary α) : prfReal (reduction A) = fexpReal A := by
  refine bind_congr fun key => ?_
  rw [reduction, play_via]
  refine play_congr (fun (s : Cache × Unit) _ => ∀ γ ∈ contexts s.1.log,
    s.1.seed γ = (butterknife key γ).take 32 ∧ s.1.output γ = stream key γ (callsOn s.1.log γ)) ?_ A
    (by simp [Cache.empty, contexts])
  rintro ⟨γ, n⟩ ⟨cache, ⟨⟩⟩ _ right
  have start : run (function (butterknife key)) (known γ cache) () =
      pure (((butterknife key γ).take 32, stream key γ (callsOn cache.log γ)), ()) := by
    by_cases h : γ ∈ contexts cache.log
    · rw [known, if_pos h, run, (right γ h).1, (right γ h).2]
    · simp [known, h, run, function, callsOn_new h, stream]
  simp only [compose, answer, run_bind, start, pure_bind, run_askAll_function, Adversary.pure_eq, run, List.map_map,
    ← List.flatMap_def, Function.comp_def, ← stream_add]
  refine .pure ⟨(fexp_eq key γ (by omega)).symm, fun δ member => ?_⟩
  simp only [mem_contexts_append, callsOn_append, update] at member ⊢
  split
  · subst δ; exact ⟨rfl, by congr 1; omega⟩
  · exact right δ (member.resolve_right ‹_›)

end Security.FExp
