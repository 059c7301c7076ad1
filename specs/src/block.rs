//! Strings of 16 bytes.

use core::array::from_fn;

/// A key, a tweak or an AES state. As in FIPS 197, byte `i` is row `i % 4` of column `i / 4`.
pub type Block = [u8; 16];

/// `a ⊕ b`.
pub fn xor(a: Block, b: Block) -> Block {
    from_fn(|i| a[i] ^ b[i])
}

/// `bytes[offset..offset + 16]`.
pub fn block_at(bytes: &[u8], offset: usize) -> Block {
    from_fn(|i| bytes[offset + i])
}

/// `a ‖ b`.
pub fn join(a: Block, b: Block) -> [u8; 32] {
    from_fn(|i| if i < 16 { a[i] } else { b[i - 16] })
}
