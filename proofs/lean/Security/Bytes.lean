import Security.Games

/-! The specification's loops over bytes, as operations on lists. -/

namespace Security

variable {n : Nat}

@[ext] theorem Sized.ext {a b : Sized n} (h : a.bytes = b.bytes) : a = b := by cases a; cases b; congr

theorem getD_range_map (f : Nat → BitVec 8) {i : Nat} (h : i < n) : ((List.range n).map f).getD i 0#8 = f i := by
  simp [h]

theorem range_map_getD {y : Bytes} {start : Nat} (h : start + n ≤ y.length) :
    (List.range n).map (fun i => y.getD (start + i) 0#8) = (y.drop start).take n :=
  List.ext_getElem (by simp; omega) fun i lt _ => by simp at lt; simp [show start + i < y.length by omega]

theorem fit_bytes {y : Bytes} (h : y.length = n) : (fit n y).bytes = y := by
  simpa [fit, ← h] using range_map_getD (y := y) (start := 0) (n := n) (by omega)

@[simp] theorem fit_sized (x : Sized n) : fit n x.bytes = x := Sized.ext (fit_bytes x.length)

theorem spec_butterknife_length (key tweak block : Bytes) : (Spec.butterknife key tweak block).length = 128 := by
  simp only [Spec.butterknife, List.length_map, List.length_range]

@[simp] theorem butterknife_length (key : Bytes) (x : Sized 32) : (butterknife key x).length = 128 :=
  spec_butterknife_length ..

theorem fexp_seed_eq (key : Bytes) (γ : Sized 32) : Spec.fexp_seed key γ.bytes = (butterknife key γ).take 32 := by
  have := range_map_getD (y := butterknife key γ) (start := 0) (n := 32) (by simp)
  simp only [Nat.zero_add] at this
  exact this

theorem fexp_step_eq (key : Bytes) (γ : Sized 32) : Spec.fexp_step key γ.bytes = (butterknife key γ).drop 32 :=
  (range_map_getD (y := butterknife key γ) (by simp)).trans (List.take_of_length_le (by simp))

theorem be_bytes_injective {v w : BitVec 128} (h : Spec.u128_to_be_bytes v = Spec.u128_to_be_bytes w) : v = w := by
  refine BitVec.eq_of_getLsbD_eq fun t lt => ?_
  have := congrArg (·.getLsbD (t % 8)) (List.map_inj_left.1 h (15 - t / 8) (by simp; omega))
  simpa [show 8 * (15 - (15 - t / 8)) + t % 8 = t by omega, Nat.mod_lt] using this

theorem be_bytes_length (w : BitVec 128) : (Spec.u128_to_be_bytes w).length = 16 := by simp [Spec.u128_to_be_bytes]

end Security
