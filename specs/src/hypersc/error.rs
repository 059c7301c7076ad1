//! Why a call was refused.

use core::fmt;

/// Why sealing, opening or generating a key failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The message does not open. Every cause gives this one error, as does a forged or
    /// misplaced piece of a stream.
    Open,
    /// The random number generator failed, or gave bytes that stand for the key 0.
    Randomness,
    /// The list of receivers is empty.
    NoReceivers,
    /// There is not room for exactly one block for each receiver.
    BlockCount,
    /// This seed cannot seal this message, which befalls about one seed in 2^255.
    UnusableSeed,
    /// A stream's chunks must hold from 1 byte to 1 MiB.
    ChunkLength,
    /// A piece of a stream does not have the length that is due.
    PieceLength,
    /// The stream stops before the end that its sender marked.
    Truncated,
    /// Bytes follow the end of the stream.
    Trailing,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "the message does not open",
            Self::Randomness => "the random number generator failed",
            Self::NoReceivers => "the list of receivers is empty",
            Self::BlockCount => "there must be one block for each receiver",
            Self::UnusableSeed => "this seed cannot seal this message",
            Self::ChunkLength => "a chunk must hold from 1 byte to 1 MiB",
            Self::PieceLength => "the piece does not have the length that is due",
            Self::Truncated => "the stream stops before its end",
            Self::Trailing => "bytes follow the end of the stream",
        })
    }
}

impl core::error::Error for Error {}
