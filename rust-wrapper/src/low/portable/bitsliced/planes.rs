//! Four blocks as eight words, one for each bit of a byte.

/// Bit `16 row + 4 column + block` of word `i` is bit `i` of that block's byte.
pub(super) type Planes = [u64; 8];

/// Exchanges a bit of the words' index with a bit of the position in a word. Both are given by weight.
#[inline(always)]
const fn exchange(mut words: Planes, index: usize, position: u32) -> Planes {
    // The positions that lack that bit.
    let mask = u64::MAX / ((1 << position) + 1);
    let mut i = 0;
    while i < 8 {
        if i & index == 0 {
            let difference = (words[i] >> position ^ words[i + index]) & mask;
            words[i] ^= difference << position;
            words[i + index] ^= difference;
        }
        i += 1;
    }
    words
}

/// The planes of four little-endian blocks.
#[inline(always)]
pub(super) const fn slice(blocks: [u128; 4]) -> Planes {
    let mut words = [0; 8];
    let mut i = 0;
    while i < 8 {
        words[i] = (blocks[i % 4] >> (64 * (i / 4))) as u64;
        i += 1;
    }
    // The index's top bit starts as the column's, and moves the row above the column in four steps.
    words = exchange(exchange(words, 4, 8), 4, 16);
    words = exchange(exchange(words, 4, 32), 4, 4);
    exchange(exchange(words, 2, 2), 1, 1)
}

/// The inverse of [`slice`].
#[inline(always)]
pub(super) fn unslice(mut words: Planes) -> [u128; 4] {
    words = exchange(exchange(words, 1, 1), 2, 2);
    words = exchange(exchange(words, 4, 4), 4, 32);
    words = exchange(exchange(words, 4, 16), 4, 8);
    core::array::from_fn(|i| u128::from(words[i + 4]) << 64 | u128::from(words[i]))
}

#[inline(always)]
pub(super) fn xor(a: &Planes, b: &Planes) -> Planes {
    core::array::from_fn(|i| a[i] ^ b[i])
}

/// Each byte takes the one that lies `rows` down and `columns` to the right, around the edges.
#[inline(always)]
pub(super) fn translate(planes: &Planes, rows: usize, columns: usize) -> Planes {
    let (rows, columns) = (rows as u32 % 4, columns as u32 % 4);
    let inside = (0xffff >> (4 * columns)) * 0x0001_0001_0001_0001;
    let distance = 16 * rows + 4 * columns;
    planes.map(|word| {
        word.rotate_right(distance) & inside | word.rotate_right(distance + 48) & !inside
    })
}
