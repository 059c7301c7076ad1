import HaxAgrees.View

/-! For each control structure and collection in hax's output: when it does not panic, and what it returns. -/

namespace HaxAgrees
open rust_primitives.hax rust_primitives.sequence core_models.ops.range core_models.iter.traits.iterator

variable {α β γ δ : Type} [View α β] [View γ δ]

namespace Returns

theorem of_pure (a : α) : Returns (pure a) (view a) := ⟨a, rfl, rfl⟩

theorem of_eq {x : RustM α} {u v : β} (h : Returns x u) (same : u = v) : Returns x v := same ▸ h

theorem bind {x : RustM α} {f : α → RustM γ} {u : β} {v : δ} (first : Returns x u)
    (rest : ∀ a, view a = u → Returns (f a) v) : Returns (x >>= f) v := by
  obtain ⟨a, rfl, h⟩ := first
  exact rest a h

theorem ite {c : Bool} {p : Prop} [Decidable p] {x y : RustM α} {u v : β} (same : view c = true ↔ p)
    (yes : p → Returns x u) (no : ¬ p → Returns y v) :
    Returns (if c then x else y) (if p then u else v) := by
  by_cases h : p
  · rw [if_pos h, if_pos (show c = true from same.2 h)]; exact yes h
  · rw [if_neg h, if_neg (show ¬ c = true from mt same.1 h)]; exact no h

end Returns

theorem view_lt (i : usize) : (view i : Nat) < 2 ^ 64 := i.toNat_lt

theorem view_ofNat {k : Nat} (h : k < 2 ^ 64) : view (USize64.ofNat k) = k := USize64.toNat_ofNat_of_lt' h

theorem view_succ {i : usize} (h : (view i : Nat) + 1 < 2 ^ 64) : view (i + 1) = (view i : Nat) + 1 :=
  USize64.toNat_add_of_lt h

theorem length_array {n : usize} (a : RustArray α n) : (view a : List β).length = view n := by
  simp [view]

theorem length_seq (s : Seq α) : (view s : List β).length = s.val.size := by simp [view]

theorem length_lt (s : Seq α) : (view s : List β).length < 2 ^ 64 := length_seq s ▸ s.size_lt_usizeSize

/-! ## Loops -/

theorem mapM_list {f : Nat → RustM α} {g : Nat → β} :
    ∀ l : List Nat, (∀ k ∈ l, Returns (f k) (g k)) → ∃ r, l.mapM f = pure r ∧ r.map view = l.map g
  | [], _ => ⟨[], rfl, rfl⟩
  | k :: l, h => by
    obtain ⟨a, ha, va⟩ := h k (by simp)
    obtain ⟨r, hr, vr⟩ := mapM_list l fun k hk => h k (by simp [hk])
    exact ⟨a :: r, by rw [List.mapM_cons, ha, hr]; rfl, by simp [va, vr]⟩

theorem mapM_range {f : usize → RustM α} {g : Nat → β} {n : usize}
    (h : ∀ i : usize, (view i : Nat) < view n → Returns (f i) (g (view i))) :
    ∃ v, (Vector.range n.toNat).mapM (fun k => f (.ofNat k)) = pure v ∧
      v.toList.map view = (List.range (view n)).map g := by
  obtain ⟨r, hr, vr⟩ := mapM_list (f := fun k => f (.ofNat k)) (g := g) (List.range n.toNat) fun k hk => by
    have hk := List.mem_range.1 hk
    have := h (.ofNat k)
    rw [view_ofNat (Nat.lt_trans hk n.toNat_lt)] at this
    exact this hk
  refine ⟨⟨r.toArray, by simpa using congrArg List.length vr⟩, Vector.map_toArray_inj.1 ?_, vr⟩
  rw [Vector.toArray_mapM, Array.mapM_eq_mapM_toList]
  simp [hr]

theorem from_fn_returns {f : usize → RustM α} {g : Nat → β} {n : usize} {m : Nat} (hn : view n = m)
    (h : ∀ i : usize, (view i : Nat) < m → Returns (f i) (g (view i))) :
    Returns (core_models.array.from_fn α n (usize → RustM α) f) ((List.range m).map g) := by
  subst hn
  obtain ⟨v, hv, same⟩ := mapM_range h
  exact ⟨⟨v⟩, by rw [core_models.array.from_fn, rust_primitives.slice.array_from_fn, hv]; rfl, same⟩

