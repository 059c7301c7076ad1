//! Why a call was refused.

use core::fmt;

/// Why sealing, opening or generating a key failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The message does not open. Every cause gives this one error.
    Open,
    /// The random number generator failed, or gave bytes that stand for the key 0.
    Randomness,
    /// The list of receivers is empty.
    NoReceivers,
    /// There is not room for exactly one block for each receiver.
    BlockCount,
    /// This seed cannot seal this message, which befalls about one seed in 2^255.
    UnusableSeed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "the message does not open",
            Self::Randomness => "the random number generator failed",
            Self::NoReceivers => "the list of receivers is empty",
            Self::BlockCount => "there must be one block for each receiver",
            Self::UnusableSeed => "this seed cannot seal this message",
        })
    }
}

impl core::error::Error for Error {}
