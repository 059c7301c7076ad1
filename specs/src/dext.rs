//! DExt, the extraction half of Skye: XORs of overlapping groups of independent samples.

use crate::block::{Block, block_at};

/// Bit `t` of the XOR of the `c` samples that start at index `start`.
pub fn xor_of_group(samples: &[Vec<bool>], start: usize, c: usize, t: usize) -> bool {
    let mut bit = false;
    for i in 0..c {
        bit ^= samples[start + i][t];
    }
    bit
}

/// The generic extractor, on `v` samples that a weak extractor has reduced to `w` bits each.
///
/// It forms `b = ⌊(v − c) / ⌈c/2⌉⌋ + 1` blocks of `w` bits. Block `j` is the XOR of the `c` samples
/// that start at index `j·⌈c/2⌉`. Of the `b·w` bits, those at the positions `kept` are the output.
/// It is undefined unless `0 < c < v`, every sample has `w` bits and every position exists.
pub fn dext(samples: &[Vec<bool>], w: usize, c: usize, kept: &[usize]) -> Option<Vec<bool>> {
    let v = samples.len();
    if c == 0 || v <= c || (0..v).any(|i| samples[i].len() != w) {
        None
    } else {
        let stride = c.div_ceil(2);
        let b = (v - c) / stride + 1;
        let bits: Vec<bool> = (0..b * w)
            .map(|p| xor_of_group(samples, (p / w) * stride, c, p % w))
            .collect();
        if (0..kept.len()).any(|i| kept[i] >= b * w) {
            None
        } else {
            Some((0..kept.len()).map(|i| bits[kept[i]]).collect())
        }
    }
}

/// An X25519 output.
pub type Sample = [u8; 32];

/// `lsb_w(D)` for `w < 128`, where `D` is `d` read little-endian with its lowest byte dropped.
pub fn lsb(d: Sample, w: usize) -> u128 {
    u128::from_le_bytes(block_at(&d, 1)) & ((1 << w) - 1)
}

/// The instance for three X25519 outputs: `lsb_64(D1 ⊕ D2) ‖ lsb_64(D2 ⊕ D3)`.
pub fn dext3(d1: Sample, d2: Sample, d3: Sample) -> Block {
    let a = lsb(d1, 64) ^ lsb(d2, 64);
    let b = lsb(d2, 64) ^ lsb(d3, 64);
    ((a << 64) | b).to_be_bytes()
}

/// The instance for four: `lsb_43(D1 ⊕ D2) ‖ lsb_43(D2 ⊕ D3) ‖ lsb_42(D3 ⊕ D4)`.
pub fn dext4(d1: Sample, d2: Sample, d3: Sample, d4: Sample) -> Block {
    let a = lsb(d1, 43) ^ lsb(d2, 43);
    let b = lsb(d2, 43) ^ lsb(d3, 43);
    let c = lsb(d3, 42) ^ lsb(d4, 42);
    ((a << 85) | (b << 42) | c).to_be_bytes()
}
