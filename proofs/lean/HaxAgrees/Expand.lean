import HaxAgrees.Cipher

/-! The modules `fexp` and `chain`, function by function. -/

namespace HaxAgrees
open skye_specs.block skye_specs.fexp skye_specs.chain

theorem counter_call_length (key seed i) : (Spec.counter_call key seed i).length = 128 := by
  simp only [Spec.counter_call, Spec.butterknife, List.length_map, List.length_range]

theorem fexp_step_length (key gamma) : (Spec.fexp_step key gamma).length = 96 := by
  simp only [Spec.fexp_step, List.length_map, List.length_range]

theorem fexp_stream_length (key seed first n) : (Spec.fexp_stream key seed first n).length = n := by
  have calls (f : Nat → BitVec 128) (count : Nat) :
      ((List.range count).foldl (fun out i => out ++ Spec.counter_call key seed (f i)) []).length = 128 * count := by
    induction count with
    | zero => rfl
    | succ count ih =>
      rw [List.range_succ, List.foldl_append, List.foldl_cons, List.foldl_nil, List.length_append, ih,
        counter_call_length, Nat.mul_succ]
  simp only [Spec.fexp_stream, List.length_take, calls, Spec.div_ceil]
  omega

theorem fexp_length (key gamma n) : (Spec.fexp key gamma n).length = n := by
  simp only [Spec.fexp, List.length_take, List.length_append, fexp_step_length, fexp_stream_length, Spec.saturating_sub]
  omega

theorem first_call_agrees (key : Block) (gamma : Gamma) :
    Returns (first_call key gamma) (Spec.first_call (view key) (view gamma)) := by
  unfold first_call Spec.first_call; run [block_at_agrees, butterknife_agrees]

theorem fexp_seed_agrees (key : Block) (gamma : Gamma) :
    Returns (fexp_seed key gamma) (Spec.fexp_seed (view key) (view gamma)) := by
  unfold fexp_seed Spec.fexp_seed; run [first_call_agrees]

theorem fexp_step_agrees (key : Block) (gamma : Gamma) :
    Returns (fexp_step key gamma) (Spec.fexp_step (view key) (view gamma)) := by
  unfold fexp_step Spec.fexp_step; run [first_call_agrees]

theorem counter_call_agrees (key : Block) (seed : Seed) (i : u128) :
    Returns (counter_call key seed i) (Spec.counter_call (view key) (view seed) (view i)) := by
  unfold counter_call Spec.counter_call; run [block_at_agrees, xor_agrees, butterknife_agrees]

theorem fexp_stream_agrees (key : Block) (seed : Seed) (first : u64) (n : usize) (h : (view n : Nat) ≤ 2 ^ 64 - 128) :
    Returns (fexp_stream key seed first n) (Spec.fexp_stream (view key) (view seed) (view first) (view n)) := by
  unfold fexp_stream Spec.fexp_stream; rw [List.range_eq_range']; run []
  refine Returns.bind (fold_invariant (fun i out => out.length = 128 * i) (Spec.div_ceil (view n) 128) 0 _
    (g := fun out i => out ++
      Spec.counter_call (view key) (view seed) ((view first : BitVec 64).setWidth 128 + BitVec.ofNat 128 i))
    (by same) (by views [*, List.length_nil, Nat.mul_zero]) fun out i less length => ⟨?_, ?_⟩) ?_
  · have : (view i : Nat) < (view n + 128 - 1) / 128 := by simpa only [*, Spec.div_ceil] using less
    run [counter_call_agrees]
    have := (view first : BitVec 64).isLt
    views [*, BitVec.toNat_setWidth, BitVec.toNat_ofNat]; omega
  · rw [List.length_append, length, counter_call_length, Nat.mul_succ]
  · result; run []

theorem fexp_agrees (key : Block) (gamma : Gamma) (n : usize) (h : (view n : Nat) ≤ 2 ^ 64 - 32) :
    Returns (fexp key gamma n) (Spec.fexp (view key) (view gamma) (view n)) := by
  unfold fexp Spec.fexp; run [fexp_seed_agrees, fexp_step_agrees, fexp_stream_agrees]
  all_goals simp only [Spec.saturating_sub, fexp_stream_length] at *; omega

theorem xor_bytes_agrees (data pad : RustSlice u8) (h : (view data : List _).length ≤ (view pad : List _).length) :
    Returns (xor_bytes data pad) (Spec.xor_bytes (view data) (view pad)) := by
  unfold xor_bytes Spec.xor_bytes; run []

theorem fexp_xor_agrees (key : Block) (gamma : Gamma) (data : RustSlice u8)
    (h : (view data : List _).length ≤ 2 ^ 64 - 32) :
    Returns (fexp_xor key gamma data) (Spec.fexp_xor (view key) (view gamma) (view data)) := by
  unfold fexp_xor Spec.fexp_xor; run [fexp_agrees, xor_bytes_agrees]
  simp only [fexp_length] at *; omega

theorem fexp_stream_xor_agrees (key : Block) (seed : Seed) (first : u64) (data : RustSlice u8)
    (h : (view data : List _).length ≤ 2 ^ 64 - 128) :
    Returns (fexp_stream_xor key seed first data)
      (Spec.fexp_stream_xor (view key) (view seed) (view first) (view data)) := by
  unfold fexp_stream_xor Spec.fexp_stream_xor; run [fexp_stream_agrees, xor_bytes_agrees]
  simp only [fexp_stream_length] at *; omega

theorem chain_step_agrees (key id : Block) (i : u64) :
    Returns (chain_step key id i) (Spec.chain_step (view key) (view id) (view i)) := by
  unfold chain_step Spec.chain_step; run [join_agrees, fexp_step_agrees, block_at_agrees]
  next_is ((List.range 80).map fun k => (Spec.fexp_step (view key)
    (Spec.join (view id) (Spec.u128_to_be_bytes ((view i : BitVec 64).setWidth 128)))).getD (16 + k) 0#8) <;> run []

theorem chain_next_agrees (key id : Block) (i : u64) :
    Returns (chain_next key id i) (Spec.chain_next (view key) (view id) (view i)) := by
  have last : view CHAIN_END = Spec.CHAIN_END := by decide +kernel
  unfold chain_next Spec.chain_next; run [chain_step_agrees]

end HaxAgrees
