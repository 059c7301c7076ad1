//! HyperSC repaired. This is our own design.
//!
//! `H` is SHA-256, `LP` is [`length_prefixed`], and `00` to `06` are single bytes. `seed` is fresh
//! and random. `ad` is authenticated but not sent.

use super::{Own, Peer, public};
use crate::block::block_at;
use crate::fexp::fexp_xor;
use crate::kdf::length_prefixed;
use core::array::from_fn;
use skye_primitives::hash::{sha256, sha512};
use skye_primitives::hkdf;
use skye_primitives::nist_p256::{
    INFINITY, P, Point, Scalar, ZERO, decode_scalar, encode_point, encode_scalar, invert, reduce,
};

/// An output of `H`.
pub type Digest = [u8; 32];

/// The mode for one receiver.
pub const ONE: u8 = 0;
/// The mode for many receivers.
pub const MANY: u8 = 1;

/// `Hq(x) = SHA-512(x) mod q`.
pub fn hq(x: &[&[u8]]) -> Scalar {
    reduce(&sha512(x))
}

/// `data ⊕ Pad(ikm, info)`. The pad is `FExp(K, γ)`, where `K ‖ γ = HKDF(0³², ikm, info)`.
pub fn xor_pad(ikm: &[u8], info: &[u8], data: &[u8]) -> Vec<u8> {
    let okm = hkdf::derive::<48>(&[0; 32], &[ikm], &[info]).0;
    fexp_xor(block_at(&okm, 0), from_fn(|i| okm[16 + i]), data)
}

/// `ctx = H(LP(label) ‖ mode ‖ Y_a ‖ Y_b ‖ LP(id_a) ‖ LP(id_b) ‖ LP(k_ctx) ‖ LP(ad))`.
pub fn context(mode: u8, a: &Peer, b: &Peer, k_ctx: &[u8], ad: &[u8]) -> Digest {
    sha256(&[
        &length_prefixed(b"skye-crypto hypersc v1"),
        &[mode],
        &encode_point(&a.y),
        &encode_point(&b.y),
        &length_prefixed(&a.id),
        &length_prefixed(&b.id),
        &length_prefixed(k_ctx),
        &length_prefixed(ad),
    ])
}

/// `t = Hq(01 ‖ Z ‖ ctx ‖ D)`.
pub fn tag(z: Point, ctx: Digest, d: Digest) -> Scalar {
    hq(&[&[1], &encode_point(&z), &ctx, &d])
}

/// `data ⊕ Pad(Z, 02 ‖ ctx)`.
pub fn mask(z: Point, ctx: Digest, data: &[u8]) -> Vec<u8> {
    xor_pad(&encode_point(&z), &[&[2][..], &ctx].concat(), data)
}

/// `Wrap(ctx, D, payload) = t ‖ r/(t + x_a) ‖ payload ⊕ Pad(Z, 02 ‖ ctx)`, where
/// `r = Hq(00 ‖ x_a ‖ seed ‖ ctx ‖ D)` and `Z = r·Y_b`. It fails if `r` or `t + x_a` is 0.
pub fn wrap(
    x_a: Scalar,
    y_b: Point,
    seed: [u8; 32],
    ctx: Digest,
    d: Digest,
    payload: &[u8],
) -> Option<Vec<u8>> {
    let r = hq(&[&[0], &encode_scalar(&x_a), &seed, &ctx, &d]);
    if r == ZERO {
        return None;
    }
    let z = y_b * r;
    let t = tag(z, ctx, d);
    if t + x_a == ZERO {
        return None;
    }
    let s = r * invert(&(t + x_a));
    Some(
        [
            &encode_scalar(&t)[..],
            &encode_scalar(&s),
            &mask(z, ctx, payload),
        ]
        .concat(),
    )
}

