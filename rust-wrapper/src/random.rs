//! Drawing from the caller's generator.

use rand_core::TryCryptoRng;
use skye_primitives::{Secret, wipe};

/// Gives `work` fresh random bytes and wipes them afterwards, or fails with `failure`.
pub(crate) fn with_seed<const N: usize, T, E>(
    rng: &mut (impl TryCryptoRng + ?Sized),
    failure: E,
    work: impl FnOnce(&[u8; N]) -> T,
) -> Result<T, E> {
    let mut seed = Secret::ZERO;
    wipe::after_generator(|| rng.try_fill_bytes(&mut seed.0).map_err(|_| failure))?;
    Ok(work(&seed.0))
}
