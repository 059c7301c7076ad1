//! The shipped HyperSC on FExp's definition, for parties that own their keys and messages in vectors.
//!
//! Other packages take this file in by `#[path]`.

#![allow(dead_code, reason = "no program uses all of it")]

use skye_specs::expansion::Definition;
use skye_specs::hypersc::{self as spec, Digest, public_key};
use skye_specs::papers::parties::{Own, Peer, public};
use skye_specs::primitives::hash::sha256;
use skye_specs::primitives::nist_p256::encode_scalar;

/// Runs `work` on these parties as the specification borrows them.
pub fn between<T>(
    own: &Own,
    peers: &[Peer],
    k_ctx: &[u8],
    ad: &[u8],
    work: impl FnOnce(&spec::Own, &[spec::Peer]) -> T,
) -> T {
    let all = [&[public(own)], peers].concat();
    let keys: Vec<_> = all.iter().map(|peer| public_key(peer.y)).collect();
    let views: Vec<_> = (keys.iter().zip(&all))
        .map(|(y, Peer { id, .. })| spec::Peer { y, id })
        .collect();
    let own = spec::Own {
        x: &encode_scalar(&own.x),
        public: views[0],
        k_ctx,
        ad,
    };
    work(&own, &views[1..])
}

pub fn context(mode: u8, a: &Peer, b: &Peer, k_ctx: &[u8], ad: &[u8]) -> Digest {
    let [y_a, y_b] = &[a.y, b.y].map(public_key);
    let [a, b] = [(y_a, &a.id), (y_b, &b.id)].map(|(y, id)| spec::Peer { y, id });
    spec::context(mode, a, b, k_ctx, ad)
}

/// `data` under the pad of this `Z`.
pub fn masked(z: &[u8; 33], ctx: &Digest, data: &[u8]) -> Vec<u8> {
    let mut data = data.to_vec();
    spec::mask::<Definition>(z, ctx, &mut data);
    data
}

/// What many receivers share: the commitment to `k_m`, and `m` under its pad.
pub fn body(k_m: &Digest, m: &[u8]) -> Vec<u8> {
    let mut m = m.to_vec();
    spec::mask_body::<Definition>(k_m, &mut m);
    [&spec::commitment(k_m)[..], &m].concat()
}

/// A block's `D` for this message.
pub fn block_digest(k_m: &Digest, m: &[u8]) -> Digest {
    spec::block_digest(k_m, &sha256(&[m]))
}

/// `Wrap` in any mode and for any `D`, as a dishonest sender may run it.
pub fn wrap(mode: u8, a: &Own, b: &Peer, k_ctx: &[u8], d: &Digest, payload: &[u8]) -> Vec<u8> {
    let mut payload = payload.to_vec();
    let header = between(a, std::slice::from_ref(b), k_ctx, b"", |a, b| {
        spec::wrap::<Definition>(mode, a, b[0], &[7; 32], d, &mut payload).unwrap()
    });
    [&header[..], &payload].concat()
}

/// The payload as it is before any check.
pub fn unwrap(mode: u8, b: &Own, a: &Peer, k_ctx: &[u8], wrapped: &[u8]) -> Vec<u8> {
    let (header, payload) = wrapped.split_first_chunk().unwrap();
    let mut payload = payload.to_vec();
    between(b, std::slice::from_ref(a), k_ctx, b"", |b, a| {
        spec::unwrap::<Definition>(mode, b, a[0], header, &mut payload).unwrap()
    });
    payload
}

pub fn seal(
    a: &Own,
    b: &Peer,
    k_ctx: &[u8],
    ad: &[u8],
    seed: [u8; 32],
    m: &[u8],
) -> Result<Vec<u8>, spec::Error> {
    let mut m = m.to_vec();
    let header = between(a, std::slice::from_ref(b), k_ctx, ad, |a, b| {
        spec::seal::<Definition>(a, b[0], &seed, &mut m)
    })?;
    Ok([&header[..], &m].concat())
}

pub fn open(b: &Own, a: &Peer, k_ctx: &[u8], ad: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
    let (header, m) = sealed.split_first_chunk()?;
    let mut m = m.to_vec();
    let verdict = between(b, std::slice::from_ref(a), k_ctx, ad, |b, a| {
        spec::open::<Definition>(b, a[0], header, &mut m)
    });
    verdict.is_ok().then_some(m)
}

/// The blocks and the body.
pub fn seal_multi(
    a: &Own,
    receivers: &[Peer],
    k_ctx: &[u8],
    ad: &[u8],
    seed: [u8; 32],
    m: &[u8],
) -> Result<(Vec<spec::Block>, Vec<u8>), spec::Error> {
    let (mut blocks, mut m) = (vec![[0; _]; receivers.len()], m.to_vec());
    let commitment = between(a, receivers, k_ctx, ad, |a, to| {
        spec::seal_multi::<Definition>(a, to, &seed, &mut blocks, &mut m)
    })?;
    Ok((blocks, [&commitment[..], &m].concat()))
}

pub fn open_multi(
    b: &Own,
    a: &Peer,
    k_ctx: &[u8],
    ad: &[u8],
    block: &[u8],
    body: &[u8],
) -> Option<Vec<u8>> {
    let (block, (commitment, m)) = (block.try_into().ok()?, body.split_first_chunk()?);
    let mut m = m.to_vec();
    let verdict = between(b, std::slice::from_ref(a), k_ctx, ad, |b, a| {
        spec::open_multi::<Definition>(b, a[0], block, commitment, &mut m)
    });
    verdict.is_ok().then_some(m)
}
