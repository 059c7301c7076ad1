import Shipped.Terms

/-! # Rules for runs, and for the library's functions on bytes -/

namespace Shipped
open Rust

variable {α β γ : Type} {n m : Nat}

@[simp] theorem returns_bind (a : α) (f : α → Run β) : (Run.returns a).bind f = f a := rfl
@[simp] theorem panics_bind (f : α → Run β) : Run.panics.bind f = .panics := rfl

theorem bind_eq_returns {r : Run α} {f : α → Run β} {b : β} :
    r.bind f = .returns b ↔ ∃ a, r = .returns a ∧ f a = .returns b := by
  cases r <;> simp

@[simp] theorem provided_pos {c : Prop} [Decidable c] {a : α} (h : c) : Run.provided c a = .returns a := if_pos h

@[simp] theorem provided_eq_returns {c : Prop} [Decidable c] {a b : α} :
    Run.provided c a = .returns b ↔ c ∧ a = b := by
  by_cases h : c <;> simp [Run.provided, h]

@[simp] theorem safe_returns (a : α) : Safe (.returns a) := ⟨a, rfl⟩

theorem safe_bind {r : Run α} {f : α → Run β} (first : Safe r) (rest : ∀ a, r = .returns a → Safe (f a)) :
    Safe (r.bind f) := by
  obtain ⟨a, rfl⟩ := first
  exact rest a rfl

theorem usize_bounds : 2 ^ 32 ≤ USize.size ∧ USize.size ≤ 2 ^ 64 := by
  rcases USize.size_eq with h | h <;> omega

theorem Fits.lt {bytes : List U8} (fits : Fits bytes) : bytes.length < 2 ^ 63 := by
  have := usize_bounds
  unfold Fits at fits
  omega

@[simp] theorem items_list (items : List α) : Op.Items.list items = items := rfl
@[simp] theorem items_array (items : Vector α n) : Op.Items.list items = items.toList := rfl
theorem add_usize (a b : Nat) : Op.add a b = .provided (a + b < USize.size) (a + b) := rfl
theorem sub_usize (a b : Nat) : Op.sub a b = .provided (b ≤ a) (a - b) := rfl
theorem mul_usize (a b : Nat) : Op.mul a b = .provided (a * b < USize.size) (a * b) := rfl
theorem add_u64 (a b : U64) : Op.add a b = .provided (a.toNat + b.toNat < 2 ^ 64) (a + b) := rfl
@[simp] theorem cast_u8 (a : Nat) : (Op.cast a : U8) = BitVec.ofNat 8 a := rfl
@[simp] theorem cast_u64 (a : Nat) : (Op.cast a : U64) = BitVec.ofNat 64 a := rfl
@[simp] theorem cast_usize (a : U8) : (Op.cast a : Nat) = a.toNat := rfl
@[simp] theorem verdict_and (a b : Bool) : a &&& b = (a && b) := rfl

@[simp] theorem index_array (items : Vector α n) {i : Nat} (h : i < n) : Op.index items i = .returns items[i] := by
  simp [Op.index, h]

@[simp] theorem sized_eq_some {items : List α} {v : Vector α n} : Bytes.sized n items = some v ↔ items = v.toList := by
  constructor
  · unfold Bytes.sized
    split <;> intro h <;> cases h
    simp
  · rintro rfl
    simp [Bytes.sized, Vector.toList]

@[simp] theorem sized_toList (v : Vector α n) : Bytes.sized n v.toList = some v := sized_eq_some.2 rfl

@[simp] theorem refill_toList (old new : Vector α n) : Op.refill old new.toList = .returns new := by
  simp [Op.refill, Vector.toList]

@[simp] theorem split_first_chunk_append (v : Vector α n) (rest : List α) :
    Slice.split_first_chunk n (v.toList ++ rest) = some (v, rest) := by
  simp [Slice.split_first_chunk]

theorem split_first_chunk_eq_some {items rest : List α} {v : Vector α n} :
    Slice.split_first_chunk n items = some (v, rest) ↔ items = v.toList ++ rest := by
  refine ⟨fun h => ?_, fun h => by simp [h]⟩
  simp only [Slice.split_first_chunk, Option.map_eq_some_iff, sized_eq_some, Prod.mk.injEq] at h
  obtain ⟨_, front, rfl, rfl⟩ := h
  simp [← front]

@[simp] theorem last_chunk_append (front : List α) (v : Vector α n) :
    Slice.last_chunk n (front ++ v.toList) = some v := by
  simp [Slice.last_chunk]

@[simp] theorem toList_part (start count : Nat) (bytes : Bytes n) (fits : start + count ≤ n) :
    (Bytes.part start count bytes fits).toList = (bytes.toList.drop start).take count := by
  simp [Bytes.part]

@[simp] theorem toList_join (a : Bytes n) (b : Bytes m) : (Bytes.join a b).toList = a.toList ++ b.toList :=
  Vector.toList_append

/-- Fields of one fixed size can be compared one by one. -/
@[simp] theorem field_inj {a b : Vector α n} {x y : List α} : a.toList ++ x = b.toList ++ y ↔ a = b ∧ x = y :=
  ⟨fun h => (List.append_inj h (by simp)).imp_left Vector.toList_inj.1, fun ⟨h, h'⟩ => h ▸ h' ▸ rfl⟩

theorem toList_to_be_bytes (w : U64) :
    (U64.to_be_bytes w).toList = [7, 6, 5, 4, 3, 2, 1, 0].map fun i => BitVec.ofNat 8 (w.toNat / 256 ^ i) := by
  simp [U64.to_be_bytes, Vector.toList_ofFn, List.ofFn_succ]

@[simp] theorem from_to_be_bytes (w : U64) : U64.from_be_bytes (U64.to_be_bytes w) = w := by
  apply BitVec.eq_of_toNat_eq
  have := w.isLt
  simp only [U64.from_be_bytes, toList_to_be_bytes, List.map, List.foldl, BitVec.toNat_ofNat]
  omega

@[simp] theorem to_from_be_bytes (bytes : Bytes 8) : U64.to_be_bytes (U64.from_be_bytes bytes) = bytes := by
  apply Vector.toList_inj.1
  rw [toList_to_be_bytes, U64.from_be_bytes]
  match bytes.toList, bytes.length_toList with
  | [a, b, c, d, e, f, g, h], _ =>
    simp only [List.map, List.foldl, List.cons.injEq, and_true, BitVec.toNat_eq, BitVec.toNat_ofNat]
    refine ⟨?_, ?_, ?_, ?_, ?_, ?_, ?_, ?_⟩ <;> omega

@[simp] theorem to_be_bytes_inj {a b : U64} : U64.to_be_bytes a = U64.to_be_bytes b ↔ a = b :=
  ⟨fun h => by simpa using congrArg U64.from_be_bytes h, congrArg _⟩

/-- `LP(a) ‖ x` tells `a` and `x`. -/
theorem framed_inj {a b x y : List U8} (fits : Fits a) (fits' : Fits b) :
    Bytes.length_prefix a = Bytes.length_prefix b ∧ a ++ x = b ++ y ↔ a = b ∧ x = y := by
  refine ⟨fun ⟨lengths, rest⟩ => List.append_inj rest ?_, fun ⟨h, h'⟩ => by simp [h, h']⟩
  have := congrArg BitVec.toNat (to_be_bytes_inj.1 lengths)
  have := fits.lt
  have := fits'.lt
  simp only [BitVec.toNat_ofNat] at *
  omega

end Shipped
