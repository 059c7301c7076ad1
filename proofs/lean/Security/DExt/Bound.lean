import Security.DExt.Packing

/-! DExt's bound. -/

namespace Security.DExt
open Dist Spec

theorem keptBits_near {ds : List (Dist (List Bool))} {w c : Nat} {kept : List Nat} {ε : Rat} (pos : 0 < c)
    (enough : c ≤ ds.length) (close : ∀ d ∈ ds, d.Near (randomBits w) ε) (distinct : kept.Nodup)
    (exist : ∀ p ∈ kept, p < ((ds.length - c) / div_ceil c 2 + 1) * w) :
    (keptBits w c kept <$> independent ds).Near (randomBits kept.length) (binomial ds.length c * (2 * ε) ^ c / 2) :=
  resilient_near pos close fun _ length => keptBits_uniform (length ▸ enough) distinct (length ▸ exist)

theorem independent_map {α β : Type} (g : α → β) (ds : List (Dist α)) :
    independent (ds.map (g <$> ·)) = List.map g <$> independent ds := by
  induction ds <;> simp [independent, *]

theorem keyAt_near {ds : List (Dist Bytes)} {w : Nat} {ε : Rat} {position : Nat → Nat} (enough : 2 ≤ ds.length)
    (good : ∀ d ∈ ds, GoodSample w ε d) (distinct : ∀ s t, s < 128 → t < 128 → position s = position t → s = t)
    (exist : ∀ t < 128, position t < (ds.length - 1) * w) :
    (keyAt w position <$> independent ds).Near (randomBytes 16) (2 * binomial ds.length 2 * ε ^ 2) := by
  have inside n : bigEndian n < 128 := by unfold bigEndian; omega
  have := (keptBits_near (ds := ds.map (sampleBits w <$> ·)) (w := w) (c := 2) (ε := ε)
    (kept := (List.range 128).map fun n => position (bigEndian n)) (by omega) (by simpa)
    (List.forall_mem_map.2 good) ?distinct ?exist).map (pack 16)
  case distinct =>
    refine List.pairwise_map.2 (List.nodup_range.imp_of_mem fun hs ht ne same => ne ?_)
    have := distinct _ _ (inside _) (inside _) same
    simp only [List.mem_range, bigEndian] at hs ht this; omega
  case exist =>
    refine List.forall_mem_map.2 fun n _ => ?_
    rw [List.length_map, show (ds.length - 2) / div_ceil 2 2 + 1 = ds.length - 1 by simp [div_ceil]; omega]
    exact exist _ (inside n)
  rw [List.length_map, List.length_range, pack_randomBits 16, independent_map, Functor.map_map, Functor.map_map,
    List.length_map] at this
  exact this.mono (by grind)

theorem bound : DExtBound dext dext3 dext4 where
  generic sources v w c kept ε length pos few good distinct exist := by
    subst length
    have sized := independent_always sources (fun _ x => x.length = w) fun _ hi => (good _ (List.getElem_mem hi)).1
    rw [sized.bind_congr fun xs ⟨length, sized⟩ => congrArg pure <|
      dext_eq pos (length ▸ few) (List.forall_mem_iff_forall_getElem.2 sized) (length ▸ exist)]
    simpa using (keptBits_near pos (Nat.le_of_lt few) (fun d hd => (good d hd).2) distinct exist).map some
  three a b c ε good := by
    have := keyAt_near (position := position3) (by simp) good (by grind [position3]) (by simp; grind [position3])
    simp only [independent, map_bind, bind_assoc, pure_bind, map_pure, ← dext3_eq] at this
    exact this.mono (by simp [binomial]; grind)
  four a b c d ε good := by
    have := keyAt_near (position := position4) (by simp) good (by grind [position4]) (by simp; grind [position4])
    simp only [independent, map_bind, bind_assoc, pure_bind, map_pure, ← dext4_eq] at this
    exact this.mono (by simp [binomial]; grind)

end Security.DExt
