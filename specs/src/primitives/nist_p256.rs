//! The group P-256 (SP 800-186), with base point `P` and prime order `q`.
//!
//! `+`, `-` and `*` on these types are the group's and those modulo `q`.

use p256::elliptic_curve::PrimeField;
use p256::elliptic_curve::sec1::ToSec1Point;
use p256::{FieldBytes, PublicKey};

/// An integer modulo `q`.
pub type Scalar = p256::Scalar;
/// A point of the curve, or infinity.
pub type Point = p256::ProjectivePoint;

/// The scalar 0.
pub const ZERO: Scalar = Scalar::ZERO;
/// The base point.
pub const P: Point = Point::GENERATOR;
/// The point at infinity.
pub const INFINITY: Point = Point::IDENTITY;

/// A big-endian integer of any length, modulo `q`.
pub fn reduce(bytes: &[u8]) -> Scalar {
    let mut x = ZERO;
    for &byte in bytes {
        x = x * Scalar::from(256_u32) + Scalar::from(u32::from(byte));
    }
    x
}

/// `1/x`, unless `x` is 0.
pub fn invert(x: Scalar) -> Option<Scalar> {
    x.invert().into()
}

/// 32 big-endian bytes.
pub fn encode_scalar(x: Scalar) -> [u8; 32] {
    x.to_bytes().into()
}

/// The scalar that 32 big-endian bytes stand for, if they are below `q`.
pub fn decode_scalar(bytes: &[u8]) -> Option<Scalar> {
    Scalar::from_repr(FieldBytes::try_from(bytes).ok()?).into()
}

/// SEC1's compressed form: 33 bytes, or the one byte `00` for infinity.
pub fn encode_point(point: Point) -> Vec<u8> {
    point.to_affine().to_sec1_point(true).as_bytes().to_vec()
}

/// The point that a compressed form stands for, if it is on the curve. It is never infinity.
pub fn decode_point(bytes: [u8; 33]) -> Option<Point> {
    if bytes[0] != 2 && bytes[0] != 3 {
        return None;
    }
    Some(PublicKey::from_sec1_bytes(&bytes).ok()?.to_projective())
}
