import Security.DExt.Uniform
import SkyePaper.Linear

/-! Theorems B.1 and B.2. -/

namespace SkyePaper
open Security Security.DExt Dist

variable {v k c : Nat} {G : Rows}

/-- Some samples, none of them biased, flip block `i` and no other. -/
theorem IsCode.route (code : IsCode v k c G) {biased : List Nat} (few : biased.length < c) {i : Nat} (hi : i < k) :
    ∃ on : Nat → Bool, (∀ p, on p = true → p ∉ biased) ∧ ∀ j < k, parity (fun p => G j p && on p) v = decide (j = i) := by
  obtain ⟨x, solved⟩ | ⟨chosen, zero, one⟩ := solve (fun j p => G j p && decide (p ∉ biased)) k v (· = i)
  · exact ⟨fun p => decide (p ∉ biased) && x p, by grind, by simpa only [Bool.and_assoc] using solved⟩
  simp only [Bool.and_comm (chosen _), parity_pick chosen hi] at one
  have wide := code chosen ⟨i, hi, one⟩
  have narrow : ((List.range v).filter (combined G k chosen)).length ≤ biased.length :=
    List.Nodup.length_le_of_subset (List.nodup_range.filter _) fun p member => Classical.byContradiction fun free => by
      have := zero p (by grind)
      simp_all [combined]
  rw [List.countP_eq_length_filter] at wide; omega

theorem IsCode.resilient (code : IsCode v k c G) : Resilient v k c G := by
  rintro w kept ds ⟨distinct, exist⟩ rfl ⟨biased, few, rest⟩
  have block n (hn : n < kept.length) : kept[n] / w < k :=
    Nat.div_lt_of_lt_mul (Nat.mul_comm .. ▸ exist _ (List.getElem_mem hn))
  refine uniform_of_flips (always_map.2 (always_of_forall (by simp [extractor]))) fun i hi => ?_
  have wide : 0 < w := Nat.pos_of_ne_zero fun zero => by simpa [zero] using exist _ (List.getElem_mem hi)
  obtain ⟨on, free, only⟩ := code.route few (block i hi)
  have stable := independent_stable ds (fun p x => if on p then DExt.flip (kept[i] % w) x else x) fun p hp => by
    cases h : on p
    · simp
    · simpa only [if_true, rest p hp (free p h)] using flip_randomBits _ w
  have sized := independent_always ds (fun p x => on p = true → x.length = w) fun p hp => by
    cases h : on p
    · exact always_of_forall (by simp)
    · simpa [rest p hp (free p h)] using randomBits_length w
  conv => rhs; rw [← stable]
  ext f
  refine sized.mean_congr fun xs ⟨length, sized⟩ => congrArg f (List.ext_getElem (by simp [extractor, DExt.flip]) fun n _ hn => ?_)
  simp only [extractor, List.length_map] at hn
  have same : i = n ↔ kept[n] / w = kept[i] / w ∧ kept[n] % w = kept[i] % w :=
    ⟨by rintro rfl; simp, fun h => (List.getElem_inj (h₀ := hi) (h₁ := hn) distinct).1 (Nat.ext_div_mod h.1 h.2).symm⟩
  simp only [extractor, List.getElem_map, List.length_mapIdx, length]
  rw [parity_xor (f := fun p => G (kept[n] / w) p && (xs.getD p []).getD (kept[n] % w) false)
    (g := fun p => G (kept[n] / w) p && on p && decide (kept[n] % w = kept[i] % w))]
  · simp only [DExt.flip, List.getElem_modify, List.getElem_map, same]
    by_cases bit : kept[n] % w = kept[i] % w
    · simp only [bit, decide_true, Bool.and_true, and_true, only _ (block n hn)]; split <;> simp [*]
    · simp [bit, parity_false]
  · intro p hp
    rw [← List.getElem_eq_getD (l := xs) (h := length ▸ hp), ← List.getElem_eq_getD (i := p) (h := by simpa [length]),
      List.getElem_mapIdx]
    cases h : on p
    · simp
    · rw [if_pos rfl, getD_flip ((sized p (length ▸ hp) h).symm ▸ Nat.mod_lt _ wide), Bool.and_xor_distrib_left, Bool.and_true]

