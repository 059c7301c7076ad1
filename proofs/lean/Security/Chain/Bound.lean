import Security.Chain.Step
import Security.Probability.Oracles
import Security.Probability.Uniform

/-! The chain's bound, by a hybrid over its steps. -/

namespace Security.Chain
open Dist

variable {α : Type}

/-- Plays the game with step `j` taken by the oracle. The message keys before it are random, and the steps after it
real. -/
def atStep (n j : Nat) (A : Dist ChainAttack) : PrfAdversary Bool :=
  .draw A fun attack => .draw ((randomBytes 80).times j) fun before =>
    .ask (context attack.id (attack.first + .ofNat 64 j)) fun y =>
      let later := chainKeys attack.id (kept y).1 (attack.first + .ofNat 64 j + 1) (n - (j + 1))
      .draw (attack.test (before ++ (kept y).2 :: later.1) later.2) .done

/-- The step is chosen at random. -/
def reduction (n : Nat) (A : Dist ChainAttack) : PrfAdversary Bool := .draw (below n) (atStep n · A)

/-- The game in which the chain starts at step `j`, after `j` random message keys. -/
def mixed (n : Nat) (A : Dist ChainAttack) (j : Nat) : Dist Bool := do
  let attack ← A
  let before ← (randomBytes 80).times j
  let later := chainKeys attack.id (← randomBytes 16) (attack.first + .ofNat 64 j) (n - j)
  attack.test (before ++ later.1) later.2

theorem kept_random (rest : Bytes → Bytes → Dist α) :
    (randomBytes 128 >>= fun y => rest (kept y).1 (kept y).2) =
      randomBytes 80 >>= fun message => randomBytes 16 >>= fun key => rest key message := by
  rw [randomBytes_add 32 96, randomBytes_add 16 80, bind_swap (randomBytes 80)]
  simp only [bind_assoc, pure_bind]
  refine ((randomBytes_length 32).bind_congr fun seed long => ?_).trans (bind_const ..)
  refine (randomBytes_length 16).bind_congr fun key length => bind_congr fun message => ?_
  rw [kept, ← List.drop_drop (i := 16) (j := 32), List.drop_left' long, List.take_left' length, List.drop_left' length]

theorem atStep_real {n j : Nat} (A : Dist ChainAttack) (inside : j < n) : prfReal (atStep n j A) = mixed n A j := by
  simp only [prfReal, atStep, mixed, play_draw, play_ask, play_done, function, pure_bind, bind_pure,
    show n - j = n - (j + 1) + 1 by omega, chainKeys, step_eq]
  rw [bind_swap]
  exact bind_congr fun _ => bind_swap ..

theorem atStep_ideal (n j : Nat) (A : Dist ChainAttack) : prfIdeal (atStep n j A) = mixed n A (j + 1) := by
  rw [mixed, times_add _ j 1]
  simp only [prfIdeal, atStep, play_draw, play_ask, play_done, randomFunction, bind_assoc, pure_bind, bind_pure,
    times, List.append_assoc, List.singleton_append, BitVec.ofNat_add, ← BitVec.add_assoc]
  exact bind_congr fun attack => bind_congr fun before => kept_random fun key message =>
    let later := chainKeys attack.id key (attack.first + .ofNat 64 j + 1) (n - (j + 1))
    attack.test (before ++ message :: later.1) later.2

theorem bound : ChainPrg reduction := fun n A => by
  refine ⟨?_, always_of_forall fun _ => always_of_forall fun _ => always_of_forall fun _ _ =>
    always_of_forall fun _ => rfl⟩
  have first : chainReal n A = mixed n A 0 := by simp [chainReal, mixed, times]
  have last : chainIdeal n A = mixed n A n := by simp [chainIdeal, mixed, chainKeys]
  rw [first, last]
  obtain rfl | positive := n.eq_zero_or_pos
  · simp
  rw [hybrid (mixed n A) positive fun j inside => ⟨atStep_real A inside, atStep_ideal n j A⟩, prfAdvantage, prfReal]
  simp only [reduction, play_draw]
  rw [bind_swap (randomBytes 16)]; rfl

end Security.Chain
