//! X25519 keys as scalars and points of edwards25519, and XEdDSA signatures with them.
//!
//! A public key u fixes a point only up to its sign. Everyone takes the point with even x, and the
//! owner negates the scalar where that is needed. X25519 can ignore the sign; a sum cannot.

use crate::primitives::{
    EdPoint, EdScalar, ed_add, ed_from_u, ed_mul, ed_mul_base, ed_negate, ed_scalar, ed_scalar_add,
    ed_scalar_mul, ed_scalar_negate, sha512, x25519,
};
use core::array::from_fn;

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

fn small_number(n: u8) -> [u8; 32] {
    from_fn(|i| if i == 0 { n } else { 0 })
}

/// The neutral element, (0, 1).
pub fn neutral() -> EdPoint {
    small_number(1)
}

/// `8·p`, which has no small-order part.
pub fn clear_cofactor(p: EdPoint) -> EdPoint {
    ed_mul(small_number(8), p)
}

/// `X25519(secret, 9)`.
pub fn public_key(secret: SecretKey) -> PublicKey {
    x25519(secret, small_number(9))
}

/// With k the clamped secret: k mod ℓ if k·B has even x, and −k mod ℓ if not.
pub fn scalar(secret: SecretKey) -> EdScalar {
    let mut clamped = secret;
    clamped[0] &= 0xf8;
    clamped[31] = (clamped[31] & 0x7f) | 0x40;
    let k = ed_scalar(&clamped);
    if ed_mul_base(k)[31] < 0x80 {
        k
    } else {
        ed_scalar_negate(k)
    }
}

/// The point of a public key.
pub fn lift(u: PublicKey) -> Result<EdPoint, BadKey> {
    // 2^255 − 19 is ed ff … ff 7f.
    let near_the_top = u[31] == 0x7f && !(1..31).any(|i| u[i] != 0xff);
    if u[31] >= 0x80 || (near_the_top && u[0] >= 0xed) {
        return Err(BadKey::NonCanonical);
    }
    let point = ed_from_u(u).ok_or(BadKey::Twist)?;
    if clear_cofactor(point) == neutral() {
        return Err(BadKey::SmallOrder);
    }
    Ok(point)
}

/// `SHA-512(a ‖ b ‖ c)` mod ℓ.
fn hash(a: [u8; 32], b: [u8; 32], c: &[u8]) -> EdScalar {
    ed_scalar(&sha512(&[a.as_slice(), b.as_slice(), c].concat()))
}

/// XEdDSA's signature (Perrin, 2016), with 64 random bytes `z`.
pub fn xeddsa_sign(secret: SecretKey, message: &[u8], z: [u8; 64]) -> Signature {
    let a = scalar(secret);
    let hash_1_prefix = from_fn(|i| if i == 0 { 0xfe } else { 0xff });
    let r = hash(hash_1_prefix, a, &[message, z.as_slice()].concat());
    let big_r = ed_mul_base(r);
    let h = hash(big_r, ed_mul_base(a), message);
    let s = ed_scalar_add(r, ed_scalar_mul(h, a));
    from_fn(|i| if i < 32 { big_r[i] } else { s[i - 32] })
}

/// XEdDSA's verification for the lifted key `big_a`, but with s < ℓ in place of s < 2^253.
pub fn xeddsa_verify(big_a: EdPoint, message: &[u8], signature: Signature) -> bool {
    let big_r: EdPoint = from_fn(|i| signature[i]);
    let s: EdScalar = from_fn(|i| signature[32 + i]);
    let h = hash(big_r, big_a, message);
    s == ed_scalar(&s) && big_r == ed_add(ed_mul_base(s), ed_negate(ed_mul(h, big_a)))
}
