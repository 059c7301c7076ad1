//! Public keys, identities and shared keys.

use super::{Error, stored};
use crate::random::with_seed;
use alloc::{boxed::Box, vec::Vec};
use core::{fmt, hash};
use rand_core::TryCryptoRng;
use ref_cast::{RefCastCustom, ref_cast_custom};
use skye_primitives::{Secret, curve25519, wipe};
use skye_specs::mudh as spec;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// An X25519 public key that is canonical, on the curve and not of small order.
#[derive(Clone, Copy, RefCastCustom)]
#[repr(transparent)]
pub struct PublicKey(spec::PublicKey);

impl PublicKey {
    #[ref_cast_custom]
    pub(crate) const fn of(key: &spec::PublicKey) -> &Self;

    /// The key with its point, which a restored one-time prekey lacks until now.
    pub(crate) fn lifted(&self) -> spec::PublicKey {
        if !curve25519::equal(&self.0.point, &curve25519::neutral()).declassify() {
            return self.0;
        }
        // Only a forged state, with a right checksum, can hold bytes that are no key.
        spec::public_key(&self.0.bytes).unwrap_or(self.0)
    }

    /// Checks a key in the form of RFC 7748.
    ///
    /// # Errors
    ///
    /// [`Error::NonCanonicalKey`], [`Error::TwistKey`] or [`Error::SmallOrderKey`].
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, Error> {
        spec::public_key(bytes).map(Self)
    }

    /// The key in the form of RFC 7748.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0.bytes
    }

    /// Checks what [`Identity::sign`] made.
    ///
    /// # Errors
    ///
    /// [`Error::BadSignature`].
    pub fn verify(
        &self,
        context: &[u8],
        message: &[u8],
        signature: &[u8; 64],
    ) -> Result<(), Error> {
        spec::verify_message(&self.lifted(), context, message, signature)
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.bytes == other.0.bytes
    }
}

impl Eq for PublicKey {}

impl hash::Hash for PublicKey {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.bytes.hash(state);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PublicKey(")?;
        self.0
            .bytes
            .iter()
            .try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}

/// 32 bytes that two parties share. They are wiped on drop, and `Debug` does not show them.
#[derive(Debug)]
pub struct SharedKey(pub(crate) Box<Secret<32>>);

impl SharedKey {
    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0.0
    }
}

impl ZeroizeOnDrop for SharedKey {}

/// A party's long-term key pair, for both roles. It is wiped on drop, and `Debug` hides the secret.
///
/// ```
/// use skye_crypto::mudh::Identity;
///
/// let identity = Identity::generate(&mut getrandom::SysRng)?;
/// assert_eq!(Identity::restore(&identity.save())?.public_key(), identity.public_key());
/// # Ok::<(), skye_crypto::mudh::Error>(())
/// ```
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct Identity(pub(crate) spec::KeyPair);

impl Identity {
    #[ref_cast_custom]
    pub(super) const fn of(pair: &spec::KeyPair) -> &Self;

    /// A new identity.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn generate(rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self, Error> {
        with_seed(rng, Error::Random, Self::from_seed)
    }

    /// The identity whose X25519 secret key is `seed`, which must be uniformly random.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(wipe::after_curve25519(|| spec::key_pair(seed)))
    }

    /// The key by which peers know this party.
    pub const fn public_key(&self) -> &PublicKey {
        PublicKey::of(&self.0.public)
    }

    /// An XEdDSA signature on `message`. `context` names its purpose, and the verifier must give the same.
    ///
    /// It can never pass for a prekey's signature. Unlike a session's messages, it convinces third parties.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn sign(
        &self,
        context: &[u8],
        message: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<[u8; 64], Error> {
        with_seed(rng, Error::Random, |seed| {
            wipe::after_curve25519(|| spec::sign_message(&self.0, context, message, seed))
        })
    }

    /// The stored form, with a checksum. It holds the secret key: see [`StorageKey`](super::StorageKey).
    pub fn save(&self) -> Zeroizing<Vec<u8>> {
        wipe::after_hash(|| stored::save_identity(&self.0))
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// [`Error::Format`] or [`Error::ZeroSecret`].
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        wipe::after_curve25519(|| stored::restore_identity(bytes)).map(Self)
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity")
            .field(super::hazmat::KeyPair::of(&self.0))
            .finish()
    }
}

impl ZeroizeOnDrop for Identity {}
