//! The keys of messages that have not come yet, and what is remembered of those that are gone.

use super::*;
use crate::expansion::FExp;
use alloc::boxed::Box;
use skye_primitives::Table;

/// How many of the peer's turns are remembered, to tell why a late message has no key.
pub const MAX_TURNS: usize = 100;

/// What a receiver will spend on missing messages.
#[derive(Clone, Copy)]
pub struct Limits {
    /// How many in a row a chain is stepped over.
    pub gap: u64,
    /// How many keys are kept. Beyond that, the oldest is dropped.
    pub keys: u64,
}

/// What is remembered of a turn of the peer's. It is all public.
#[derive(Clone, Copy)]
pub struct PastTurn {
    /// How many messages it had, or `CHAIN_END` while it lasts.
    pub length: u64,
    /// The first index whose key was dropped, or `CHAIN_END`.
    pub first_dropped: u64,
    /// The last such index, or 0.
    pub last_dropped: u64,
}

/// The missing messages.
pub struct Skipped {
    /// What may be spent on them.
    pub limits: Limits,
    /// Their keys, by ratchet key and index.
    pub keys: Table<([u8; 32], u64), Box<MessageKey>>,
    /// The peer's last turns, by ratchet key.
    pub turns: Table<[u8; 32], PastTurn>,
    /// How many keys have been dropped. It stops at 2^64 − 1.
    pub dropped: u64,
}

/// Nothing is missing.
pub fn nothing_skipped(limits: Limits) -> Skipped {
    Skipped {
        limits,
        keys: Table::new(),
        turns: Table::new(),
        dropped: 0,
    }
}

/// Keeps the keys that `chain` would give before index `end`.
#[inline]
pub fn keep<F: FExp>(skipped: &mut Skipped, ratchet_key: &[u8; 32], chain: &Chain, end: u64) {
    let mut ahead = chain.clone();
    for index in chain.index..end {
        let key = Box::new(next_key::<F>(&mut ahead));
        skipped.keys.append((*ratchet_key, index), key);
        let most = skipped.limits.keys;
        drop_beyond(skipped, most);
    }
}

/// Drops the oldest keys, until at most `most` are left.
pub fn drop_beyond(skipped: &mut Skipped, most: u64) {
    let held = skipped.keys.len() as u64;
    for _ in most..held {
        if let Some((ratchet_key, index)) = skipped.keys.discard_oldest() {
            note_dropped(skipped, &ratchet_key, index, index);
        }
    }
}

/// Notes that the keys from `first` to `last` of a turn are gone unused.
fn note_dropped(skipped: &mut Skipped, ratchet_key: &[u8; 32], first: u64, last: u64) {
    let room = CHAIN_END.saturating_sub(skipped.dropped);
    let room_left = room
        .saturating_sub(last.saturating_sub(first))
        .saturating_sub(1);
    skipped.dropped = CHAIN_END.saturating_sub(room_left);
    if let Some(turn) = skipped.turns.named(ratchet_key) {
        let wider = PastTurn {
            length: turn.length,
            first_dropped: turn.first_dropped.min(first),
            last_dropped: turn.last_dropped.max(last),
        };
        skipped.turns.amend(ratchet_key, wider);
    }
}

/// Remembers that the peer has begun a turn.
pub fn note_turn(skipped: &mut Skipped, ratchet_key: &[u8; 32]) {
    if skipped.turns.len() >= MAX_TURNS {
        skipped.turns.discard_oldest();
    }
    let turn = PastTurn {
        length: CHAIN_END,
        first_dropped: CHAIN_END,
        last_dropped: 0,
    };
    skipped.turns.append(*ratchet_key, turn);
}

/// Ends a turn that had `length` messages. Keys beyond both limits are dropped uncomputed.
pub fn end_turn<F: FExp>(
    skipped: &mut Skipped,
    ratchet_key: &[u8; 32],
    chain: &Chain,
    length: u64,
) {
    let missing = length.saturating_sub(chain.index);
    let reach = skipped.limits.gap.max(skipped.limits.keys);
    let end = length.saturating_sub(missing.saturating_sub(reach));
    keep::<F>(skipped, ratchet_key, chain, end);
    if end < length {
        note_dropped(skipped, ratchet_key, end, length.saturating_sub(1));
    }
    if let Some(turn) = skipped.turns.named(ratchet_key) {
        let ended = PastTurn {
            length,
            first_dropped: turn.first_dropped,
            last_dropped: turn.last_dropped,
        };
        skipped.turns.amend(ratchet_key, ended);
    }
}

/// Why a turn has no key for an index that its chain will not reach.
pub fn why_spent(turn: &PastTurn, index: u64) -> Error {
    if index >= turn.length {
        return Error::Decryption;
    }
    if turn.first_dropped <= index && index <= turn.last_dropped {
        return Error::KeyDropped;
    }
    Error::Duplicate
}