/-- Fix the few samples that an XOR of blocks involves, and that XOR is fixed. -/
theorem Resilient.isCode (resilient : Resilient v k c G) : IsCode v k c G := by
  refine fun chosen ⟨i, hi, set⟩ => Nat.le_of_not_lt fun few => ?_
  let ds := (List.range v).map fun p => if combined G k chosen p then pure [] else randomBits 1
  have uniform := resilient 1 (List.range k) ds ⟨List.nodup_range, by simp⟩ (by simp [ds])
    ⟨(List.range v).filter (combined G k chosen), by rwa [← List.countP_eq_length_filter], by simp +contextual [ds]⟩
  have fixed := independent_always ds (fun p x => combined G k chosen p = true → x = []) fun p hp => by
    cases h : combined G k chosen p <;> simp [ds, h, always_of_forall]
  have even : (randomBits k).Always fun y => parity (fun j => chosen j && y.getD j false) k = false := by
    rw [List.length_range] at uniform
    rw [← uniform, always_map]
    refine fixed.mono fun xs ⟨_, empty⟩ => ?_
    rw [parity_congr (g := fun j => chosen j && parity (fun p => G j p && (xs.getD p []).getD 0 false) xs.length)
      fun j hj => by simp [extractor, hj, Nat.mod_one], parity_blocks]
    exact parity_none fun p hp => by cases h : combined G k chosen p <;> simp [hp, empty p hp, h]
  have flipped := even
  rw [← flip_randomBits i k, always_map] at flipped
  obtain ⟨y, length, before, after⟩ := ((randomBits_length k).and (even.and flipped)).exists
  rw [parity_xor (f := fun j => chosen j && y.getD j false) (g := fun j => decide (j = i) && chosen j)
    fun j _ => by rw [getD_flip (length ▸ hi), Bool.and_xor_distrib_left, Bool.and_comm _ (decide _)],
    before, parity_pick _ hi, set] at after
  contradiction

theorem b1 : TheoremB1 := fun _ _ _ _ => ⟨⟨Resilient.isCode, IsCode.resilient⟩,
  fun code pos w kept _ _ keeps length close => length ▸
    resilient_near pos close fun es same => code.resilient w kept es keeps (same.trans length)⟩

theorem parity_window (f : Nat → Bool) (start c v : Nat) :
    parity (fun p => decide (start ≤ p ∧ p < start + c) && f p) v = parity (fun i => f (start + i)) (min c (v - start)) := by
  induction v with
  | zero => simp
  | succ v ih =>
    rw [parity_succ, ih]
    by_cases h : start ≤ v ∧ v < start + c
    · rw [show min c (v + 1 - start) = v - start + 1 by omega, show min c (v - start) = v - start by omega, parity_succ]
      simp [h]
    · rw [show min c (v + 1 - start) = min c (v - start) by omega, decide_eq_false h]; simp

theorem keptBits_eq {samples : List (List Bool)} {w : Nat} {kept : List Nat} (enough : c ≤ samples.length)
    (exist : ∀ q ∈ kept, q < blocks samples.length c * w) :
    keptBits w c kept samples = extractor (dextRows c) w kept samples := List.map_congr_left fun q member => by
  have : q / w * Spec.div_ceil c 2 ≤ samples.length - c :=
    Nat.mul_le_of_le_div _ _ _ (Nat.le_of_lt_succ (Nat.div_lt_of_lt_mul (Nat.mul_comm .. ▸ exist q member)))
  simp only [dextRows]
  rw [parity_window, Nat.min_eq_left (by omega), xor_of_group_eq]

theorem b2 : TheoremB2 := fun v c pos few => by
  refine ⟨Resilient.isCode ?_, ?_⟩
  · rintro w kept ds ⟨distinct, exist⟩ rfl biased
    rw [← keptBits_uniform (Nat.le_of_lt few) distinct exist biased]
    ext f
    exact (independent_always ds (fun _ _ => True) fun _ _ => always_of_forall fun _ => trivial).mean_congr
      fun xs ⟨length, _⟩ => congrArg f (keptBits_eq (by omega) (length ▸ exist)).symm
  · rintro samples w kept rfl sized exist
    rw [dext_eq pos few sized exist, keptBits_eq (by omega) exist]

/-- With a stride of 1 and `c = 3`, the XOR of two blocks involves only two samples. -/
theorem short_stride_broken : ¬Resilient 4 2 3 fun j p => j ≤ p ∧ p < j + 3 := fun resilient =>
  absurd (resilient.isCode (fun _ => true) ⟨0, by decide⟩) (by decide)

end SkyePaper
