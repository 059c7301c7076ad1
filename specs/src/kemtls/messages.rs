//! The handshake messages. Each is its type, and then its body as a vector with a 3-byte length.

use super::*;
use alloc::vec::Vec;
use skye_primitives::bytes::{Part, concat, sized};

/// CH.
pub const CLIENT_HELLO: u8 = 1;
/// SH.
pub const SERVER_HELLO: u8 = 2;
/// EE.
pub const ENCRYPTED_EXTENSIONS: u8 = 8;
/// CCRT.
pub const CERTIFICATE: u8 = 11;
/// SF and CF.
pub const FINISHED: u8 = 20;
/// The only message after the handshake.
pub const KEY_UPDATE: u8 = 24;
/// SKC.
pub const KEM_CIPHERTEXT: u8 = 224;

/// TLS 1.2's number, which TLS 1.3 keeps on the wire.
pub const LEGACY_VERSION: [u8; 2] = [3, 3];
/// The extension `kemtls_version` (0xff50) with version 1. It comes first in both hellos.
const VERSION_EXTENSION: [u8; 5] = [0xff, 0x50, 0, 1, 1];
const KEY_SHARE: [u8; 2] = [0, 51];
const STORED_KEY: [u8; 2] = [0xff, 0x51];
const MAX_BODY: usize = 4096;

/// The message with this body.
pub fn message(message_type: u8, body: &[&[u8]]) -> Vec<u8> {
    concat(&[&[message_type], &vector::<3>(body)])
}

/// The length of the whole message that starts with `header`, which must be of the expected type.
pub fn message_length(header: &[u8; 4], expected: u8) -> Result<usize, Abort> {
    require(header[0] == expected, Abort::UnexpectedMessage)?;
    let length = parse_number(header.part::<1, 3>());
    require(length <= MAX_BODY, Abort::Oversized)?;
    Ok(4 + length)
}

/// The inverse of [`message`].
pub fn body_of(message_type: u8, bytes: &[u8]) -> Result<&[u8], Abort> {
    let mut rest = bytes;
    take_fixed::<1>(&mut rest, [message_type], Abort::UnexpectedMessage)?;
    parse_vector::<3>(rest)
}

/// A hello's version and nonce, and its empty session id.
fn take_nonce<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8; 32], Abort> {
    take_fixed::<2>(rest, LEGACY_VERSION, Abort::UnsupportedVersion)?;
    let nonce = take::<32>(rest)?;
    take_fixed::<1>(rest, [0], Abort::IllegalParameter)?;
    Ok(nonce)
}

fn extensions(key_share: &[&[u8]], stored_key: &[&[u8]]) -> Vec<u8> {
    let (first, second) = (vector::<2>(key_share), vector::<2>(stored_key));
    vector::<2>(&[&VERSION_EXTENSION, &KEY_SHARE, &first, &STORED_KEY, &second])
}

fn parse_extensions(bytes: &[u8]) -> Result<(&[u8], &[u8]), Abort> {
    let mut rest = parse_vector::<2>(bytes)?;
    take_fixed::<5>(&mut rest, VERSION_EXTENSION, Abort::UnsupportedVersion)?;
    take_fixed::<2>(&mut rest, KEY_SHARE, Abort::IllegalParameter)?;
    let key_share = take_vector::<2>(&mut rest)?;
    take_fixed::<2>(&mut rest, STORED_KEY, Abort::IllegalParameter)?;
    Ok((key_share, parse_vector::<2>(rest)?))
}

/// CH.
#[derive(Clone, Copy)]
pub struct ClientHello<'a> {
    /// Random.
    pub nonce: &'a [u8; 32],
    /// The offered suites' code points.
    pub suites: &'a [[u8; 2]],
    /// The KEM of `pk_e` and of `pk_S`.
    pub kem: Kem,
    /// The ephemeral key.
    pub pk_e: &'a [u8],
    /// Whether CCRT follows.
    pub mutual: bool,
    /// `H(pk_S)`.
    pub fingerprint: &'a [u8; 32],
    /// The ciphertext for `pk_S`.
    pub ct_s: &'a [u8],
}

/// CH's wire form. It offers no compression, and one key share.
pub fn client_hello(hello: &ClientHello) -> Vec<u8> {
    let suites = vector::<2>(&[hello.suites.as_flattened()]);
    let shares = vector::<2>(&[&kem_code(hello.kem), &vector::<2>(&[hello.pk_e])]);
    let (mutual, ct_s) = (u8::from(hello.mutual), vector::<2>(&[hello.ct_s]));
    let last = extensions(&[&shares], &[&[mutual], hello.fingerprint, &ct_s]);
    message(
        CLIENT_HELLO,
        &[&LEGACY_VERSION, hello.nonce, &[0], &suites, &[1, 0], &last],
    )
}

