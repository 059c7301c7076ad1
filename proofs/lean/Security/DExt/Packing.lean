import Security.DExt.Instances
import Security.DExt.Uniform

/-! Uniform bits pack into uniform bytes. -/

namespace Security.DExt
open Dist

theorem sumOver_pairs (n : Nat) (f : Nat → Rat) :
    sumOver (List.range (2 * n)) f = sumOver (List.range n) fun i => f (2 * i) + f (1 + 2 * i) := by
  induction n with
  | zero => rfl
  | succ n ih => simp [Nat.mul_succ, List.range_succ, sumOver_append, ih]; grind

theorem number_randomBits (n : Nat) : number <$> randomBits n = below (2 ^ n) := by
  induction n with
  | zero => ext f; simp [randomBits, times, number, mean_below]; grind
  | succ n ih =>
    ext f
    have := congrArg (·.mean fun i => f (2 * i) + f (1 + 2 * i)) ih
    simp only [mean_map, mean_below (Nat.two_pow_pos _)] at this
    rw [mean_map, mean_randomBits_succ, mean_below (Nat.two_pow_pos _), Nat.pow_succ', sumOver_pairs, mean_div]
    simp only [number, Bool.toNat_false, Bool.toNat_true, Nat.zero_add]
    rw [this]
    simp only [Rat.natCast_mul, Rat.div_def, Rat.inv_mul_rev, Rat.mul_assoc]; rfl

theorem pack_randomBits (n : Nat) : pack n <$> randomBits (8 * n) = randomBytes n := by
  induction n with
  | zero => simp [randomBits, times, pack]
  | succ n ih =>
    have byte : randomByte = .ofNat 8 <$> number <$> randomBits 8 := by
      rw [number_randomBits, randomByte]; simp
    rw [randomBytes_succ, ← ih, byte, Nat.mul_succ, Nat.add_comm (8 * n), randomBits, times_add]
    simp only [map_bind, bind_map_left, map_pure]
    exact (randomBits_length 8).bind_congr fun x hx => by simp [pack, randomBits, hx]

end Security.DExt
