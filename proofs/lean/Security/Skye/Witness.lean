import Security.DExt.Sources
import Security.FExp.Log

/-! A function in X25519's place and an adaptive adversary that meet every premise of Skye's bound. -/

namespace Security.Skye
open Dist

/-- The XOR of the secret key and the point. It is of no use against DDH. -/
def toy : Dh := fun k u => ⟨(List.range 32).map fun i => k.bytes.getD i 0 ^^^ u.bytes.getD i 0, by simp⟩

theorem toy_agrees : toy.Agrees := fun a b => by
  simp only [Dh.publicKey, toy, Sized.mk.injEq]
  refine List.map_congr_left fun i hi => ?_
  have := List.mem_range.1 hi
  simp [this, ← BitVec.xor_assoc, BitVec.xor_comm (a.bytes[i]?.getD _)]

/-- The public key of the secret key with these bytes. -/
private def publicOf (x : Bytes) : Bytes := (List.range 32).map fun i => x.getD i 0 ^^^ [9].getD i 0

private theorem toy_fresh : toy.fresh = publicOf <$> randomBytes 32 := by
  simp only [Dh.fresh, secretKey, bind_pure_comp, Functor.map_map]
  refine congrArg (· <$> _) (funext fun x => List.map_congr_left fun i hi => ?_)
  simp [fit, List.mem_range.1 hi]

theorem toy_good {w : Nat} (narrow : w ≤ 248) : GoodSample w 0 toy.fresh := by
  have same x : sampleBits w (publicOf x) = sampleBits w x := List.map_congr_left fun t ht => by
    have := List.mem_range.1 ht
    simp [publicOf, show t / 8 + 1 < 32 by omega, Nat.add_comm 1]
  simpa only [GoodSample, toy_fresh, Functor.map_map, same] using DExt.uniform_good narrow

theorem toy_rare (sample : Bytes) : Pr toy.fresh (· = sample) ≤ 1 / 2 ^ 256 := by
  refine Rat.le_trans ?_ (Pr_randomBytes_le 32 (publicOf sample))
  rw [toy_fresh, Pr_map]
  refine (randomBytes_length 32).mean_mono fun x length => ?_
  have : publicOf (publicOf x) = x := List.ext_getElem (by simp [publicOf, length]) fun i _ hi => by
    simp [publicOf, hi, length ▸ hi, BitVec.xor_assoc]
  grind [indicator]

/-- Asks for 224 bytes, takes the first 32 as its challenge's context, and bets on a refusal. -/
def curious : CcsAdversary := fun _ =>
  .ask ⟨false, fit 32 [], 224⟩ fun key => .ask ⟨true, fit 32 (key.getD [1#8]), 96⟩ fun answer => .done answer.isNone

theorem curious_within (publics : List Point) : (challenged (curious publics)).Asks (Within 2 1) := by
  have long : calls 224 = 1 := rfl
  have one (a : Sized 32) : Within 2 1 [(a, 224)] := by
    simp [Within, contexts, callsOn, List.eraseDups_cons, long]; grind
  have two (a b : Sized 32) : Within 2 1 [(a, 224), (b, 96)] := within_two a b long rfl
  refine always_of_forall fun real key => ?_
  by_cases same : fit 32 [] = fit 32 (key.getD [1#8])
  · simpa [Adversary.via, challenger, Adversary.Asks, Adversary.bind, ← same] using one _
  · cases real <;> simp [Adversary.via, challenger, Adversary.Asks, Adversary.bind, same, two, always_of_forall]

theorem premises_met : toy.Agrees ∧ (∀ sample, Pr toy.fresh (· = sample) ≤ 1 / 2 ^ 256) ∧
    GoodSample 64 0 toy.fresh ∧ GoodSample 43 0 toy.fresh ∧ ∀ publics, (challenged (curious publics)).Asks (Within 2 1) :=
  ⟨toy_agrees, toy_rare, toy_good (by omega), toy_good (by omega), curious_within⟩

end Security.Skye
