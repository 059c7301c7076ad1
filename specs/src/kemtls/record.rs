//! TLS 1.3's record protection (RFC 8446, sections 5, 7.2 and 7.3).

use super::encoding::{number, take, take_vector, vector};
use super::schedule::{Secret, expand, expand_label};
use core::array::from_fn;
use skye_primitives::aead::{Aes128Gcm, ChaCha20Poly1305};

/// The content type of an alert.
pub const ALERT: u8 = 21;
/// The content type of handshake messages.
pub const HANDSHAKE: u8 = 22;
/// The content type of application data, and the outer type of every protected record.
pub const APPLICATION_DATA: u8 = 23;

/// An AEAD. The hash is always SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suite {
    /// `TLS_AES_128_GCM_SHA256`.
    Aes128Gcm,
    /// `TLS_CHACHA20_POLY1305_SHA256`.
    ChaCha20Poly1305,
}

/// An unprotected record.
pub fn record(content_type: u8, fragment: &[u8]) -> Vec<u8> {
    [vec![content_type, 3, 3], vector(2, fragment)].concat()
}

/// The fragment of the first record, which must be of this type, and the bytes after that record.
pub fn take_record(content_type: u8, bytes: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (header, rest) = take(3, bytes)?;
    if header != [content_type, 3, 3] {
        return None;
    }
    take_vector(2, &rest)
}

/// The write key of `N` bytes.
pub fn write_key<const N: usize>(secret: Secret) -> [u8; N] {
    expand_label(secret, b"key", b"")
}

/// The write IV, XORed with the record's number.
pub fn nonce(secret: Secret, sequence: u64) -> [u8; 12] {
    let iv = expand_label::<12>(secret, b"iv", b"");
    let padded = (sequence as u128).to_be_bytes();
    from_fn(|i| iv[i] ^ padded[4 + i])
}

/// The traffic secret after a KeyUpdate. Record numbers start again at 0.
pub fn next_traffic_secret(secret: Secret) -> Secret {
    expand(secret, b"traffic upd", b"")
}

/// The header of a protected record, which is also its associated data.
fn header(length: usize) -> Vec<u8> {
    [vec![APPLICATION_DATA, 3, 3], number(2, length)].concat()
}

/// The protected record of `inner`: the content, its type, and any number of zeros.
pub fn protect_inner(suite: Suite, secret: Secret, sequence: u64, inner: &[u8]) -> Vec<u8> {
    let (nonce, header) = (nonce(secret, sequence), header(inner.len() + 16));
    let fragment = match suite {
        Suite::Aes128Gcm => Aes128Gcm::new(&write_key(secret)).seal(&nonce, &header, inner),
        Suite::ChaCha20Poly1305 => {
            ChaCha20Poly1305::new(&write_key(secret)).seal(&nonce, &header, inner)
        }
    };
    [header, fragment].concat()
}

/// A protected record without padding.
pub fn protect(
    suite: Suite,
    secret: Secret,
    sequence: u64,
    content_type: u8,
    content: &[u8],
) -> Vec<u8> {
    let inner = [content, &[content_type]].concat();
    protect_inner(suite, secret, sequence, &inner)
}

/// The type and the content of exactly one protected record.
pub fn unprotect(
    suite: Suite,
    secret: Secret,
    sequence: u64,
    record: &[u8],
) -> Option<(u8, Vec<u8>)> {
    let (fragment, rest) = take_record(APPLICATION_DATA, record)?;
    if !rest.is_empty() {
        return None;
    }
    let (nonce, header) = (nonce(secret, sequence), header(fragment.len()));
    let inner = match suite {
        Suite::Aes128Gcm => Aes128Gcm::new(&write_key(secret)).open(&nonce, &header, &fragment)?,
        Suite::ChaCha20Poly1305 => {
            ChaCha20Poly1305::new(&write_key(secret)).open(&nonce, &header, &fragment)?
        }
    };
    for i in (0..inner.len()).rev() {
        if inner[i] != 0 {
            return Some((inner[i], inner[..i].to_vec()));
        }
    }
    None
}
