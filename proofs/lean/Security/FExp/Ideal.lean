import Security.FExp.Collisions
import Security.Probability.Lazy

/-! If every query of the reduction gets new bytes, it plays the ideal game, and its seeds stay hidden. -/

namespace Security.FExp

open Dist

variable {α : Type}

abbrev newBytes : Oracle Unit (Sized 32) Bytes := fresh (randomBytes 128)

/-- The ideal game, drawn a whole call at a time. -/
abbrev wholeCalls : Oracle ((Sized 32 → Bytes) × List (Sized 32 × Nat)) (Sized 32 × Nat) Bytes :=
  logged (streamsAhead fun n => 96 + 128 * calls n)

private theorem run_askAll (qs : List (Sized 32)) (s : Unit) (rest : Bytes → Dist α) :
    (run newBytes (.askAll qs) s >>= fun r => rest r.1.flatten) = randomBytes (128 * qs.length) >>= rest := by
  induction qs generalizing rest with
  | nil => simp [Adversary.askAll, run]
  | cons q qs ih =>
    rw [List.length_cons, Nat.mul_succ, Nat.add_comm, randomBytes_add]
    simp only [Adversary.askAll, run, run_bind, fresh, bind_assoc, pure_bind, Adversary.pure_eq, List.flatten_cons]
    exact bind_congr fun y => ih (rest <| y ++ ·)

theorem seeds_hidden (A : FExpAdversary α) :
    run (compose answer newBytes) A (.empty, ()) = run wholeCalls A (fun _ => [], []) >>= fun r =>
      (fun seed => (r.1, ⟨r.2.2, seed, r.2.1⟩, ())) <$> seeds (contexts r.2.2).reverse := by
  refine run_hidden (O := wholeCalls) (s := (fun _ => [], []))
    (fun s => (fun seed => (Cache.mk s.2 seed s.1, ())) <$> seeds (contexts s.2).reverse)
    (fun s => ∀ γ, (s.1 γ).length = if γ ∈ contexts s.2 then 96 + 128 * callsOn s.2 γ else 0) ?_ ?_ A
    (by simp [contexts])
  · rintro ⟨γ, n⟩ ⟨output, log⟩ sizes
    simp only [logged, streamsAhead, bind_assoc, pure_bind]
    refine (randomBytes_length _).bind fun more length => always_pure.2 fun δ => ?_
    have := sizes δ
    have := callsOn_new (log := log) (γ := γ)
    simp only [mem_contexts_append, callsOn_append, update] at *
    grind
  · rintro ⟨γ, n⟩ ⟨output, log⟩ sizes
    have size := sizes γ
    have more (seed known : Bytes) (seeds : Sized 32 → Bytes) (qs s) := run_askAll qs s fun more =>
      pure ((known ++ more).take n, Cache.mk (log ++ [(γ, n)]) (update seeds γ seed) (update output γ (known ++ more)), ())
    simp only [logged, streamsAhead, compose, answer, bind_map_left, run_bind, bind_assoc, pure_bind,
      Adversary.pure_eq, run, more, List.length_map, List.length_range', known]
    by_cases h : γ ∈ contexts log <;> simp only [h, if_true, if_false] at size ⊢
    · simp only [run, pure_bind, update_self, contexts_known h, size, Nat.add_sub_add_left, Nat.mul_sub]
      exact bind_swap ..
    · simp only [run, fresh, bind_assoc, pure_bind, contexts_new h, callsOn_new h, Nat.sub_zero, List.reverse_append,
        List.reverse_singleton, List.singleton_append, table, List.eq_nil_of_length_eq_zero size, List.length_nil,
        List.nil_append, map_eq_pure_bind]
      rw [bind_swap (randomBytes (96 + _))]
      refine bind_congr fun seed => ?_
      rw [bind_swap (randomBytes (96 + _)), randomBytes_add 32 96, randomBytes_add 96]
      simp only [bind_assoc, pure_bind]
      exact (randomBytes_length 32).bind_congr fun s length => by
        simp only [List.take_left' length, List.drop_left' length]

theorem wholeCalls_ideal (A : FExpAdversary α) :
    play (streamsAhead fun n => 96 + 128 * calls n) A (fun _ => []) = fexpIdeal A := play_streamsAhead le_calls A _

theorem reduction_ideal (A : FExpAdversary α) : play newBytes (reduction A) () = fexpIdeal A := by
  rw [← wholeCalls_ideal, ← play_logged A [], reduction, play_via, play_eq, seeds_hidden]
  simp [play_eq]

end Security.FExp
