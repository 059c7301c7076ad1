import Security.Probability.Reductions
import Security.Probability.Uniform
import Security.Skye.Reductions

/-! `toFExp` against FExp plays Skye's game on a uniform key. Against random strings it wins half the time. -/

namespace Security.Skye
open Dist

variable {α Q R : Type}

theorem play_forward (f : Q → R) (A : Adversary Q (Option R) α) :
    play (function f) (A.via forward ()) () = play (function fun q => some (f q)) A () := by
  induction A <;> simp [Adversary.via, forward, function, *]

theorem asks_forward {A : Adversary Q (Option R) α} {allowed : List Q → Prop} (h : A.Asks allowed) :
    (A.via forward ()).Asks allowed := by
  induction A generalizing allowed with
  | done => exact h
  | draw d next ih => exact Always.mono h fun b => ih b
  | ask q next ih => exact fun r => ih (some r) (h _)

theorem toFExp_asks {A : CcsAdversary} {allowed : List (Sized 32 × Nat) → Prop} (dh : Dh)
    (h : ∀ publics, (challenged (A publics)).Asks allowed) : (toFExp dh A).Asks allowed :=
  always_of_forall fun _ => asks_forward (h _)

/-- The challenger asks no more, and for no longer keys, than its adversary. -/
theorem challenged_asks {A : Adversary CcsQuery (Option Bytes) Bool} {q n : Nat}
    (h : A.Asks fun log => log.length ≤ q ∧ ∀ query ∈ log, query.length ≤ n) :
    (challenged A).Asks fun log => log.length ≤ q ∧ ∀ query ∈ log, query.2 ≤ n := by
  refine always_of_forall fun real => Adversary.Asks.bind (h.simulated
    (fun log _ own => own.length ≤ log.length ∧ ∀ query ∈ own, ∃ asked ∈ log, asked.length = query.2) (by simp)
    (fun query log s own before => ?_) (by simp only [Adversary.pure_eq, Adversary.Asks]; grind))
  rw [challenger]; split
  · simp only [Adversary.Ends]; grind
  · intro key; dsimp only; split
    · exact always_of_forall fun _ => by simp only [Adversary.Ends]; grind
    · simp only [Adversary.Ends]; grind

/-- Skye's game, given what extraction gave. -/
def keyed (dh : Dh) (A : CcsAdversary) (key : Except Spec.Refusal Bytes) : Dist Bool := do
  play (function fun (γ, n) => (key.bind fun key => .ok (Spec.fexp key γ.bytes n)).toOption) (challenged (A (← x3dh dh).1)) ()

theorem toFExp_real (dh : Dh) (A : CcsAdversary) : fexpReal (toFExp dh A) = .ok <$> randomBytes 16 >>= keyed dh A := by
  simp only [fexpReal, toFExp, play_draw, play_forward, bind_map_left]; rfl

/-- The two challengers have one log. No context outside it has been drawn, and only a challenge's may differ. -/
private def Alike (s t : List CcsQuery × Unit × (Sized 32 → Bytes)) : Prop :=
  s.1 = t.1 ∧ ∀ γ, ((∀ old ∈ s.1, old.context ≠ γ) → s.2.2 γ = []) ∧
    ((∀ old ∈ s.1, old.context = γ → ¬old.challenge) → s.2.2 γ = t.2.2 γ)

/-- A challenge's context is new and is never asked again, so its random string is as good as another. -/
theorem bit_hidden (A : Adversary CcsQuery (Option Bytes) α) :
    play (compose forward randomStreams) (A.via (challenger true) []) ((), fun _ => [])
      = play (compose forward randomStreams) (A.via (challenger false) []) ((), fun _ => []) := by
  rw [play_via, play_via]
  refine play_congr Alike ?_ A ⟨rfl, by simp⟩
  rintro q ⟨log, _, left⟩ ⟨_, _, right⟩ ⟨rfl, alike⟩
  simp only at alike
  simp only [compose, challenger]
  split
  next => exact .pure ⟨rfl, rfl, alike⟩
  next allowed =>
    have same : left q.context = right q.context := (alike _).2 (by grind)
    cases challenge : q.challenge
    · simp only [run, compose, forward, randomStreams, Bool.false_eq_true, false_and, if_false, bind_assoc, pure_bind, same]
      exact .same fun _ => .pure ⟨rfl, rfl, by grind [update]⟩
    · have new : left q.context = [] := (alike _).1 (by grind)
      simp only [run, compose, forward, randomStreams, Bool.false_eq_true, not_true, not_false_eq_true, and_true,
        and_false, if_true, if_false, bind_assoc, pure_bind, ← same, new, List.length_nil, Nat.sub_zero, List.nil_append]
      intro f g le
      refine (randomBytes q.length).le_mean fun unused => (randomBytes_length _).mean_mono fun x length => le _ _ ?_
      exact ⟨by simp [← length], rfl, by grind [update]⟩

/-- A guess that does not depend on the hidden bit is right half the time. -/
theorem blind_guess {σ : Type} {O : Oracle σ (Sized 32 × Nat) (Option Bytes)} {s : σ}
    {A : Adversary CcsQuery (Option Bytes) Bool}
    (blind : play O (A.via (challenger true) []) s = play O (A.via (challenger false) []) s) :
    Pr (play O (challenged A) s) (· = true) = 1 / 2 := by
  simp only [challenged, play_draw, Pr_bind, mean_coin, Adversary.pure_eq, play_bind_done, blind, Pr_map]
  rw [Pr_congr (q := fun guess => ¬(guess == true) = true) (by simp), Pr_not]
  grind

theorem toFExp_ideal (dh : Dh) (A : CcsAdversary) : Pr (fexpIdeal (toFExp dh A)) (· = true) = 1 / 2 := by
  simp only [fexpIdeal, toFExp, play_draw, Pr_bind, play_via, blind_guess (bit_hidden _), mean_const]

end Security.Skye
