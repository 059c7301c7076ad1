//! The stored forms of identities and responders. `docs/reference/messaging.md` has the layouts.

use super::{Error, FormatError, Protocol};
use alloc::vec::Vec;
use core::iter;
use skye_specs::mudh::{self as spec, KeyPair, Kind, Responder, SignedPrekey};
use skye_specs::mudh::{after_prefix, expect_end, take, take_if, take_number};
use zeroize::Zeroizing;

/// An encoding with secrets in it.
pub(crate) struct SecretWriter(pub(crate) Zeroizing<Vec<u8>>);

impl SecretWriter {
    pub(crate) fn new(kind: Kind) -> Self {
        let mut bytes = Vec::with_capacity(512);
        bytes.extend(spec::prefix(kind));
        Self(Zeroizing::new(bytes))
    }

    pub(crate) fn put(&mut self, field: &[u8]) {
        // Left to itself, a `Vec` that grows frees its old buffer unwiped.
        if self.0.capacity() - self.0.len() < field.len() {
            let mut larger = Vec::with_capacity(2 * (self.0.len() + field.len()));
            larger.extend_from_slice(&self.0);
            self.0 = Zeroizing::new(larger);
        }
        self.0.extend_from_slice(field);
    }

    pub(crate) fn put_number(&mut self, number: u64) {
        self.put(&number.to_be_bytes());
    }
}

pub(crate) fn take_flag(rest: &mut &[u8]) -> Result<bool, FormatError> {
    match take(rest)? {
        [byte @ 0..=1] => Ok(*byte == 1),
        _ => Err(FormatError::InvalidField),
    }
}

pub(super) fn save_identity(pair: &KeyPair) -> Zeroizing<Vec<u8>> {
    let mut out = SecretWriter::new(Kind::Identity);
    out.put(&pair.secret.0);
    out.0
}

pub(super) fn identity_secret(bytes: &[u8]) -> Result<&[u8; 32], FormatError> {
    let rest = &mut after_prefix(Kind::Identity, bytes)?;
    let secret = take(rest)?;
    expect_end(rest).map(|()| secret)
}

pub(super) fn save_responder(responder: &Responder) -> Zeroizing<Vec<u8>> {
    let mut out = SecretWriter::new(Kind::Responder);
    out.put(&[u8::from(responder.protocol == Protocol::PqMudh)]);
    out.put(&responder.identity.secret.0);
    out.put_number(responder.previous.len() as u64);
    out.put_number(responder.one_time.len() as u64);
    for prekey in iter::once(&responder.current).chain(&responder.previous) {
        out.put(&prekey.pair.secret.0);
        out.put(&prekey.signature);
        if let Some((pair, signature)) = &prekey.kem {
            out.put(&pair.seed.0);
            out.put(signature);
        }
    }
    for pair in &responder.one_time {
        out.put(&pair.secret.0);
    }
    out.0
}

pub(super) fn restore_responder(bytes: &[u8]) -> Result<Responder, Error> {
    let rest = &mut after_prefix(Kind::Responder, bytes)?;
    let has_kem = take_flag(rest)?;
    let identity = spec::key_pair(take(rest)?);
    let (previous, one_time) = (take_number(rest)?, take_number(rest)?);
    let mut signed = || take_signed_prekey(rest, &identity, has_kem);
    let current = signed()?;
    let previous = (0..previous).map(|_| signed()).collect::<Result<_, _>>()?;
    let one_time = (0..one_time).map(|_| take(rest).map(spec::key_pair));
    let one_time = one_time.collect::<Result<_, FormatError>>()?;
    expect_end(rest)?;
    Ok(Responder {
        identity,
        protocol: [Protocol::Mudh, Protocol::PqMudh][usize::from(has_kem)],
        current,
        previous,
        one_time,
    })
}

fn take_signed_prekey(
    rest: &mut &[u8],
    identity: &KeyPair,
    has_kem: bool,
) -> Result<SignedPrekey, Error> {
    let (secret, signature) = (take(rest)?, take(rest)?);
    let kem = take_if(has_kem, rest)?.zip(take_if(has_kem, rest)?);
    let prekey = SignedPrekey {
        pair: spec::key_pair(secret),
        signature: *signature,
        kem: kem.map(|(seed, signature)| (spec::kem_key_pair(seed), *signature)),
    };
    spec::check_bundle(&spec::bundle_of(identity, &prekey))?;
    Ok(prekey)
}
