//! What sealing and opening share. The names are those of `specs/src/hypersc/repaired.rs`.
//!
//! Nothing here wipes its temporaries: every caller runs under [`scrubbed`].

use super::Peer;
use crate::low;
use core::hint::black_box;
use hkdf::Hkdf;
use p256::elliptic_curve::ff::FromUniformBytes;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::elliptic_curve::subtle::Choice;
use p256::{AffinePoint, Scalar};
use sha2::{Digest as _, Sha256, Sha512};

pub(super) type Digest = [u8; 32];
pub(super) type Compressed = [u8; 33];

/// The format's version is here and nowhere else.
const LABEL: &[u8] = b"skye-crypto hypersc v1";

/// More stack than the curve's arithmetic takes.
const STACK: usize = 16 * low::KIB;

/// Runs `work`, whose result must hold no secret, then wipes its stack and the registers.
pub(super) fn scrubbed<T>(work: impl FnOnce() -> T) -> T {
    low::scrubbed_to::<STACK, T>(work)
}

/// The one place where this module branches on a value computed from secrets.
///
/// The table is opaque to the compiler, so the branch stays in this function and the result does not
/// derive from `verdict`. That lets the secret-taint test excuse this function and no other.
#[inline(never)]
pub(super) fn declassify_verdict(verdict: Choice) -> bool {
    const VERDICTS: &[(u8, bool)] = &[(1, true), (0, false)];
    let known = black_box(VERDICTS)
        .iter()
        .find(|(code, _)| *code == verdict.unwrap_u8());
    known.is_some_and(|(_, accepted)| *accepted)
}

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

fn length(x: &[u8]) -> [u8; 8] {
    (x.len() as u64).to_be_bytes()
}

impl Binding<'_> {
    /// `H(prefix ‖ LP(k_ctx) ‖ LP(ad) ‖ suffix)`.
    fn hash(&self, prefix: &[&[u8]], suffix: &[u8]) -> Digest {
        let Self { k_ctx, ad } = *self;
        let mut hash = Sha256::new();
        let rest = [&length(k_ctx), k_ctx, &length(ad), ad, suffix];
        prefix
            .iter()
            .chain(&rest)
            .for_each(|part| hash.update(part));
        hash.finalize().into()
    }

    pub(super) fn context(&self, mode: Mode, a: Peer, b: Peer) -> Digest {
        let prefix = [
            &length(LABEL),
            LABEL,
            &[mode as u8],
            a.key.as_bytes(),
            b.key.as_bytes(),
            &length(a.id),
            a.id,
            &length(b.id),
            b.id,
        ];
        self.hash(&prefix, &[])
    }

    pub(super) fn message_key(&self, x_a: &[u8; 32], seed: &[u8; 32], h_m: &Digest) -> Digest {
        self.hash(&[&[3], x_a, seed], h_m)
    }
}

pub(super) fn h(parts: &[&[u8]]) -> Digest {
    let mut hash = Sha256::new();
    parts.iter().for_each(|part| hash.update(part));
    hash.finalize().into()
}

pub(super) fn hq(parts: &[&[u8]]) -> Scalar {
    let mut hash = Sha512::new();
    parts.iter().for_each(|part| hash.update(part));
    Scalar::from_uniform_bytes(&hash.finalize().into())
}

/// SEC1's compressed form of a finite point. The library's encoder branches on the sign of `y`.
pub(super) fn compress(point: &AffinePoint) -> Compressed {
    let mut bytes = [2 | point.y_is_odd().unwrap_u8(); 33];
    bytes[1..].copy_from_slice(&point.x());
    bytes
}

/// `data ^= Pad(ikm, info)`.
fn xor_pad(ikm: &[u8], info: &[&[u8]], data: &mut [u8]) {
    let mut okm = [[0; 16]; 3];
    Hkdf::<Sha256>::new(None, ikm)
        .expand_multi_info(info, okm.as_flattened_mut())
        .expect("48 bytes are within HKDF's limit");
    let gamma = okm.as_flattened().last_chunk().expect("48 bytes");
    low::fexp_xor(data, &okm[0], gamma);
}

pub(super) fn tag(z: &Compressed, ctx: &Digest, d: &Digest) -> Scalar {
    hq(&[&[1], z, ctx, d])
}

pub(super) fn mask(z: &Compressed, ctx: &Digest, payload: &mut [u8]) {
    xor_pad(z, &[&[2], ctx], payload);
}

pub(super) fn commitment(k_m: &Digest) -> Digest {
    h(&[&[4], k_m])
}

pub(super) fn mask_body(k_m: &Digest, message: &mut [u8]) {
    xor_pad(k_m, &[&[5]], message);
}

pub(super) fn block_digest(k_m: &Digest, h_m: &Digest) -> Digest {
    h(&[&[6], k_m, h_m])
}
