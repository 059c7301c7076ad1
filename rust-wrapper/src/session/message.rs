//! A message on the wire: a header, which is the associated data, then AES-256-GCM's output.

use super::Error;
use crate::mudh::format::{Fields, Kind};
use crate::mudh::{FirstMessage, FormatError};
use alloc::vec::Vec;
use core::mem::ManuallyDrop;
use skye_primitives::aead::{Aes256Gcm, TAG};

/// An AES-256 key, then a nonce: the part of a message key that is used.
pub(super) type AeadKey = [u8; 44];

#[inline]
pub(super) fn aead_key(key: &crate::MessageKey) -> &AeadKey {
    key.as_bytes().first_chunk().expect("44 of 80 bytes")
}

/// Callers scrub the stack, which is far quicker than the bytewise wipe that the cipher has on drop.
#[inline]
fn cipher(key: &AeadKey) -> ManuallyDrop<Aes256Gcm> {
    let key: &[u8; 32] = key.first_chunk().expect("32 of 44 bytes");
    ManuallyDrop::new(Aes256Gcm::new(key))
}

#[inline]
fn nonce(key: &AeadKey) -> &[u8; 12] {
    key.last_chunk().expect("12 of 44 bytes")
}

pub(super) struct Header<'a> {
    /// The sender's ratchet key.
    pub(super) key: &'a [u8; 32],
    /// How many messages the sender's turn before this one had.
    pub(super) previous: u64,
    /// The message's place in its turn.
    pub(super) index: u64,
}

impl Header<'_> {
    /// The whole message. `plaintext` must be within AES-GCM's limit.
    #[inline]
    pub(super) fn seal(
        &self,
        handshake: Option<&[u8]>,
        key: &AeadKey,
        plaintext: &[u8],
    ) -> Vec<u8> {
        let kind = handshake.map_or(Kind::Message, |_| Kind::OpeningMessage);
        let handshake = handshake.unwrap_or_default();
        let header_len = 2 + handshake.len() + 32 + 8 + 8;
        let mut out = Vec::with_capacity(header_len + plaintext.len() + TAG);
        out.extend_from_slice(&kind.prefix());
        out.extend_from_slice(handshake);
        out.extend_from_slice(self.key);
        out.extend_from_slice(&self.previous.to_be_bytes());
        out.extend_from_slice(&self.index.to_be_bytes());
        out.extend_from_slice(plaintext);
        let (header, body) = out.split_at_mut(header_len);
        let tag = cipher(key).seal_in_place(nonce(key), header, body);
        out.extend_from_slice(&tag);
        out
    }
}

/// A message that is well formed, and may be forged.
pub(super) struct Message<'a> {
    pub(super) handshake: Option<&'a [u8]>,
    pub(super) header: Header<'a>,
    associated: &'a [u8],
    ciphertext: &'a [u8],
    tag: &'a [u8; TAG],
}

impl<'a> Message<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let (handshake, mut fields) = match Fields::of(Kind::OpeningMessage, bytes) {
            Ok(mut fields) => (Some(FirstMessage::take(&mut fields)?), fields),
            Err(_) => (None, Fields::of(Kind::Message, bytes)?),
        };
        let header = Header {
            key: fields.array()?,
            previous: fields.number()?,
            index: fields.number()?,
        };
        let associated = &bytes[..bytes.len() - fields.0.len()];
        let (ciphertext, tag) = fields.0.split_last_chunk().ok_or(FormatError::Truncated)?;
        Ok(Self {
            handshake,
            header,
            associated,
            ciphertext,
            tag,
        })
    }

    /// The cipher checks the tag before it decrypts, so a failure leaves no plaintext anywhere.
    /// Its own frame lets the secret-taint test excuse that one branch.
    #[inline(never)]
    pub(super) fn open(&self, key: &AeadKey) -> Result<Vec<u8>, Error> {
        let mut text = self.ciphertext.to_vec();
        cipher(key)
            .open_in_place(nonce(key), self.associated, &mut text, self.tag)
            .ok_or(Error::Decryption)?;
        Ok(text)
    }
}
