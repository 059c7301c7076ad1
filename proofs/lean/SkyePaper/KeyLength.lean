import Security.DExt.Bound
import SkyePaper.Statements

/-! Corollary 5.2.1 as it holds, and sources on which the paper's form fails at the sizes that it takes for X25519. -/

namespace SkyePaper
open Security Security.DExt Dist

private theorem power_le {x a b : Rat} (square : 0 ≤ x ^ 2) (pos : 0 < b) (le : x ^ 2 * b ≤ a) (c : Nat) :
    0 ≤ (x ^ c) ^ 2 * b ^ c ∧ (x ^ c) ^ 2 * b ^ c ≤ a ^ c := by
  induction c with
  | zero => simp; grind
  | succ c ih =>
    have base := Rat.mul_nonneg square (Rat.le_of_lt pos)
    rw [show (x ^ (c + 1)) ^ 2 * b ^ (c + 1) = (x ^ c) ^ 2 * b ^ c * (x ^ 2 * b) by grind, Rat.pow_succ a]
    exact ⟨Rat.mul_nonneg ih.1 base, Rat.le_trans (Rat.mul_le_mul_of_nonneg_left le ih.1)
      (Rat.mul_le_mul_of_nonneg_right ih.2 (Rat.le_trans base le))⟩

private theorem le_inverse {ε a b factor scale : Rat} {c : Nat} (nonneg : 0 ≤ ε) (pos : 0 < b) (large : 0 < scale)
    (count : 0 ≤ factor) (cited : ε ^ 2 ≤ a / b) (fits : (factor * scale) ^ 2 * (a * 4) ^ c ≤ 4 * b ^ c) :
    factor * (2 * ε) ^ c / 2 ≤ 1 / scale := by
  have cited := Rat.mul_le_mul_of_nonneg_right cited (Rat.le_of_lt pos)
  rw [Rat.div_mul_cancel (by grind)] at cited
  have power := (power_le (x := 2 * ε) (a := a * 4) (Rat.pow_nonneg (by grind)) pos (by grind) c).2
  have := Rat.le_trans (Rat.mul_le_mul_of_nonneg_left power (Rat.pow_nonneg (Rat.mul_nonneg count (Rat.le_of_lt large)))) fits
  generalize (2 * ε) ^ c = x at *
  have square : (factor * scale * x) ^ 2 ≤ 4 := Rat.le_of_mul_le_mul_right (c := b ^ c) (by grind) (Rat.pow_pos pos)
  have root : factor * scale * x ≤ 2 := Rat.not_lt.1 fun more => by
    have := Rat.mul_pos (a := factor * scale * x - 2) (b := factor * scale * x + 2) (by grind) (by grind)
    grind
  refine Rat.le_of_mul_le_mul_right (c := scale) ?_ large
  rw [Rat.div_mul_cancel (a := 1) (by grind)]; grind

theorem corollary (dropped : Nat) : Corollary dropped (8 + dropped) binomial := by
  intro ℓp ℓq c w e sources kept pos few ⟨ε, cited, good⟩ keeps fits
  refine (bound.generic sources _ w c kept ε rfl pos few good keeps.1 keeps.2).mono
    (le_inverse (good sources[c] (List.getElem_mem few)).2.nonneg (two_pow_pos _) (two_pow_pos _) Rat.natCast_nonneg cited ?_)
  rw [Fits, show w + ℓp + (8 + dropped) = w + dropped + ℓp + 6 + 2 by omega, Nat.pow_add 2 _ 2, ← Nat.mul_assoc ℓp] at fits
  simpa using Rat.natCast_le_natCast.2 fits

/-- `w + 1` uniform bits, but one time in `n` the first is cleared. -/
def tilted (n w : Nat) : Dist (List Bool) := do
  if (← below n) = 0 then (false :: ·) <$> randomBits w else randomBits (w + 1)

theorem mean_tilted {n : Nat} (pos : 0 < n) (w : Nat) (f : List Bool → Rat) :
    (tilted n w).mean f = (1 / 2 + 1 / (2 * n)) * (randomBits w).mean (fun x => f (false :: x))
      + (1 / 2 - 1 / (2 * n)) * (randomBits w).mean fun x => f (true :: x) := by
  have : (0 : Rat) < n := Rat.natCast_pos.2 pos
  rw [tilted, mean_bind, mean_below pos]
  obtain _ | n := n
  · omega
  rw [List.range_succ_eq_map, sumOver_cons, sumOver_map]
  simp only [Nat.succ_ne_zero, if_false, if_true, sumOver_const, mean_map, mean_randomBits_succ, mean_div, mean_add,
    List.length_range, Rat.natCast_add, Rat.natCast_ofNat] at this ⊢
  grind

