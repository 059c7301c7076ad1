import Security.DExt.Sources

/-! DExt's bound is false of an extractor without the XORs, and false with the paper's constant. -/

namespace Security.DExt
open Dist Spec

/-- `lsb_64(D1) ‖ lsb_64(D3)`: `dext3` with the middle sample left out. -/
def unmixed (a _ c : Bytes) : Bytes := dext3 a (List.replicate 32 0) c

theorem unmixed_head (b c : Bytes) : (unmixed (List.replicate 32 0) b c).head? = some 0 := by
  have zero : lsb (List.replicate 32 0) 64 = 0 := by decide
  rw [unmixed, dext3, zero, u128_to_be_bytes, List.range_succ_eq_map]
  refine congrArg some (BitVec.eq_of_getLsbD_eq fun t _ => ?_)
  simp [getLsbD_lsb _ (Nat.le_refl 64), -List.getD_eq_getElem?_getD, getD_sampleBits]; omega

/-- On faulty sources its first byte is zero at least 16 times in 256, where the bound allows 1 + 6. -/
theorem unmixed_broken : ¬DExtBound dext unmixed dext4 := fun bound => by
  have near := bound.three faulty faulty faulty (1 / 16) (by simpa using faulty_good (by omega)) (·.head? = some 0)
  have ideal : Pr (randomBytes 16) (·.head? = some 0) = 1 / 256 := by
    rw [← Pr_randomByte_eq 0, randomBytes_succ]; simp [Pr]
  let hit a := Pr (do return unmixed a (← faulty) (← faulty)) (·.head? = some 0)
  have zero : hit (List.replicate 32 0) = 1 :=
    always_bind fun b => always_bind fun c => always_pure.2 (unmixed_head b c)
  have others : 0 ≤ (randomBytes 32).mean hit := le_mean _ fun _ => Pr_nonneg
  rw [ideal, Pr_bind, mean_faulty hit, zero, abs_le] at near
  grind

/-- Two uniform bits, with `10` replaced by `00`. -/
def skewed : Dist (List Bool) := (fun x => if x = [true, false] then [false, false] else x) <$> randomBits 2

theorem skewed_good : skewed.Always (·.length = 2) ∧ skewed.Near (randomBits 2) (1 / 4) := by
  refine ⟨always_map.2 ((randomBits_length 2).mono (by grind)), ?_⟩
  have := near_unless (d := randomBits 2) (f := fun x => if x = [true, false] then [false, false] else x) (g := id)
    (bad := (· = [true, false])) (always_of_forall fun _ h => if_neg h)
  rw [id_map] at this
  exact this.mono (by simp [Pr, randomBits, times, mean_coin]; grind)

theorem Pr_decide {α : Type} (d : Dist α) (event : α → Bool) :
    Pr d (event · = true) = d.mean fun a => if event a then 1 else 0 := d.mean_congr (by grind [indicator])

/-- The paper's Theorem 5.1 gives `(b/2)·(2ε)^c`, which is `1/4` here. The two blocks share the middle sample. That
neither is `10`, and that they are equal or one is `00`, holds for 7 of the 16 outputs and for 46 of the 64 inputs. -/
theorem paper_bound_false (δ : Rat)
    (near : Dist.Near (do return dext (← independent [skewed, skewed, skewed]) 2 2 [0, 1, 2, 3]) (some <$> randomBits 4) δ) :
    9 / 32 ≤ δ := by
  have := near fun output =>
    let y := (output.getD []).take 2; let z := (output.getD []).drop 2
    decide (y ≠ [true, false] ∧ z ≠ [true, false] ∧ (y = z ∨ y = [false, false] ∨ z = [false, false])) = true
  rw [Pr_decide, Pr_decide] at this
  exact Rat.le_trans (by decide +kernel) this

end Security.DExt
