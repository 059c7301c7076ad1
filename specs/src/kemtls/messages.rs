//! The handshake messages after the hellos. Each message is its type, and then its body as a vector.

use super::*;
use alloc::vec::Vec;
use skye_primitives::bytes::{Part, concat, sized};

/// CH.
pub const CLIENT_HELLO: u8 = 1;
/// SH.
pub const SERVER_HELLO: u8 = 2;
/// EE.
pub const ENCRYPTED_EXTENSIONS: u8 = 8;
/// CCRT and SCRT.
pub const CERTIFICATE: u8 = 11;
/// CR.
pub const CERTIFICATE_REQUEST: u8 = 13;
/// SF and CF.
pub const FINISHED: u8 = 20;
/// The only message after the handshake.
pub const KEY_UPDATE: u8 = 24;
/// SKC.
pub const KEM_CIPHERTEXT: u8 = 224;
/// CKC.
pub const CLIENT_CIPHERTEXT: u8 = 225;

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

/// CCRT or SCRT: no request context, and one key with no extensions.
pub fn certificate(kem: Kem, pk: &[u8]) -> Vec<u8> {
    let key = vector::<3>(&[&kem_code(kem), pk]);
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

/// CR: no request context, and no extensions.
pub fn certificate_request() -> Vec<u8> {
    message(CERTIFICATE_REQUEST, &[&[0, 0, 0]])
}

/// The inverse of [`certificate_request`].
pub fn parse_certificate_request(bytes: &[u8]) -> Result<(), Abort> {
    let mut rest = body_of(CERTIFICATE_REQUEST, bytes)?;
    take_fixed::<1>(&mut rest, [0], Abort::IllegalParameter)?;
    parse_no_extensions(rest)
}

/// EE, with the chosen application protocol. An empty name stands for none.
pub fn encrypted_extensions(protocol: &[u8]) -> Vec<u8> {
    if protocol.is_empty() {
        return message(ENCRYPTED_EXTENSIONS, &[&[0, 0]]);
    }
    let extension = protocols_extension(&vector::<1>(&[protocol]));
    message(ENCRYPTED_EXTENSIONS, &[&vector::<2>(&[&extension])])
}

/// The inverse of [`encrypted_extensions`].
pub fn parse_encrypted_extensions(bytes: &[u8]) -> Result<&[u8], Abort> {
    let extensions = parse_vector::<2>(body_of(ENCRYPTED_EXTENSIONS, bytes)?)?;
    if extensions.is_empty() {
        return Ok(extensions);
    }
    let protocol = parse_vector::<1>(parse_protocols_extension(extensions)?)?;
    require(!protocol.is_empty(), Abort::Malformed)?;
    Ok(protocol)
}

/// CKC.
pub fn client_ciphertext(ct_s: &[u8]) -> Vec<u8> {
    message(CLIENT_CIPHERTEXT, &[&vector::<2>(&[ct_s])])
}

/// The inverse of [`client_ciphertext`].
pub fn parse_client_ciphertext(bytes: &[u8]) -> Result<&[u8], Abort> {
    parse_vector::<2>(body_of(CLIENT_CIPHERTEXT, bytes)?)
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
