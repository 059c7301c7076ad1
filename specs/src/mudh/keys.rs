//! X25519 keys as scalars and points of edwards25519, and ML-KEM-1024 keys.
//!
//! A public key u fixes a point only up to its sign. Everyone takes the point with even x, and the
//! owner negates the scalar where that is needed. X25519 can ignore the sign; a sum cannot.
//!
//! Secrets are boxed, so that moving a key leaves no copy.

use super::Error;
use alloc::boxed::Box;
use skye_primitives::bytes::sized;
use skye_primitives::curve25519::{self, Point, Scalar};
use skye_primitives::hash::sha256;
use skye_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, MlKem};
use skye_primitives::{Secret, hkdf};
use zeroize::Zeroizing;

/// An X25519 public key that is canonical, on the curve and not of small order.
#[derive(Clone, Copy)]
pub struct PublicKey {
    /// u, as in RFC 7748.
    pub bytes: [u8; 32],
    /// Of the two points with this u, the one with even x.
    pub point: Point,
}

/// Checks a peer's key.
pub fn public_key(u: &[u8; 32]) -> Result<PublicKey, Error> {
    if !curve25519::is_canonical(u) {
        return Err(Error::NonCanonicalKey);
    }
    if curve25519::has_small_order(u) {
        return Err(Error::SmallOrderKey);
    }
    let point = curve25519::lift(u).ok_or(Error::TwistKey)?;
    Ok(PublicKey { bytes: *u, point })
}

/// An X25519 key pair.
pub struct KeyPair {
    /// The secret key, before clamping.
    pub secret: Box<Secret<32>>,
    logarithm: Box<Zeroizing<Scalar>>,
    /// The public key.
    pub public: PublicKey,
}

/// The pair for an X25519 secret key.
pub fn key_pair(secret: &[u8; 32]) -> KeyPair {
    let mut k = curve25519::clamp(secret);
    let multiple = curve25519::mul_base(&k);
    let public = declassify_public_key(curve25519::to_u(&multiple));
    curve25519::negate_unless_equal(&mut k, &multiple, &public.point);
    KeyPair {
        secret: Box::new(Secret(*secret)),
        logarithm: Box::new(Zeroizing::new(k)),
        public,
    }
}

/// Lifts one's own public key, which branches on it. The point is made from u alone, since the
/// projective coordinates of k·B tell something of k.
#[inline(never)]
fn declassify_public_key(u: [u8; 32]) -> PublicKey {
    let point = curve25519::from_u(&u).expect("a point of the curve");
    PublicKey { bytes: u, point }
}

/// A one-time prekey from its stored parts, without the curve arithmetic of [`key_pair`].
///
/// A responder needs only u and k of such a key, so the point is left neutral, as no valid key's is.
pub fn unlifted_pair(secret: &[u8; 32], k: Scalar, u: &[u8; 32]) -> KeyPair {
    KeyPair {
        secret: Box::new(Secret(*secret)),
        logarithm: Box::new(Zeroizing::new(k)),
        public: PublicKey {
            bytes: *u,
            point: curve25519::neutral(),
        },
    }
}

/// The k for which k·B is the pair's public point.
pub fn scalar(pair: &KeyPair) -> Scalar {
    **pair.logarithm
}

/// `N` bytes of HKDF-Expand, for a call that needs more random bytes than a seed has.
pub fn stretch<const N: usize>(seed: &[u8; 32], purpose: &[u8]) -> Secret<N> {
    hkdf::expand::<N>(seed, &[b"skye-crypto mudh seed v1 ", purpose])
}

/// An ML-KEM-1024 encapsulation key or ciphertext: the two have the same length.
pub type KemBytes = [u8; 1568];

fn kem_bytes(bytes: &[u8]) -> Box<KemBytes> {
    Box::new(*sized::<1568>(bytes).expect("ML-KEM-1024's length"))
}

/// An ML-KEM-1024 key pair.
pub struct KemKeyPair {
    /// FIPS 203's d ‖ z.
    pub seed: Box<Secret<64>>,
    unpacked: DecapsulationKey,
    /// PQ_B.
    pub public: Box<KemBytes>,
}

/// The pair for a seed.
pub fn kem_key_pair(seed: &[u8; 64]) -> KemKeyPair {
    let unpacked = DecapsulationKey::from_seed(MlKem::MlKem1024, seed);
    KemKeyPair {
        seed: Box::new(Secret(*seed)),
        public: kem_bytes(&unpacked.public_bytes()),
        unpacked,
    }
}

/// What pqMuDH adds to the derivation.
pub struct KemSecret {
    /// ss.
    pub secret: Box<Secret<32>>,
    /// `SHA-256(PQ_B ‖ ct)`.
    pub binding: [u8; 32],
}

fn kem_secret(ss: Secret<32>, pq_b: &KemBytes, ct: &KemBytes) -> KemSecret {
    KemSecret {
        secret: Box::new(ss),
        binding: sha256(&[pq_b, ct]),
    }
}

/// The initiator's KEM secret and ct, with FIPS 203's random bytes `m`.
pub fn encapsulate(pq_b: &KemBytes, m: &[u8; 32]) -> Result<(KemSecret, Box<KemBytes>), Error> {
    let key = EncapsulationKey::from_bytes(MlKem::MlKem1024, pq_b).ok_or(Error::InvalidKemKey)?;
    let (bytes, ss) = key.encapsulate(m);
    let ct = kem_bytes(&bytes);
    Ok((kem_secret(ss, pq_b, &ct), ct))
}

/// The responder's KEM secret. An altered ciphertext gives an unrelated one.
pub fn decapsulate(pair: &KemKeyPair, ct: &KemBytes) -> KemSecret {
    let ss = pair.unpacked.decapsulate(ct).expect("ML-KEM-1024's length");
    kem_secret(ss, &pair.public, ct)
}
