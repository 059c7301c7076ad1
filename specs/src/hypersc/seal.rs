//! Sealing. Each function encrypts in place, and leaves the message as it was if it fails.

use super::*;
use crate::expansion::FExp;
use skye_primitives::bytes::join;
use skye_primitives::hash::sha256;
use skye_primitives::nist_p256::{Scalar, encode_point, encode_scalar, invert, is_zero, reduce};

/// `Z = r·Y_b`.
fn shared_point(y_b: &PublicKey, r: &Scalar) -> Compressed {
    encode_point(&(y_b.point * *r))
}

/// `s = r/(t + x_a)`. It is 0 just when `r` or `t + x_a` is.
fn quotient(r: &Scalar, t: &Scalar, x_a: &[u8; 32]) -> Scalar {
    *r * invert(&(*t + reduce(x_a)))
}

/// `Wrap`: masks `payload`, and gives `t ‖ s`.
pub fn wrap<F: FExp>(
    mode: u8,
    a: &Own,
    b: Peer,
    seed: &[u8; 32],
    d: &Digest,
    payload: &mut [u8],
) -> Result<Header, Error> {
    let ctx = context(mode, a.public, b, a.k_ctx, a.ad);
    let r = nonce(a.x, seed, &ctx, d);
    let z = shared_point(b.y, &r);
    let t = tag(&z, &ctx, d);
    let s = quotient(&r, &t, a.x);
    if is_zero(&s).declassify() {
        return Err(Error::UnusableSeed);
    }
    mask::<F>(&z, &ctx, payload);
    Ok(join(&encode_scalar(&t), &encode_scalar(&s)))
}

/// For one receiver, `Wrap` with `D = H(m)`. The header and then `m` are sent.
pub fn seal<F: FExp>(a: &Own, b: Peer, seed: &[u8; 32], m: &mut [u8]) -> Result<Header, Error> {
    let d = sha256(&[m]);
    wrap::<F>(ONE, a, b, seed, &d, m)
}

/// A receiver's block: `Wrap` of `k_m`.
pub fn seal_block<F: FExp>(
    a: &Own,
    b: Peer,
    seed: &[u8; 32],
    k_m: &Digest,
    h_m: &Digest,
) -> Result<Block, Error> {
    let mut payload = *k_m;
    let header = wrap::<F>(MANY, a, b, seed, &block_digest(k_m, h_m), &mut payload)?;
    Ok(join(&header, &payload))
}

/// An entry in the caller's list of receivers, which is read where it lies.
pub trait Receiver {
    /// Who it is.
    fn peer(&self) -> Peer<'_>;
}

impl Receiver for Peer<'_> {
    fn peer(&self) -> Peer<'_> {
        *self
    }
}

/// For many receivers, a block for each. The commitment that it gives and then `m` are the body.
pub fn seal_multi<F: FExp>(
    a: &Own,
    receivers: &[impl Receiver],
    seed: &[u8; 32],
    blocks: &mut [Block],
    m: &mut [u8],
) -> Result<Digest, Error> {
    if receivers.is_empty() {
        return Err(Error::NoReceivers);
    }
    if receivers.len() != blocks.len() {
        return Err(Error::BlockCount);
    }
    let h_m = sha256(&[m]);
    let k_m = message_key(a, seed, &h_m);
    for (j, b) in receivers.iter().enumerate() {
        blocks[j] = seal_block::<F>(a, b.peer(), seed, &k_m, &h_m)?;
    }
    mask_body::<F>(&k_m, m);
    Ok(commitment(&k_m))
}
