//! Keys, and their raw forms. `files` adds the stored forms.

use super::Error;
use super::key_error::KeyError;
use crate::random::with_seed;
use alloc::boxed::Box;
use core::fmt;
use core::hash::{Hash, Hasher};
use rand_core::TryCryptoRng;
use skye_primitives::Secret;
use skye_primitives::nist_p256::{self, Point};
use skye_primitives::wipe;
use skye_specs::hypersc as spec;

/// A point of P-256 other than infinity.
#[derive(Clone, Copy)]
pub struct PublicKey(pub(super) spec::PublicKey);

impl PublicKey {
    fn new(point: Point) -> Self {
        Self(spec::public_key(point))
    }

    /// Reads a SEC1 point, compressed or uncompressed.
    ///
    /// # Errors
    ///
    /// [`KeyError::PointEncoding`], [`KeyError::NotOnCurve`] or [`KeyError::Infinity`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, KeyError> {
        match (bytes.first(), bytes.len()) {
            (Some(2 | 3), 33) | (Some(4), 65) => nist_p256::decode_point(bytes)
                .map(Self::new)
                .ok_or(KeyError::NotOnCurve),
            (Some(0), 1) => Err(KeyError::Infinity),
            _ => Err(KeyError::PointEncoding),
        }
    }

    /// The compressed SEC1 point.
    pub const fn as_bytes(&self) -> &[u8; 33] {
        &self.0.bytes
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Eq for PublicKey {}

impl Hash for PublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PublicKey(")?;
        self.as_bytes()
            .iter()
            .try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}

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
            if !nist_p256::is_private_key(bytes).declassify() {
                return Err(KeyError::OutOfRange);
            }
            Ok(Self {
                x: Box::new(Secret(*bytes)),
                public: PublicKey::new(nist_p256::mul_base(&nist_p256::reduce(bytes))),
            })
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
        spec::Own {
            x: self.as_bytes(),
            public: spec::Peer {
                y: &self.public.0,
                id,
            },
            k_ctx: &[],
            ad: &[],
        }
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

/// The other party: a public key, and the identity that you know it by.
#[derive(Clone, Copy, Debug)]
pub struct Peer<'a> {
    key: &'a PublicKey,
    id: &'a [u8],
}

impl<'a> Peer<'a> {
    /// The identity is any string, even an empty one, that both sides spell alike. It is not sent.
    pub const fn new(key: &'a PublicKey, id: &'a [u8]) -> Self {
        Self { key, id }
    }
}

#[doc(hidden)]
impl spec::Receiver for Peer<'_> {
    fn peer(&self) -> spec::Peer<'_> {
        let (y, id) = (&self.key.0, self.id);
        spec::Peer { y, id }
    }
}
