//! Bytes that are wiped on drop and never printed.

use core::fmt;

/// Aligned, so that no 16-byte store to it straddles two cache lines.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct Secret<const N: usize>(pub(crate) [u8; N]);

impl<const N: usize> Secret<N> {
    pub(crate) const ZERO: Self = Self([0; N]);
}

impl<const N: usize> Drop for Secret<N> {
    #[inline]
    fn drop(&mut self) {
        // Wide stores and a barrier: a volatile store for each byte would double a chain step's cost.
        self.0 = [0; N];
        zeroize::optimization_barrier(&self.0);
    }
}

impl<const N: usize> fmt::Debug for Secret<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<redacted>")
    }
}

/// Defines a public key type of `$len` bytes.
macro_rules! key_type {
    ($(#[$doc:meta])* $name:ident, $len:literal) => {
        $(#[$doc])*
        ///
        /// It is wiped on drop, and `Debug` does not show it.
        #[derive(Clone, Debug)]
        pub struct $name(pub(crate) $crate::secret::Secret<$len>);

        impl $name {
            /// Copies a key. The original is yours to wipe.
            #[inline]
            pub const fn from_bytes(bytes: &[u8; $len]) -> Self {
                Self($crate::secret::Secret(*bytes))
            }

            /// The secret bytes.
            #[inline]
            pub const fn as_bytes(&self) -> &[u8; $len] {
                &self.0.0
            }
        }

        impl zeroize::ZeroizeOnDrop for $name {}
    };
}

pub(crate) use key_type;
