import Security.DExt.Distance

/-! If a function's mean does not change while fewer than `c` of its `v` independent inputs are biased, then biasing
them all by `ε` moves it by at most `½·C(v, c)·(2ε)^c`.

By induction on the inputs. With the first one unbiased, the rest are a function of `v - 1` inputs with the same `c`.
With it fixed they are one with `c - 1`, whose error the first input's bias multiplies. Pascal's rule adds the two. -/

namespace Security.DExt
open Dist

variable {α β : Type}

theorem mean_independent_cons (d : Dist α) (ds : List (Dist α)) (f : List α → Rat) :
    (independent (d :: ds)).mean f = d.mean fun x => (independent ds).mean fun xs => f (x :: xs) := rfl

/-- Fewer than `c` of the sources differ from `u`. -/
def FewBiased (u : Dist α) (c : Nat) (ds : List (Dist α)) : Prop :=
  ∃ biased : List Nat, biased.length < c ∧ ∀ p (hp : p < ds.length), p ∉ biased → ds[p] = u

theorem FewBiased.unbiased {u : Dist α} {c : Nat} {ds : List (Dist α)} : FewBiased u c ds → FewBiased u c (u :: ds)
  | ⟨biased, few, rest⟩ => ⟨biased.map (· + 1), by simpa, fun
    | 0, _, _ => rfl
    | p + 1, hp, free => rest p (by simpa using hp) (by simpa using free)⟩

theorem FewBiased.biased {u : Dist α} {c : Nat} {ds : List (Dist α)} (d : Dist α) :
    FewBiased u c ds → FewBiased u (c + 1) (d :: ds)
  | ⟨biased, few, rest⟩ => ⟨0 :: biased.map (· + 1), by simpa, fun
    | 0, _, free => by simp at free
    | p + 1, hp, free => rest p (by simpa using hp) (by simpa using free)⟩

/-- With `c = 0` nothing is known, and a chance is within `½` of `½`. -/
theorem resilient_mean {u : Dist α} {ε m : Rat} (ds : List (Dist α)) (close : ∀ d ∈ ds, d.Near u ε) (c : Nat)
    (f : List α → Rat) (chance : ∀ xs, 0 ≤ f xs ∧ f xs ≤ 1)
    (resilient : ∀ es, es.length = ds.length → FewBiased u c es → (independent es).mean f = m) :
    ((independent ds).mean f - if c = 0 then 1 / 2 else m).abs ≤ binomial ds.length c * (2 * ε) ^ c / 2 := by
  induction ds generalizing c f with
  | nil =>
    cases c with
    | zero => have := chance []; simp [independent, binomial, abs_le]; grind
    | succ c => rw [resilient [] rfl ⟨[], by simp⟩]; simp [binomial, abs_le]; grind
  | cons d ds ih =>
    cases c with
    | zero =>
      have := (independent (d :: ds)).le_mean fun xs => (chance xs).1
      have := (independent (d :: ds)).mean_le fun xs => (chance xs).2
      simp [binomial, abs_le]; grind
    | succ c =>
      have ih := ih fun e he => close e (.tail _ he)
      have unbiased := ih (c + 1) (fun xs => u.mean fun x => f (x :: xs))
        (fun xs => ⟨u.le_mean fun _ => (chance _).1, u.mean_le fun _ => (chance _).2⟩) fun es length few => by
          rw [mean_swap]; exact resilient (u :: es) (by simpa) few.unbiased
      have fixed := (close d (.head _)).mean fun x => ih c (fun xs => f (x :: xs)) (fun _ => chance _)
        fun es length few => resilient (pure x :: es) (by simpa) (few.biased _)
      rw [mean_swap] at unbiased
      simp only [mean_independent_cons, List.length_cons, binomial, Rat.natCast_add, Rat.pow_succ, abs_le,
        Nat.add_one_ne_zero, if_false] at unbiased fixed ⊢
      generalize (2 * ε) ^ c = power at *
      grind

theorem resilient_near {u : Dist α} {target : Dist β} {ε : Rat} {c : Nat} {ds : List (Dist α)} {g : List α → β}
    (pos : 0 < c) (close : ∀ d ∈ ds, d.Near u ε)
    (resilient : ∀ es, es.length = ds.length → FewBiased u c es → g <$> independent es = target) :
    (g <$> independent ds).Near target (binomial ds.length c * (2 * ε) ^ c / 2) := fun event => by
  have := resilient_mean (m := Pr target event) ds close c (fun xs => indicator (event (g xs)))
    (fun _ => ⟨indicator_nonneg _, indicator_le_one _⟩) fun es length few => by rw [← resilient es length few]; rfl
  rwa [if_neg (by omega)] at this

end Security.DExt
