import Security.DExt.Flips
import Security.DExt.Resilience

/-! While fewer than `c` samples are biased, the output is exactly uniform. Each block has a route of uniform samples,
so flipping any one bit of the output leaves its distribution as it is, and only the uniform one is like that. -/

namespace Security.DExt
open Dist Spec

variable {α : Type}

theorem randomBits_length (n : Nat) : (randomBits n).Always (·.length = n) := times_length _ n

theorem mean_randomBits_succ (n : Nat) (f : List Bool → Rat) :
    (randomBits (n + 1)).mean f = (randomBits n).mean fun x => (f (false :: x) + f (true :: x)) / 2 := by
  simp only [randomBits, times, mean_bind, mean_pure, mean_coin, mean_div, mean_add]

theorem flip_randomBits (t n : Nat) : flip t <$> randomBits n = randomBits n := by
  induction n generalizing t with
  | zero => simp [randomBits, times, flip]
  | succ n ih =>
    ext f
    rw [mean_map, mean_randomBits_succ, mean_randomBits_succ]
    cases t with
    | zero => simp [flip, Rat.add_comm]
    | succ t => conv => rhs; rw [← ih t]
                simp [flip]

theorem uniform_of_flips {n : Nat} {d : Dist (List Bool)} (sized : d.Always (·.length = n))
    (stable : ∀ t < n, flip t <$> d = d) : d = randomBits n := by
  induction n generalizing d with
  | zero => exact ext fun f => (sized.mean_congr (by simp)).trans (d.mean_const (f []))
  | succ n ih =>
    have tails : List.tail <$> d = randomBits n := ih (always_map.2 (sized.mono (by grind))) fun t ht => by
      conv => rhs; rw [← stable (t + 1) (by omega)]
      simp only [Functor.map_map]
      congr; funext x; cases x <;> simp [flip]
    ext f
    have first : d.mean (fun x => f (flip 0 x)) = d.mean f := by rw [← mean_map, stable 0 (by omega)]
    rw [mean_randomBits_succ, ← tails, mean_map, sized.mean_congr (f := fun _ => _ / 2)
      (g := fun x => (f x + f (flip 0 x)) / 2), mean_div, mean_add, first]
    · grind
    · rintro (_ | ⟨_ | _, x⟩) h <;> simp [flip, Rat.add_comm] at h ⊢

theorem independent_always (ds : List (Dist α)) (p : Nat → α → Prop) (each : ∀ i (hi : i < ds.length), ds[i].Always (p i)) :
    (independent ds).Always fun xs => xs.length = ds.length ∧ ∀ i (hi : i < xs.length), p i xs[i] := by
  induction ds generalizing p with
  | nil => simp [independent]
  | cons d ds ih =>
    refine (each 0 (by simp)).bind fun x hx =>
      (ih (fun i => p (i + 1)) fun i hi => each (i + 1) (by simpa)).bind fun xs h => always_pure.2 ⟨by simp [h.1], ?_⟩
    rintro (_ | i) hi
    · exact hx
    · exact h.2 i (by simpa using hi)

theorem independent_stable (ds : List (Dist α)) (g : Nat → α → α) (each : ∀ i (hi : i < ds.length), g i <$> ds[i] = ds[i]) :
    List.mapIdx g <$> independent ds = independent ds := by
  induction ds generalizing g with
  | nil => simp [independent]
  | cons d ds ih =>
    have first : g 0 <$> d = d := each 0 (by simp)
    conv => rhs; rw [independent, ← first, ← ih (fun i => g (i + 1)) fun i hi => each (i + 1) (by simpa)]
    simp [independent]

theorem keptBits_uniform {ds : List (Dist (List Bool))} {w c : Nat} {kept : List Nat} (enough : c ≤ ds.length)
    (distinct : kept.Nodup) (exist : ∀ p ∈ kept, p < ((ds.length - c) / div_ceil c 2 + 1) * w)
    (few : FewBiased (randomBits w) c ds) : keptBits w c kept <$> independent ds = randomBits kept.length := by
  refine uniform_of_flips (always_map.2 (always_of_forall (by simp [keptBits]))) fun i hi => ?_
  obtain ⟨biased, few, rest⟩ := few
  let on := route c (div_ceil c 2) (kept[i] / w)
  obtain ⟨r, hr, free⟩ := exists_not_mem (c := c) (taken := biased.map on) (by simpa)
  have uniform p (hp : p < ds.length) (h : on p = r) : ds[p] = randomBits w :=
    rest p hp fun member => free (List.mem_map.2 ⟨p, member, h⟩)
  have stable := independent_stable ds (flipRoute c (kept[i] / w) r (kept[i] % w)) fun p hp => by
    unfold flipRoute
    by_cases h : route c (div_ceil c 2) (kept[i] / w) p = r
    · simpa only [h, if_true, uniform p hp h] using flip_randomBits _ w
    · simp [h]
  have sized := independent_always ds (fun p x => on p = r → x.length = w) fun p hp => by
    by_cases h : on p = r
    · exact uniform p hp h ▸ (randomBits_length w).mono fun _ length _ => length
    · exact always_of_forall fun _ => (absurd · h)
  conv => rhs; rw [← stable]
  ext f
  exact sized.mean_congr fun xs ⟨length, sized⟩ =>
    congrArg f (keptBits_flipRoute hr (length ▸ enough) distinct hi (length ▸ exist) sized).symm

end Security.DExt