/// `Unwrap(ctx, t ‖ s ‖ c) = (t, Z, payload)`. The payload is not authentic until the caller has
/// compared `t` with [`tag`].
pub fn unwrap(
    x_b: Scalar,
    y_a: Point,
    ctx: Digest,
    wrapped: &[u8],
) -> Option<(Scalar, Point, Vec<u8>)> {
    if wrapped.len() < 64 {
        return None;
    }
    let t = decode_scalar(&wrapped[..32])?;
    let s = decode_scalar(&wrapped[32..64])?;
    if s == ZERO || P * t + y_a == INFINITY {
        return None;
    }
    let z = (P * t + y_a) * (s * x_b);
    Some((t, z, mask(z, ctx, &wrapped[64..])))
}

/// `sealed = Wrap(ctx, H(m), m)`.
pub fn seal(
    a: &Own,
    b: &Peer,
    k_ctx: &[u8],
    ad: &[u8],
    seed: [u8; 32],
    m: &[u8],
) -> Option<Vec<u8>> {
    let ctx = context(ONE, &public(a), b, k_ctx, ad);
    wrap(a.x, b.y, seed, ctx, sha256(&[m]), m)
}

/// The message, if `t = Hq(01 ‖ Z ‖ ctx ‖ H(m))`.
pub fn open(b: &Own, a: &Peer, k_ctx: &[u8], ad: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
    let ctx = context(ONE, a, &public(b), k_ctx, ad);
    let (t, z, m) = unwrap(b.x, a.y, ctx, sealed)?;
    if t == tag(z, ctx, sha256(&[&m])) {
        Some(m)
    } else {
        None
    }
}

/// `k_m = H(03 ‖ x_a ‖ seed ‖ LP(k_ctx) ‖ LP(ad) ‖ H(m))`.
pub fn message_key(x_a: Scalar, seed: [u8; 32], k_ctx: &[u8], ad: &[u8], m: &[u8]) -> Digest {
    let shared = [length_prefixed(k_ctx), length_prefixed(ad)].concat();
    sha256(&[&[3], &encode_scalar(&x_a), &seed, &shared, &sha256(&[m])])
}

/// `H(04 ‖ k_m)`, which keeps one body from reading differently to two receivers.
pub fn commitment(k_m: &[u8]) -> Digest {
    sha256(&[&[4], k_m])
}

/// `body = H(04 ‖ k_m) ‖ m ⊕ Pad(k_m, 05)`.
pub fn body(k_m: &[u8], m: &[u8]) -> Vec<u8> {
    [&commitment(k_m)[..], &xor_pad(k_m, &[5], m)].concat()
}

/// `D = H(06 ‖ k_m ‖ H(m))`.
pub fn block_digest(k_m: &[u8], m: &[u8]) -> Digest {
    sha256(&[&[6], k_m, &sha256(&[m])])
}

/// `block_j = Wrap(ctx_j, D, k_m)` for each of at least one receiver, and the body.
pub fn seal_multi(
    a: &Own,
    receivers: &[Peer],
    k_ctx: &[u8],
    ad: &[u8],
    seed: [u8; 32],
    m: &[u8],
) -> Option<(Vec<Vec<u8>>, Vec<u8>)> {
    if receivers.is_empty() {
        return None;
    }
    let k_m = message_key(a.x, seed, k_ctx, ad, m);
    let mut blocks = Vec::new();
    for b in receivers {
        let ctx = context(MANY, &public(a), b, k_ctx, ad);
        blocks.push(wrap(a.x, b.y, seed, ctx, block_digest(&k_m, m), &k_m)?);
    }
    Some((blocks, body(&k_m, m)))
}

/// The message, if both the commitment and `t` are right. Real code must not show which was wrong.
pub fn open_multi(
    b: &Own,
    a: &Peer,
    k_ctx: &[u8],
    ad: &[u8],
    block: &[u8],
    body: &[u8],
) -> Option<Vec<u8>> {
    if block.len() != 96 || body.len() < 32 {
        return None;
    }
    let ctx = context(MANY, a, &public(b), k_ctx, ad);
    let (t, z, k_m) = unwrap(b.x, a.y, ctx, block)?;
    let m = xor_pad(&k_m, &[5], &body[32..]);
    let committed = body[..32] == commitment(&k_m);
    let signed = t == tag(z, ctx, block_digest(&k_m, &m));
    if committed && signed { Some(m) } else { None }
}
