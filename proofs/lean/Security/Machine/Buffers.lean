import Security.Machine.Calls

/-! # Loading and storing whole buffers -/

namespace Security.Machine
open Cpu (Memory Word)
open MachineCode (Buffer)

variable {m m' : Memory} {b b' : Buffer} {data : Bytes} {x : Word}

theorem has_iff : b.Has x ↔ (x - b.start).toNat < b.size :=
  ⟨fun ⟨i, _, _⟩ => by bv_omega, fun h => ⟨_, h, by bv_omega⟩⟩

theorem store_outside (outside : ¬b.Has x) : store m b data x = m x := if_neg (mt has_iff.2 outside)

theorem store_inside (inside : b.Has x) : store m b data x = data.getD (x - b.start).toNat 0 := if_pos (has_iff.1 inside)

theorem store_congr (same : ¬b.Has x → m x = m' x) : store m b data x = store m' b data x := by
  by_cases inside : b.Has x
  · rw [store_inside inside, store_inside inside]
  · rw [store_outside inside, store_outside inside, same inside]

@[simp] theorem length_load : (load m b).length = b.size := by simp [load, MachineCode.bytes]

theorem store_load (inside : b.Has x) : store m b (load m' b) x = m' x := by
  rw [store_inside inside, load, MachineCode.bytes, List.getD_eq_getElem?_getD, List.getElem?_map,
    List.getElem?_range (has_iff.1 inside)]
  exact congrArg m' (by bv_omega)

theorem load_store_apart (apart : b'.Apart b) : load (store m b data) b' = load m b' :=
  List.map_congr_left fun i mem => store_outside (apart _ ⟨i, List.mem_range.1 mem, rfl⟩)

theorem load_store (fills : data.length = b.size) (small : b.size ≤ 2 ^ 64) : load (store m b data) b = data := by
  refine List.ext_getElem (by simp [fills]) fun i hi _ => ?_
  rw [length_load] at hi
  have offset : (b.start + .ofNat 64 i - b.start).toNat = i := by bv_omega
  simp only [load, MachineCode.bytes, List.getElem_map, List.getElem_range, Memory.byte]
  rw [store_inside ⟨i, hi, rfl⟩, offset, List.getD_eq_getElem?_getD, List.getElem?_eq_getElem, Option.getD_some]

theorem load_add (a : Word) (k n : Nat) : load m ⟨a, k + n⟩ = load m ⟨a, k⟩ ++ load m ⟨a + .ofNat 64 k, n⟩ := by
  simp [load, MachineCode.bytes, List.range_add, Memory.byte, BitVec.ofNat_add, BitVec.add_assoc]

/-- Strings of 32 bytes that were stored side by side are found one by one. -/
theorem load_pieces {pieces : List Bytes} {a : Word} (sized : ∀ piece ∈ pieces, piece.length = 32)
    (whole : load m ⟨a, 32 * pieces.length⟩ = pieces.flatten) :
    ((List.range pieces.length).map fun i => load m ⟨a + .ofNat 64 (32 * i), 32⟩) = pieces := by
  induction pieces generalizing a with
  | nil => rfl
  | cons piece rest ih =>
    rw [List.forall_mem_cons] at sized
    rw [List.length_cons, Nat.mul_succ, Nat.add_comm, load_add, List.flatten_cons] at whole
    obtain ⟨first, later⟩ := List.append_inj whole (by simp [sized.1])
    rw [List.length_cons, List.range_succ_eq_map, List.map_cons, List.map_map]
    congr 1
    · simpa using first
    · refine .trans (List.map_congr_left fun i _ => ?_) (ih sized.2 later)
      simp only [Function.comp, Nat.mul_succ, Nat.add_comm _ 32, BitVec.ofNat_add, BitVec.add_assoc]

end Security.Machine
