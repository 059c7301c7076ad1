//! Why a session refused a call.

use crate::mudh::{self, FormatError};
use core::fmt;

/// Why a call was refused. A refused call changes no session and consumes no prekey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The random number generator failed.
    Random,
    /// The bytes are not an encoding of a message, or of a session.
    Format(FormatError),
    /// The handshake was refused.
    Handshake(mudh::Error),
    /// The message carries no handshake, so it cannot start a session.
    NoHandshake,
    /// The message claims that more before it are missing than the limit allows.
    ///
    /// The claim is not authenticated, so do not give a session up for this error alone.
    GapTooLarge,
    /// The peer's ratchet key has small order.
    SmallOrderKey,
    /// The message is forged, altered, another session's, or has other associated data.
    ///
    /// `Session::decrypt` also gives this in the place of `Duplicate` and `KeyDropped`.
    Decryption,
    /// The plaintext is longer than 2^36 − 32 bytes, or the associated data than 2^32 − 1.
    TooLong,
    /// This turn has had 2^64 − 1 messages.
    ChainExhausted,
    /// A message with this place in its turn has opened before. Only the header says so.
    Duplicate,
    /// The key for this place in its turn was dropped, or may have been. Only the header says so.
    KeyDropped,
    /// The session began in version 1, which exports no keys.
    NoExporter,
    /// The record has no session to send or receive on.
    NoSession,
    /// The handshake or session is sound, but with another identity than the record's peer.
    IdentityChanged,
    /// The record has had this session before.
    Replayed,
    /// The record can remember no more handshakes, until an old signed prekey is removed.
    TooManyHandshakes,
}

pub(super) fn from_handshake(error: mudh::Error) -> Error {
    match error {
        mudh::Error::Random => Error::Random,
        mudh::Error::Format(cause) => Error::Format(cause),
        _ => Error::Handshake(error),
    }
}

impl From<FormatError> for Error {
    fn from(cause: FormatError) -> Self {
        Self::Format(cause)
    }
}

impl From<mudh::Error> for Error {
    fn from(cause: mudh::Error) -> Self {
        from_handshake(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => return mudh::Error::Random.fmt(f),
            Self::Format(cause) => return cause.fmt(f),
            Self::Handshake(cause) => return write!(f, "the handshake failed: {cause}"),
            Self::NoHandshake => "the message carries no handshake",
            Self::GapTooLarge => "too many messages are missing before this one",
            Self::SmallOrderKey => "the ratchet key has small order",
            Self::Decryption => "the message cannot be decrypted",
            Self::TooLong => "the plaintext or associated data is too long for the cipher",
            Self::ChainExhausted => "this turn has had its last message",
            Self::Duplicate => "a message with this number has been opened already",
            Self::KeyDropped => "the key for a message with this number is no longer kept",
            Self::NoExporter => "a session that began in version 1 exports no keys",
            Self::NoSession => "there is no session with this peer",
            Self::IdentityChanged => "the peer's identity key has changed",
            Self::Replayed => "this session has been started before",
            Self::TooManyHandshakes => "the peer has started too many sessions on live prekeys",
        })
    }
}

impl core::error::Error for Error {}
