//! A message on the wire: a header, which is the associated data, then AES-256-GCM's output.

use super::{Error, MessageKey};
use crate::mudh::{FormatError, Kind, after_prefix, prefix, take, take_first_message, take_number};
use alloc::vec::Vec;
use skye_primitives::aead::{TAG, open_once, seal_once};
use skye_primitives::bytes::Part;

/// How much longer than its plaintext a message without a handshake is.
const OVERHEAD: usize = 66;

/// What a message says of itself.
pub struct Header<'a> {
    /// The encoded first message, which the initiator repeats until it has a reply.
    pub handshake: Option<&'a [u8]>,
    /// The sender's ratchet key.
    pub key: &'a [u8; 32],
    /// How many messages the sender's turn before this one had.
    pub previous: u64,
    /// The message's place in its turn.
    pub index: u64,
}

/// Appends a header's wire form.
#[inline]
pub fn put_header(out: &mut Vec<u8>, header: &Header) {
    match header.handshake {
        None => out.extend_from_slice(&prefix(Kind::Message)),
        Some(first) => {
            out.extend_from_slice(&prefix(Kind::OpeningMessage));
            out.extend_from_slice(first);
        }
    }
    out.extend_from_slice(header.key);
    out.extend_from_slice(&header.previous.to_be_bytes());
    out.extend_from_slice(&header.index.to_be_bytes());
}

/// The whole message. `plaintext` must be within AES-GCM's limit.
#[inline]
pub fn seal(mk: &MessageKey, header: &Header, plaintext: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(plaintext.len().saturating_add(OVERHEAD));
    put_header(&mut out, header);
    let (key, nonce) = (mk.0.part::<0, 32>(), mk.0.part::<32, 12>());
    seal_once(key, nonce, &mut out, plaintext);
    out
}

/// A message that is well formed, and may be forged.
pub struct Message<'a> {
    /// Its header.
    pub header: Header<'a>,
    /// The header's wire form.
    pub associated: &'a [u8],
    /// The ciphertext and the tag.
    pub sealed: &'a [u8],
}

#[inline]
fn take_handshake<'a>(rest: &mut &'a [u8]) -> Result<Option<&'a [u8]>, FormatError> {
    if let Ok(after) = after_prefix(Kind::OpeningMessage, rest) {
        *rest = after;
        return Ok(Some(take_first_message(rest)?));
    }
    *rest = after_prefix(Kind::Message, rest)?;
    Ok(None)
}

/// Splits a message into its header and the rest.
#[inline]
pub fn parse_message(bytes: &[u8]) -> Result<Message<'_>, FormatError> {
    let mut rest = bytes;
    let header = Header {
        handshake: take_handshake(&mut rest)?,
        key: take::<32>(&mut rest)?,
        previous: take_number(&mut rest)?,
        index: take_number(&mut rest)?,
    };
    if rest.len() < TAG {
        return Err(FormatError::Truncated);
    }
    Ok(Message {
        header,
        associated: &bytes[..bytes.len() - rest.len()],
        sealed: rest,
    })
}

/// The inverse of [`seal`].
#[inline]
pub fn open(mk: &MessageKey, message: &Message) -> Result<Vec<u8>, Error> {
    let (key, nonce) = (mk.0.part::<0, 32>(), mk.0.part::<32, 12>());
    open_once(key, nonce, message.associated, message.sealed).ok_or(Error::Decryption)
}
