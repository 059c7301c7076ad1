//! What the two implementations of ButterKnife share.
//!
//! Neither wipes: the callers run them under `wipe::after_hash`.

use core::ops::Range;

/// The rounds before the fork.
pub(super) const TRUNK: usize = 7;

/// `byte` in every row of one column of a little-endian block.
pub(super) const fn column(index: usize, byte: u8) -> u128 {
    (u32::from_le_bytes([byte; 4]) as u128) << (32 * index)
}

/// `RC(r, 0)`, little-endian.
pub(super) const fn round_constant(r: usize) -> u128 {
    const C: [u8; 16] = [
        0x2f, 0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4, 0xb3, 0x7d, 0xfa, 0xef, 0xc5, 0x91,
        0x39,
    ];
    0x0804_0201 | column(1, C[r])
}

/// `RC(r, j) ⊕ RC(r, 0)`, which is the same for every `r`.
pub(super) const fn branch_constant(j: u8) -> u128 {
    column(2, j)
}

/// ButterKnife under one key and tweak.
pub(super) trait ButterKnife {
    /// The state at which the branches part.
    type Fork;

    /// Runs `work` on the subtweakeys, which are too large to move about.
    fn with(key: &[u8; 16], tweak: &[u8; 16], work: impl FnOnce(&Self));

    fn fork(&self, block: &[u8; 16]) -> Self::Fork;

    fn forks(&self, blocks: [[u8; 16]; 8]) -> [Self::Fork; 8];

    /// `Y_1 ‖ … ‖ Y_8`. Bytes outside `needed` may be left zero.
    fn branch_out(&self, fork: &Self::Fork, needed: Range<usize>) -> [u8; 128];
}
