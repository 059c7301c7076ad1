//! pqMuDH's ML-KEM-1024 part.

use super::Error;
use alloc::boxed::Box;
use core::fmt;
use skye_primitives::Secret;
use skye_primitives::hash::sha256;
use skye_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, MlKem::MlKem1024};
use skye_primitives::wipe;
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
    fn new(secret: Secret<32>, key: &KemBytes, ciphertext: &[u8]) -> Self {
        Self {
            secret: Box::new(secret),
            binding: sha256(&[key, ciphertext]),
        }
    }
}

impl ZeroizeOnDrop for KemSecret {}

pub(super) fn check_key(key: &KemBytes) -> Result<(), Error> {
    let valid = EncapsulationKey::is_valid(MlKem1024, key);
    valid.then_some(()).ok_or(Error::InvalidKemKey)
}

/// A secret and its ciphertext for an ML-KEM-1024 key. `seed` is FIPS 203's m, and must be fresh.
///
/// # Errors
///
/// [`Error::InvalidKemKey`].
pub fn encapsulate(key: &[u8; 1568], seed: &[u8; 32]) -> Result<(KemSecret, [u8; 1568]), Error> {
    wipe::after_kem(|| {
        let unpacked = EncapsulationKey::from_bytes(MlKem1024, key).ok_or(Error::InvalidKemKey)?;
        let (ciphertext, secret) = unpacked.encapsulate(seed);
        Ok((KemSecret::new(secret, key, &ciphertext), sized(&ciphertext)))
    })
}

fn sized(bytes: &[u8]) -> KemBytes {
    bytes.try_into().expect("ML-KEM-1024's length")
}

/// An ML-KEM-1024 key pair. It is wiped on drop, and `Debug` does not show it.
pub struct KemKeyPair(Box<Expanded>);

struct Expanded {
    seed: Secret<64>,
    private: DecapsulationKey,
    public: KemBytes,
}

impl KemKeyPair {
    /// The pair for FIPS 203's d ‖ z, which must be uniformly random.
    pub fn from_seed(seed: &[u8; 64]) -> Self {
        wipe::after_kem(|| {
            let private = DecapsulationKey::from_seed(MlKem1024, seed);
            Self(Box::new(Expanded {
                seed: Secret(*seed),
                public: sized(&private.public_bytes()),
                private,
            }))
        })
    }

    /// The encapsulation key.
    pub fn public_key(&self) -> &[u8; 1568] {
        &self.0.public
    }

    /// The secret in `ciphertext`. An altered ciphertext gives an unrelated secret, not an error.
    pub fn decapsulate(&self, ciphertext: &[u8; 1568]) -> KemSecret {
        wipe::after_kem(|| {
            let secret = self
                .0
                .private
                .decapsulate(ciphertext)
                .expect("ML-KEM-1024's length");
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
