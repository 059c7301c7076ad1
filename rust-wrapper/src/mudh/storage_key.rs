//! Encrypting saved states.

use super::Error;
use crate::random::with_seed;
use alloc::{boxed::Box, vec::Vec};
use rand_core::TryCryptoRng;
use skye_primitives::{Secret, wipe};
use skye_specs::mudh as spec;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// A key that encrypts what any `save` wrote. It is wiped on drop, and `Debug` does not show it.
///
/// It cannot tell an old state from the newest, and whoever gets it later can read old copies.
///
/// ```
/// use skye_crypto::mudh::{Error, Identity, StorageKey};
///
/// let rng = &mut getrandom::SysRng;
/// # let from_the_keystore = [7; 32];
/// let key = StorageKey::from_bytes(&from_the_keystore);
/// let file = key.encrypt(b"identity", &Identity::generate(rng)?.save(), rng)?;
///
/// let identity = Identity::restore(&key.decrypt(b"identity", &file)?)?;
/// assert_eq!(key.decrypt(b"another file", &file).unwrap_err(), Error::Undecryptable);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct StorageKey(Box<Secret<32>>);

impl StorageKey {
    /// `key` must be uniformly random, and so no password. The original is yours to wipe.
    pub fn from_bytes(key: &[u8; 32]) -> Self {
        Self(wipe::after_hash(|| Box::new(Secret(*key))))
    }

    /// `saved`, encrypted and 50 bytes longer. `place` names its file or row, so that states cannot be swapped.
    ///
    /// # Errors
    ///
    /// [`Error::Random`] or [`Error::TooLong`].
    pub fn encrypt(
        &self,
        place: &[u8],
        saved: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        with_seed(rng, Error::Random, |salt| {
            wipe::after_aead(|| spec::encrypt_state(&self.0.0, place, saved, salt))
        })?
    }

    /// What [`encrypt`](Self::encrypt) was given for this `place`.
    ///
    /// # Errors
    ///
    /// [`Error::Format`] or [`Error::Undecryptable`].
    pub fn decrypt(&self, place: &[u8], bytes: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        wipe::after_aead(|| spec::decrypt_state(&self.0.0, place, bytes)).map(Zeroizing::new)
    }
}

impl ZeroizeOnDrop for StorageKey {}
