//! The envelopes around a stored state: a checksum, and encryption under the caller's key.

use super::*;
use alloc::vec::Vec;
use skye_primitives::bytes::{Part, concat};
use skye_primitives::hash::sha256;
use skye_primitives::{Secret, Verdict, aead, hkdf};

/// The longest associated data that messaging takes, 2^32 − 1 bytes.
pub const MAX_ASSOCIATED: u64 = 0xffff_ffff;

/// Whether the ciphers take this much.
#[inline]
pub fn fits_cipher(plaintext: &[u8], ad: &[u8]) -> bool {
    plaintext.len() as u64 <= aead::MAX_TEXT && ad.len() as u64 <= MAX_ASSOCIATED
}

/// What ends a stored state of version 2: the hash of all before it.
pub fn checksum(stored: &[u8]) -> [u8; 32] {
    sha256(&[stored])
}

/// What stands between the prefix of `kind` and a right checksum.
pub fn checked_body(kind: Kind, bytes: &[u8]) -> Result<&[u8], FormatError> {
    let rest = after_prefix(kind, bytes)?;
    let found = rest.last_chunk::<32>().ok_or(FormatError::Truncated)?;
    let expected = checksum(&bytes[..bytes.len() - 32]);
    if !Verdict::equal(&expected, found).declassify() {
        return Err(FormatError::Damaged);
    }
    Ok(&rest[..rest.len() - 32])
}

/// AES-256-GCM-SIV's key, then its nonce.
fn storage_cipher(key: &[u8; 32], salt: &[u8; 32]) -> Secret<44> {
    hkdf::derive::<44>(salt, &[key], &[b"skye-crypto storage v2"])
}

/// `prefix ‖ salt ‖ ciphertext ‖ tag`. The associated data is `prefix ‖ salt ‖ place`.
pub fn encrypt_state(
    key: &[u8; 32],
    place: &[u8],
    state: &[u8],
    salt: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    if !fits_cipher(state, place) {
        return Err(Error::TooLong);
    }
    let okm = storage_cipher(key, salt);
    let (cipher_key, nonce) = (okm.0.part::<0, 32>(), okm.0.part::<32, 12>());
    let mut out = concat(&[&prefix(Kind::Encrypted), salt]);
    aead::seal_siv(cipher_key, nonce, &mut out, place, state);
    Ok(out)
}

/// The inverse of [`encrypt_state`].
pub fn decrypt_state(key: &[u8; 32], place: &[u8], bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut rest = after_prefix(Kind::Encrypted, bytes).map_err(Error::Format)?;
    let salt = take::<32>(&mut rest).map_err(Error::Format)?;
    let okm = storage_cipher(key, salt);
    let (cipher_key, nonce) = (okm.0.part::<0, 32>(), okm.0.part::<32, 12>());
    let header = concat(&[&prefix(Kind::Encrypted), salt]);
    aead::open_siv(cipher_key, nonce, &header, place, rest).ok_or(Error::Undecryptable)
}
