//! Several random values from one seed.

use skye_primitives::hkdf;

/// `N` bytes of HKDF-Expand, for a call that needs more random bytes than a seed has.
pub(super) fn stretch<const N: usize>(seed: &[u8; 32], purpose: &str) -> [u8; N] {
    hkdf::expand(seed, &[b"skye-crypto mudh seed v1 ", purpose.as_bytes()]).0
}
