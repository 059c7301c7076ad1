import Security.Probability.Oracles
import Security.Probability.Uniform

/-! Drawing a value earlier or later than a game does. -/

namespace Security

open Dist

variable {α σ τ Q R X Y : Type}

/-- `O'` keeps secrets that do not show in its answers, so they can be drawn after the game, from `hidden`. -/
theorem run_hidden {O : Oracle σ Q R} {O' : Oracle τ Q R} {s : σ} (hidden : σ → Dist τ) (inv : σ → Prop)
    (kept : ∀ q s, inv s → (O q s).Always (inv ·.2))
    (step : ∀ q s, inv s → hidden s >>= O' q = O q s >>= fun r => (r.1, ·) <$> hidden r.2)
    (A : Adversary Q R α) (start : inv s) :
    hidden s >>= run O' A = run O A s >>= fun r => (r.1, ·) <$> hidden r.2 := by
  induction A generalizing s with
  | done => rfl
  | draw d next ih => simp only [run, bind_assoc, ← ih _ start]; exact bind_swap ..
  | ask q next ih =>
    simp only [run]
    rw [← bind_assoc, step q s start, bind_assoc, bind_assoc]
    exact (kept q s start).bind_congr fun r h => by simp only [bind_map_left]; exact ih r.1 h

theorem play_hidden {O : Oracle σ Q R} {O' : Oracle τ Q R} {s : σ} (hidden : σ → Dist τ)
    (step : ∀ q s, hidden s >>= O' q = O q s >>= fun r => (r.1, ·) <$> hidden r.2) (A : Adversary Q R α) :
    hidden s >>= play O' A = play O A s := by
  have := congrArg ((·.1) <$> ·) (run_hidden (s := s) hidden (fun _ => True)
    (fun _ _ _ => always_of_forall fun _ => trivial) (fun q s _ => step q s) A trivial)
  simpa [← play_eq] using this

/-- A new sample for every query, even a repeated one. -/
def fresh (d : Dist Y) : Oracle Unit X Y := fun _ _ => do return (← d, ())

/-- A random function differs from new samples only when a query is repeated. -/
theorem switching [DecidableEq X] (d : Dist Y) (D : Adversary X Y Bool) :
    advantage (play (randomFunction d) D fun _ => none) (play (fresh d) D ()) ≤
      Pr (run (logged (fresh d)) D ((), [])) (¬·.2.2.Nodup) := by
  rw [← play_logged (O := fresh d) D []]
  refine until_bad (σ := X → Option Y) (τ := Unit × List X) (fun table t => ∀ x, x ∉ t.2 → table x = none) (¬·.2.Nodup)
    ?_ ?_ D (by simp)
  · exact fun x t h => always_bind fun _ => always_pure.2 (by grind)
  · intro x table t related _
    simp only [logged, fresh, bind_assoc, pure_bind]
    by_cases old : x ∈ t.2
    · exact .of_always (always_bind fun _ => always_pure.2 fun _ => .inl (by grind))
    · simp only [randomFunction, related x old]
      exact .same fun y => .pure (.inr (by grind [update]))

/-- Bytes that are drawn before they are asked for change nothing. -/
theorem streams_early [DecidableEq X] (A : Adversary (X × Nat) Bytes α) (drawn : X → Bytes) (x : X) (k : Nat) :
    (randomBytes k >>= fun more => play randomStreams A (update drawn x (drawn x ++ more))) =
      play randomStreams A drawn := by
  induction A generalizing drawn k with
  | done => simp
  | draw d next ih => simp only [play_draw]; rw [bind_swap]; simp only [ih]
  | ask q next ih =>
    obtain ⟨z, n⟩ := q
    simp only [play_ask, randomStreams, bind_assoc, pure_bind]
    by_cases same : z = x
    · subst same
      simp only [update_same, update_update]
      generalize short : n - (drawn z).length = m
      rcases Nat.le_total k m with le | le <;> obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le le <;>
        simp only [randomBytes_add, bind_assoc, pure_bind]
      · refine (randomBytes_length k).bind_congr fun a ha => ?_
        simp only [show n - (drawn z ++ a).length = j by grind, List.append_assoc]
      · refine (randomBytes_length m).bind_congr fun a ha => ?_
        rw [← ih _ _ j]
        refine bind_congr fun b => ?_
        rw [show n - (drawn z ++ (a ++ b)).length = 0 by grind]
        simp only [randomBytes_zero, pure_bind, List.append_nil, update_same, update_update, ← List.append_assoc]
        rw [List.take_append_of_le_length (by grind)]
    · simp only [update_other _ _ same]
      rw [bind_swap]
      refine bind_congr fun a => ?_
      rw [← ih _ _ k]
      simp only [update_comm _ _ _ same, update_other _ _ (Ne.symm same)]

/-- Random streams that are drawn as far as `ahead n` when `n` bytes are asked for. -/
def streamsAhead [DecidableEq X] (ahead : Nat → Nat) : Oracle (X → Bytes) (X × Nat) Bytes := fun (x, n) drawn => do
  let stream := drawn x ++ (← randomBytes (ahead n - (drawn x).length))
  return (stream.take n, update drawn x stream)

theorem play_streamsAhead [DecidableEq X] {ahead : Nat → Nat} (enough : ∀ n, n ≤ ahead n)
    (A : Adversary (X × Nat) Bytes α) (drawn : X → Bytes) :
    play (streamsAhead ahead) A drawn = play randomStreams A drawn := by
  induction A generalizing drawn with
  | done => rfl
  | draw d next ih => simp only [play_draw, ih]
  | ask q next ih =>
    obtain ⟨x, n⟩ := q
    obtain ⟨j, split⟩ := Nat.exists_eq_add_of_le (Nat.sub_le_sub_right (enough n) (drawn x).length)
    simp only [play_ask, ih, streamsAhead, randomStreams, split, randomBytes_add, bind_assoc, pure_bind]
    refine (randomBytes_length _).bind_congr fun a ha => ?_
    rw [← streams_early _ (update drawn x (drawn x ++ a)) x j]
    simp only [update_same, update_update, ← List.append_assoc]
    exact bind_congr fun b => by rw [List.take_append_of_le_length (by grind)]

end Security
