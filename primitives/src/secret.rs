//! Bytes that are wiped on drop and never printed.

use core::fmt;

/// `N` secret bytes. Aligned, so that no 16-byte store to them straddles two cache lines.
#[derive(Clone)]
#[repr(align(16))]
pub struct Secret<const N: usize>(pub [u8; N]);

impl<const N: usize> Secret<N> {
    /// All zero, to be filled in place.
    pub const ZERO: Self = Self([0; N]);
}

impl<const N: usize> Drop for Secret<N> {
    #[inline]
    fn drop(&mut self) {
        crate::wipe::bytes(&mut self.0);
    }
}

impl<const N: usize> fmt::Debug for Secret<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<redacted>")
    }
}
