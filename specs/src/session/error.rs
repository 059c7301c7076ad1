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
    /// The message claims that more than `MAX_GAP` before it are missing.
    ///
    /// The claim is not authenticated: a forgery, or a repeat from an earlier turn, can make it. Do
    /// not give a session up for this error alone.
    GapTooLarge,
    /// The peer's ratchet key has small order.
    SmallOrderKey,
    /// The message is forged, altered, another session's, opened already, or so late that its key
    /// is gone.
    Decryption,
    /// The plaintext is longer than AES-GCM's limit of 2^36 − 32 bytes.
    TooLong,
    /// This turn has had 2^64 − 1 messages.
    ChainExhausted,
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
            Self::TooLong => "the plaintext is too long for AES-GCM",
            Self::ChainExhausted => "this turn has had its last message",
        })
    }
}

impl core::error::Error for Error {}
