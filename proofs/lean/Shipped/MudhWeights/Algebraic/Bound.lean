import Shipped.MudhWeights.Algebraic.Simulation

/-! # The algebraic bound: the weights seldom cancel, and a right guess is picked once in `Q` times -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes
open Security.Dist (mean_mul mean_add mean_sub mean_const mean_swap mean_congr mean_mono mean_bind mean_pure mean_div always_bind always_pure)

variable [Curve25519] [Algebra] {N Q : Nat} {A : Attacker N} {p : Rat}

theorem picked [Division] (c : Setting) (x y : Pair) (asks : (A c.publics).Asks (·.length ≤ Q)) :
    Pr (run c.oracle (A c.publics) {}) (fun last => ∃ guess ∈ last.2.guesses, Right x y guess) ≤ Q * Pr (c.pick Q A) (Right x y) := by
  have few : (run c.oracle (A c.publics) {}).Always (·.2.guesses.length ≤ Q) := by
    refine count_le (count := fun view : View => view.guesses.length) (n := Q) ?_ (asks.mono (by simp))
    rintro (_ | _) view
    · exact always_pure.2 (Nat.le_succ _)
    · exact always_bind fun _ => always_bind fun _ => always_pure.2 (Nat.le_refl _)
  simp only [Setting.pick, Pr, mean_bind, mean_pure]
  rw [← mean_mul]
  refine few.mean_mono fun last few => ?_
  rw [← sum_below]
  by_cases found : ∃ guess ∈ last.2.guesses, Right x y guess
  · rw [indicator_of found]
    obtain ⟨_, member, right⟩ := found
    obtain ⟨k, within, rfl⟩ := List.getElem_of_mem member
    refine Rat.le_trans ?_ (le_sumOver (x := k) (fun _ _ => indicator_nonneg _) (List.mem_range.2 (by omega)))
    rw [← List.getElem_eq_getD (h := within), indicator_of right]
    exact Rat.le_refl
  · exact indicator_of_not found ▸ sumOver_nonneg fun _ _ => indicator_nonneg _

theorem solved [Division] [Kems] (codecs : Codecs) (source : Dist Pair) :
    (source.mean fun x => source.mean fun y => Pr (probe source N Q A x.1.«public» y.1.«public») (Right x y)) ≤
      cdhChance source (toCdh source N Q A) + 2 * squareChance source (toSquare source N Q A) := by
  refine Rat.le_trans (mean_mono _ fun x => mean_mono _ fun y => Rat.le_trans (Pr_mono fun _ => right_solves codecs x y)
    (Rat.le_trans Pr_or (Rat.add_le_add_left.2 Pr_or))) ?_
  simp only [cdhChance, squareChance, toCdh, toSquare, Pr_bind, mean_coin, Bool.false_eq_true, if_true, if_false, Pr_map, mean_add, mean_div]
  rw [mean_swap source source fun x y => Pr _ fun guess => solveYY x.1.«public» y.1.«public» x.1.logarithm guess = _]
  grind only

theorem bad_rare [Division] (c : Setting) (x y : Pair) (asks : (A c.publics).Asks (·.length ≤ Q)) (rare : Spread p) :
    Pr (run c.oracle (A c.publics) {}) (c.Bad x y ·.2) ≤ Q * (Pr (c.pick Q A) (Right x y) + p) := by
  rw [Rat.mul_add, Rat.add_comm]
  exact Rat.le_trans Pr_or (Rat.le_trans (Rat.add_le_add_right.2 (cancelled_rare rare c asks)) (Rat.add_le_add_left.2 (picked c x y asks)))

theorem bound [Division] [Kems] [Logarithm] (codecs : Codecs) : AlgebraicBound toCdh toSquare := by
  intro source N Q A p asks rare
  refine Rat.le_trans (advantage_le_bad source A Setting.oracle {} (fun c x y => c.Bad x y)
    (fun x y _ queries tables view => Describes x y tables.1 view.entries ∧ Agree x y view.entries (sessions queries) tables.2 view.table)
    (fun _ _ _ => ⟨fun _ => ⟨rfl, nofun⟩, fun _ _ _ => .inl rfl, fun _ _ _ => .inl rfl⟩) (fun c _ _ => bad_stays c)
    fun _ _ _ _ _ => answers_alike codecs) ?_
  rw [Rat.mul_assoc _ Q]
  refine Rat.mul_le_mul_of_nonneg_left (Rat.le_trans (overSettings_le (g := fun c x y => Q * (Pr (c.pick Q A) (Right x y) + p))
    fun x y _ _ _ => bad_rare _ x y (asks _) rare) ?_) (twice_square_nonneg N)
  simp only [overSettings, mean_mul, mean_add, mean_const]
  exact Rat.mul_le_mul_of_nonneg_left (Rat.add_le_add_right.2 (solved codecs source)) Rat.natCast_nonneg

end Shipped.MudhWeights
