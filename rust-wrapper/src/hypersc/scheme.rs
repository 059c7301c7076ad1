//! What sealing and opening share. The names are those of `specs/src/hypersc/repaired.rs`.
//!
//! Nothing here wipes its temporaries: every caller runs under `wipe::after_p256`.

use super::Peer;
use super::keys::Compressed;
use crate::low;
use skye_primitives::hash::{Sha256, sha256, sha512};
use skye_primitives::nist_p256::{Scalar, reduce};
use skye_primitives::{hkdf, length_prefix};

pub(super) type Digest = [u8; 32];

/// The format's version is here and nowhere else.
const LABEL: &[u8] = b"skye-crypto hypersc v1";

#[derive(Clone, Copy)]
pub(super) enum Mode {
    One = 0,
    Many = 1,
}

/// What a message is bound to, beside its sender and receiver.
#[derive(Clone, Copy, Default)]
pub(super) struct Binding<'a> {
    pub(super) k_ctx: &'a [u8],
    pub(super) ad: &'a [u8],
}

impl Binding<'_> {
    /// `H(prefix ‖ LP(k_ctx) ‖ LP(ad) ‖ suffix)`.
    fn hash(&self, prefix: &[&[u8]], suffix: &[u8]) -> Digest {
        let Self { k_ctx, ad } = *self;
        let mut hash = Sha256::default();
        hash.update(prefix);
        hash.update(&[&length_prefix(k_ctx), k_ctx, &length_prefix(ad), ad, suffix]);
        hash.finish()
    }

    pub(super) fn context(&self, mode: Mode, a: Peer, b: Peer) -> Digest {
        let prefix = [
            &length_prefix(LABEL),
            LABEL,
            &[mode as u8],
            a.key.as_bytes(),
            b.key.as_bytes(),
            &length_prefix(a.id),
            a.id,
            &length_prefix(b.id),
            b.id,
        ];
        self.hash(&prefix, &[])
    }

    pub(super) fn message_key(&self, x_a: &[u8; 32], seed: &[u8; 32], h_m: &Digest) -> Digest {
        self.hash(&[&[3], x_a, seed], h_m)
    }
}

pub(super) fn hq(parts: &[&[u8]]) -> Scalar {
    reduce(&sha512(parts))
}

/// `data ^= Pad(ikm, info)`.
fn xor_pad(ikm: &[u8], info: &[&[u8]], data: &mut [u8]) {
    let okm = hkdf::derive::<48>(&[], &[ikm], info);
    let (key, gamma) = okm.0.split_first_chunk().expect("48 bytes");
    low::fexp_xor(data, key, gamma.try_into().expect("32 bytes"));
}

pub(super) fn tag(z: &Compressed, ctx: &Digest, d: &Digest) -> Scalar {
    hq(&[&[1], z, ctx, d])
}

pub(super) fn mask(z: &Compressed, ctx: &Digest, payload: &mut [u8]) {
    xor_pad(z, &[&[2], ctx], payload);
}

pub(super) fn commitment(k_m: &Digest) -> Digest {
    sha256(&[&[4], k_m])
}

pub(super) fn mask_body(k_m: &Digest, message: &mut [u8]) {
    xor_pad(k_m, &[&[5]], message);
}

pub(super) fn block_digest(k_m: &Digest, h_m: &Digest) -> Digest {
    sha256(&[&[6], k_m, h_m])
}
