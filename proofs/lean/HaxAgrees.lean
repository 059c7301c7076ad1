import HaxAgrees.Messaging

/-! hax's translation of the specification (`skye_specs`) never panics, and equals our translator's (`Spec`).

`Returns` and `view` are in `HaxAgrees/View.lean`, and the trusted models of Rust's library in `HaxAgrees/Core.lean`.
Each hypothesis keeps a length below 2^64. hax's library does not model running out of memory. -/

namespace HaxAgrees
open skye_specs

variable (key tweak block id : RustArray u8 16) (gamma seed : RustArray u8 32) (i : u64) (n : usize)
  (data : RustSlice u8) (samples : RustSlice (RustArray u8 32))

theorem butterknife :
    Returns (butterknife.butterknife key tweak block) (Spec.butterknife (view key) (view tweak) (view block)) :=
  butterknife_agrees key tweak block

theorem fexp_seed : Returns (fexp.fexp_seed key gamma) (Spec.fexp_seed (view key) (view gamma)) :=
  fexp_seed_agrees key gamma

theorem fexp_step : Returns (fexp.fexp_step key gamma) (Spec.fexp_step (view key) (view gamma)) :=
  fexp_step_agrees key gamma

theorem fexp (h : n.toNat ≤ 2 ^ 64 - 32) :
    Returns (fexp.fexp key gamma n) (Spec.fexp (view key) (view gamma) (view n)) :=
  fexp_agrees key gamma n h

theorem fexp_xor (h : data.val.size ≤ 2 ^ 64 - 32) :
    Returns (fexp.fexp_xor key gamma data) (Spec.fexp_xor (view key) (view gamma) (view data)) :=
  fexp_xor_agrees key gamma data (length_seq data ▸ h)

theorem fexp_stream (h : n.toNat ≤ 2 ^ 64 - 128) :
    Returns (fexp.fexp_stream key seed i n) (Spec.fexp_stream (view key) (view seed) (view i) (view n)) :=
  fexp_stream_agrees key seed i n h

theorem fexp_stream_xor (h : data.val.size ≤ 2 ^ 64 - 128) :
    Returns (fexp.fexp_stream_xor key seed i data)
      (Spec.fexp_stream_xor (view key) (view seed) (view i) (view data)) :=
  fexp_stream_xor_agrees key seed i data (length_seq data ▸ h)

theorem dext (bits : RustSlice (RustVector Bool)) (w c : usize) (kept : RustSlice usize)
    (h : bits.val.size * w.toNat < 2 ^ 64) :
    Returns (dext.dext bits w c kept) (Spec.dext (view bits) (view w) (view c) (view kept)) :=
  dext_agrees bits w c kept (length_seq bits ▸ h)

theorem extract : Returns (skye.extract samples) (Spec.extract (view samples)) :=
  extract_agrees samples

theorem skye (h : n.toNat ≤ 2 ^ 64 - 32) :
    Returns (skye.skye samples gamma n) (Spec.skye (view samples) (view gamma) (view n)) :=
  skye_agrees samples gamma n h

theorem chain_step : Returns (chain.chain_step key id i) (Spec.chain_step (view key) (view id) (view i)) :=
  chain_step_agrees key id i

theorem chain_next : Returns (chain.chain_next key id i) (Spec.chain_next (view key) (view id) (view i)) :=
  chain_next_agrees key id i

theorem kdf1 (h : n.toNat ≤ 2 ^ 64 - 32) :
    Returns (papers.messaging.kdf1 samples gamma n) (Spec.kdf1 (view samples) (view gamma) (view n)) :=
  kdf1_agrees samples gamma n h

theorem kdf2 : Returns (papers.messaging.kdf2 key gamma) (Spec.kdf2 (view key) (view gamma)) :=
  kdf2_agrees key gamma

theorem kdf3 (h : n.toNat ≤ 2 ^ 64 - 48) : Returns (papers.messaging.kdf3 key n) (Spec.kdf3 (view key) (view n)) :=
  kdf3_agrees key n h

theorem prf_prng_init (h : n.toNat ≤ 2 ^ 64 - 48) :
    Returns (papers.messaging.prf_prng_init samples gamma n) (Spec.prf_prng_init (view samples) (view gamma) (view n)) :=
  prf_prng_init_agrees samples gamma n h

theorem prf_prng_update (h : n.toNat ≤ 2 ^ 64 - 48) :
    Returns (papers.messaging.prf_prng_update key gamma n) (Spec.prf_prng_update (view key) (view gamma) (view n)) :=
  prf_prng_update_agrees key gamma n h

/-- A control: hax's translation does show panics, here of a helper outside its domain. -/
theorem panic_shows (d : RustArray u8 32) (value : BitVec 128) : ¬ Returns (dext.lsb d 128) value :=
  lsb_panics d value

end HaxAgrees
