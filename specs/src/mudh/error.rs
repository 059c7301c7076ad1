//! Why a handshake or an encoding was refused.

use core::fmt;

/// Why a call was refused. A refused call changes no state and consumes no prekey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The random number generator failed.
    Random,
    /// The bytes are not an encoding of what was asked for.
    Format(FormatError),
    /// A public key is not reduced modulo 2^255 − 19.
    NonCanonicalKey,
    /// A public key lies on Curve25519's twist.
    TwistKey,
    /// A public key has small order.
    SmallOrderKey,
    /// An ML-KEM key fails the modulus check of FIPS 203.
    InvalidKemKey,
    /// A prekey or a message is not signed by the identity key.
    BadSignature,
    /// This party speaks pqMuDH, and the peer's bundle or first message has no KEM part.
    MissingKem,
    /// This party speaks MuDH, and the peer's bundle or first message has a KEM part.
    UnexpectedKem,
    /// The first message names a signed prekey that the responder does not hold.
    UnknownSignedPrekey,
    /// The first message names a one-time prekey that is used up, removed or somebody else's.
    UnknownOneTimePrekey,
    /// The Diffie-Hellman terms add up to the neutral element.
    NeutralSum,
    /// The first message is forged or altered, or was made with another `info`.
    BadConfirmation,
    /// A stored identity's secret key is all zero, so everybody knows it.
    ZeroSecret,
    /// An encrypted state is damaged, or was encrypted under another key or for another place.
    Undecryptable,
    /// A state, or the name of its place, is longer than the cipher takes.
    TooLong,
}

/// What is wrong with an encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatError {
    /// It ends too soon.
    Truncated,
    /// More bytes follow its end.
    TrailingBytes,
    /// It has a version that this release does not read.
    UnknownVersion(u8),
    /// It encodes something else, such as a bundle where a first message should be.
    WrongKind,
    /// A flag or a count has a value that is never written.
    InvalidField,
    /// A stored state does not match its checksum.
    Damaged,
}

impl From<FormatError> for Error {
    fn from(cause: FormatError) -> Self {
        Self::Format(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Format(cause) => return cause.fmt(f),
            Self::Random => "the random number generator failed",
            Self::NonCanonicalKey => "a public key is not in canonical form",
            Self::TwistKey => "a public key lies on the twist of Curve25519",
            Self::SmallOrderKey => "a public key has small order",
            Self::InvalidKemKey => "an ML-KEM key is not in canonical form",
            Self::BadSignature => "a prekey or message is not signed by the identity key",
            Self::MissingKem => "pqMuDH is required, and the peer sent no KEM part",
            Self::UnexpectedKem => "MuDH is required, and the peer sent a KEM part",
            Self::UnknownSignedPrekey => "the signed prekey is unknown or has been removed",
            Self::UnknownOneTimePrekey => "the one-time prekey is unknown or has been used",
            Self::NeutralSum => "the Diffie-Hellman terms cancel",
            Self::BadConfirmation => "the first message is not authentic",
            Self::ZeroSecret => "the stored secret key is all zero",
            Self::Undecryptable => "the state is damaged, or is for another key or place",
            Self::TooLong => "the state or its place's name is too long to encrypt",
        })
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownVersion(version) => return write!(f, "unknown format version {version}"),
            Self::Truncated => "the encoding is truncated",
            Self::TrailingBytes => "bytes follow the end of the encoding",
            Self::WrongKind => "the bytes encode another kind of object",
            Self::InvalidField => "a flag or count in the encoding is invalid",
            Self::Damaged => "the stored state is damaged: its checksum does not match",
        })
    }
}

impl core::error::Error for Error {}
impl core::error::Error for FormatError {}
