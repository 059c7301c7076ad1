import Shipped.HyperscForgery.Tables

/-! # The forking lemma

Let `p` be the chance that a forgery uses the tag about to be drawn. Two runs from there both use it, with two values, with chance
at least `p² − p/q`. For every `l`, `p² ≥ 2·l·p − l²`, which is linear in `p`, and so adds up over the queries. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist Classical
open Security hiding Bytes

private theorem square_nonneg (a : Rat) : 0 ≤ a * a := by
  rcases Rat.le_total (a := 0) (b := a) with sign | sign
  · exact Rat.mul_nonneg sign sign
  · simpa [Rat.neg_mul, Rat.mul_neg] using Rat.mul_nonneg (a := -a) (b := -a) (by grind) (by grind)

variable [NistP256] [Algebra] [Curve] {x : Scalar}

theorem solve_eq {f : Delivery} {why : Combination} (same : shared f.x_b (base x) f.wrapped.t f.wrapped.s = sum_with_base why.α why.β (base x))
    (finite : is_infinity (shared f.x_b (base x) f.wrapped.t f.wrapped.s) = false) (other : why.β ≠ 0 → f.wrapped.t * why.β ≠ why.α) :
    x = solve f why := by
  simp only [shared, sum_base, base_inj, Bool.eq_false_iff, Ne, infinity_iff] at same finite
  refine eq_mul_invert (fun zero => other (fun _ => finite ?_) ?_) ?_ <;> clear other finite <;> grind

