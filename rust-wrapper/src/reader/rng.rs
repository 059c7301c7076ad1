//! A reader as a deterministic random generator.

use super::Reader;
use crate::Error;
use rand_core::{TryCryptoRng, TryRng};
use skye_primitives::Secret;

/// Words are the next 4 or 8 bytes, little-endian, and no byte is skipped. The only error is
/// [`Error::ReaderExhausted`]. Where an `Rng` is needed, wrap the reader in [`rand_core::UnwrapErr`].
// Were it infallible, `rand`'s `fill` would take the place of ours on a `Box<Reader>`.
impl TryRng for Reader {
    type Error = Error;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Error> {
        let mut word = Secret::ZERO;
        self.fill(&mut word.0)?;
        Ok(u32::from_le_bytes(word.0))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Error> {
        let mut word = Secret::ZERO;
        self.fill(&mut word.0)?;
        Ok(u64::from_le_bytes(word.0))
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.fill(out)
    }
}

/// A reader keeps its key, so whoever learns its state learns its earlier output too.
impl TryCryptoRng for Reader {}
