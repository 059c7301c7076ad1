//! AES-128-GCM under a key that is used once.

use aes_gcm::{AeadInOut, Aes128Gcm, KeyInit};

pub fn encrypt(key: [u8; 16], buffer: &mut [u8]) -> [u8; 16] {
    let cipher = Aes128Gcm::new(&key.into());
    let tag = cipher.encrypt_inout_detached(&[0; 12].into(), b"", buffer.into());
    tag.expect("a message within GCM's limit").into()
}

pub fn decrypt(key: [u8; 16], buffer: &mut [u8], tag: &[u8]) {
    let tag = tag.try_into().expect("16 bytes");
    Aes128Gcm::new(&key.into())
        .decrypt_inout_detached(&[0; 12].into(), b"", buffer.into(), tag)
        .expect("an honest message");
}
