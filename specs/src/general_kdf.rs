//! The half of the general KDF that follows HKDF. [`crate::kdf::kdf`] is the whole of it.

use crate::block::block_at;
use crate::fexp::fexp;
use core::array::from_fn;

/// `FExp(K, γ′, n)`, where `K (16) ‖ γ′ (32)` is HKDF's output.
pub fn expand_okm(okm: [u8; 48], n: usize) -> Vec<u8> {
    fexp(block_at(&okm, 0), from_fn(|i| okm[16 + i]), n)
}