theorem tilted_length (n w : Nat) : (tilted n w).Always (·.length = w + 1) := always_bind fun i => by
  split
  · simpa using randomBits_length w
  · exact randomBits_length _

theorem tilted_cited {n w ℓp ℓq low : Nat} (pos : 0 < n)
    (small : (1 / (2 * n) : Rat) ^ 2 ≤ (ℓp * 2 ^ (low + ℓp + 6) : Nat) / 2 ^ (2 * ℓq)) (v : Nat) :
    Cited ℓp ℓq low (w + 1) (.replicate v (tilted n w)) := by
  refine ⟨_, small, fun d member => List.eq_of_mem_replicate member ▸ ⟨tilted_length n w, fun event => ?_⟩⟩
  have : (0 : Rat) < n := Rat.natCast_pos.2 pos
  have bias : (0 : Rat) ≤ 1 / (2 * n) := by simpa [Rat.div_def] using Rat.le_of_lt (Rat.inv_pos.2 (by grind : (0 : Rat) < 2 * n))
  have lower b := Rat.mul_nonneg bias (@Pr_nonneg _ (randomBits w) fun x => event (b :: x))
  have upper b := Rat.mul_le_mul_of_nonneg_left (@Pr_le_one _ (randomBits w) fun x => event (b :: x)) bias
  have := lower true; have := lower false; have := upper true; have := upper false
  clear lower upper small
  simp only [Pr, mean_tilted pos, mean_randomBits_succ, mean_div, mean_add, abs_le] at *
  generalize (1 / (2 * n) : Rat) = ε at *
  grind

/-- The first bit of the output is clear too often, by twice the square of the bias. -/
theorem tilted_far {n w k e : Nat} (pos : 0 < n) (fits : k < 2 * (w + 1))
    (near : Extracts (.replicate 3 (tilted n w)) (w + 1) 2 (List.range (k + 1)) e) :
    (2 * (1 / (2 * n)) ^ 2 : Rat) ≤ 1 / 2 ^ e := by
  have sized : (independent (.replicate 3 (tilted n w))).Always fun xs => xs.length = 3 ∧ ∀ x ∈ xs, x.length = w + 1 :=
    (independent_always _ (fun _ x => x.length = w + 1) fun _ _ => by rw [List.getElem_replicate]; exact tilted_length n w).mono
      fun _ h => ⟨h.1, List.forall_mem_iff_forall_getElem.2 h.2⟩
  have := (abs_le.1 (near fun y => (y.getD []).head? = some false)).1
  rw [sized.bind_congr fun xs ⟨length, sized⟩ => congrArg pure <|
    dext_eq (by omega) (by omega) sized (by simp [length, Spec.div_ceil]; omega)] at this
  refine Rat.le_trans ?_ this
  simp [Pr, independent, mean_tilted pos, mean_randomBits_succ, keptBits, List.range_succ_eq_map, Spec.xor_of_group]
  generalize (1 / (2 * n) : Rat) = ε
  grind

/-- Three samples of 106 bits meet the paper's premises for X25519, and its 212 bits are not within `2^-128`. -/
theorem paper_corollary_false : Fits 256 252 6 (blocks 3 2) 2 106 128 ∧
    ∃ sources, sources.length = 3 ∧ Cited 256 252 106 106 sources ∧ ¬Extracts sources 106 2 (List.range 212) 128 :=
  ⟨by decide +kernel, .replicate 3 (tilted (2 ^ 63) 105), List.length_replicate, tilted_cited (by decide) (by decide +kernel) 3,
    fun near => absurd (tilted_far (k := 211) (by decide) (by decide) near) (by decide +kernel)⟩

/-- The same premises give 206 bits. -/
theorem paper_sizes_bits (sources : List (Dist (List Bool))) (three : sources.length = 3) (cited : Cited 256 252 103 103 sources) :
    Extracts sources 103 2 (List.range 206) 128 :=
  corollary 0 256 252 2 103 128 sources _ (by omega) (by omega) cited
    ⟨List.nodup_range, by simp [three, blocks, Spec.div_ceil]⟩ (by rw [three]; decide +kernel)

/-- With the lowest byte dropped, they give 190. -/
theorem x25519_bits (sources : List (Dist (List Bool))) (three : sources.length = 3) (cited : Cited 256 252 (95 + 8) 95 sources) :
    Extracts sources 95 2 (List.range 190) 128 :=
  corollary 8 256 252 2 95 128 sources _ (by omega) (by omega) cited
    ⟨List.nodup_range, by simp [three, blocks, Spec.div_ceil]⟩ (by rw [three]; decide +kernel)

theorem x25519_premise_met : Cited 256 252 (95 + 8) 95 (.replicate 3 (tilted (2 ^ 65) 94)) :=
  tilted_cited (by decide) (by decide +kernel) 3

end SkyePaper
