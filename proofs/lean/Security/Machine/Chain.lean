import Security.Chain.Bound
import Security.Machine.Simulation

/-! # The chain's machine code, by a hybrid over its steps

`atStep A k` answers the first `k` calls at random, puts its one query in the next, and computes the later ones itself.
With a random function for its oracle, it is `atStep A (k + 1)` with ButterKnife. -/

namespace Security.Machine.Chain
open Dist
open MachineCode (Meets arg)

variable {p : Cpu.Program}

/-- The tweak and the block of a step. -/
def input (call : Call p .chainStep) : Sized 32 := Security.Chain.context call.input (arg p.arch call.state 3)

/-- The rest of the game from a known chain key, with the specification in the code's place. -/
noncomputable def finish : ChainCaller p → Bytes → Dist Bool
  | .done guess, key => guess key
  | .draw d next, key => d >>= fun b => finish (next b) key
  | .ask call next, key =>
    let step := kept (butterknife key (input call))
    finish (next (call.ideal step.2)) step.1

noncomputable def atStep : ChainCaller p → Nat → PrfAdversary Bool
  | .done guess, _ => .draw (randomBytes 16 >>= guess) .done
  | .draw d next, k => .draw d fun b => atStep (next b) k
  | .ask call next, 0 => .ask (input call) fun y => .draw (finish (next (call.ideal (kept y).2)) (kept y).1) .done
  | .ask call next, k + 1 => .draw (randomBytes 80) fun message => atStep (next (call.ideal message)) k

noncomputable def reduction (n : Nat) (A : ChainCaller p) : PrfAdversary Bool := .draw (below n) (atStep A)

theorem real_eq (meets : Meets p .chain_step) (A : ChainCaller p) : chainReal A = randomBytes 16 >>= finish A :=
  (randomBytes_length 16).bind_congr fun key sized => by
    induction A generalizing key with
    | done => simp only [run, finish, pure_bind]
    | draw d next ih => simp only [run, finish, bind_assoc, ih _ key sized]
    | ask call next ih =>
      simp only [run, finish, pure_bind, call.real_chainStep meets sized, Security.Chain.step_eq, input]
      exact ih _ _ (by simp [kept])

theorem prfReal_draw {β : Type} (d : Dist β) (next : β → PrfAdversary Bool) :
    prfReal (.draw d next) = d >>= fun b => prfReal (next b) := by
  simp only [prfReal, play_draw]; exact bind_swap ..

theorem prfIdeal_draw {β : Type} (d : Dist β) (next : β → PrfAdversary Bool) :
    prfIdeal (.draw d next) = d >>= fun b => prfIdeal (next b) := rfl

theorem prfReal_done (guess : Bool) : prfReal (.done guess) = pure guess := by simp [prfReal]

theorem first (A : ChainCaller p) : prfReal (atStep A 0) = randomBytes 16 >>= finish A := by
  induction A with
  | done => simp only [atStep, prfReal_draw, prfReal_done, bind_pure]; rfl
  | draw d next ih => simp only [atStep, prfReal_draw, ih]; exact bind_swap ..
  | ask => simp only [atStep, prfReal, play_ask, play_draw, play_done, function, pure_bind, bind_pure]; rfl

theorem advance (A : ChainCaller p) (k : Nat) : prfIdeal (atStep A k) = prfReal (atStep A (k + 1)) := by
  induction A generalizing k with
  | done => simp only [atStep, prfReal_draw, prfReal_done]; rfl
  | draw d next ih => simp only [atStep, prfReal_draw, prfIdeal_draw, ih]
  | ask call next ih =>
    cases k with
    | succ k => simp only [atStep, prfReal_draw, prfIdeal_draw, ih]
    | zero =>
      simp only [atStep, prfReal_draw, first, prfIdeal, play_ask, play_draw, play_done, randomFunction, bind_assoc, pure_bind,
        bind_pure]
      exact Security.Chain.kept_random fun key message => finish (next (call.ideal message)) key

theorem asks_something {A : ChainCaller p} {allowed : List (Call p .chainStep) → Prop} (asks : A.Asks allowed) :
    ∃ calls, allowed calls :=
  (asks.always (O := function fun call => call.ideal []) (s := ())).exists

theorem last {A : ChainCaller p} {n : Nat} (asks : A.Asks (·.length ≤ n)) : prfReal (atStep A n) = chainIdeal A := by
  induction A generalizing n with
  | done => simp only [atStep, prfReal_draw, prfReal_done, bind_pure, chainIdeal, play_done, pure_bind]
  | draw d next ih =>
    simp only [atStep, prfReal_draw, chainIdeal, play_draw, bind_assoc]
    exact Always.bind_congr asks fun b => ih b
  | ask call next ih =>
    cases n with
    | zero => obtain ⟨_, long⟩ := asks_something (asks (call.ideal [])); cases long
    | succ n =>
      simp only [atStep, prfReal_draw, chainIdeal, play_ask, bind_assoc, pure_bind]
      exact bind_congr fun _ => ih _ ((asks _).mono fun _ => Nat.le_of_succ_le_succ)

theorem atStep_asks (A : ChainCaller p) (k : Nat) : (atStep A k).Asks (·.length ≤ 1) := by
  induction A generalizing k with
  | done => exact always_of_forall fun _ => Nat.zero_le _
  | draw d next ih => exact always_of_forall fun b => ih b k
  | ask call next ih =>
    cases k with
    | zero => exact fun _ => always_of_forall fun _ => Nat.le_refl _
    | succ k => exact always_of_forall fun _ => ih _ k

theorem secure (meets : Meets p .chain_step) : ChainSecure p reduction := by
  refine fun n A => ⟨fun asks => ?_, always_of_forall (atStep_asks A)⟩
  rw [real_eq meets, ← first, ← last asks]
  obtain rfl | positive := n.eq_zero_or_pos
  · simp
  rw [reduction, prfAdvantage, prfReal_draw, prfIdeal_draw]
  exact hybrid (fun k => prfReal (atStep A k)) positive fun k _ => ⟨rfl, advance A k⟩

end Security.Machine.Chain
