//! A message on the wire: a header, then the cipher's output. The associated data is the header,
//! and then the application's.

use super::{Error, MessageKey};
use crate::mudh::{FormatError, Kind, mismatch, prefix, take, take_first_message};
use crate::mudh::{take_if, take_number};
use alloc::vec::Vec;
use skye_primitives::aead::{TAG, open_once, open_siv, seal_once, seal_siv};
use skye_primitives::bytes::{Part, or_empty};

/// How much longer than its plaintext a message without a handshake is, at most.
const OVERHEAD: usize = 82;

/// The version that a session speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// AES-256-GCM.
    One,
    /// Version 2, after a handshake in version 1.
    Upgraded,
    /// AES-256-GCM-SIV and vouchers, after a handshake that is bound to them.
    Two,
}

/// What a message says of itself.
pub struct Header<'a> {
    /// The sender's version.
    pub version: Version,
    /// The encoded first message, which the initiator repeats until it has a reply.
    pub handshake: Option<&'a [u8]>,
    /// The sender's ratchet key.
    pub key: &'a [u8; 32],
    /// How many messages the sender's turn before this one had.
    pub previous: u64,
    /// The message's place in its turn.
    pub index: u64,
    /// The turn's voucher. It is absent exactly in version 1.
    pub voucher: Option<&'a [u8; 16]>,
}

#[inline]
fn kind_of(version: Version, has_handshake: bool) -> Kind {
    match (version, has_handshake) {
        (Version::One, false) => Kind::Message,
        (Version::One, true) => Kind::OpeningMessage,
        (Version::Upgraded, false) => Kind::UpgradedMessage,
        (Version::Upgraded, true) => Kind::UpgradedOpeningMessage,
        (Version::Two, false) => Kind::Message2,
        (Version::Two, true) => Kind::OpeningMessage2,
    }
}

/// Appends a header's wire form.
#[inline]
pub fn put_header(out: &mut Vec<u8>, header: &Header) {
    out.extend_from_slice(&prefix(kind_of(header.version, header.handshake.is_some())));
    if let Some(first) = header.handshake {
        out.extend_from_slice(first);
    }
    out.extend_from_slice(header.key);
    out.extend_from_slice(&header.previous.to_be_bytes());
    out.extend_from_slice(&header.index.to_be_bytes());
    out.extend_from_slice(or_empty(header.voucher));
}

/// The whole message. `plaintext` and `ad` must be within the cipher's limits.
#[inline]
pub fn seal(mk: &MessageKey, header: &Header, plaintext: &[u8], ad: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(plaintext.len().saturating_add(OVERHEAD));
    put_header(&mut out, header);
    let nonce = mk.0.part::<32, 12>();
    if header.version == Version::One {
        seal_once(mk.0.part::<0, 32>(), nonce, &mut out, ad, plaintext);
    } else {
        seal_siv(mk.0.part::<44, 32>(), nonce, &mut out, ad, plaintext);
    }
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

/// The inverse of `kind_of`.
#[inline]
fn take_kind(rest: &mut &[u8]) -> Result<(Version, bool), FormatError> {
    let found = take::<2>(rest)?;
    for version in [Version::Two, Version::One, Version::Upgraded] {
        if *found == prefix(kind_of(version, false)) {
            return Ok((version, false));
        }
        if *found == prefix(kind_of(version, true)) {
            return Ok((version, true));
        }
    }
    Err(mismatch(Kind::Message, found))
}

#[inline]
fn take_handshake<'a>(present: bool, rest: &mut &'a [u8]) -> Result<Option<&'a [u8]>, FormatError> {
    if present {
        return Ok(Some(take_first_message(rest)?));
    }
    Ok(None)
}

/// Splits a message into its header and the rest.
#[inline]
pub fn parse_message(bytes: &[u8]) -> Result<Message<'_>, FormatError> {
    let mut rest = bytes;
    let (version, has_handshake) = take_kind(&mut rest)?;
    let header = Header {
        version,
        handshake: take_handshake(has_handshake, &mut rest)?,
        key: take::<32>(&mut rest)?,
        previous: take_number(&mut rest)?,
        index: take_number(&mut rest)?,
        voucher: take_if::<16>(version != Version::One, &mut rest)?,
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
pub fn open(mk: &MessageKey, message: &Message, ad: &[u8]) -> Result<Vec<u8>, Error> {
    let (nonce, header, sealed) = (mk.0.part::<32, 12>(), message.associated, message.sealed);
    if message.header.version == Version::One {
        return open_once(mk.0.part::<0, 32>(), nonce, header, ad, sealed).ok_or(Error::Decryption);
    }
    open_siv(mk.0.part::<44, 32>(), nonce, header, ad, sealed).ok_or(Error::Decryption)
}
