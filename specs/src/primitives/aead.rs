//! Authenticated encryption. A sealed message is the ciphertext and then a tag of 16 bytes.

use aes_gcm::aead::{Aead, Payload};
use aes_gcm::{Aes128Gcm, Aes256Gcm, KeyInit};
use chacha20poly1305::ChaCha20Poly1305;

/// AES-128-GCM (NIST SP 800-38D).
pub fn aes128_gcm_seal(key: [u8; 16], nonce: [u8; 12], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let sealed = Aes128Gcm::new(&key.into()).encrypt(&nonce.into(), Payload { msg, aad });
    sealed.expect("a message within GCM's limit")
}

/// The inverse of [`aes128_gcm_seal`].
pub fn aes128_gcm_open(key: [u8; 16], nonce: [u8; 12], aad: &[u8], msg: &[u8]) -> Option<Vec<u8>> {
    let opened = Aes128Gcm::new(&key.into()).decrypt(&nonce.into(), Payload { msg, aad });
    opened.ok()
}

/// AES-256-GCM.
pub fn aes256_gcm_seal(key: [u8; 32], nonce: [u8; 12], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let sealed = Aes256Gcm::new(&key.into()).encrypt(&nonce.into(), Payload { msg, aad });
    sealed.expect("a message within GCM's limit")
}

/// The inverse of [`aes256_gcm_seal`].
pub fn aes256_gcm_open(key: [u8; 32], nonce: [u8; 12], aad: &[u8], msg: &[u8]) -> Option<Vec<u8>> {
    let opened = Aes256Gcm::new(&key.into()).decrypt(&nonce.into(), Payload { msg, aad });
    opened.ok()
}

/// ChaCha20-Poly1305 (RFC 8439).
pub fn chacha20_poly1305_seal(key: [u8; 32], nonce: [u8; 12], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let sealed = ChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), Payload { msg, aad });
    sealed.expect("a message within ChaCha20's limit")
}

/// The inverse of [`chacha20_poly1305_seal`].
pub fn chacha20_poly1305_open(
    key: [u8; 32],
    nonce: [u8; 12],
    aad: &[u8],
    msg: &[u8],
) -> Option<Vec<u8>> {
    let opened = ChaCha20Poly1305::new(&key.into()).decrypt(&nonce.into(), Payload { msg, aad });
    opened.ok()
}
