//! Whoever knows an AES-GCM key can give a message any tag, at the price of one block.

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use skye_specs::papers::hypersc::{Encrypted, encrypt};

/// In GHASH's field, where the highest bit is the coefficient of x⁰.
fn multiply(a: u128, mut b: u128) -> u128 {
    let mut product = 0;
    for bit in (0..128).rev() {
        product ^= b * (a >> bit & 1);
        b = (b >> 1) ^ ((b & 1) * (0xe1 << 120));
    }
    product
}

/// `a^(2¹²⁸ − 2)`.
fn invert(mut a: u128) -> u128 {
    let mut inverse = 1 << 127;
    for _ in 1..128 {
        a = multiply(a, a);
        inverse = multiply(inverse, a);
    }
    inverse
}

/// Encrypts `text`, of whole blocks, and one more block that makes the tag `t`.
pub fn encrypt_with_tag(k: [u8; 32], iv: [u8; 12], text: &[u8], t: [u8; 16]) -> Encrypted {
    let mut h = [0; 16].into();
    Aes256::new(&k.into()).encrypt_block(&mut h);
    let h = u128::from_be_bytes(h.into());
    let ending_in = |block: u128| encrypt(k, iv, &[text, &block.to_be_bytes()].concat());
    // The last block enters the tag multiplied by h².
    let error = u128::from_be_bytes(ending_in(0).t) ^ u128::from_be_bytes(t);
    ending_in(multiply(error, invert(multiply(h, h))))
}
