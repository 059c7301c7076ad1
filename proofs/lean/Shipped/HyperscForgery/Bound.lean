import Shipped.HyperscForgery.Forgeries
import Shipped.HyperscForgery.Fork

/-! # A tag that the attacker drew gives `x`: by its explanation, or by rewinding -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist Classical
open Security hiding Bytes

private theorem le_of_square_le {a b : Rat} (nonneg : 0 ≤ b) (le : a * a ≤ b * b) : a ≤ b := Rat.not_lt.1 fun lt => by
  have := Rat.mul_pos (a := a - b) (b := a + b) (by clear le; grind) (by clear le; grind)
  grind

variable [NistP256] [Algebra] [Curve] [Hashes] {keys : Dist Scalar} {A : Attacker}

private theorem notes_asked {y ddh} {p : Query → Prop} (A : Adversary Query Answer Delivery) (asks : A.Asks fun queries => ∀ q ∈ queries, p q)
    (state) (notes : Log) (start : ∀ e ∈ notes, p e.1) : (run (watched y ddh) A (state, notes)).Always fun r => ∀ e ∈ r.2.2, p e.1 := by
  induction A generalizing state notes with
  | done => exact always_pure.2 start
  | draw d next ih => exact Always.bind asks fun b asks => ih b asks _ _ start
  | ask q next ih =>
    simp only [run, watched, bind_assoc, pure_bind]
    refine always_bind fun r => ih r.1 ((asks r.1).mono fun _ all q member => all q (.tail _ member)) _ _ ?_
    have : Inhabited Answer := ⟨r.1⟩
    obtain ⟨_, all⟩ := (asks r.1).exists
    unfold noted
    split
    · exact List.forall_mem_cons.2 ⟨all q (.head _), start⟩
    · exact start

private theorem explained (algebraic : A.Algebraic) :
    keys.mean (fun x => Pr (simulated A x) fun r => Useful x r.1 r.2.2) ≤ gapDl keys (straight A) := by
  refine keys.mean_mono fun x => (notes_asked (p := fun q => ∀ z ctx d why, q = .hash (.tag z ctx d) why → z = sum_with_base why.α why.β (base x))
    _ ((algebraic _).mono fun _ all _ member _ _ _ _ same => all _ _ _ _ (same ▸ member)) _ [] (List.forall_mem_nil _)).mean_mono fun r honest => ?_
  refine indicator_mono fun useful => useful.elim id ?_
  rintro ⟨_, why, _, asked, ⟨_, _, _, _, ⟨⟩, _, _, finite⟩, usual⟩
  exact extract_eq (.inr ⟨_, asked, List.mem_singleton.2
    (solve_eq (honest _ asked _ _ _ _ rfl) finite fun nonzero same => usual (eq_mul_invert nonzero same))⟩)

/-- The chance that the fork rewinds. -/
private noncomputable def rewinds (keys : Dist Scalar) (A : Attacker) : Rat :=
  keys.mean fun x => Pr (fork (base x) (tests x) (A (base x)) ([], fun _ => none)) (·.2 ≠ none)

private theorem useful_le : keys.mean (fun x => Pr (simulated A x) fun r => Useful x r.1 r.2.2) ≤ gapDl keys (straight A) + rewinds keys A := by
  rw [gapDl, Pr_bind, rewinds, ← mean_add]
  refine keys.mean_mono fun x => Rat.le_trans Pr_or (Rat.add_le_add_left.2 (fork_rewinds _ _ [] _ _ fun a b h => ?_))
  exact indicator_mono fun ⟨_, _, _, asked, uses, _⟩ => (h.2 _ asked uses).resolve_left List.not_mem_nil

private theorem rewinds_le {N S : Nat} (asks : A.Within N S) :
    rewinds keys A * rewinds keys A ≤ (N + 1 : Nat) * (gapDl keys (rewinding A) + chance 1) := by
  have positive : (0 : Rat) < (N + 1 : Nat) := Rat.natCast_pos.2 N.succ_pos
  obtain ⟨l, share⟩ : ∃ l, rewinds keys A = (N + 1 : Nat) * l := ⟨rewinds keys A / (N + 1 : Nat), by grind⟩
  have costs : (2 * l - chance 1) * rewinds keys A - gapDl keys (rewinding A) ≤ (N + 1 : Nat) * (l * l) := by
    rw [rewinds, gapDl, Pr_bind, ← mean_mul, ← mean_sub]
    refine keys.mean_le fun x => Rat.le_trans ?_
      (forking (x := x) (ddh := tests x) l _ _ ((asks (base x)).mono fun _ h => Nat.le_succ_of_le h.1) ([], fun _ => none))
    simp only [cost, mean_sub, mean_mul]
    rw [Rat.sub_eq_add_neg _ (Pr ..), Rat.sub_eq_add_neg _ (Dist.mean ..)]
    exact Rat.add_le_add_left.2 (Rat.neg_le_neg (Pr_mono (d := fork ..) (q := fun r => r.2.getD 0 = x) fun _ h => h ▸ rfl))
  have seldom := Rat.mul_le_mul_of_nonneg_left (a := rewinds keys A) (keys.mean_le fun _ => Pr_le_one) (chance_nonneg 1)
  generalize rewinds keys A = a, gapDl keys (rewinding A) = w, chance 1 = c, ((N + 1 : Nat) : Rat) = n at *
  subst share
  have := Rat.mul_le_mul_of_nonneg_left (a := n * (l * l)) (b := w + c) (by grind) (Rat.le_of_lt positive)
  grind

theorem bound : Unforgeable straight rewinding := by
  intro keys A N S loss nonzero asks nonneg either
  have useful : keys.mean (fun x => Pr (simulated A x) fun r => Useful x r.1 r.2.2) ≤ loss + gapDl keys (straight A) := by
    rw [Rat.add_comm]
    obtain algebraic | root := either
    · exact Rat.le_trans (explained algebraic) (by simpa [Rat.add_zero] using (Rat.add_le_add_left (c := gapDl keys (straight A))).2 nonneg)
    · exact Rat.le_trans useful_le (Rat.add_le_add_left.2 (le_of_square_le nonneg (Rat.le_trans (rewinds_le asks) root)))
  exact Rat.le_trans (forgeries nonzero asks) (Rat.add_le_add_right.2 (Rat.add_le_add_right.2 useful))

end Shipped.Hypersc.Forgery
