//! Contexts from labelled parts, and a general KDF for one secret. Both are our own design.
//!
//! They rest on SHA-256, so only [`expand_okm`] is translated for the provers. The crate is tested
//! against all of them.

use crate::fexp::Gamma;
use crate::general_kdf::expand_okm;
use skye_primitives::hash::sha256;
use skye_primitives::{hkdf, length_prefix};

/// `LP(x)`: the length of `x` as 8 big-endian bytes, then `x`.
pub fn length_prefixed(x: &[u8]) -> Vec<u8> {
    [&length_prefix(x), x].concat()
}

/// `γ = SHA-256(LP("skye-crypto context v1") ‖ LP(label) ‖ LP(part_1) ‖ … ‖ LP(part_m))`.
pub fn context(label: &[u8], parts: &[&[u8]]) -> Gamma {
    let mut message = length_prefixed(b"skye-crypto context v1");
    message.extend_from_slice(&length_prefixed(label));
    for part in parts {
        message.extend_from_slice(&length_prefixed(part));
    }
    sha256(&[&message])
}

/// `FExp(K, γ′, n)`, where `K (16) ‖ γ′ (32) = HKDF(salt, secret, "skye-crypto kdf v1" ‖ γ)`.
pub fn kdf(salt: &[u8], secret: &[u8], gamma: Gamma, n: usize) -> Vec<u8> {
    let okm = hkdf::derive::<48>(salt, &[secret], &[b"skye-crypto kdf v1", &gamma]).0;
    expand_okm(okm, n)
}

/// What RustCrypto's `kdf` trait computes: [`kdf`] with its one public input as the only part.
pub fn derive_key(salt: &[u8], secret: &[u8], non_secret: &[u8], n: usize) -> Vec<u8> {
    kdf(salt, secret, context(b"kdf trait", &[non_secret]), n)
}
