//! The one error type.

use crate::backend::Backend;
use core::fmt;

/// Why a call was refused. A refused call changes neither its output nor any state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Skye was not given three or four samples.
    SampleCount,
    /// A sample is all zero, which is what X25519 gives for a public key of small order.
    ZeroSample,
    /// Two samples are equal.
    RepeatedSample,
    /// The chain has given its last message key.
    ChainExhausted,
    /// The reader has fewer bytes left than were asked for.
    ReaderExhausted,
    /// This CPU, operating system or build cannot run the back end, or gets a wrong answer from it.
    BackendUnavailable(Backend),
    /// The back end is not proved, and [`Backend::require_proved`] has forbidden it.
    BackendForbidden(Backend),
    /// This CPU, operating system or build can run none of the proved back ends.
    NoProvedBackend,
    /// The position is outside the reader's stream, or too large for the type that must hold it.
    PositionOutOfRange,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SampleCount => f.write_str("Skye takes three or four samples"),
            Self::ZeroSample => f.write_str("a sample is all zero"),
            Self::RepeatedSample => f.write_str("two samples are equal"),
            Self::ChainExhausted => f.write_str("the chain has given its last message key"),
            Self::ReaderExhausted => f.write_str("the read goes past the end of the stream"),
            Self::BackendUnavailable(backend) => {
                write!(
                    f,
                    "the {backend} back end is not available on this machine, which lacks its instructions or computes them wrongly"
                )
            }
            Self::BackendForbidden(backend) => {
                write!(
                    f,
                    "the {backend} back end is not proved, and a proved one is required"
                )
            }
            Self::NoProvedBackend => f.write_str("no proved back end is available on this machine"),
            Self::PositionOutOfRange => f.write_str("the position is out of range"),
        }
    }
}

impl core::error::Error for Error {}
