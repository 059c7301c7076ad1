//! pqMuDH's ML-KEM-1024 part.

use super::Error;
use super::wipe::KEM;
use crate::low::scrubbed_to;
use crate::secret::Secret;
use alloc::boxed::Box;
use core::fmt;
use libcrux_ml_kem::mlkem1024;
use sha2::{Digest, Sha256};
use zeroize::ZeroizeOnDrop;

/// An encapsulation key or a ciphertext: the two have the same length.
pub(super) type KemBytes = [u8; 1568];

/// An ML-KEM secret, bound to the key and the ciphertext that it came from. It is wiped on drop.
#[derive(Debug)]
pub struct KemSecret {
    pub(super) secret: Box<Secret<32>>,
    /// SHA-256(PQ_B ‖ ct).
    pub(super) binding: [u8; 32],
}

impl KemSecret {
    fn new(secret: [u8; 32], key: &KemBytes, ciphertext: &KemBytes) -> Self {
        let binding = Sha256::new().chain_update(key).chain_update(ciphertext);
        Self {
            secret: Box::new(Secret(secret)),
            binding: binding.finalize().into(),
        }
    }
}

impl ZeroizeOnDrop for KemSecret {}

pub(super) fn check_key(key: &KemBytes) -> Result<(), Error> {
    let valid = mlkem1024::validate_public_key(&key.into());
    valid.then_some(()).ok_or(Error::InvalidKemKey)
}

/// A secret and its ciphertext for an ML-KEM-1024 key. `seed` is FIPS 203's m, and must be fresh.
///
/// # Errors
///
/// [`Error::InvalidKemKey`].
pub fn encapsulate(key: &[u8; 1568], seed: &[u8; 32]) -> Result<(KemSecret, [u8; 1568]), Error> {
    check_key(key)?;
    Ok(scrubbed_to::<KEM, _>(|| {
        let (ciphertext, secret) = mlkem1024::encapsulate(&key.into(), *seed);
        (
            KemSecret::new(secret, key, ciphertext.as_slice()),
            ciphertext.into(),
        )
    }))
}

/// An ML-KEM-1024 key pair. It is wiped on drop, and `Debug` does not show it.
pub struct KemKeyPair(Box<Expanded>);

struct Expanded {
    seed: Secret<64>,
    private: Secret<3168>,
    public: KemBytes,
}

impl KemKeyPair {
    /// The pair for FIPS 203's d ‖ z, which must be uniformly random.
    pub fn from_seed(seed: &[u8; 64]) -> Self {
        scrubbed_to::<KEM, _>(|| {
            let pair = mlkem1024::generate_key_pair(*seed);
            Self(Box::new(Expanded {
                seed: Secret(*seed),
                private: Secret(*pair.sk()),
                public: *pair.pk(),
            }))
        })
    }

    /// The encapsulation key.
    pub fn public_key(&self) -> &[u8; 1568] {
        &self.0.public
    }

    /// The secret in `ciphertext`. An altered ciphertext gives an unrelated secret, not an error.
    pub fn decapsulate(&self, ciphertext: &[u8; 1568]) -> KemSecret {
        scrubbed_to::<KEM, _>(|| {
            let secret = mlkem1024::decapsulate(&self.0.private.0.into(), &ciphertext.into());
            KemSecret::new(secret, self.public_key(), ciphertext)
        })
    }

    pub(super) fn seed(&self) -> &[u8; 64] {
        &self.0.seed.0
    }
}

impl fmt::Debug for KemKeyPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KemKeyPair").field(&self.0.seed).finish()
    }
}

impl ZeroizeOnDrop for KemKeyPair {}
