//! A private key that stays where the caller keeps it.

use super::{KeyError, PublicKey, Receiver};
use core::fmt;
use skye_primitives::wipe;

/// A private key in your memory, such as a device's flash, with its public key. It needs no
/// allocator, and holds no copy of the secret.
#[derive(Clone, Copy)]
pub struct BorrowedKey<'a> {
    x: &'a [u8; 32],
    public: PublicKey,
}

impl<'a> BorrowedKey<'a> {
    /// Borrows a big-endian integer, as `SecretKey::as_bytes` gives it.
    ///
    /// # Errors
    ///
    /// [`KeyError::OutOfRange`].
    pub fn new(x: &'a [u8; 32]) -> Result<Self, KeyError> {
        let public = wipe::after_p256(|| PublicKey::of_secret(x))?;
        Ok(Self { x, public })
    }

    /// The public key.
    pub const fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// A receiver with no context key and no associated data. `id` is what senders know it by.
    pub fn receiver<'b>(&'b self, id: &'b [u8]) -> Receiver<'b> {
        Receiver(self.public.owner(self.x, id))
    }
}

impl fmt::Debug for BorrowedKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BorrowedKey")
            .field("public", &self.public)
            .finish_non_exhaustive()
    }
}
