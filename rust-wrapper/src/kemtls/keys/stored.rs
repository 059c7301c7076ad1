//! Our own stored form:
//!
//! ```text
//! "KEMTLS" ‖ version (1) ‖ kind (1) ‖ KEM (2) ‖ key or seed ‖ SHA-256 of all that, cut to 8 bytes
//! ```
//!
//! Version 2 is for an expanded private key alone, so that a reader of version 1 opens all it can.

use super::raw::{kem_of_expanded, kem_of_public};
use super::{Error, Kem, KeyError, PrivateKey, PublicKey};
use crate::key_file::within_limit;
use alloc::vec::Vec;
use skye_primitives::hash::sha256;
use skye_primitives::{Verdict, wipe};
use skye_specs::kemtls::{self as spec, kem_code, parse_kem};
use zeroize::Zeroizing;

const MAGIC: &[u8; 6] = b"KEMTLS";
const CHECKSUM: usize = 8;

// A version and a kind.
const PUBLIC: [u8; 2] = [1, 1];
const SEED: [u8; 2] = [1, 2];
const EXPANDED: [u8; 2] = [2, 2];

fn store(content: [u8; 2], kem: Kem, body: &[u8]) -> Vec<u8> {
    let parts: [&[u8]; _] = [MAGIC, &content, &kem_code(kem), body, &[0; CHECKSUM]];
    let mut stored = parts.concat();
    let end = stored.len() - CHECKSUM;
    let digest = sha256(&[&stored[..end]]);
    stored[end..].copy_from_slice(&digest[..CHECKSUM]);
    stored
}

/// Whether `bytes`, which may be a raw private key, start as the stored form does.
pub(super) fn is_stored(bytes: &[u8]) -> bool {
    let start = bytes.get(..MAGIC.len());
    start.is_some_and(|start| Verdict::equal(start, MAGIC).declassify())
}

/// Takes apart what [`is_stored`], if its content is one of the `expected`.
fn load<'a>(expected: &[[u8; 2]], stored: &'a [u8]) -> Result<([u8; 2], Kem, &'a [u8]), Error> {
    let rest = &stored[MAGIC.len()..];
    if let [0 | 3.., ..] | [2, 0 | 1 | 3.., ..] = rest {
        return Err(Error::UnsupportedVersion);
    }
    let Some((&[version, kind, high, low, ref body @ ..], checksum)) =
        rest.split_last_chunk::<CHECKSUM>()
    else {
        return Err(Error::InvalidKey);
    };
    within_limit(stored).map_err(|_| Error::InvalidKey)?;
    let digest = sha256(&[&stored[..stored.len() - CHECKSUM]]);
    if !Verdict::equal(&digest[..CHECKSUM], checksum).declassify() {
        return Err(Error::InvalidKey);
    }
    let content = [version, kind];
    if !expected.contains(&content) {
        return Err(Error::WrongKeyKind);
    }
    Ok((content, parse_kem(&[high, low]).map_err(Error::of)?, body))
}

/// Hex and runs of zeros pass FIPS 203's check of an encapsulation key, so text is never taken for one.
fn raw_public_key(bytes: &[u8]) -> Option<PublicKey> {
    let kem = kem_of_public(bytes)?;
    // Of a key's bytes 46% have their top bit set. A quarter is over ten deviations away.
    let is_text = bytes.iter().filter(|byte| !byte.is_ascii()).count() < bytes.len() / 4;
    if is_text {
        return None;
    }
    PublicKey::from_raw(kem, bytes).ok()
}

fn raw_private_key(bytes: &[u8]) -> Option<PrivateKey> {
    PrivateKey::from_raw(kem_of_expanded(bytes)?, bytes).ok()
}

fn summary(error: KeyError) -> Error {
    match error {
        KeyError::ExpectedPublicKey | KeyError::ExpectedPrivateKey => Error::WrongKeyKind,
        _ => Error::InvalidKey,
    }
}

impl PublicKey {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, a raw key, whose length tells its KEM, or what
    /// [`from_pem`](Self::from_pem) reads. That function and [`from_raw`](Self::from_raw) say more of
    /// why they refuse a key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        // The bytes may turn out to be a private key.
        wipe::after_aead(|| {
            if is_stored(bytes) {
                let (_, kem, body) = load(&[PUBLIC], bytes)?;
                spec::public_key(kem, body).map(Self).map_err(Error::of)
            } else if raw_private_key(bytes).is_some() {
                Err(Error::WrongKeyKind)
            } else {
                raw_public_key(bytes).map_or_else(|| Self::from_pem(bytes).map_err(summary), Ok)
            }
        })
    }

    /// The stored form, which has a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        store(PUBLIC, self.kem(), self.as_raw())
    }
}

impl PrivateKey {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, an expanded key, whose length tells its KEM, or
    /// what [`from_pem`](Self::from_pem) reads. That function and [`from_raw`](Self::from_raw) say
    /// more of why they refuse a key.
    ///
    /// A bare seed does not tell its KEM, and is [`Error::InvalidKey`] here: give it to `from_raw`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        wipe::after_kem(|| {
            if is_stored(bytes) {
                match load(&[SEED, EXPANDED], bytes)? {
                    (SEED, kem, body) => Self::read_seed(kem, body),
                    (_, kem, body) => Self::read_expanded(kem, body),
                }
                .map_err(summary)
            } else if let Some(key) = raw_private_key(bytes) {
                Ok(key)
            } else if raw_public_key(bytes).is_some() {
                Err(Error::WrongKeyKind)
            } else {
                Self::from_pem(bytes).map_err(summary)
            }
        })
    }

    /// The stored form, which has a version and a checksum. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let kem = self.public_key().kem();
        wipe::after_aead(|| {
            Zeroizing::new(match self.seed() {
                Some(seed) => store(SEED, kem, seed),
                None => store(EXPANDED, kem, &self.to_raw()),
            })
        })
    }
}
