//! The keys of messages that have not come yet.

use super::MAX_SKIPPED_KEYS;
use super::message::{AeadKey, Header, aead_key};
use super::schedule::MessageChain;
use crate::MessageKey;
use alloc::{boxed::Box, collections::VecDeque};
use skye_primitives::Secret;

pub(super) struct SkippedKey {
    pub(super) ratchet_key: [u8; 32],
    pub(super) index: u64,
    /// Boxed, so that the queue leaves no copy when it grows or closes a gap.
    pub(super) key: Box<Secret<44>>,
}

/// The oldest first.
#[derive(Default)]
pub(super) struct Skipped(pub(super) VecDeque<SkippedKey>);

impl Skipped {
    pub(super) fn find(&self, header: &Header<'_>) -> Option<usize> {
        let wanted =
            |held: &SkippedKey| held.index == header.index && held.ratchet_key == *header.key;
        self.0.iter().rposition(wanted)
    }

    pub(super) fn push(&mut self, ratchet_key: &[u8; 32], index: u64, key: &AeadKey) {
        if self.0.len() == MAX_SKIPPED_KEYS {
            self.0.pop_front();
        }
        self.0.push_back(SkippedKey {
            ratchet_key: *ratchet_key,
            index,
            key: Box::new(Secret(*key)),
        });
    }

    /// Keeps the keys that `chain` gives before index `end`.
    pub(super) fn keep(&mut self, ratchet_key: &[u8; 32], chain: &mut impl MessageChain, end: u64) {
        let mut key = MessageKey::zeroed();
        for index in chain.position()..end {
            chain.next_key(&mut key).expect("an index below 2^64 − 1");
            self.push(ratchet_key, index, aead_key(&key));
        }
    }
}
