//! ButterKnife (ePrint 2022/1534): a tweakable PRF from 16 bytes to 128.
//!
//! Seven rounds of Deoxys-BC-256 form a trunk. Eight branches of eight more rounds grow from it,
//! and each is XORed with the state at the fork.

use crate::aes::round;
use crate::block::{Block, xor};
use core::array::from_fn;

/// The byte permutation of the tweakey schedule.
pub const H: [usize; 16] = [1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8];

/// The round constants `c_0 … c_15`.
pub const C: [u8; 16] = [
    0x2f, 0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4, 0xb3, 0x7d, 0xfa, 0xef, 0xc5, 0x91, 0x39,
];

/// `h(s)[i] = s[H[i]]`.
pub fn h(s: Block) -> Block {
    from_fn(|i| s[H[i]])
}

/// `L(b7 … b0) = (b6 … b0, b7 ⊕ b5)`.
pub fn lfsr(b: u8) -> u8 {
    (b << 1) | (((b >> 7) ^ (b >> 5)) & 1)
}

/// The tweak's word in round `r`: `h^r(tweak)`.
pub fn tk1(tweak: Block, r: usize) -> Block {
    let mut word = tweak;
    for _ in 0..r {
        word = h(word);
    }
    word
}

/// The key's word in round `r`: `h^r(L^r(key))`, with `L` on every byte.
pub fn tk2(key: Block, r: usize) -> Block {
    let mut word = key;
    for _ in 0..r {
        word = h(from_fn(|i| lfsr(word[i])));
    }
    word
}

/// The constant of round `r` in branch `j`. The trunk has `j = 0`.
pub fn rc(r: usize, j: u8) -> Block {
    let c = C[r];
    [1, 2, 4, 8, c, c, c, c, j, j, j, j, 0, 0, 0, 0]
}

/// The subtweakey `STK(r, j)`. With `j = 0` this is the schedule of Deoxys-BC-256.
pub fn stk(key: Block, tweak: Block, r: usize, j: u8) -> Block {
    xor(xor(tk1(tweak, r), tk2(key, r)), rc(r, j))
}

/// Rounds 0 to 6, which end in the fork state `F`.
pub fn trunk(key: Block, tweak: Block, block: Block) -> Block {
    let mut s = block;
    for r in 0..7 {
        s = round(xor(s, stk(key, tweak, r, 0)));
    }
    s
}

/// `Y_j`, for `j` from 1 to 8: rounds 7 to 14, the last subtweakey, and `F` fed forward.
pub fn branch(key: Block, tweak: Block, fork: Block, j: u8) -> Block {
    let mut u = fork;
    for r in 7..15 {
        u = round(xor(u, stk(key, tweak, r, j)));
    }
    xor(xor(u, stk(key, tweak, 15, j)), fork)
}

/// `BK(key, tweak, block) = Y_1 ‖ … ‖ Y_8`.
pub fn butterknife(key: Block, tweak: Block, block: Block) -> [u8; 128] {
    let fork = trunk(key, tweak, block);
    let y: [Block; 8] = from_fn(|j| branch(key, tweak, fork, (j + 1) as u8));
    from_fn(|i| y[i / 16][i % 16])
}
