//! X25519 keys, as points and scalars of edwards25519.

use super::Error;
use super::format::{Fields, Kind, SecretWriter};
use super::lift::lift;
use crate::random::with_seed;
use alloc::{boxed::Box, vec::Vec};
use core::{fmt, hash};
use rand_core::TryCryptoRng;
use skye_primitives::Secret;
use skye_primitives::curve25519::{self, Point, Scalar};
use skye_primitives::wipe;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// An X25519 public key that is canonical, on the curve and not of small order.
#[derive(Clone, Copy)]
pub struct PublicKey {
    bytes: [u8; 32],
    /// Of the two points with this u-coordinate, the one with even x.
    pub(super) point: Point,
}

impl PublicKey {
    /// Checks a key in the form of RFC 7748.
    ///
    /// # Errors
    ///
    /// [`Error::NonCanonicalKey`], [`Error::TwistKey`] or [`Error::SmallOrderKey`].
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, Error> {
        let point = lift(bytes)?;
        Ok(Self {
            bytes: *bytes,
            point,
        })
    }

    /// The key in the form of RFC 7748.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.bytes
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for PublicKey {}

impl hash::Hash for PublicKey {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PublicKey(")?;
        self.bytes
            .iter()
            .try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}

/// An X25519 key pair. It is wiped on drop, and `Debug` shows only its public half.
pub struct KeyPair {
    secret: Box<(Secret<32>, Zeroizing<Scalar>)>,
    public: PublicKey,
}

impl KeyPair {
    /// The pair for an X25519 secret key. The original is yours to wipe.
    pub fn from_secret(secret: &[u8; 32]) -> Self {
        wipe::after_curve25519(|| {
            let mut scalar = curve25519::clamp(secret);
            let multiple = curve25519::mul_base(&scalar);
            let public = declassify_public_key(curve25519::to_u(&multiple));
            // u does not tell a point from its negative, and peers take the one with even x.
            curve25519::negate_unless_equal(&mut scalar, &multiple, &public.point);
            Self {
                secret: Box::new((Secret(*secret), Zeroizing::new(scalar))),
                public,
            }
        })
    }

    /// The public half.
    pub const fn public_key(&self) -> &PublicKey {
        &self.public
    }

    pub(crate) fn secret(&self) -> &[u8; 32] {
        &self.secret.0.0
    }

    /// The discrete logarithm of the public point.
    pub(super) fn scalar(&self) -> &Scalar {
        &self.secret.1
    }
}

/// Lifts one's own public key, which branches on it. The point is made from u alone, since the
/// projective coordinates of k·B tell something of k.
#[inline(never)]
fn declassify_public_key(u: [u8; 32]) -> PublicKey {
    let point = curve25519::from_u(&u).expect("a point of the curve");
    PublicKey { bytes: u, point }
}

impl fmt::Debug for KeyPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KeyPair")
            .field(&self.secret.0)
            .field(&self.public)
            .finish()
    }
}

impl ZeroizeOnDrop for KeyPair {}

/// A party's long-term key pair, for both roles. It is wiped on drop, and `Debug` hides the secret.
///
/// ```
/// use skye_crypto::mudh::Identity;
///
/// let identity = Identity::generate(&mut getrandom::SysRng)?;
/// assert_eq!(Identity::restore(&identity.save())?.public_key(), identity.public_key());
/// # Ok::<(), skye_crypto::mudh::Error>(())
/// ```
#[derive(Debug)]
pub struct Identity(pub(super) KeyPair);

impl Identity {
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
        Self(KeyPair::from_secret(seed))
    }

    /// The key by which peers know this party.
    pub const fn public_key(&self) -> &PublicKey {
        self.0.public_key()
    }

    /// The stored form. It holds the secret key, unencrypted.
    pub fn save(&self) -> Zeroizing<Vec<u8>> {
        wipe::after_curve25519(|| {
            let mut out = SecretWriter::new(Kind::Identity);
            out.put(self.0.secret());
            out.0
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// [`Error::Format`].
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let mut fields = Fields::of(Kind::Identity, bytes)?;
        let secret = fields.array()?;
        fields.end()?;
        Ok(Self::from_seed(secret))
    }
}

impl ZeroizeOnDrop for Identity {}
