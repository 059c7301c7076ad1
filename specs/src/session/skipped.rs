//! The keys of messages that have not come yet.

use super::*;
use crate::expansion::FExp;
use alloc::{boxed::Box, collections::VecDeque};

/// How many messages in a row may be missing from one of the peer's turns.
pub const MAX_GAP: u64 = 10_000;

/// How many keys of missing messages a session keeps. Beyond that, it wipes the oldest.
pub const MAX_SKIPPED_KEYS: usize = 1_000;

/// The key of a missing message.
pub struct SkippedKey {
    /// The ratchet key of its turn.
    pub ratchet_key: [u8; 32],
    /// Its place in that turn.
    pub index: u64,
    /// Boxed, so that the queue leaves no copy when it grows or closes a gap.
    pub key: Box<MessageKey>,
}

/// The oldest first.
pub type Skipped = VecDeque<SkippedKey>;

/// Where the key for this header is, if it is kept.
pub fn find_skipped(skipped: &Skipped, header: &Header) -> Option<usize> {
    skipped
        .iter()
        .rposition(|held| held.index == header.index && held.ratchet_key == *header.key)
}

/// Keeps the keys that `chain` would give before index `end`.
#[inline]
pub fn keep<F: FExp>(skipped: &mut Skipped, ratchet_key: &[u8; 32], chain: &Chain, end: u64) {
    let mut ahead = chain.clone();
    for index in chain.index..end {
        if skipped.len() >= MAX_SKIPPED_KEYS {
            skipped.pop_front();
        }
        let key = Box::new(next_key::<F>(&mut ahead));
        skipped.push_back(SkippedKey {
            ratchet_key: *ratchet_key,
            index,
            key,
        });
    }
}
