//! The raw primitive, for building and studying other schemes.
//!
//! Never use one key both here and as a [`Key`](crate::Key) or a [`ChainKey`](crate::ChainKey): the
//! first 32 bytes of ButterKnife's output are the seed that FExp has to keep secret.

use crate::low;

/// ButterKnife, a tweakable PRF from 16 bytes to 128. Wiping `key` and `out` is left to you.
///
/// ```
/// let mut out = [0; 128];
/// skye_crypto::hazmat::butterknife(&[0; 16], &[0; 16], &[0; 16], &mut out);
/// assert_eq!(out[..4], [0x39, 0xb7, 0xa3, 0x70]);
/// ```
#[inline]
pub fn butterknife(key: &[u8; 16], tweak: &[u8; 16], block: &[u8; 16], out: &mut [u8; 128]) {
    low::butterknife(out, key, tweak, block);
}
