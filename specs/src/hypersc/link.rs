//! A stream's links. Each says what comes next, so no length is used before it is authenticated.

use super::Digest;
use skye_primitives::bytes::{Part, join};

/// A length in 8 big-endian bytes, and a digest.
pub type Link = [u8; 40];

/// The most plaintext in a chunk: 1 MiB.
pub const MAX_CHUNK: u64 = 1048576;

/// What a link says.
#[derive(Clone, Copy)]
pub enum Next {
    /// A chunk with this length and digest.
    Chunk(u64, Digest),
    /// The head of another segment.
    Segment,
    /// Nothing.
    End,
}

/// A length, as a link gives it.
pub fn length_of(text: &[u8]) -> u64 {
    text.len() as u64
}

/// Whether a chunk may hold this many bytes.
pub fn is_chunk_length(length: u64) -> bool {
    0 < length && length <= MAX_CHUNK
}

/// After a length of 0, bytes `00` stand for a segment and bytes `ff` for the end.
pub fn encode_link(next: Next) -> Link {
    match next {
        Next::Chunk(length, digest) => join(&length.to_be_bytes(), &digest),
        Next::Segment => join(&[0; 8], &[0; 32]),
        Next::End => join(&[0; 8], &[255; 32]),
    }
}

/// The inverse of [`encode_link`].
pub fn parse_link(link: &Link) -> Option<Next> {
    let length = u64::from_be_bytes(*link.part::<0, 8>());
    if is_chunk_length(length) {
        Some(Next::Chunk(length, *link.part::<8, 32>()))
    } else if *link == encode_link(Next::Segment) {
        Some(Next::Segment)
    } else if *link == encode_link(Next::End) {
        Some(Next::End)
    } else {
        None
    }
}
