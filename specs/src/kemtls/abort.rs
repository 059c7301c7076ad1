//! Why a connection ends.

/// A fault in what the peer sent. The crate's error of the same name describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Abort {
    InvalidKey,
    UnsupportedVersion,
    NoCipherSuite,
    UnknownServerKey,
    ClientKeyRequired,
    ClientKeyRejected,
    UnexpectedMessage,
    Malformed,
    Oversized,
    IllegalParameter,
    Decryption,
    BadFinished,
    KeyExhausted,
    UntrustedServerKey,
    NoApplicationProtocol,
}

/// Aborts unless `condition` holds.
#[inline]
pub fn require(condition: bool, otherwise: Abort) -> Result<(), Abort> {
    if condition { Ok(()) } else { Err(otherwise) }
}
