import Security.DExt.Packing

/-! Sources that meet the premises of DExt's bound: a uniform one, and a biased one. -/

namespace Security.DExt
open Dist

theorem sampleBits_pack {w n : Nat} (inside : 8 + w ≤ 8 * n) (bits : List Bool) :
    sampleBits w (pack n bits) = (List.range w).map fun t => bits.getD (8 + t) false := by
  refine List.map_congr_left fun t ht => ?_
  have := List.mem_range.1 ht
  have low : t % 8 < 8 := by omega
  rw [pack_eq, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_range (by omega), Option.map_some,
    Option.getD_some, BitVec.getLsbD_ofNat, testBit_number, List.getD_eq_getElem?_getD, List.getElem?_take_of_lt low,
    List.getElem?_drop, show 8 * (1 + t / 8) + t % 8 = 8 + t by omega]
  simp [low]

theorem sampleBits_randomBytes {w : Nat} (narrow : w ≤ 248) : sampleBits w <$> randomBytes 32 = randomBits w := by
  rw [← pack_randomBits, Functor.map_map, funext (sampleBits_pack (by omega))]
  rw [show 8 * 32 = 8 + (w + (248 - w)) by omega]
  ext f
  simp only [randomBits, times_add, mean_map, mean_bind, mean_pure]
  rw [← (coin.times 8).mean_const ((coin.times w).mean f)]
  refine (times_length _ 8).mean_congr fun low hlow => (times_length _ w).mean_congr fun x hx => ?_
  refine (mean_congr _ fun high => congrArg f ?_).trans (mean_const ..)
  exact List.ext_getElem (by simp [hx]) (by grind)

theorem uniform_good {w : Nat} (narrow : w ≤ 248) : GoodSample w 0 (randomBytes 32) := by
  rw [GoodSample, sampleBits_randomBytes narrow]; exact .refl _

/-- All zero one time in 16, and otherwise uniform. -/
def faulty : Dist Bytes := do if (← below 16) = 0 then pure (List.replicate 32 0) else randomBytes 32

theorem mean_faulty (f : Bytes → Rat) : faulty.mean f = (f (List.replicate 32 0) + 15 * (randomBytes 32).mean f) / 16 := by
  rw [faulty, mean_bind, mean_below (by omega), List.range_succ_eq_map, sumOver_cons, sumOver_map]
  simp

theorem faulty_good {w : Nat} (narrow : w ≤ 248) : GoodSample w (1 / 16) faulty := fun event => by
  have := @Pr_nonneg _ (randomBits w) event
  have := @Pr_le_one _ (randomBits w) event
  have uniform := congrArg (Pr · event) (sampleBits_randomBytes narrow)
  simp only [Pr, mean_map, mean_faulty, abs_le] at *
  grind [indicator]

end Security.DExt
