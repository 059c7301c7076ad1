import HaxAgrees.Extract

/-! The module `messaging`, function by function. -/

namespace HaxAgrees
open skye_specs.block skye_specs.dext skye_specs.fexp skye_specs.papers.messaging

theorem kdf1_agrees (samples : RustSlice Sample) (gamma : Gamma) (n : usize) (h : (view n : Nat) ≤ 2 ^ 64 - 32) :
    Returns (kdf1 samples gamma n) (Spec.kdf1 (view samples) (view gamma) (view n)) :=
  skye_agrees samples gamma n h

theorem kdf2_agrees (key : Block) (dh : Sample) : Returns (kdf2 key dh) (Spec.kdf2 (view key) (view dh)) := by
  unfold kdf2 Spec.kdf2; run [fexp_agrees, block_at_agrees]
  all_goals views [*, fexp_length, Nat.reduceLeDiff]

theorem split_state_agrees (out : RustSlice u8) (n : usize) (h : 16 + view n ≤ (view out : List _).length) :
    Returns (split_state out n) (Spec.split_state (view out) (view n)) := by
  have := length_lt out
  unfold split_state Spec.split_state; run [block_at_agrees]
  next_is ((List.range (view n)).map fun i => (view out : List _).getD (16 + i) 0#8) <;> run []

theorem prf_prng_update_agrees (state : Block) (input : Gamma) (n : usize) (h : (view n : Nat) ≤ 2 ^ 64 - 48) :
    Returns (prf_prng_update state input n) (Spec.prf_prng_update (view state) (view input) (view n)) := by
  unfold prf_prng_update Spec.prf_prng_update; run [fexp_agrees, split_state_agrees]
  views [*, fexp_length, Nat.le_refl]

theorem kdf3_agrees (key : Block) (n : usize) (h : (view n : Nat) ≤ 2 ^ 64 - 48) :
    Returns (kdf3 key n) (Spec.kdf3 (view key) (view n)) := by
  have gamma : view KDF3_GAMMA = Spec.KDF3_GAMMA := by decide +kernel
  unfold kdf3 Spec.kdf3; rw [← gamma]
  exact prf_prng_update_agrees key KDF3_GAMMA n h

theorem skye_length {samples gamma n out} (h : .ok out = Spec.skye samples gamma n) : out.length = n := by
  unfold Spec.skye at h
  generalize Spec.extract samples = key at h
  cases key with
  | error => cases h
  | ok key => rw [Except.ok.inj h, fexp_length]

theorem prf_prng_init_agrees (samples : RustSlice Sample) (gamma : Gamma) (n : usize)
    (h : (view n : Nat) ≤ 2 ^ 64 - 48) :
    Returns (prf_prng_init samples gamma n) (Spec.prf_prng_init (view samples) (view gamma) (view n)) := by
  unfold prf_prng_init Spec.prf_prng_init; flatten
  next_is (16 + view n : Nat); run []
  refine (skye_agrees _ _ _ (by omega)).bind fun out known => ?_
  rw [‹view _ = 16 + _›] at known
  rw [← known]
  cases out <;> simp only [view_ok, view_err, Except.bind] <;> run [split_state_agrees]
  views [*, skye_length known, Nat.le_refl]

end HaxAgrees
