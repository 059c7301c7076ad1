import Security.DExt.Routes

/-! The generic extractor's output bit by bit, and what flipping a route does to it. -/

namespace Security.DExt
open Spec

/-- `x` with bit `t` inverted. -/
def flip (t : Nat) (x : List Bool) : List Bool := x.modify t not

theorem getD_flip {t : Nat} {x : List Bool} (inside : t < x.length) (i : Nat) :
    (flip t x).getD i false = (x.getD i false ^^ decide (i = t)) := by
  simp only [flip, List.getD_eq_getElem?_getD, List.getElem?_modify]
  by_cases same : t = i
  · subst same; simp [inside]
  · simp [same, Ne.symm same]

/-- The bits of the blocks at the positions `kept`, whatever the samples' lengths. -/
def keptBits (w c : Nat) (kept : List Nat) (samples : List (List Bool)) : List Bool :=
  kept.map fun p => xor_of_group samples (p / w * div_ceil c 2) c (p % w)

theorem dext_eq {samples : List (List Bool)} {w c : Nat} {kept : List Nat} (pos : 0 < c) (few : c < samples.length)
    (sized : ∀ x ∈ samples, x.length = w)
    (exist : ∀ p ∈ kept, p < ((samples.length - c) / div_ceil c 2 + 1) * w) :
    dext samples w c kept = some (keptBits w c kept samples) := by
  have exist' i (hi : i < kept.length) := exist _ (List.getElem_mem hi)
  unfold dext
  rw [if_neg, if_neg]
  · refine congrArg some (List.ext_getElem (by simp [keptBits]) fun i _ hi => ?_)
    simp only [keptBits, List.length_map] at hi
    simp [keptBits, hi, exist' i hi]
  · simp +contextual [exist']
  · simp +contextual [sized, few, Nat.ne_of_gt pos]

/-- Flips bit `t` of every sample on route `r` of block `j`. -/
def flipRoute (c j r t : Nat) (p : Nat) (x : List Bool) : List Bool :=
  if route c (div_ceil c 2) j p = r then flip t x else x

theorem xor_of_group_flipRoute {samples : List (List Bool)} {c j r t : Nat} (i t' : Nat) (hr : r < c)
    (inside : i * div_ceil c 2 + c ≤ samples.length)
    (long : ∀ p (hp : p < samples.length), route c (div_ceil c 2) j p = r → t < samples[p].length) :
    xor_of_group (samples.mapIdx (flipRoute c j r t)) (i * div_ceil c 2) c t'
      = (xor_of_group samples (i * div_ceil c 2) c t' ^^ decide (i = j ∧ t' = t)) := by
  rw [xor_of_group_eq, xor_of_group_eq,
    parity_xor (f := fun k => (samples.getD (i * div_ceil c 2 + k) []).getD t' false)
      (g := fun k => decide (route c (div_ceil c 2) j (i * div_ceil c 2 + k) = r ∧ t' = t))]
  · by_cases same : t' = t
    · simp only [same, and_true]
      rw [route_parity j i (by unfold div_ceil; omega) (by unfold div_ceil; omega) hr]
    · simp [same, parity_false]
  · intro k hk
    have hp : i * div_ceil c 2 + k < samples.length := by omega
    generalize i * div_ceil c 2 + k = p at hp
    rw [← List.getElem_eq_getD (l := samples) (h := hp), ← List.getElem_eq_getD (i := p) (h := by simpa using hp),
      List.getElem_mapIdx, flipRoute]
    split
    next on => rw [getD_flip (long p hp on)]; simp [on]
    next off => simp [off]

/-- Flipping a route flips one bit of the output. -/
theorem keptBits_flipRoute {samples : List (List Bool)} {w c r i : Nat} {kept : List Nat} (hr : r < c)
    (few : c ≤ samples.length) (distinct : kept.Nodup) (hi : i < kept.length)
    (exist : ∀ p ∈ kept, p < ((samples.length - c) / div_ceil c 2 + 1) * w)
    (sized : ∀ p (hp : p < samples.length), route c (div_ceil c 2) (kept[i] / w) p = r → samples[p].length = w) :
    keptBits w c kept (samples.mapIdx (flipRoute c (kept[i] / w) r (kept[i] % w)))
      = flip i (keptBits w c kept samples) := by
  refine List.ext_getElem (by simp [keptBits, flip]) fun n hn _ => ?_
  simp only [keptBits, List.length_map] at hn
  have below := exist _ (List.getElem_mem hn)
  have wide : 0 < w := Nat.pos_of_ne_zero fun zero => by simp [zero] at below
  have inside : kept[n] / w * div_ceil c 2 ≤ samples.length - c :=
    Nat.mul_le_of_le_div _ _ _ (Nat.le_of_lt_succ ((Nat.div_lt_iff_lt_mul wide).2 below))
  have same : kept[n] / w = kept[i] / w ∧ kept[n] % w = kept[i] % w ↔ i = n := by
    refine ⟨fun ⟨block, bit⟩ => (List.getElem_inj distinct).1 (?_ : kept[i] = kept[n]), fun h => by simp [h]⟩
    rw [← Nat.div_add_mod kept[n] w, block, bit, Nat.div_add_mod]
  simp only [keptBits, flip, List.getElem_modify, List.getElem_map]
  rw [xor_of_group_flipRoute _ _ hr (by omega) fun p hp on => (sized p hp on).symm ▸ Nat.mod_lt _ wide]
  simp only [same]
  split <;> simp [*]

end Security.DExt
