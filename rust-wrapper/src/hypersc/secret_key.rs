//! A private key that the crate keeps, and its raw form. `files` adds the stored forms.

use super::{Error, KeyError, PublicKey};
use crate::random::with_seed;
use alloc::boxed::Box;
use rand_core::TryCryptoRng;
use skye_primitives::{Secret, nist_p256, wipe};
use skye_specs::hypersc as spec;

/// A private key, with its public key. One key may both seal and open, but should serve no other
/// scheme.
///
/// It is wiped on drop, and `Debug` does not show it.
#[derive(Debug)]
pub struct SecretKey {
    /// On the heap, so that moving the key leaves no copy.
    x: Box<Secret<32>>,
    public: PublicKey,
}

impl SecretKey {
    /// A new key, from 64 bytes of `rng`. [`from_bytes`](Self::from_bytes) takes your own.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn generate(rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self, Error> {
        with_seed(rng, Error::Randomness, |wide: &[u8; 64]| {
            wipe::after_p256(|| {
                Self::from_bytes(&nist_p256::encode_scalar(&nist_p256::reduce(wide)))
            })
        })?
        .map_err(|_| Error::Randomness)
    }

    /// Copies a big-endian integer. The original is yours to wipe.
    ///
    /// # Errors
    ///
    /// [`KeyError::OutOfRange`].
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, KeyError> {
        wipe::after_p256(|| {
            let public = PublicKey::of_secret(bytes)?;
            let x = Box::new(Secret(*bytes));
            Ok(Self { x, public })
        })
    }

    /// The secret, as a big-endian integer.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.x.0
    }

    /// The public key.
    pub const fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Its owner under this identity, with no context key and no associated data.
    pub(super) fn owner<'a>(&'a self, id: &'a [u8]) -> spec::Own<'a> {
        self.public.owner(self.as_bytes(), id)
    }
}

impl Clone for SecretKey {
    fn clone(&self) -> Self {
        wipe::after_p256(|| Self {
            x: self.x.clone(),
            public: self.public,
        })
    }
}

impl zeroize::ZeroizeOnDrop for SecretKey {}
