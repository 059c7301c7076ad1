//! X25519 keys as scalars and points of edwards25519, and XEdDSA signatures with them.
//!
//! A public key u fixes a point only up to its sign. Everyone takes the point with even x, and the
//! owner negates the scalar where that is needed. X25519 can ignore the sign; a sum cannot.

use core::array::from_fn;
use skye_primitives::curve25519::{
    Point, Scalar, clear_cofactor, decode_scalar, encode_point, from_u, mul_base, neutral, reduce,
    x25519,
};
use skye_primitives::hash::sha512;

/// An X25519 secret key, before clamping.
pub type SecretKey = [u8; 32];

/// An X25519 public key: u, little-endian.
pub type PublicKey = [u8; 32];

/// An XEdDSA signature: R, then s.
pub type Signature = [u8; 64];

/// Why a public key is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadKey {
    /// u ≥ 2^255 − 19.
    NonCanonical,
    /// No point of the curve has this u. That includes u = 2^255 − 20, where y is undefined.
    Twist,
    /// Eight times the point is neutral.
    SmallOrder,
}

/// `X25519(secret, 9)`.
pub fn public_key(secret: SecretKey) -> PublicKey {
    x25519(&secret, &from_fn(|i| if i == 0 { 9 } else { 0 })).0
}

/// With k the clamped secret: k mod ℓ if k·B has even x, and −k mod ℓ if not.
pub fn scalar(secret: SecretKey) -> Scalar {
    let mut clamped = secret;
    clamped[0] &= 0xf8;
    clamped[31] = (clamped[31] & 0x7f) | 0x40;
    let k = reduce(&clamped);
    if encode_point(&mul_base(&k))[31] < 0x80 {
        k
    } else {
        -k
    }
}

/// The point of a public key.
pub fn lift(u: PublicKey) -> Result<Point, BadKey> {
    // 2^255 − 19 is ed ff … ff 7f.
    let near_the_top = u[31] == 0x7f && !(1..31).any(|i| u[i] != 0xff);
    if u[31] >= 0x80 || (near_the_top && u[0] >= 0xed) {
        return Err(BadKey::NonCanonical);
    }
    let point = from_u(&u).ok_or(BadKey::Twist)?;
    if clear_cofactor(&point) == neutral() {
        return Err(BadKey::SmallOrder);
    }
    Ok(point)
}

/// XEdDSA's signature (Perrin, 2016), with 64 random bytes `z`.
pub fn xeddsa_sign(secret: SecretKey, message: &[u8], z: [u8; 64]) -> Signature {
    let a = scalar(secret);
    let hash_1_prefix: [u8; 32] = from_fn(|i| if i == 0 { 0xfe } else { 0xff });
    let r = reduce(&sha512(&[&hash_1_prefix, &a.to_bytes(), message, &z]));
    let big_r = encode_point(&mul_base(&r));
    let h = reduce(&sha512(&[&big_r, &encode_point(&mul_base(&a)), message]));
    let s = (r + h * a).to_bytes();
    from_fn(|i| if i < 32 { big_r[i] } else { s[i - 32] })
}

/// XEdDSA's verification for the lifted key `big_a`, but with s < ℓ in place of s < 2^253.
pub fn xeddsa_verify(big_a: Point, message: &[u8], signature: Signature) -> bool {
    let big_r: [u8; 32] = from_fn(|i| signature[i]);
    let h = reduce(&sha512(&[&big_r, &encode_point(&big_a), message]));
    match decode_scalar(&from_fn(|i| signature[32 + i])) {
        Some(s) => big_r == encode_point(&(mul_base(&s) - h * big_a)),
        None => false,
    }
}
