import Security.Bytes
import Security.FExp.Log
import Security.FExp.Reduction

/-! The inputs of the counter calls, and FExp written with them. -/

namespace Security.FExp

variable {seed : Bytes} {i j : Nat}

theorem counterInput_bytes (seed : Bytes) (i : Nat) : (counterInput seed i).bytes =
    (List.range 32).map fun k => seed.getD k 0#8 ^^^ (BitVec.ofNat 128 i).extractLsb' (8 * (31 - k)) 8 := by
  rw [counterInput]

theorem counterInput_zero (seed : Bytes) : counterInput seed 0 = fit 32 seed := by simp [counterInput, fit]

theorem counterInput_twice (seed : Bytes) (i j : Nat) :
    counterInput (counterInput seed i).bytes j = counterInput seed (i ^^^ j) := by
  rw [Sized.ext_iff, counterInput_bytes, counterInput_bytes seed (i ^^^ j)]
  refine List.map_congr_left fun k lt => ?_
  rw [counterInput_bytes, getD_range_map _ (List.mem_range.1 lt), BitVec.ofNat_xor, BitVec.extractLsb'_xor, BitVec.xor_assoc]

/-- An input and its counter give the seed. -/
theorem seed_eq {x : Sized 32} (length : seed.length = 32) (h : counterInput seed i = x) :
    seed = (counterInput x.bytes i).bytes := by
  rw [← h, counterInput_twice, Nat.xor_self, counterInput_zero, fit_bytes length]

theorem counterInput_injective (hi : i < 2 ^ 128) (hj : j < 2 ^ 128) (h : counterInput seed i = counterInput seed j) :
    i = j := by
  rw [Sized.ext_iff, counterInput_bytes, counterInput_bytes] at h
  have : BitVec.ofNat 128 i = BitVec.ofNat 128 j := be_bytes_injective <| List.map_congr_left fun k lt => by
    have := List.map_inj_left.1 h (16 + k) (by simp at lt ⊢; omega)
    rwa [BitVec.xor_right_inj, show 31 - (16 + k) = 15 - k by omega] at this
  simpa only [← BitVec.toNat_inj, BitVec.toNat_ofNat, Nat.mod_eq_of_lt hi, Nat.mod_eq_of_lt hj] using this

theorem counter_call_eq (key seed : Bytes) (i : Nat) :
    Spec.counter_call key seed (.ofNat 128 i) = butterknife key (counterInput seed i) := by
  refine congr (congrArg (Spec.butterknife key) ?_) ?_ <;> refine List.map_congr_left fun k lt => ?_ <;>
    rw [List.mem_range] at lt <;> rw [counterInput, getD_range_map (n := 32) _ (by omega)]
  · have : (BitVec.ofNat 128 i).extractLsb' (8 * (31 - (0 + k))) 8 = 0#8 :=
      BitVec.eq_of_getLsbD_eq fun t _ => by
        rw [BitVec.getLsbD_extractLsb', BitVec.getLsbD_of_ge _ _ (by omega)]; simp
    rw [this, BitVec.xor_zero]
  · rw [Spec.block_at, Spec.u128_to_be_bytes, getD_range_map _ lt, getD_range_map _ lt,
      show 31 - (16 + k) = 15 - k by omega]

/-- The output of the first call and of `made` counter calls, with `f` in ButterKnife's place. -/
def stream (f : Sized 32 → Bytes) (γ : Sized 32) (made : Nat) : Bytes :=
  (f γ).drop 32 ++ (List.range made).flatMap fun i => f (counterInput ((f γ).take 32) i)

/-- FExp over `f`. -/
def over (f : Sized 32 → Bytes) (query : Sized 32 × Nat) : Bytes := (stream f query.1 (calls query.2)).take query.2

theorem stream_add (f : Sized 32 → Bytes) (γ : Sized 32) (made more : Nat) :
    stream f γ (made + more) =
      stream f γ made ++ (List.range' made more).flatMap fun i => f (counterInput ((f γ).take 32) i) := by
  simp [stream, List.range_add, List.range'_eq_map_range]

theorem over_eq {f : Sized 32 → Bytes} (sized : ∀ x, (f x).length = 128) (γ : Sized 32) {n made : Nat}
    (enough : calls n ≤ made) : over f (γ, n) = (stream f γ made).take n := by
  have length : (stream f γ (calls n)).length = 96 + 128 * calls n := by simp [stream, sized, List.map_const', Nat.mul_comm]
  obtain ⟨more, rfl⟩ := Nat.exists_eq_add_of_le enough
  rw [stream_add, List.take_append_of_le_length (length ▸ le_calls n), over]

theorem fexp_eq (key : Bytes) (γ : Sized 32) (n : Nat) : Spec.fexp key γ.bytes n = over (butterknife key) (γ, n) := by
  simp [Spec.fexp, Spec.fexp_stream, fexp_step_eq, fexp_seed_eq, counter_call_eq, over, stream, List.take_append,
    Spec.saturating_sub, calls, List.flatMap_def, List.take_take]

end Security.FExp
