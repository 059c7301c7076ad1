//! The bytes of the handshake messages, in RFC 8446's notation.
//!
//! Each message has one encoding. A parser picks out the fields, and accepts only if encoding them
//! gives its input back.

use super::encoding::{number, take, take_vector, vector};
use super::record::Suite;
use skye_primitives::ml_kem::MlKem;

/// The version of this wire format.
pub const VERSION: u8 = 1;

/// The handshake type of CH.
pub const CH: u8 = 1;
/// The handshake type of CCRT.
pub const CCRT: u8 = 11;
/// The handshake type of SH.
pub const SH: u8 = 2;
/// The handshake type of EE.
pub const EE: u8 = 8;
/// The handshake type of SKC.
pub const SKC: u8 = 224;
/// The handshake type of SF and of CF.
pub const FINISHED: u8 = 20;
/// The handshake type of KeyUpdate.
pub const KEY_UPDATE: u8 = 24;

const KEY_SHARE: usize = 51;
const KEMTLS_VERSION: usize = 0xff50;
const STORED_KEY: usize = 0xff51;

/// A handshake message.
pub fn message(handshake_type: u8, body: &[u8]) -> Vec<u8> {
    [vec![handshake_type], vector(3, body)].concat()
}

/// The body of the first message, which must be of this type, and the bytes after that message.
pub fn take_message(handshake_type: u8, bytes: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (found, rest) = take(1, bytes)?;
    if found != [handshake_type] {
        return None;
    }
    take_vector(3, &rest)
}

fn extension(extension_type: usize, data: &[u8]) -> Vec<u8> {
    [number(2, extension_type), vector(2, data)].concat()
}

/// The data of the first extension, and the rest.
fn take_extension(bytes: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    take_vector(2, &take(2, bytes)?.1)
}

/// A KEM's code point, from the private range of TLS's groups.
pub fn kem_code(kem: MlKem) -> [u8; 2] {
    match kem {
        MlKem::MlKem512 => [0xfe, 1],
        MlKem::MlKem768 => [0xfe, 2],
        MlKem::MlKem1024 => [0xfe, 3],
    }
}

/// The KEM whose code point comes first, and the rest.
fn take_kem(bytes: &[u8]) -> Option<(MlKem, Vec<u8>)> {
    let (code, rest) = take(2, bytes)?;
    for kem in [MlKem::MlKem512, MlKem::MlKem768, MlKem::MlKem1024] {
        if code == kem_code(kem) {
            return Some((kem, rest));
        }
    }
    None
}

/// A suite's code point.
pub fn suite_code(suite: Suite) -> [u8; 2] {
    match suite {
        Suite::Aes128Gcm => [0x13, 1],
        Suite::ChaCha20Poly1305 => [0x13, 3],
    }
}

/// The fields of CH.
#[derive(Clone, Debug)]
pub struct ClientHello {
    /// 32 random bytes.
    pub nonce: Vec<u8>,
    /// The code points of the offered suites, joined. The server passes over unknown ones.
    pub suites: Vec<u8>,
    /// The KEM of the server's key, and of the ephemeral key.
    pub kem: MlKem,
    /// The ephemeral key.
    pub pk_e: Vec<u8>,
    /// Whether CCRT follows.
    pub mutual: bool,
    /// `H(pk_S)`.
    pub key_id: Vec<u8>,
    /// The ciphertext to the server's key.
    pub ct_s: Vec<u8>,
}

/// CH.
pub fn client_hello(hello: &ClientHello) -> Vec<u8> {
    let share = [kem_code(hello.kem).to_vec(), vector(2, &hello.pk_e)];
    let stored_key = [
        vec![hello.mutual as u8],
        hello.key_id.clone(),
        vector(2, &hello.ct_s),
    ];
    let extensions = [
        extension(KEMTLS_VERSION, &[VERSION]),
        extension(KEY_SHARE, &vector(2, &share.concat())),
        extension(STORED_KEY, &stored_key.concat()),
    ];
    let body = [
        vec![3, 3],
        hello.nonce.clone(),
        vector(1, b""), // No session id.
        vector(2, &hello.suites),
        vector(1, &[0]), // No compression.
        vector(2, &extensions.concat()),
    ];
    message(CH, &body.concat())
}

/// The inverse of [`client_hello`].
pub fn parse_client_hello(ch: &[u8]) -> Option<ClientHello> {
    let (nonce, rest) = take(32, &take(6, ch)?.1)?;
    let (suites, rest) = take_vector(2, &take(1, &rest)?.1)?;
    let (_version, rest) = take_extension(&take(4, &rest)?.1)?;
    let (shares, rest) = take_extension(&rest)?;
    let (kem, share) = take_kem(&take(2, &shares)?.1)?;
    let (mode, stored_key) = take(1, &take_extension(&rest)?.0)?;
    let (key_id, rest) = take(32, &stored_key)?;
    let hello = ClientHello {
        nonce,
        suites,
        kem,
        pk_e: take_vector(2, &share)?.0,
        mutual: mode == [1],
        key_id,
        ct_s: take_vector(2, &rest)?.0,
    };
    if client_hello(&hello) != ch || !hello.suites.len().is_multiple_of(2) {
        return None;
    }
    Some(hello)
}

/// CCRT: a Certificate message whose one entry is a raw key.
pub fn client_certificate(kem: MlKem, pk_c: &[u8]) -> Vec<u8> {
    let entry = [vector(3, &[&kem_code(kem), pk_c].concat()), vector(2, b"")];
    message(CCRT, &[vector(1, b""), vector(3, &entry.concat())].concat())
}

/// The inverse of [`client_certificate`].
pub fn parse_client_certificate(ccrt: &[u8]) -> Option<(MlKem, Vec<u8>)> {
    let (kem, pk_c) = take_kem(&take_vector(3, &take(8, ccrt)?.1)?.0)?;
    if client_certificate(kem, &pk_c) != ccrt {
        return None;
    }
    Some((kem, pk_c))
}

/// SH, which acknowledges the KEM and the mode of the CH that it answers.
pub fn server_hello(hello: &ClientHello, nonce: &[u8], suite: Suite, ct_e: &[u8]) -> Vec<u8> {
    let share = [kem_code(hello.kem).to_vec(), vector(2, ct_e)];
    let extensions = [
        extension(KEMTLS_VERSION, &[VERSION]),
        extension(KEY_SHARE, &share.concat()),
        extension(STORED_KEY, &[hello.mutual as u8]),
    ];
    let body = [
        vec![3, 3],
        nonce.to_vec(),
        vector(1, b""), // No session id.
        suite_code(suite).to_vec(),
        vec![0], // No compression.
        vector(2, &extensions.concat()),
    ];
    message(SH, &body.concat())
}

/// The suite and `ct_e` of an SH that answers this CH.
pub fn parse_server_hello(hello: &ClientHello, sh: &[u8]) -> Option<(Suite, Vec<u8>)> {
    let (nonce, rest) = take(32, &take(6, sh)?.1)?;
    let (_version, rest) = take_extension(&take(6, &rest)?.1)?;
    let (_kem, share) = take_kem(&take_extension(&rest)?.0)?;
    let ct_e = take_vector(2, &share)?.0;
    for suite in [Suite::Aes128Gcm, Suite::ChaCha20Poly1305] {
        if server_hello(hello, &nonce, suite, &ct_e) == sh {
            return Some((suite, ct_e));
        }
    }
    None
}

/// EE. This version defines no extension for it.
pub fn encrypted_extensions() -> Vec<u8> {
    message(EE, &vector(2, b""))
}
