//! X25519, and the group of edwards25519, whose base point B has order ℓ.

use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::{EdwardsPoint, MontgomeryPoint, Scalar};

/// A point, encoded as in RFC 8032: y, with the lowest bit of x on top.
pub type EdPoint = [u8; 32];

/// A number below ℓ, little-endian.
pub type EdScalar = [u8; 32];

fn point(p: EdPoint) -> EdwardsPoint {
    CompressedEdwardsY(p).decompress().expect("a point")
}

fn scalar(k: EdScalar) -> Scalar {
    Scalar::from_canonical_bytes(k).expect("a number below ℓ")
}

/// X25519 (RFC 7748).
pub fn x25519(secret: [u8; 32], u: [u8; 32]) -> [u8; 32] {
    MontgomeryPoint(u).mul_clamped(secret).0
}

/// The point with y = (u − 1)/(u + 1) and even x, if there is one.
pub fn ed_from_u(u: [u8; 32]) -> Option<EdPoint> {
    MontgomeryPoint(u).to_edwards(0).map(|p| p.compress().0)
}

/// `p + q`.
pub fn ed_add(p: EdPoint, q: EdPoint) -> EdPoint {
    (point(p) + point(q)).compress().0
}

/// `−p`.
pub fn ed_negate(p: EdPoint) -> EdPoint {
    (-point(p)).compress().0
}

/// `k·p`.
pub fn ed_mul(k: EdScalar, p: EdPoint) -> EdPoint {
    (scalar(k) * point(p)).compress().0
}

/// `k·B`.
pub fn ed_mul_base(k: EdScalar) -> EdPoint {
    EdwardsPoint::mul_base(&scalar(k)).compress().0
}

/// A little-endian number of at most 64 bytes, mod ℓ.
pub fn ed_scalar(bytes: &[u8]) -> EdScalar {
    let mut wide = [0; 64];
    wide[..bytes.len()].copy_from_slice(bytes);
    Scalar::from_bytes_mod_order_wide(&wide).to_bytes()
}

/// `a + b` mod ℓ.
pub fn ed_scalar_add(a: EdScalar, b: EdScalar) -> EdScalar {
    (scalar(a) + scalar(b)).to_bytes()
}

/// `a·b` mod ℓ.
pub fn ed_scalar_mul(a: EdScalar, b: EdScalar) -> EdScalar {
    (scalar(a) * scalar(b)).to_bytes()
}

/// `−a` mod ℓ.
pub fn ed_scalar_negate(a: EdScalar) -> EdScalar {
    (-scalar(a)).to_bytes()
}
