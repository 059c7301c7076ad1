//! The `aes` crate's cipher, kept from wide instructions that this machine gets wrong.
//!
//! `aes` encrypts long runs of blocks with VAES wherever the CPU announces it, and single blocks with
//! AES-NI. qemu 7.2 announces VAES and miscomputes its upper lane.

use crate::SelfCheck;
use aes::Block;
use aes::cipher::consts::{U1, U16};
use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, Key,
    KeyInit, KeySizeUser, ParBlocksSizeUser,
};

/// At least one batch of the widest code in `aes`, which takes 64 blocks.
const BLOCKS: usize = 128;

/// The blocks are 0, 1, 2, … as little-endian numbers, under the key of 16 bytes `2b`.
/// This is [`fold`] of their encryptions.
const KNOWN_ANSWER: u128 = 0x8a6510dc_cb5cbf5d_a450723b_13e3b948;

fn fold(blocks: &[Block]) -> u128 {
    let next = |sum: u128, block: &Block| sum.rotate_left(1) ^ u128::from_le_bytes(block.0);
    blocks.iter().fold(0, next)
}

fn batches_are_right() -> bool {
    static CHECK: SelfCheck = SelfCheck::new();
    CHECK.passes(|| {
        let mut blocks: [Block; BLOCKS] =
            core::array::from_fn(|i| (i as u128).to_le_bytes().into());
        aes::Aes128Enc::new(&[0x2b; 16].into()).encrypt_blocks(core::hint::black_box(&mut blocks));
        fold(&blocks) == KNOWN_ANSWER
    })
}

/// A cipher that goes one block at a time unless batches give the known answer.
pub struct CheckedAes<C> {
    cipher: C,
    batches: bool,
}

impl<C: KeySizeUser> KeySizeUser for CheckedAes<C> {
    type KeySize = C::KeySize;
}

impl<C: KeyInit> KeyInit for CheckedAes<C> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let batches = batches_are_right();
        let cipher = C::new(key);
        Self { cipher, batches }
    }
}

impl<C> BlockSizeUser for CheckedAes<C> {
    type BlockSize = U16;
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> BlockCipherEncrypt for CheckedAes<C> {
    #[inline]
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        if self.batches {
            self.cipher.encrypt_with_backend(work);
        } else {
            work.call(self);
        }
    }
}

impl<C> ParBlocksSizeUser for CheckedAes<C> {
    type ParBlocksSize = U1;
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> BlockCipherEncBackend for CheckedAes<C> {
    #[inline(never)]
    fn encrypt_block(&self, block: InOut<'_, '_, Block>) {
        self.cipher.encrypt_block_inout(block);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aes_gcm::{AeadInOut, AesGcm, aead::consts::U12};

    /// A wrong constant would cost every machine its speed, and no other test would notice.
    #[test]
    fn the_known_answer_is_that_of_single_blocks() {
        let cipher = aes::Aes128Enc::new(&[0x2b; 16].into());
        let blocks: [Block; BLOCKS] = core::array::from_fn(|i| {
            let mut block = (i as u128).to_le_bytes().into();
            cipher.encrypt_block(&mut block);
            block
        });
        assert_eq!(fold(&blocks), KNOWN_ANSWER);
    }

    #[test]
    fn single_blocks_give_the_same_ciphertext_as_batches() {
        let seal = |batches| {
            let cipher = aes::Aes256Enc::new(&[1; 32].into());
            let gcm = AesGcm::<_, U12>::from(CheckedAes { cipher, batches });
            let mut text = [2; 3001];
            let tag = gcm.encrypt_inout_detached(&[3; 12].into(), b"ad", (&mut text[..]).into());
            (text, tag)
        };
        assert_eq!(seal(false), seal(batches_are_right()));
    }
}