private theorem solve_two {f f' : Delivery} {q a a'} (first : f.Uses (base x) q a) (second : f'.Uses (base x) q a')
    (differ : f'.wrapped.t ≠ f.wrapped.t) : x = solve f f'.combination := by
  obtain ⟨_, _, _, _, rfl, _, _, finite⟩ := first
  obtain ⟨_, _, _, _, same, _⟩ := second
  exact solve_eq (Input.tag.inj (Query.hash.inj same).1).1 finite fun nonzero same =>
    differ (cancel nonzero ((Lean.Grind.CommSemiring.mul_comm ..).trans same.symm))

variable [Hashes] {y : Point} {ddh : Point → Point → Prop}

private theorem fork_first (A : Adversary Query Answer Delivery) (state) (g : Delivery → Rat) :
    (fork y ddh A state).mean (g ·.1) = (play (simulator y ddh) A state).mean g := by
  induction A generalizing state with
  | done => rfl
  | draw d next ih => exact d.mean_congr fun b => ih b state
  | ask q next ih =>
    refine (simulator y ddh q state).mean_congr fun r => .trans ((fork ..).mean_congr fun first => ?_) (ih r.1 r.2)
    dsimp only
    split <;> simp only [mean_map, mean_const, mean_pure]

/-- Whenever a run's forgery uses a new tag, the fork rewinds. -/
theorem fork_rewinds (A : Adversary Query Answer Delivery) (state notes) :
    Coupled (run (watched y ddh) A (state, notes)) (fork y ddh A state) fun a b =>
      a.1 = b.1 ∧ ∀ e ∈ a.2.2, a.1.Uses y e.1 e.2 → e ∈ notes ∨ b.2 ≠ none := by
  induction A generalizing state notes with
  | done => exact .pure ⟨rfl, fun _ member _ => .inl member⟩
  | draw d next ih => exact .same fun b => ih b state notes
  | ask q next ih =>
    simp only [run, watched, fork, bind_assoc, pure_bind]
    refine .same fun r => ?_
    rw [← bind_pure (run ..)]
    refine (ih r.1 r.2 _).bind fun a first ⟨same, used⟩ => ?_
    split
    · intro f g le
      rw [mean_pure, mean_map]
      exact le_mean _ fun _ => le _ _ ⟨same, fun _ _ _ => .inr (Option.some_ne_none _)⟩
    next stays =>
      refine .pure ⟨same, fun e member uses => (used e member uses).elim (fun member => ?_) .inr⟩
      unfold noted at member
      split at member
      next kept =>
        obtain rfl | member := List.mem_cons.1 member
        · obtain new | ⟨_, _, _, _, _, rfl⟩ := kept
          · exact .inr fun none => stays ⟨new, none, same ▸ uses⟩
          · obtain ⟨_, _, _, _, ⟨⟩, _⟩ := uses
        · exact .inl member
      · exact .inl member

/-- The second run gives `x` about as often as a run uses the tag. -/
private theorem second_run {q : Query} {state} (next : Answer → Adversary Query Answer Delivery) (new : q.New ddh state) {f : Delivery} {a}
    (uses : f.Uses (base x) q a) :
    (simulator (base x) ddh q state).mean (fun r => Pr (play (simulator (base x) ddh) (next r.1) r.2) (·.Uses (base x) q r.1)) ≤
      Pr (play (simulator (base x) ddh) (.ask q next) state) (fun second => solve f second.combination = x) + chance 1 := by
  obtain ⟨z, ctx, d, why, rfl, missing⟩ := new
  refine Rat.le_trans ?_ (Rat.add_le_add_left.2 (Pr_among [f.wrapped.t]))
  simp only [play_ask, simulator, respond, lookup, Input.label, Input.poly, missing, Pr, mean_bind, mean_pure, ← mean_add]
  refine randomOutput.mean_mono fun tag => ?_
  rw [← (play ..).mean_const (indicator (tag.scalar ∈ _)), ← mean_add]
  refine mean_mono _ fun second => Rat.le_trans (indicator_mono fun again => ?_) (indicator_or ..)
  by_cases same : second.wrapped.t = f.wrapped.t
  · obtain ⟨_, _, _, _, _, ⟨⟩, scalar, _⟩ := again
    exact .inr (List.mem_singleton.2 (scalar.trans same))
  · exact .inl (solve_two uses again same).symm

/-- What a rewind costs, less what it finds. -/
noncomputable def cost (x : Scalar) (l : Rat) (found : Option Scalar) : Rat :=
  (2 * l - chance 1) * indicator (found ≠ none) - indicator (found = some x)

theorem forking (l : Rat) (A : Adversary Query Answer Delivery) (n : Nat) (asks : A.Asks (·.length ≤ n)) (state) :
    (fork (base x) ddh A state).mean (cost x l ·.2) ≤ n * (l * l) := by
  induction A generalizing n state with
  | done => simpa [fork, cost, Rat.sub_self] using Rat.mul_nonneg Rat.natCast_nonneg (square_nonneg l)
  | draw d next ih => exact Always.mean_le (d := d) asks fun b asks => ih b n asks state
  | ask q next ih =>
    have : Inhabited Answer := ⟨.sent none⟩
    obtain ⟨_, some⟩ := (asks default).exists
    obtain ⟨n, rfl⟩ := Nat.exists_eq_add_of_le' (Nat.le_trans (Nat.le_add_left 1 _) some)
    let step := simulator (base x) ddh q state
    let Here (a : Answer) (first : Delivery × Option Scalar) := q.New ddh state ∧ first.2 = none ∧ first.1.Uses (base x) q a
    obtain ⟨p, here⟩ : ∃ p, step.mean (fun r => Pr (fork (base x) ddh (next r.1) r.2) (Here r.1)) = p := ⟨_, rfl⟩
    have used : p ≤ step.mean fun r => Pr (play (simulator (base x) ddh) (next r.1) r.2) (·.Uses (base x) q r.1) := by
      rw [← here]
      refine step.mean_mono fun r => ?_
      rw [Pr, Pr, ← fork_first]
      exact mean_mono _ fun _ => indicator_mono (·.2.2)
    have later := step.mean_le fun r => ih r.1 n ((asks r.1).mono fun _ => Nat.le_of_succ_le_succ) r.2
    have now : (fork (base x) ddh (.ask q next) state).mean (cost x l ·.2) ≤
        step.mean fun r => (fork (base x) ddh (next r.1) r.2).mean fun first => cost x l first.2 + (2 * l - p) * indicator (Here r.1 first) := by
      refine step.mean_mono fun r => (fork ..).mean_mono fun first => ?_
      dsimp only
      split
      next rewinds =>
        have often := Rat.le_trans used (second_run next rewinds.1 rewinds.2.2)
        rw [indicator_of (p := Here r.1 first) rewinds]
        simp only [cost, rewinds.2.1, mean_map, mean_sub, mean_const, Option.some.injEq, ne_eq, reduceCtorEq, not_false_eq_true,
          not_true_eq_false, indicator_true, indicator_false, Pr] at often ⊢
        clear later here ih used
        grind
      next stays => simp [indicator_of_not (p := Here r.1 first) stays, Rat.add_zero]
    simp only [mean_add, mean_mul, Pr] at now here
    rw [here] at now
    have := square_nonneg (l - p)
    clear ih here some used
    simp only [Rat.natCast_add]
    grind

end Shipped.Hypersc.Forgery
