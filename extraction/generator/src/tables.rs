//! The constant tables, and the offset of each. `jasmin/common/tables.jinc` says what they mean.

use std::array::from_fn;

pub const BRANCH: usize = 0;
pub const H_POWER: usize = BRANCH + 16 * 8;
pub const L_LOW: usize = H_POWER + 16 * 8;
pub const L_HIGH: usize = L_LOW + 16 * 16;
pub const ROUND_CONSTANT: usize = L_HIGH + 16 * 16;
pub const BLOCK_OFFSET: usize = ROUND_CONSTANT + 16 * 16;
/// Once for each lane of the widest vector.
pub const BIG_ENDIAN: usize = BLOCK_OFFSET + 16 * 4;
pub const LOW_NIBBLES: usize = BIG_ENDIAN + 16 * 4;

const H: [u8; 16] = [1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8];
const C: [u8; 16] = [
    0x2f, 0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4, 0xb3, 0x7d, 0xfa, 0xef, 0xc5, 0x91, 0x39,
];

type Row = [u8; 16];

fn lfsr(byte: u8) -> u8 {
    byte << 1 | (byte >> 7 ^ byte >> 5) & 1
}

/// `first`, and then `next` of each byte of the row before.
fn orbit(first: Row, next: fn(u8) -> u8) -> impl Iterator<Item = Row> {
    std::iter::successors(Some(first), move |row| Some(row.map(next)))
}

pub fn rows() -> Vec<Row> {
    let identity: Row = from_fn(|i| i as u8);
    let mut rows = Vec::new();
    rows.extend((1..=8).map(|j| from_fn(|i| if i / 4 == 2 { j } else { 0 })));
    rows.extend(orbit(identity, |i| H[usize::from(i)]).take(8));
    rows.extend(orbit(identity, lfsr).take(16));
    rows.extend(orbit(identity.map(|x| x << 4), lfsr).take(16));
    rows.extend(C.map(|c| [1, 2, 4, 8, c, c, c, c, 0, 0, 0, 0, 0, 0, 0, 0]));
    rows.extend((0..4).map(u128::to_le_bytes));
    rows.extend([from_fn(|i| if i < 8 { 0x80 } else { 15 - i as u8 }); 4]);
    rows.push([0x0f; 16]);
    rows
}
