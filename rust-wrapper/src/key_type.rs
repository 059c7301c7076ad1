//! The shape that the public key types share.

/// Defines a public key type of `$len` bytes.
macro_rules! key_type {
    ($(#[$doc:meta])* $name:ident, $len:literal) => {
        $(#[$doc])*
        ///
        /// It is wiped on drop, and `Debug` does not show it.
        #[derive(Clone, Debug)]
        pub struct $name(pub(crate) skye_primitives::Secret<$len>);

        impl $name {
            /// Copies a key. The original is yours to wipe.
            #[inline]
            pub const fn from_bytes(bytes: &[u8; $len]) -> Self {
                Self(skye_primitives::Secret(*bytes))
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
