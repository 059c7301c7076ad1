//! ButterKnife for machines without AES instructions: four blocks at a time, bitsliced from end to end.
//!
//! No round runs ShiftRows, as in Adomnicai and Peyrin's fixslicing (ePrint 2020/1123). Instead the state
//! before round `r` is held with `r + 1` of them undone, which is none at the fork and at the end.
//! The permutation `h` is ShiftRows after a move by one row, so in that form `h^r` is a translation.

mod planes;
mod round;

use super::butterknife::{ButterKnife, TRUNK, branch_constant, round_constant};
use core::array::from_fn;
use core::ops::Range;
use planes::{Planes, slice, translate, unslice, xor};
use round::{mix_columns, sub_bytes};

/// A little-endian block in the form that it has before round `r`.
#[inline(always)]
const fn before_round(r: usize, block: u128) -> u128 {
    const ROW: u128 = 0x0000_00ff_0000_00ff_0000_00ff_0000_00ff;
    let distance = 32 * (r as u32 + 1);
    block & ROW
        | block.rotate_left(distance) & ROW << 8
        | block.rotate_left(2 * distance) & ROW << 16
        | block.rotate_left(3 * distance) & ROW << 24
}

#[inline(always)]
fn input(block: &[u8; 16]) -> u128 {
    before_round(0, u128::from_le_bytes(*block))
}

/// The LFSR `L` on every byte.
#[inline(always)]
fn lfsr([b0, b1, b2, b3, b4, b5, b6, b7]: Planes) -> Planes {
    [b7 ^ b5, b0, b1, b2, b3, b4, b5, b6]
}

static ROUND_CONSTANTS: [Planes; 16] = {
    let (mut table, mut r) = ([[0; 8]; 16], 0);
    while r < 16 {
        table[r] = slice([before_round(r, round_constant(r)); 4]);
        r += 1;
    }
    table
};

/// What four blocks add to `STK(r, 0)`, by `r` modulo 4.
type Tags = [Planes; 4];

const fn tags([a, b, c, d]: [u8; 4]) -> Tags {
    const fn tag(r: usize, j: u8) -> u128 {
        before_round(r, branch_constant(j))
    }
    let (mut table, mut r) = ([[0; 8]; 4], 0);
    while r < 4 {
        table[r] = slice([tag(r, a), tag(r, b), tag(r, c), tag(r, d)]);
        r += 1;
    }
    table
}

static TRUNKS: Tags = tags([0; 4]);
/// For the 64 bytes of output from byte 0, 32 and 64 on.
static BRANCHES: [Tags; 3] = [tags([1, 2, 3, 4]), tags([3, 4, 5, 6]), tags([5, 6, 7, 8])];

/// `STK(r, 0)` for every round, in all four blocks.
pub(super) struct Bitsliced([Planes; 16]);

impl Bitsliced {
    #[inline(never)]
    fn rounds(&self, mut state: Planes, rounds: Range<usize>, tags: &Tags) -> Planes {
        for r in rounds {
            state = sub_bytes(xor(&xor(&state, &self.0[r]), &tags[r % 4]));
            state = match (r + 2) % 4 {
                0 => mix_columns::<0>(&state),
                1 => mix_columns::<1>(&state),
                2 => mix_columns::<2>(&state),
                _ => mix_columns::<3>(&state),
            };
        }
        state
    }

    #[inline(never)]
    fn schedule(&mut self, key: &[u8; 16], tweak: &[u8; 16]) {
        let (tk1, mut tk2) = (slice([input(tweak); 4]), slice([input(key); 4]));
        for (keys, constants) in self
            .0
            .chunks_exact_mut(8)
            .zip(ROUND_CONSTANTS.chunks_exact(8))
        {
            // The order of `h` is 8. Unrolled, each translation is by a constant.
            macro_rules! unrolled {
                ($($r:literal)*) => {$(
                    let permuted = translate(&xor(&tk1, &tk2), $r, $r * ($r + 1) / 2);
                    keys[$r] = xor(&constants[$r], &permuted);
                    tk2 = lfsr(tk2);
                )*};
            }
            unrolled!(0 1 2 3 4 5 6 7);
        }
    }
}

impl ButterKnife for Bitsliced {
    /// In all four blocks.
    type Fork = Planes;

    #[inline]
    fn with(key: &[u8; 16], tweak: &[u8; 16], work: impl FnOnce(&Self)) {
        let mut subtweakeys = Self([[0; 8]; 16]);
        subtweakeys.schedule(key, tweak);
        work(&subtweakeys);
    }

    fn fork(&self, block: &[u8; 16]) -> Planes {
        self.rounds(slice([input(block); 4]), 0..TRUNK, &TRUNKS)
    }

    fn forks(&self, blocks: [[u8; 16]; 8]) -> [Planes; 8] {
        let mut forks = [[0; 8]; 8];
        for (forks, blocks) in forks.chunks_exact_mut(4).zip(blocks.chunks_exact(4)) {
            let states = self.rounds(slice(from_fn(|i| input(&blocks[i]))), 0..TRUNK, &TRUNKS);
            for (fork, state) in forks.iter_mut().zip(unslice(states)) {
                *fork = slice([state; 4]);
            }
        }
        forks
    }

    fn branch_out(&self, fork: &Planes, needed: Range<usize>) -> [u8; 128] {
        let mut out = [0; 128];
        let last = xor(&self.0[15], fork);
        for start in (needed.start / 32 * 32..needed.end).step_by(64) {
            let start = start.min(64);
            let tags = &BRANCHES[start / 32];
            let states = self.rounds(*fork, TRUNK..15, tags);
            let blocks = unslice(xor(&xor(&states, &last), &tags[15 % 4]));
            out[start..][..64].copy_from_slice(blocks.map(u128::to_le_bytes).as_flattened());
        }
        out
    }
}
