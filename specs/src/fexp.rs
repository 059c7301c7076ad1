//! FExp, the expansion half of Skye: a 16-byte key and a 32-byte context give any number of bytes.
//!
//! ```text
//! Y    = BK(K, γ[0..16], γ[16..32]);   K1 = Y[0..16];   K2 = Y[16..32]
//! B_i  = BK(K, K1, K2 ⊕ ⟨i⟩)
//! FExp = the first n bytes of  Y[32..128] ‖ B_0 ‖ B_1 ‖ …
//! ```
//!
//! The byte layout is our reading of the paper. The seed `K1 ‖ K2` is never output: whoever knew it
//! could ask for it as a context, and the answer would repeat `B_0`.

use crate::block::{Block, block_at, xor};
use crate::butterknife::butterknife;
use core::array::from_fn;

/// The context `γ`.
pub type Gamma = [u8; 32];

/// `K1 ‖ K2`.
pub type Seed = [u8; 32];

/// `Y`.
pub fn first_call(key: Block, gamma: Gamma) -> [u8; 128] {
    butterknife(key, block_at(&gamma, 0), block_at(&gamma, 16))
}

/// `K1 ‖ K2 = Y[0..32]`.
pub fn fexp_seed(key: Block, gamma: Gamma) -> Seed {
    let y = first_call(key, gamma);
    from_fn(|i| y[i])
}

/// `Y[32..128]`: all the output that one ButterKnife call gives.
pub fn fexp_step(key: Block, gamma: Gamma) -> [u8; 96] {
    let y = first_call(key, gamma);
    from_fn(|i| y[32 + i])
}

/// `B_i`.
pub fn counter_call(key: Block, seed: Seed, i: u128) -> [u8; 128] {
    let k1 = block_at(&seed, 0);
    let k2 = block_at(&seed, 16);
    butterknife(key, k1, xor(k2, i.to_be_bytes()))
}

/// The first `n` bytes of `B_first ‖ B_(first + 1) ‖ …`.
pub fn fexp_stream(key: Block, seed: Seed, first: u64, n: usize) -> Vec<u8> {
    let mut out: Vec<u8> = Vec::new();
    for i in 0..n.div_ceil(128) {
        out.extend_from_slice(&counter_call(key, seed, first as u128 + i as u128));
    }
    out.truncate(n);
    out
}

/// `FExp(K, γ, n)`.
pub fn fexp(key: Block, gamma: Gamma, n: usize) -> Vec<u8> {
    let seed = fexp_seed(key, gamma);
    let mut out = fexp_step(key, gamma).to_vec();
    out.extend_from_slice(&fexp_stream(key, seed, 0, n.saturating_sub(96)));
    out.truncate(n);
    out
}

/// `data ⊕ pad`, for a `pad` as long as `data`.
pub fn xor_bytes(data: &[u8], pad: &[u8]) -> Vec<u8> {
    (0..data.len()).map(|i| data[i] ^ pad[i]).collect()
}

/// `data ⊕ FExp(K, γ, |data|)`.
pub fn fexp_xor(key: Block, gamma: Gamma, data: &[u8]) -> Vec<u8> {
    xor_bytes(data, &fexp(key, gamma, data.len()))
}

/// `data ⊕ (B_first ‖ B_(first + 1) ‖ …)`.
pub fn fexp_stream_xor(key: Block, seed: Seed, first: u64, data: &[u8]) -> Vec<u8> {
    xor_bytes(data, &fexp_stream(key, seed, first, data.len()))
}
