//! Wiping the stack after other crates' code, and buffers after use.
//!
//! The tests check that the depths are enough for an optimised build.

use crate::low::{KIB, scrubbed_to};
use alloc::vec::Vec;

/// Runs hashing and record protection, and wipes the stack that they used.
pub(super) fn after_symmetric<T>(work: impl FnOnce() -> T) -> T {
    scrubbed_to::<{ 12 * KIB }, T>(work)
}

/// Runs work that includes ML-KEM, and wipes the stack that it used.
pub(super) fn after_kem<T>(work: impl FnOnce() -> T) -> T {
    scrubbed_to::<{ 96 * KIB }, T>(work)
}

/// Wipes and empties a buffer, with wide stores.
pub(super) fn clear(buffer: &mut Vec<u8>) {
    buffer.fill(0);
    zeroize::optimization_barrier(buffer.as_slice());
    buffer.clear();
}
