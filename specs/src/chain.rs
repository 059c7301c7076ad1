//! The message-key chain, our own design: one ButterKnife call a message.
//!
//! ```text
//! ck_(i+1) (16) ‖ message key_i (80) = FExp(ck_i, id ‖ ⟨i⟩, 96)
//! ```
//!
//! With `id` and `i` in the context, a guess at a chain key tests one step of one chain.

use crate::block::{Block, block_at, join};
use crate::fexp::fexp_step;
use core::array::from_fn;

/// What one step gives for its message.
pub type MessageKey = [u8; 80];

/// The index at which a chain ends, 2^64 − 1. It has no message key.
pub const CHAIN_END: u64 = 0xffff_ffff_ffff_ffff;

/// `ck_(i+1)` and message key `i`.
pub fn chain_step(chain_key: Block, id: Block, i: u64) -> (Block, MessageKey) {
    let out = fexp_step(chain_key, join(id, (i as u128).to_be_bytes()));
    (block_at(&out, 0), from_fn(|k| out[16 + k]))
}

/// Step `i`, unless the chain has ended.
pub fn chain_next(chain_key: Block, id: Block, i: u64) -> Option<(Block, MessageKey)> {
    if i == CHAIN_END {
        None
    } else {
        Some(chain_step(chain_key, id, i))
    }
}
