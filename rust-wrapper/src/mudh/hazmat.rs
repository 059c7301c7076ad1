//! The key agreement alone, for test vectors and for protocols with messages of their own.
//!
//! Nothing here checks a signature or a confirmation tag, or stops a key from being used twice.
//!
//! ```
//! use skye_crypto::mudh::hazmat::{KeyPair, initiate, respond};
//!
//! let [ik_a, ek_a, ik_b, spk_b] = [1, 2, 3, 4].map(|n| KeyPair::from_secret(&[n; 32]));
//! let (a, _) = initiate(&ik_a, &ek_a, ik_b.public_key(), spk_b.public_key(), None, None, b"")?;
//! let (b, _) = respond(&ik_b, &spk_b, None, ik_a.public_key(), ek_a.public_key(), None, b"")?;
//! assert_eq!(a.as_bytes(), b.as_bytes());
//! # Ok::<(), skye_crypto::mudh::Error>(())
//! ```

use super::{Error, PublicKey, SharedKey};
use core::fmt;
use ref_cast::{RefCastCustom, ref_cast_custom};
use skye_primitives::wipe;
use skye_specs::mudh as spec;
use zeroize::ZeroizeOnDrop;

/// An X25519 key pair. It is wiped on drop, and `Debug` shows only its public half.
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct KeyPair(spec::KeyPair);

impl KeyPair {
    #[ref_cast_custom]
    pub(super) fn of(pair: &spec::KeyPair) -> &Self;

    /// The pair for an X25519 secret key. The original is yours to wipe.
    pub fn from_secret(secret: &[u8; 32]) -> Self {
        Self(wipe::after_curve25519(|| spec::key_pair(secret)))
    }

    /// The public half.
    pub const fn public_key(&self) -> &PublicKey {
        PublicKey::of(&self.0.public)
    }
}

impl fmt::Debug for KeyPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KeyPair")
            .field(&self.0.secret)
            .field(self.public_key())
            .finish()
    }
}

impl ZeroizeOnDrop for KeyPair {}

/// An ML-KEM secret, bound to the key and the ciphertext that it came from. It is wiped on drop.
pub struct KemSecret(spec::KemSecret);

impl fmt::Debug for KemSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KemSecret")
            .field("secret", &self.0.secret)
            .field("binding", &self.0.binding)
            .finish()
    }
}

impl ZeroizeOnDrop for KemSecret {}

/// A secret and its ciphertext for an ML-KEM-1024 key. `seed` is FIPS 203's m, and must be fresh.
///
/// # Errors
///
/// [`Error::InvalidKemKey`].
pub fn encapsulate(key: &[u8; 1568], seed: &[u8; 32]) -> Result<(KemSecret, [u8; 1568]), Error> {
    let (secret, ciphertext) = wipe::after_kem(|| spec::encapsulate(key, seed))?;
    Ok((KemSecret(secret), *ciphertext))
}

/// An ML-KEM-1024 key pair. It is wiped on drop, and `Debug` does not show it.
pub struct KemKeyPair(spec::KemKeyPair);

impl KemKeyPair {
    /// The pair for FIPS 203's d ‖ z, which must be uniformly random.
    pub fn from_seed(seed: &[u8; 64]) -> Self {
        Self(wipe::after_kem(|| spec::kem_key_pair(seed)))
    }

    /// The encapsulation key.
    pub fn public_key(&self) -> &[u8; 1568] {
        &self.0.public
    }

    /// The secret in `ciphertext`. An altered ciphertext gives an unrelated secret, not an error.
    pub fn decapsulate(&self, ciphertext: &[u8; 1568]) -> KemSecret {
        KemSecret(wipe::after_kem(|| spec::decapsulate(&self.0, ciphertext)))
    }
}

impl fmt::Debug for KemKeyPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KemKeyPair").field(&self.0.seed).finish()
    }
}

impl ZeroizeOnDrop for KemKeyPair {}

/// The initiator's key, and the tag that confirms it. With `kem` this is pqMuDH.
///
/// # Errors
///
/// [`Error::NeutralSum`].
pub fn initiate(
    ik_a: &KeyPair,
    ek_a: &KeyPair,
    ik_b: &PublicKey,
    spk_b: &PublicKey,
    opk_b: Option<&PublicKey>,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<(SharedKey, [u8; 16]), Error> {
    let (opk_b, kem) = (opk_b.map(PublicKey::lifted), kem.map(|secret| &secret.0));
    let (ik_b, spk_b, opk_b) = (&ik_b.lifted(), &spk_b.lifted(), opk_b.as_ref());
    agree(|| spec::initiator_agreement(&ik_a.0, &ek_a.0, ik_b, spk_b, opk_b, kem, info))
}

/// The responder's key, and the tag that confirms it. With `kem` this is pqMuDH.
///
/// # Errors
///
/// [`Error::NeutralSum`].
pub fn respond(
    ik_b: &KeyPair,
    spk_b: &KeyPair,
    opk_b: Option<&KeyPair>,
    ik_a: &PublicKey,
    ek_a: &PublicKey,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<(SharedKey, [u8; 16]), Error> {
    let (opk_b, kem) = (opk_b.map(|pair| &pair.0), kem.map(|secret| &secret.0));
    let (ik_a, ek_a) = (&ik_a.lifted(), &ek_a.lifted());
    agree(|| spec::responder_agreement(&ik_b.0, &spk_b.0, opk_b, ik_a, ek_a, kem, info))
}

fn agree(
    work: impl FnOnce() -> Result<spec::Agreement, Error>,
) -> Result<(SharedKey, [u8; 16]), Error> {
    let agreement = wipe::after_curve25519(work)?;
    Ok((SharedKey(agreement.key), agreement.confirmation))
}
