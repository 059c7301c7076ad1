import Security.Probability.Oracles
import Security.Probability.Uniform

/-! Tables of independent secrets, and guesses at uniform bytes. -/

namespace Security

open Dist

variable {α X Y : Type}

/-- An independent sample at each of these places, and `blank` elsewhere. -/
def Dist.table [DecidableEq X] (d : Dist Y) (blank : Y) : List X → Dist (X → Y)
  | [] => pure fun _ => blank
  | x :: rest => do let f ← d.table blank rest; return update f x (← d)

theorem Pr_le_of_always {d : Dist α} {p q : α → Prop} (h : d.Always fun a => p a → q a) : Pr d p ≤ Pr d q :=
  h.mean_mono (by grind [indicator])

theorem Pr_guessed (n : Nat) (guesses : List Bytes) :
    Pr (randomBytes n) (· ∈ guesses) ≤ guesses.length / 2 ^ (8 * n) := by
  have := Pr_exists_le guesses (fun x a => a = x) fun x _ => Pr_randomBytes_le n x
  simpa [Rat.div_def] using this

theorem natCast_div_le {a b : Nat} (le : a ≤ b) (n : Nat) : (a : Rat) / 2 ^ n ≤ b / 2 ^ n :=
  div_le_div_right (Rat.natCast_le_natCast.2 le) (two_pow_pos n)

/-- One more secret spoils a good state only if it is among at most `k` guesses. -/
theorem Pr_one_more {d : Dist α} {n k : Nat} {bad : α → Prop} {worse : α → Bytes → Prop}
    (few : d.Always fun a => ¬bad a →
      ∃ guesses : List Bytes, guesses.length ≤ k ∧ ∀ s, s.length = n → worse a s → s ∈ guesses) :
    d.mean (fun a => Pr (randomBytes n) (worse a)) ≤ Pr d bad + k / 2 ^ (8 * n) := by
  rw [Pr, ← d.mean_const (k / _), ← mean_add]
  refine few.mean_mono fun a few => ?_
  by_cases h : bad a
  · have := natCast_div_le (Nat.zero_le k) (8 * n)
    have := Pr_le_one (d := randomBytes n) (p := worse a)
    grind [indicator]
  · obtain ⟨guesses, short, covers⟩ := few h
    rw [indicator_of_not h, Rat.zero_add]
    exact Rat.le_trans (Pr_le_of_always ((randomBytes_length n).mono covers))
      (Rat.le_trans (Pr_guessed n guesses) (natCast_div_le short _))

end Security
