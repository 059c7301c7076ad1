import Security.Probability.Always

/-! Uniform numbers and bytes, and the hybrid argument. -/

namespace Security

open Dist

variable {α β : Type} {n : Nat}

theorem mean_below (positive : 0 < n) (f : Nat → Rat) : (below n).mean f = sumOver (List.range n) f / n := by
  simp only [below, Nat.sub_add_cancel positive]

theorem below_lt (positive : 0 < n) : (below n).Always (· < n) := by
  have : (0 : Rat) < n := Rat.natCast_pos.2 positive
  rw [Always, Pr, mean_below positive, sumOver_congr fun i h => indicator_of (List.mem_range.1 h)]
  simp; grind

theorem Pr_below_eq {i : Nat} (h : i < n) : Pr (below n) (· = i) = 1 / n := by
  rw [Pr, mean_below (by omega), sumOver_indicator_eq List.nodup_range, indicator_of (List.mem_range.2 h)]

theorem mean_coin (f : Bool → Rat) : coin.mean f = (f false + f true) / 2 := by
  simp [coin, mean_below, List.range_succ, Rat.add_zero]

/-- The hybrid argument: a reduction that picks one of `n` steps at random gets an `n`th of the whole advantage. -/
theorem hybrid (game : Nat → Dist Bool) {real ideal : Nat → Dist Bool} (positive : 0 < n)
    (steps : ∀ i < n, real i = game i ∧ ideal i = game (i + 1)) :
    advantage (game 0) (game n) = n * advantage (below n >>= real) (below n >>= ideal) := by
  have : (0 : Rat) < n := Rat.natCast_pos.2 positive
  rw [(below_lt positive).bind_congr fun i h => (steps i h).1, (below_lt positive).bind_congr fun i h => (steps i h).2]
  simp only [advantage, Pr_bind, ← mean_sub]
  rw [mean_below positive, sumOver_telescope fun i => Pr (game i) (· = true), ← abs_mul_of_nonneg Rat.natCast_nonneg]
  congr 1; grind

/-- A test that always passes in one game, and seldom in the other. -/
theorem le_advantage {real ideal : Dist Bool} {p : Rat} (sure : real.Always (· = true)) (rare : Pr ideal (· = true) ≤ p) :
    1 - p ≤ advantage real ideal :=
  Rat.le_trans (by rw [sure]; grind) (le_abs _)

theorem Dist.times_add (d : Dist α) (m n : Nat) :
    d.times (m + n) = do let a ← d.times m; let b ← d.times n; return a ++ b := by
  induction m with
  | zero => simp [times]
  | succ m ih => rw [Nat.add_right_comm]; simp [times, ih]

theorem Dist.times_length (d : Dist α) (n : Nat) : (d.times n).Always (·.length = n) := by
  induction n with
  | zero => simp [times]
  | succ n ih => exact always_bind fun _ => ih.bind (by simp)

/-- One uniform byte. -/
def randomByte : Dist (BitVec 8) := do return .ofNat 8 (← below 256)

theorem randomBytes_eq (n : Nat) : randomBytes n = randomByte.times n := by rw [randomBytes, randomByte]

@[simp] theorem randomBytes_zero : randomBytes 0 = pure [] := randomBytes_eq 0

theorem randomBytes_succ (n : Nat) : randomBytes (n + 1) = do return (← randomByte) :: (← randomBytes n) := by
  simp only [randomBytes_eq, times]

theorem randomBytes_add (m n : Nat) :
    randomBytes (m + n) = do let a ← randomBytes m; let b ← randomBytes n; return a ++ b := by
  simp only [randomBytes_eq, times_add]

theorem randomBytes_length (n : Nat) : (randomBytes n).Always (·.length = n) :=
  randomBytes_eq n ▸ times_length _ n

theorem take_randomBytes (m n : Nat) : List.take m <$> randomBytes (m + n) = randomBytes m := by
  simp only [randomBytes_add, map_bind, map_pure]
  exact ((randomBytes_length m).bind_congr fun a length => by simp [List.take_left' length]).trans (bind_pure _)

theorem Pr_randomByte_eq (b : BitVec 8) : Pr randomByte (· = b) = 1 / 256 := by
  refine Eq.trans ?_ (Pr_below_eq b.isLt)
  simp only [randomByte, Pr, mean_bind, mean_pure]
  exact (below_lt (by decide)).mean_congr fun i h => by simp [← BitVec.toNat_inj, Nat.mod_eq_of_lt h]

attribute [irreducible] randomByte

theorem Pr_randomBytes_eq (x : Bytes) : Pr (randomBytes x.length) (· = x) = 1 / 2 ^ (8 * x.length) := by
  induction x with
  | nil => simp; grind
  | cons b x ih =>
    have split (c : BitVec 8) (y : Bytes) : indicator (c :: y = b :: x) = indicator (c = b) * indicator (y = x) := by
      grind [indicator]
    have first := Pr_randomByte_eq b
    simp only [Pr, List.length_cons, randomBytes_succ, mean_bind, mean_pure, split, mean_mul] at ih first ⊢
    simp only [Rat.mul_comm (indicator _), mean_mul]
    rw [ih, first, Nat.mul_succ, Lean.Grind.Semiring.pow_add]
    simp only [Rat.div_def, Rat.inv_mul_rev]
    grind

/-- No guess at `n` uniform bytes is right more often than this. -/
theorem Pr_randomBytes_le (n : Nat) (x : Bytes) : Pr (randomBytes n) (· = x) ≤ 1 / 2 ^ (8 * n) := by
  by_cases h : x.length = n
  · subst h; exact Pr_randomBytes_eq x ▸ Rat.le_refl
  · refine (randomBytes_length n).mean_le fun y hy => ?_
    rw [indicator_of_not (by grind)]
    simpa [Rat.div_def] using Rat.le_of_lt (Rat.inv_pos.2 (two_pow_pos _))

end Security
