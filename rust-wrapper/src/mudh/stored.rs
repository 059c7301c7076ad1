//! The stored forms of identities and responders. `docs/reference/messaging.md` has the layouts.
//!
//! Version 2 is written. It is version 1 with more fields, and then a checksum.

use super::{Error, FormatError, Protocol};
use alloc::vec::Vec;
use core::iter;
use skye_primitives::Verdict;
use skye_primitives::curve25519::{encode_scalar, reduce};
use skye_specs::mudh::{self as spec, KeyPair, Kind, Responder, SignedPrekey};
use skye_specs::mudh::{after_prefix, checked_body, expect_end, take, take_if, take_number};
use zeroize::Zeroizing;

/// An encoding with secrets in it.
pub(crate) struct SecretWriter(Zeroizing<Vec<u8>>);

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

    pub(crate) fn finish(mut self) -> Zeroizing<Vec<u8>> {
        self.put(&spec::checksum(&self.0));
        self.0
    }
}

/// The fields of a stored object, and whether they are those of version 2.
pub(crate) fn body(bytes: &[u8], v1: Kind, v2: Kind) -> Result<(&[u8], bool), FormatError> {
    match after_prefix(v1, bytes) {
        Ok(rest) => Ok((rest, false)),
        Err(_) => Ok((checked_body(v2, bytes)?, true)),
    }
}

pub(crate) fn take_flag(rest: &mut &[u8]) -> Result<bool, FormatError> {
    take_one_of(rest, &[false, true])
}

/// The choice whose place a byte gives.
pub(crate) fn take_one_of<T: Copy>(rest: &mut &[u8], choices: &[T]) -> Result<T, FormatError> {
    let [at] = *take(rest)?;
    let choice = choices.get(usize::from(at));
    choice.copied().ok_or(FormatError::InvalidField)
}

/// `count` items, each of which takes some bytes, so that a false count costs no more than the input.
pub(crate) fn take_many<T, C: FromIterator<T>, E>(
    count: u64,
    rest: &mut &[u8],
    mut take_item: impl FnMut(&mut &[u8]) -> Result<T, E>,
) -> Result<C, E> {
    (0..count).map(|_| take_item(rest)).collect()
}

pub(super) fn save_identity(pair: &KeyPair) -> Zeroizing<Vec<u8>> {
    let mut out = SecretWriter::new(Kind::Identity2);
    out.put(&pair.secret.0);
    out.finish()
}

pub(super) fn restore_identity(bytes: &[u8]) -> Result<KeyPair, Error> {
    let (mut rest, _) = body(bytes, Kind::Identity, Kind::Identity2)?;
    let secret = take(&mut rest)?;
    expect_end(rest)?;
    if Verdict::equal(secret, &[0; 32]).declassify() {
        return Err(Error::ZeroSecret);
    }
    Ok(spec::key_pair(secret))
}

pub(super) fn save_responder(responder: &Responder) -> Zeroizing<Vec<u8>> {
    let mut out = SecretWriter::new(Kind::Responder2);
    out.put(&[u8::from(responder.protocol == Protocol::PqMudh)]);
    out.put(&responder.identity.secret.0);
    out.put_number(responder.previous.len() as u64);
    out.put_number(responder.one_time.len() as u64);
    let previous = responder.previous.iter().map(|(_, prekey)| prekey);
    for prekey in iter::once(&responder.current).chain(previous) {
        out.put(&prekey.pair.secret.0);
        out.put(&prekey.signature);
        if let Some((pair, signature)) = &prekey.kem {
            out.put(&pair.seed.0);
            out.put(signature);
        }
    }
    for (name, pair) in responder.one_time.iter() {
        out.put(&pair.secret.0);
        out.put(&encode_scalar(&spec::scalar(pair)));
        out.put(name);
    }
    out.finish()
}

pub(super) fn restore_responder(bytes: &[u8]) -> Result<Responder, Error> {
    let (mut fields, is_v2) = body(bytes, Kind::Responder, Kind::Responder2)?;
    let rest = &mut fields;
    let has_kem = take_flag(rest)?;
    let identity = spec::key_pair(take(rest)?);
    let (previous, one_time) = (take_number(rest)?, take_number(rest)?);
    let take_signed = |rest: &mut &[u8]| {
        let prekey = take_signed_prekey(rest, has_kem)?;
        // Without a checksum, only the signatures notice damage.
        if !is_v2 {
            spec::check_bundle(&spec::bundle_of(&identity, &prekey))?;
        }
        Ok::<_, Error>((prekey.pair.public.bytes, prekey))
    };
    let (_, current) = take_signed(rest)?;
    let previous = take_many(previous, rest, take_signed)?;
    let one_time = take_many(one_time, rest, |rest| {
        take_one_time_prekey(rest, is_v2).map(|pair| (pair.public.bytes, pair))
    })?;
    expect_end(rest)?;
    Ok(Responder {
        identity,
        protocol: [Protocol::Mudh, Protocol::PqMudh][usize::from(has_kem)],
        current,
        previous,
        one_time,
    })
}

fn take_signed_prekey(rest: &mut &[u8], has_kem: bool) -> Result<SignedPrekey, FormatError> {
    let (secret, signature) = (take(rest)?, take(rest)?);
    let kem = take_if(has_kem, rest)?.zip(take_if(has_kem, rest)?);
    Ok(SignedPrekey {
        pair: spec::key_pair(secret),
        signature: *signature,
        kem: kem.map(|(seed, signature)| (spec::kem_key_pair(seed), *signature)),
    })
}

fn take_one_time_prekey(rest: &mut &[u8], is_v2: bool) -> Result<KeyPair, FormatError> {
    let secret = take(rest)?;
    if !is_v2 {
        return Ok(spec::key_pair(secret));
    }
    let k = reduce(take::<32>(rest)?);
    Ok(spec::unlifted_pair(secret, k, take(rest)?))
}