theorem collect_returns {I B : Type} {f : usize → RustM α} {g : Nat → β} {n : usize} {m : Nat} (hn : view n = m)
    (h : ∀ i : usize, (view i : Nat) < m → Returns (f i) (g (view i))) :
    Returns (Iterator.collect I B ⟨⟨0, n⟩, f⟩) ((List.range m).map g) := by
  subst hn
  obtain ⟨v, hv, same⟩ := mapM_range h
  refine ⟨⟨v.toArray, by simpa using n.toNat_lt⟩, ?_, same⟩
  have : (fun k => f (.ofNat (USize64.toNat 0 + k))) = fun k => f (.ofNat k) := by
    funext k; exact congrArg (fun k => f (.ofNat k)) (Nat.zero_add k)
  unfold Iterator.collect
  dsimp only
  rw [this]
  erw [hv]
  rfl

theorem any_go {f : usize → RustM Bool} {g : Nat → Bool} (range : Range usize) :
    ∀ (left : Nat) (s : usize), (view s : Nat) + left < 2 ^ 64 →
      (∀ i : usize, (view i : Nat) < view s + left → Returns (f i) (g (view i))) →
      ∃ rest, Iterator.any.go range f left s = pure ⟨rest, (List.range' (view s) left).any g⟩
  | 0, _, _, _ => ⟨_, rfl⟩
  | left + 1, s, small, h => by
    have next : view (s + 1) = (view s : Nat) + 1 := view_succ (by omega)
    obtain ⟨hit, hf, same⟩ := h s (by omega)
    obtain ⟨rest, hr⟩ := any_go (f := f) (g := g) range left (s + 1) (by omega) fun i _ => h i (by omega)
    rw [Iterator.any.go, hf, hr, next, List.range'_succ, List.any_cons, ← same]
    cases hit <;> exact ⟨_, rfl⟩

/-- The specifications never use what is left of the range. -/
theorem any_returns {I F : Type} {f : usize → RustM Bool} (g : Nat → Bool) {n : usize}
    {k : Tuple2 (Range usize) Bool → RustM α} {v : β}
    (h : ∀ i : usize, (view i : Nat) < view n → Returns (f i) (g (view i)))
    (rest : ∀ range (hit : Bool), view hit = (List.range (view n)).any g → Returns (k ⟨range, hit⟩) v) :
    Returns (Iterator.any I F ⟨0, n⟩ f >>= k) v := by
  have zero : view (0 : usize) = (0 : Nat) := rfl
  obtain ⟨range, hr⟩ := any_go (f := f) (g := g) ⟨0, n⟩ (view n) 0 (by have := view_lt n; omega)
    fun i _ => h i (by omega)
  rw [show Iterator.any I F ⟨0, n⟩ f = _ from hr, zero, ← List.range_eq_range']
  exact rest _ _ rfl

/-- `holds k` is an invariant of the state before turn `k`. -/
theorem fold_invariant {body : α → usize → RustM α} {g : β → Nat → β} {e : usize} {inv pureInv}
    (holds : Nat → β → Prop) (count : Nat) (s : usize) (init : α) (he : view e = (view s : Nat) + count)
    (first : holds (view s) (view init))
    (step : ∀ (a : α) (i : usize), (view i : Nat) < view e → holds (view i) (view a) →
      Returns (body a i) (g (view a) (view i)) ∧ holds (view i + 1) (g (view a) (view i))) :
    Returns (folds.fold_range s e inv init body pureInv) ((List.range' (view s) count).foldl g (view init)) := by
  show Returns (USize64.fold_range s e inv init body pureInv) _
  have less (s : usize) : s < e ↔ (view s : Nat) < view e := USize64.lt_iff_toNat_lt
  induction count generalizing s init with
  | zero => rw [USize64.fold_range, if_neg (by rw [less]; omega)]; exact .of_pure init
  | succ count more =>
    have next : view (s + 1) = (view s : Nat) + 1 := view_succ (by have := view_lt e; omega)
    obtain ⟨returns, kept⟩ := step init s (by omega) first
    rw [USize64.fold_range, if_pos (by rw [less]; omega), List.range'_succ, List.foldl_cons]
    refine returns.bind fun a same => ?_
    rw [← same, ← next] at kept ⊢
    exact more _ _ (by omega) kept

theorem fold_returns {body : α → usize → RustM α} {g : β → Nat → β} {s e : usize} {inv pureInv} {init : α}
    {start count : Nat} {u : β} (hs : view s = start) (he : view e = start + count) (hu : view init = u)
    (step : ∀ (a : α) (i : usize), (view i : Nat) < start + count → Returns (body a i) (g (view a) (view i))) :
    Returns (folds.fold_range s e inv init body pureInv) ((List.range' start count).foldl g u) := by
  subst hs hu
  exact fold_invariant (fun _ _ => True) count s init he trivial fun a i h _ => ⟨step a i (he ▸ h), trivial⟩

/-! ## Arrays, slices and vectors -/

theorem index_array [Inhabited β] {n : usize} (a : RustArray α n) (i : usize) (h : (view i : Nat) < view n) :
    Returns (a[i]_? : RustM α) ((view a : List β).getD (view i) default) := by
  have h : i.toNat < n.toNat := h
  exact ⟨_, dif_pos h, by simp [view, h]⟩

theorem index_seq [Inhabited β] (s : Seq α) (i : usize) (h : (view i : Nat) < (view s : List β).length) :
    Returns (s[i]_? : RustM α) ((view s : List β).getD (view i) default) := by
  have h : i.toNat < s.val.size := length_seq s ▸ h
  exact ⟨s.val[i.toNat], dif_pos h, by simp [view, h]⟩

theorem unsize_returns {n : usize} (a : RustArray α n) : Returns (rust_primitives.unsize a) (view a : List β) :=
  ⟨_, rfl, rfl⟩

theorem repeat_returns {n : usize} (a : α) :
    Returns (rust_primitives.hax.repeat a n : RustM (RustArray α n)) (List.replicate (view n) (view a : β)) :=
  ⟨_, if_pos rfl, by simp [view]⟩

theorem slice_len_returns (s : Seq α) : Returns (core_models.slice.Impl.len α s) (view s : List β).length :=
  ⟨_, rfl, length_seq s ▸ s.toNat_ofNat_size⟩

theorem vec_len_returns {A : Type} (s : Seq α) : Returns (alloc.vec.Impl_1.len α A s) (view s : List β).length :=
  slice_len_returns s

theorem new_returns (unit : Tuple0) : Returns (alloc.vec.Impl.new α unit) ([] : List β) := ⟨_, rfl, rfl⟩

theorem to_vec_returns (s : Seq α) : Returns (alloc.slice.Impl.to_vec α s) (view s : List β) := ⟨_, rfl, rfl⟩

theorem deref_returns {A : Type} (s : alloc.vec.Vec α A) :
    Returns (α := Seq α) (@core_models.ops.deref.Deref.deref _ (alloc.vec.Deref.AssociatedTypes α A)
      (alloc.vec.Deref α A) s) (view s : List β) := ⟨_, rfl, rfl⟩

theorem extend_returns {A : Type} (s t : Seq α) (h : (view s : List β).length + (view t : List β).length < 2 ^ 64) :
    Returns (alloc.vec.Impl_2.extend_from_slice α A s t) ((view s : List β) ++ (view t : List β)) := by
  rw [length_seq, length_seq] at h
  exact ⟨_, dif_pos h, by simp [view]⟩

theorem truncate_returns {A : Type} (s : Seq α) (n : usize) :
    Returns (alloc.vec.Impl_1.truncate α A s n) ((view s : List β).take (view n)) :=
  ⟨_, rfl, by simp [view]⟩

theorem eq_bytes {n : usize} (a b : RustArray u8 n) :
    Returns (core_models.cmp.PartialEq.eq (RustArray u8 n) (RustArray u8 n) a b)
      ((view a : List (BitVec 8)) == view b) := by
  refine ⟨_, rfl, Bool.eq_iff_iff.2 ?_⟩
  simp only [view, id, beq_iff_eq]
  exact (List.map_inj_right fun _ _ => UInt8.toBitVec_inj.1).symm

end HaxAgrees
