//! Sealing. Each function encrypts in place, and leaves the message as it was if it fails.

use super::{Block, Digest, Error, Header, MANY, ONE, Own, Peer};
use super::{block_digest, commitment, context, mask, mask_body, message_key, nonce, tag};
use crate::expansion::FExp;
use skye_primitives::bytes::join;
use skye_primitives::hash::sha256;
use skye_primitives::nist_p256::{encode_point, encode_scalar, invert, is_zero, reduce};

/// `Wrap`: masks `payload` with `Z = r·Y_b`, and gives `t ‖ s`, where `s = r/(t + x_a)`.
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
    let z = encode_point(&(b.y.point * r));
    let t = tag(&z, &ctx, d);
    // It is 0 just when `r` or `t + x_a` is.
    let s = r * invert(&(t + reduce(a.x)));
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

/// For many receivers, a block for each. The commitment that it gives and then `m` are the body.
pub fn seal_multi<'a, F: FExp>(
    a: &Own,
    receivers: impl ExactSizeIterator<Item = Peer<'a>>,
    seed: &[u8; 32],
    blocks: &mut [Block],
    m: &mut [u8],
) -> Result<Digest, Error> {
    if receivers.len() == 0 {
        return Err(Error::NoReceivers);
    }
    if receivers.len() != blocks.len() {
        return Err(Error::BlockCount);
    }
    let h_m = sha256(&[m]);
    let k_m = message_key(a, seed, &h_m);
    for (j, b) in receivers.enumerate() {
        blocks[j] = seal_block::<F>(a, b, seed, &k_m, &h_m)?;
    }
    mask_body::<F>(&k_m, m);
    Ok(commitment(&k_m))
}
