//! Sealing a stream: `stream_key`, a block for each receiver, and then for each segment its chunks,
//! from the last to the first, and its head. The input is read once.

use super::*;
use crate::expansion::FExp;
use skye_primitives::bytes::join;
use skye_primitives::hash::{Sha256, sha256};

/// `H(07 ‖ ctx_1 ‖ … ‖ ctx_n)`.
pub fn audience(a: &Own, receivers: &[impl Receiver]) -> Result<Digest, Error> {
    if receivers.is_empty() {
        return Err(Error::NoReceivers);
    }
    let mut hash = Sha256::default();
    hash.update(&[&[7]]);
    for b in receivers {
        hash.update(&[&context(STREAM, a.public, b.peer(), a.k_ctx, a.ad)]);
    }
    Ok(hash.finish())
}

/// `k = H(08 ‖ x_a ‖ seed ‖ audience)`. A repeated seed gives other receivers another key.
pub fn stream_key(a: &Own, seed: &[u8; 32], audience: &Digest) -> Digest {
    sha256(&[&[8], a.x, seed, audience])
}

/// A receiver's block: `Wrap` of `k`.
pub fn seal_key<F: FExp>(a: &Own, b: Peer, seed: &[u8; 32], k: &Digest) -> Result<Block, Error> {
    let mut payload = *k;
    let header = wrap::<F>(STREAM, a, b, seed, &key_digest(k), &mut payload)?;
    Ok(join(&header, &payload))
}

/// Encrypts the chunk that precedes `next`, and makes it the next. The link that it gives and then
/// `m` are sent.
pub fn seal_chunk<F: FExp>(
    k: &Digest,
    before: &Digest,
    next: &mut Next,
    m: &mut [u8],
) -> Result<Link, Error> {
    let length = length_of(m);
    if !is_chunk_length(length) {
        return Err(Error::ChunkLength);
    }
    let link = encode_link(*next);
    let d = chunk_digest(k, before, &link, m);
    mask_chunk::<F>(k, &d, m);
    *next = Next::Chunk(length, d);
    Ok(link)
}

/// The head that precedes `next`: `Wrap` of nothing, to the common key, with `k` as the context key.
/// It moves `before` on to the next segment.
pub fn seal_head<F: FExp>(
    a: &Own,
    seed: &[u8; 32],
    k: &Digest,
    before: &mut Digest,
    next: Next,
) -> Result<Head, Error> {
    let (_, y) = common_key();
    let all = Peer { y: &y, id: b"" };
    let signer = Own {
        x: a.x,
        public: a.public,
        k_ctx: k,
        ad: b"",
    };
    let link = encode_link(next);
    let d = head_digest(before, &link);
    let mut nothing: [u8; 0] = [0; 0];
    let header = wrap::<F>(SEGMENT, &signer, all, seed, &d, &mut nothing)?;
    *before = d;
    Ok(join(&header, &link))
}
