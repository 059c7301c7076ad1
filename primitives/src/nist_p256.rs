//! The group P-256 (SP 800-186), with base point `P` and prime order `q`.
//!
//! `+`, `-` and `*` on these types are the group's and those modulo `q`. Nothing here branches on a
//! scalar or a point, unless it says so.

use crate::Verdict;
use p256::elliptic_curve::ff::FromUniformBytes;
use p256::elliptic_curve::ops::LinearCombination;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::elliptic_curve::{Field, Group, PrimeField};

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

/// A big-endian integer of at most 64 bytes, modulo `q`.
pub fn reduce(bytes: &[u8]) -> Scalar {
    let mut wide = [0; 64];
    wide[64 - bytes.len()..].copy_from_slice(bytes);
    Scalar::from_uniform_bytes(&wide)
}

/// `1/x`, or 0 if `x` is 0.
pub fn invert(x: &Scalar) -> Scalar {
    x.invert().unwrap_or(ZERO)
}

/// Whether `x` is 0.
pub fn is_zero(x: &Scalar) -> Verdict {
    x.is_zero().into()
}

/// 32 big-endian bytes.
pub fn encode_scalar(x: &Scalar) -> [u8; 32] {
    x.to_bytes().into()
}

/// The public scalar that 32 big-endian bytes stand for, if they are below `q`.
pub fn decode_scalar(bytes: &[u8]) -> Option<Scalar> {
    Scalar::from_repr(bytes.try_into().ok()?).into_option()
}

/// Whether 32 big-endian bytes are from 1 to `q − 1`.
pub fn is_private_key(bytes: &[u8; 32]) -> Verdict {
    !is_zero(&Scalar::from_repr((*bytes).into()).unwrap_or(ZERO))
}

/// `x·P`.
pub fn mul_base(x: &Scalar) -> Point {
    Point::mul_by_generator(x)
}

/// `a·P + b·y`, in one pass of doublings and with no table of multiples of `P`.
pub fn sum_with_base(a: &Scalar, b: &Scalar, y: &Point) -> Point {
    Point::lincomb(&[(P, *a), (*y, *b)])
}

/// Whether `point` is infinity.
pub fn is_infinity(point: &Point) -> Verdict {
    point.is_identity().into()
}

/// SEC1's compressed form of a finite point. Infinity gives `02` and zeros, which is also a finite
/// point's, so callers refuse it. The library's encoder would branch on the sign of `y`.
pub fn encode_point(point: &Point) -> [u8; 33] {
    let point = point.to_affine();
    let mut bytes = [2 | point.y_is_odd().unwrap_u8(); 33];
    bytes[1..].copy_from_slice(&point.x());
    bytes
}

/// The public point of a SEC1 form, compressed or not, if it is on the curve. It is never infinity.
pub fn decode_point(bytes: &[u8]) -> Option<Point> {
    match (bytes.first(), bytes.len()) {
        (Some(2 | 3), 33) | (Some(4), 65) => Some(
            p256::PublicKey::from_sec1_bytes(bytes)
                .ok()?
                .to_projective(),
        ),
        _ => None,
    }
}
