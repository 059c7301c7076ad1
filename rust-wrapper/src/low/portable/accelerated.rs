//! ButterKnife on the `aes` crate's round, for machines where that is an instruction.
//!
//! A block is held as a little-endian `u128` for the tweakey schedule.

use super::butterknife::{ButterKnife, TRUNK, branch_constant, round_constant};
use aes::Block;
use aes::hazmat::{Block8, cipher_round, cipher_round_par};
use core::array::from_fn;
use core::ops::Range;

/// The permutation `h`. Output rows 0 to 3 take the byte that lies 1, 5, 9 and 9 places further on.
fn permute(word: u128) -> u128 {
    const ROW: u128 = 0x0000_00ff_0000_00ff_0000_00ff_0000_00ff;
    word.rotate_right(8) & ROW
        | word.rotate_right(40) & ROW << 8
        | word.rotate_right(72) & (ROW << 16 | ROW << 24)
}

/// The LFSR `L` on every byte.
fn lfsr(word: u128) -> u128 {
    const LOW_BITS: u128 = u128::from_le_bytes([1; 16]);
    word << 1 & !LOW_BITS | (word >> 7 ^ word >> 5) & LOW_BITS
}

#[inline]
fn xor(a: &Block, b: &Block) -> Block {
    (u128::from_ne_bytes(a.0) ^ u128::from_ne_bytes(b.0))
        .to_ne_bytes()
        .into()
}

/// `STK(r, 0)` for every round. Rounds `r` and `r + 8` share their work, as `h^8 = id` and
/// `L^8 = L^2 ⊕ id`.
fn subtweakeys(key: &[u8; 16], tweak: &[u8; 16]) -> [u128; 16] {
    let (mut tk1, mut tk2) = (u128::from_le_bytes(*tweak), u128::from_le_bytes(*key));
    let mut keys = from_fn(round_constant);
    for r in 0..8 {
        let stepped = lfsr(tk2);
        keys[r] ^= tk1 ^ tk2;
        keys[r + 8] ^= tk1 ^ tk2 ^ lfsr(stepped);
        (tk1, tk2) = (permute(tk1), permute(stepped));
    }
    keys
}

/// The subtweakeys of one key and tweak.
pub(super) struct Accelerated {
    trunk: [Block; TRUNK],
    /// For each later round, that of every branch.
    branches: [Block8; 16 - TRUNK],
}

impl ButterKnife for Accelerated {
    type Fork = Block;

    #[inline]
    fn with(key: &[u8; 16], tweak: &[u8; 16], work: impl FnOnce(&Self)) {
        let keys = subtweakeys(key, tweak);
        let block = |r: usize, j: u8| Block::from((keys[r] ^ branch_constant(j)).to_le_bytes());
        let mut schedule = Self {
            trunk: from_fn(|r| block(r, 0)),
            branches: Default::default(),
        };
        for (r, branches) in (TRUNK..).zip(&mut schedule.branches) {
            for (j, subtweakey) in (1..=8).zip(branches) {
                *subtweakey = block(r, j);
            }
        }
        work(&schedule);
    }

    fn fork(&self, block: &[u8; 16]) -> Block {
        let mut state = xor(block.into(), &self.trunk[0]);
        for key in &self.trunk[1..] {
            cipher_round(&mut state, key);
        }
        cipher_round(&mut state, &Block::default());
        state
    }

    fn forks(&self, blocks: [[u8; 16]; 8]) -> [Block; 8] {
        let mut states = blocks
            .map(|block| xor(&block.into(), &self.trunk[0]))
            .into();
        for key in &self.trunk[1..] {
            cipher_round_par(&mut states, &[*key; 8].into());
        }
        cipher_round_par(&mut states, &Block8::default());
        states.0
    }

    #[inline]
    fn branch_out(&self, fork: &Block, _: Range<usize>) -> [u8; 128] {
        let mut states = Block8::from_fn(|j| xor(fork, &self.branches[0][j]));
        for keys in &self.branches[1..] {
            cipher_round_par(&mut states, keys);
        }
        let mut out = [0; 128];
        for (out, state) in out.as_chunks_mut().0.iter_mut().zip(&states) {
            *out = xor(state, fork).0;
        }
        out
    }
}
