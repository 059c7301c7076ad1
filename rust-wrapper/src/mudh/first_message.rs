//! What an initiator sends.

use super::format::{Fields, Kind, Mode};
use super::kem::KemBytes;
use super::{Error, FormatError, PublicKey};
use alloc::{boxed::Box, vec::Vec};
use core::fmt;

/// The initiator's public keys, the prekeys that it used, and a tag that confirms the shared key.
#[derive(Clone, PartialEq, Eq)]
pub struct FirstMessage {
    pub(super) identity: PublicKey,
    pub(super) ephemeral: PublicKey,
    /// Prekeys are named by their public keys, which are looked up and never computed with.
    pub(super) signed: [u8; 32],
    pub(super) one_time: Option<[u8; 32]>,
    pub(super) ciphertext: Option<Box<KemBytes>>,
    pub(super) confirmation: [u8; 16],
}

impl FirstMessage {
    /// The initiator's identity key: a mere claim until the responder has accepted the message.
    pub const fn identity(&self) -> &PublicKey {
        &self.identity
    }

    /// The wire form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mode = Mode {
            one_time: self.one_time.is_some(),
            kem: self.ciphertext.is_some(),
        };
        let parts: [&[u8]; _] = [
            &Kind::FirstMessage.prefix(),
            &[mode.byte()],
            self.identity.as_bytes(),
            self.ephemeral.as_bytes(),
            &self.signed,
            self.one_time.as_ref().map_or(&[], |key| key),
            self.ciphertext.as_deref().map_or(&[], |bytes| bytes),
            &self.confirmation,
        ];
        parts.concat()
    }

    /// Reads the wire form, and checks the initiator's keys.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], or those of [`PublicKey::from_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (encoded, rest) = Encoded::split_off(bytes)?;
        rest.end()?;
        Ok(Self {
            identity: PublicKey::from_bytes(encoded.identity)?,
            ephemeral: PublicKey::from_bytes(encoded.ephemeral)?,
            signed: *encoded.signed,
            one_time: encoded.one_time.copied(),
            ciphertext: encoded.ciphertext.map(|bytes| Box::new(*bytes)),
            confirmation: *encoded.confirmation,
        })
    }

    /// Takes the wire form of a first message from the front of `fields`, without checking its keys.
    #[cfg(feature = "session")]
    pub(crate) fn take<'a>(fields: &mut Fields<'a>) -> Result<&'a [u8], FormatError> {
        let bytes = fields.0;
        (_, *fields) = Encoded::split_off(bytes)?;
        Ok(&bytes[..bytes.len() - fields.0.len()])
    }
}

struct Encoded<'a> {
    identity: &'a [u8; 32],
    ephemeral: &'a [u8; 32],
    signed: &'a [u8; 32],
    one_time: Option<&'a [u8; 32]>,
    ciphertext: Option<&'a KemBytes>,
    confirmation: &'a [u8; 16],
}

impl<'a> Encoded<'a> {
    fn split_off(bytes: &'a [u8]) -> Result<(Self, Fields<'a>), FormatError> {
        let mut fields = Fields::of(Kind::FirstMessage, bytes)?;
        let mode = fields.mode()?;
        let encoded = Self {
            identity: fields.array()?,
            ephemeral: fields.array()?,
            signed: fields.array()?,
            one_time: fields.array_if(mode.one_time)?,
            ciphertext: fields.array_if(mode.kem)?,
            confirmation: fields.array()?,
        };
        Ok((encoded, fields))
    }
}

impl fmt::Debug for FirstMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FirstMessage")
            .field("identity", &self.identity)
            .field("ephemeral", &self.ephemeral)
            .finish_non_exhaustive()
    }
}