/// The inverse of [`client_hello`].
pub fn parse_client_hello(bytes: &[u8]) -> Result<ClientHello<'_>, Abort> {
    let mut rest = body_of(CLIENT_HELLO, bytes)?;
    let nonce = take_nonce(&mut rest)?;
    let (suites, odd_byte) = take_vector::<2>(&mut rest)?.as_chunks::<2>();
    require(odd_byte.is_empty(), Abort::Malformed)?;
    take_fixed::<2>(&mut rest, [1, 0], Abort::IllegalParameter)?;
    let (shares, mut stored_key) = parse_extensions(rest)?;
    let mut share = parse_vector::<2>(shares)?;
    Ok(ClientHello {
        nonce,
        suites,
        kem: parse_kem(take::<2>(&mut share)?)?,
        pk_e: parse_vector::<2>(share)?,
        mutual: take_flag(&mut stored_key)?,
        fingerprint: take::<32>(&mut stored_key)?,
        ct_s: parse_vector::<2>(stored_key)?,
    })
}

/// SH.
#[derive(Clone, Copy)]
pub struct ServerHello<'a> {
    /// Random.
    pub nonce: &'a [u8; 32],
    /// The chosen suite's code point.
    pub suite: [u8; 2],
    /// CH's KEM.
    pub kem: Kem,
    /// The ciphertext for `pk_e`.
    pub ct_e: &'a [u8],
    /// CH's mode.
    pub mutual: bool,
}

/// SH's wire form. It chooses no compression.
pub fn server_hello(hello: &ServerHello) -> Vec<u8> {
    let (mutual, ct_e) = (u8::from(hello.mutual), vector::<2>(&[hello.ct_e]));
    let last = extensions(&[&kem_code(hello.kem), &ct_e], &[&[mutual]]);
    message(
        SERVER_HELLO,
        &[
            &LEGACY_VERSION,
            hello.nonce,
            &[0],
            &hello.suite,
            &[0],
            &last,
        ],
    )
}

/// The inverse of [`server_hello`].
pub fn parse_server_hello(bytes: &[u8]) -> Result<ServerHello<'_>, Abort> {
    let mut rest = body_of(SERVER_HELLO, bytes)?;
    let nonce = take_nonce(&mut rest)?;
    let suite = *take::<2>(&mut rest)?;
    take_fixed::<1>(&mut rest, [0], Abort::IllegalParameter)?;
    let (mut share, stored_key) = parse_extensions(rest)?;
    Ok(ServerHello {
        nonce,
        suite,
        kem: parse_kem(take::<2>(&mut share)?)?,
        ct_e: parse_vector::<2>(share)?,
        mutual: parse_flag(stored_key)?,
    })
}

fn parse_flag(bytes: &[u8]) -> Result<bool, Abort> {
    let mut rest = bytes;
    let flag = take_flag(&mut rest)?;
    require(rest.is_empty(), Abort::Malformed)?;
    Ok(flag)
}

fn parse_no_extensions(bytes: &[u8]) -> Result<(), Abort> {
    let content = parse_vector::<2>(bytes)?;
    require(content.is_empty(), Abort::IllegalParameter)
}

/// CCRT: no request context, and one key with no extensions.
pub fn certificate(kem: Kem, pk_c: &[u8]) -> Vec<u8> {
    let key = vector::<3>(&[&kem_code(kem), pk_c]);
    message(CERTIFICATE, &[&[0], &vector::<3>(&[&key, &[0, 0]])])
}

/// The inverse of [`certificate`].
pub fn parse_certificate(bytes: &[u8]) -> Result<(Kem, &[u8]), Abort> {
    let mut rest = body_of(CERTIFICATE, bytes)?;
    take_fixed::<1>(&mut rest, [0], Abort::IllegalParameter)?;
    let mut entry = parse_vector::<3>(rest)?;
    let mut key = take_vector::<3>(&mut entry)?;
    parse_no_extensions(entry)?;
    let kem = parse_kem(take::<2>(&mut key)?)?;
    Ok((kem, key))
}

/// EE, which has none.
pub fn encrypted_extensions() -> Vec<u8> {
    message(ENCRYPTED_EXTENSIONS, &[&[0, 0]])
}

/// The inverse of [`encrypted_extensions`].
pub fn parse_encrypted_extensions(bytes: &[u8]) -> Result<(), Abort> {
    parse_no_extensions(body_of(ENCRYPTED_EXTENSIONS, bytes)?)
}

/// SKC.
pub fn kem_ciphertext(ct_c: &[u8]) -> Vec<u8> {
    message(KEM_CIPHERTEXT, &[&vector::<2>(&[ct_c])])
}

/// The inverse of [`kem_ciphertext`].
pub fn parse_kem_ciphertext(bytes: &[u8]) -> Result<&[u8], Abort> {
    parse_vector::<2>(body_of(KEM_CIPHERTEXT, bytes)?)
}

/// SF or CF.
pub fn finished(mac: &[u8; 32]) -> Vec<u8> {
    message(FINISHED, &[mac])
}

/// The inverse of [`finished`].
pub fn parse_finished(bytes: &[u8]) -> Result<&[u8; 32], Abort> {
    sized::<32>(body_of(FINISHED, bytes)?).ok_or(Abort::Malformed)
}

/// KeyUpdate, which may ask for one in return.
pub fn key_update(ask_peer: bool) -> Vec<u8> {
    message(KEY_UPDATE, &[&[u8::from(ask_peer)]])
}

/// The inverse of [`key_update`].
pub fn parse_key_update(bytes: &[u8]) -> Result<bool, Abort> {
    parse_flag(body_of(KEY_UPDATE, bytes)?)
}
