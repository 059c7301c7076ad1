import Security.FExp.Counters
import Security.Probability.Uniform

/-! An FExp that outputs its seed, and an adaptive adversary that wins its game against it. -/

namespace Security.FExp
open Dist

/-- The first `n` bytes of `Y ‖ B_0 ‖ B_1 ‖ …`, with all of `Y`. -/
def exposed (key γ : Bytes) (n : Nat) : Bytes := (Spec.fexp_seed key γ ++ Spec.fexp key γ (n - 32)).take n

/-- Takes the start of one answer as its next context, and bets that `B_0` comes again. -/
def replay : FExpAdversary Bool :=
  .ask (fit 32 [], 160) fun y => .ask (fit 32 (y.take 32), 32) fun z => .done (z = y.drop 128)

theorem replay_within : replay.Asks (Within 2 1) := fun _ _ => within_two _ _ rfl rfl

theorem replay_exposed : (fexpReal replay exposed).Always (· = true) := always_bind fun key => by
  have short (γ : Sized 32) : exposed key γ.bytes 32 = (butterknife key γ).take 32 := by
    rw [exposed, fexp_seed_eq, List.take_left' (by simp)]
  have long (γ : Sized 32) : exposed key γ.bytes 160 =
      butterknife key γ ++ (butterknife key (fit 32 ((butterknife key γ).take 32))).take 32 := by
    rw [exposed, fexp_seed_eq, fexp_eq, over_eq (butterknife_length key) γ (made := 1) (by decide), stream,
      List.take_append (i := 160 - 32), List.take_of_length_le (l := List.drop ..) (by simp), ← List.append_assoc,
      List.take_append_drop, List.take_of_length_le (by simp)]
    simp [counterInput_zero]
  simp only [replay, play_ask, play_done, function, pure_bind, always_pure, short, long, decide_eq_true_eq]
  rw [List.drop_left' (butterknife_length ..), List.take_append_of_le_length (by simp)]

theorem replay_ideal : Pr (fexpIdeal replay) (· = true) ≤ 1 / 2 ^ 255 := by
  have repeated : Pr (randomBytes 160) (·.take 32 = (fit 32 []).bytes) ≤ 1 / 2 ^ 256 := by
    rw [← Pr_map (List.take 32) (· = _), take_randomBytes 32 128]
    exact Pr_randomBytes_le 32 _
  refine Rat.le_trans (b := (randomBytes 160).mean fun y => indicator (y.take 32 = (fit 32 []).bytes) + 1 / 2 ^ 256) ?_
    (by rw [mean_add, mean_const]; rw [Pr] at repeated; grind)
  rw [fexpIdeal, replay, play_ask, randomStreams]
  simp only [bind_assoc, pure_bind, List.nil_append, List.length_nil, Nat.sub_zero]
  rw [Pr_bind]
  refine (randomBytes_length 160).mean_mono fun y length => ?_
  rw [List.take_of_length_le (Nat.le_of_eq length)]
  by_cases same : y.take 32 = (fit 32 []).bytes
  · rw [indicator_of same]; exact Rat.le_trans Pr_le_one (by grind)
  · have other : fit 32 (y.take 32) ≠ fit 32 [] := fun h => same (by rw [← h, fit_bytes (by simp [length])])
    simp only [indicator_of_not same, Rat.zero_add, play_ask, play_done, randomStreams, update_other _ _ other,
      bind_assoc, pure_bind, List.nil_append, List.length_nil, Nat.sub_zero]
    refine Rat.le_trans ((randomBytes_length 32).mean_mono fun z length => ?_) (Pr_randomBytes_le 32 (y.drop 128))
    simp [List.take_of_length_le (Nat.le_of_eq length)]

theorem exposed_broken : 1 - 1 / 2 ^ 255 ≤ advantage (fexpReal replay exposed) (fexpIdeal replay) :=
  le_advantage replay_exposed replay_ideal

end Security.FExp
