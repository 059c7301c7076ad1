import Security.Skye.Expansion
import Security.Skye.Witness

/-! Two slips in Skye, and adversaries that win its game against them. -/

namespace Security.Skye
open Dist

/-- Skye, but the search for a repeat also compares each sample with itself. -/
def selfComparing : Kdf := fun samples query =>
  if (List.range samples.length).any fun i => (List.range (i + 1)).any fun j => samples.getD j [] == samples.getD i []
  then none else skye samples query

theorem selfComparing_refuses (samples : List Bytes) (query : Sized 32 × Nat) : selfComparing samples query = none := by
  cases samples with
  | nil => rfl
  | cons => exact if_pos (List.any_eq_true.2 ⟨0, by simp⟩)

theorem curious_wins (v : Nat) (handshake : List Point × List Bytes) : ccs selfComparing v curious handshake = pure true := by
  have other : fit 32 [] ≠ fit 32 [1#8] := by decide
  rw [ccs, challenged, play_draw, ← coin.bind_const (pure true)]
  refine bind_congr fun real => ?_
  cases real <;> simp [curious, Adversary.via, challenger, function, selfComparing_refuses, other]

/-- Against an oracle that never refuses, `curious` learns nothing. -/
theorem curious_blind {σ : Type} (dh : Dh) (O : Oracle σ (Sized 32 × Nat) Bytes) (s : σ) :
    Pr (play O (toFExp dh curious) s) (· = true) = 1 / 2 := by
  rw [toFExp, play_draw, Pr_bind]
  refine (mean_congr _ fun handshake => ?_).trans (mean_const ..)
  rw [play_via]
  refine blind_guess ?_
  simp only [curious, Adversary.via, challenger, List.not_mem_nil, false_and, exists_false, if_false, Bool.false_eq_true,
    Adversary.ask_bind, Adversary.done_bind, play_ask]
  refine bind_congr fun key => ?_
  split <;> simp [compose, forward, run]

/-- The bound is false of it, whatever the reduction from FExp to ButterKnife answers. -/
theorem selfComparing_broken {σ : Type} (answer : Sized 32 × Nat → σ → PrfAdversary (Bytes × σ)) (start : σ) :
    ¬SkyeCcs selfComparing (toDdh selfComparing) fun dh A => (toFExp dh A).via answer start := fun bound => by
  have claimed := ((bound toy curious 2 1 curious_within).2 0 _ toy_agrees toy_rare).1 (toy_good (by omega))
  have wins : ccsAdvantage toy selfComparing 3 curious = 1 := by
    simp [ccsAdvantage, funext (curious_wins 3)]; decide +kernel
  have ddh : ddhAdvantage toy (toDdh selfComparing toy 3 curious) = 0 := by
    simp [ddhAdvantage, ddh, toDdh, curious_wins]
  have prf : prfAdvantage ((toFExp toy curious).via answer start) = 0 := by
    simp [prfAdvantage, advantage, prfReal, prfIdeal, Pr_bind, play_via, curious_blind, Rat.sub_self]
  simp only [wins, ddh, prf] at claimed
  exact absurd claimed (by decide +kernel)

/-- Skye, but the context never reaches FExp. -/
def contextFree : Kdf := fun samples query => skye samples (fit 32 [], query.2)

/-- Asks for one key, and bets that the challenge under another context repeats it. -/
def comparing : CcsAdversary := fun _ =>
  .ask ⟨false, fit 32 [], 16⟩ fun key => .ask ⟨true, fit 32 [1], 16⟩ fun answer => .done (answer == key)

theorem contextFree_broken (dh : Dh) (v : Nat) : 1 - 1 / 2 ^ 128 ≤ ccsAdvantage dh contextFree v comparing := by
  have other : fit 32 [] ≠ fit 32 [1#8] := by decide
  have guessed (key : Option Bytes) : Pr (randomBytes 16) (some · = key) ≤ 1 / 2 ^ 128 :=
    Rat.le_trans (Pr_mono (by grind)) (Pr_randomBytes_le 16 (key.getD []))
  have wins : 1 - 1 / 2 ^ 128 / 2 ≤ Pr (x3dh dh >>= ccs contextFree v comparing) (· = true) := by
    rw [Pr_bind]
    refine le_mean _ fun handshake => ?_
    have := guessed (skye (handshake.2.take v) (fit 32 [], 16))
    rw [ccs, challenged, play_draw, Pr_bind, mean_coin]
    simp [comparing, Adversary.via, challenger, function, contextFree, other, Pr_not]
    grind
  refine Rat.le_trans ?_ (le_abs _)
  grind

end Security.Skye
