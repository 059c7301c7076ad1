//! Random bytes that are the same in every run.

use fastrand::Rng;
use skye_crypto::rand_core::{TryCryptoRng, TryRng};
use std::fmt;

pub fn array<const N: usize>(rng: &mut Rng) -> [u8; N] {
    std::array::from_fn(|_| rng.u8(..))
}

pub fn bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.u8(..)).collect()
}

/// A generator that gives these bytes, and fails once they run out.
///
/// A call that fails still writes, so that a caller which ignored the error would not meet zeros and
/// refuse those instead.
pub struct Tape<'a>(pub &'a [u8]);

impl TryRng for Tape<'_> {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), fmt::Error> {
        out.fill(7);
        out.copy_from_slice(self.0.split_off(..out.len()).ok_or(fmt::Error)?);
        Ok(())
    }
}

impl TryCryptoRng for Tape<'_> {}
