//! MuDH's sum term by term, which the specification collects by point.
//!
//! Other packages take this file in by `#[path]`.

#![allow(dead_code, reason = "no program uses all of it")]

use skye_specs::mudh::{Agreement, KemSecret, derive, weight};
use skye_specs::primitives::curve25519::{Point, Scalar, encode_point, from_u, mul_base, reduce};

/// One party's X25519 secret key, and the other's public key.
pub type Pair = ([u8; 32], [u8; 32]);

/// With k the clamped secret: k if k·B has even x, and −k if not.
pub fn logarithm(mut secret: [u8; 32]) -> Scalar {
    secret[0] &= 0xf8;
    secret[31] = (secret[31] & 0x7f) | 0x40;
    let k = reduce(&secret);
    let is_even = encode_point(&mul_base(&k))[31] < 0x80;
    if is_even { k } else { -k }
}

/// a_1 to a_4.
pub fn weights(t: &[u8]) -> [Scalar; 4] {
    [1, 2, 3, 4].map(|i| weight(t, i))
}

/// `Σ a_i·DH_i`, which is Z/8.
pub fn sum(a: [Scalar; 4], pairs: &[Pair]) -> Point {
    let term = |(a, (secret, u)): (Scalar, &Pair)| a * logarithm(*secret) * from_u(u).unwrap();
    a.into_iter().zip(pairs).map(term).sum()
}

/// What is derived from that sum. `keys` are those of T, in its order.
pub fn agreement(
    keys: &[[u8; 32]],
    pairs: &[Pair],
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Agreement {
    let t = keys.as_flattened();
    derive(&sum(weights(t), pairs), t, pairs.len() == 4, kem, info).unwrap()
}
