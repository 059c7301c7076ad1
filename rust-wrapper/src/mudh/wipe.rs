//! Leaving no secret behind.
//!
//! Secrets that outlive a call are boxed, so that moving their owner copies none. Everything that
//! computes with them runs under [`scrubbed_to`](crate::low::scrubbed_to).

use super::Error;
use crate::low::KIB;
use crate::secret::Secret;
use core::hint::black_box;
use rand_core::TryCryptoRng;

/// More stack than a chain step and AES-GCM take. The most is over 9 KiB, where `aes` uses AVX-512.
#[cfg(feature = "session")]
pub(crate) const SYMMETRIC: usize = 12 * KIB;
/// More than any operation on Curve25519 takes.
pub(crate) const CURVE: usize = 32 * KIB;
/// More than any operation of ML-KEM-1024 takes.
pub(crate) const KEM: usize = 96 * KIB;

/// Makes a verdict on secrets public. The secret-taint test excuses the branch in here.
#[inline(never)]
pub(crate) fn declassify_verdict(verdict: bool) -> bool {
    // Opaque, so that there is a branch, and the result does not derive from `verdict`.
    if verdict { black_box(true) } else { false }
}

/// Gives `work` 32 random bytes, and wipes them afterwards.
pub(crate) fn with_seed<T>(
    rng: &mut (impl TryCryptoRng + ?Sized),
    work: impl FnOnce(&[u8; 32]) -> T,
) -> Result<T, Error> {
    let mut seed = Secret::ZERO;
    rng.try_fill_bytes(&mut seed.0).map_err(|_| Error::Random)?;
    Ok(work(&seed.0))
}

/// `N` bytes of HKDF-Expand, for a call that needs more random bytes than a seed has.
pub(super) fn stretch<const N: usize>(seed: &[u8; 32], purpose: &str) -> [u8; N] {
    let mut out = [0; N];
    hkdf::Hkdf::<sha2::Sha256>::from_prk(seed)
        .expect("a PRK of one hash length")
        .expand_multi_info(
            &[b"skye-crypto mudh seed v1 ", purpose.as_bytes()],
            &mut out,
        )
        .expect("a short output");
    out
}
