//! The key schedule of a session, and the protection of one message. Both are our own design.
//!
//! ```text
//! rk′ (32) ‖ ck_0 (16) ‖ id (16) = HKDF(salt = rk, ikm = DH output, "skye-crypto ratchet v1")
//! ```
//!
//! The first rk is the key of [`crate::mudh`]. Each turn of a party takes one root step, between its
//! new ratchet key and the peer's newest; the responder's first is SPK_B. The turn's message keys
//! are those of [`crate::chain`] from ck_0 and id.

use crate::block::{Block, block_at};
use crate::chain::{MessageKey, chain_step};
use crate::curve25519::{PublicKey, SecretKey};
use core::array::from_fn;
use skye_primitives::aead::Aes256Gcm;
use skye_primitives::curve25519::x25519;
use skye_primitives::hkdf;

/// rk.
pub type RootKey = [u8; 32];

/// rk′, ck_0 and id, unless the Diffie-Hellman output is all zero.
pub fn root_step(
    rk: RootKey,
    secret: SecretKey,
    theirs: PublicKey,
) -> Option<(RootKey, Block, Block)> {
    let dh = x25519(&secret, &theirs).0;
    if dh == [0; 32] {
        return None;
    }
    let out = hkdf::derive::<64>(&rk, &[&dh], &[b"skye-crypto ratchet v1"]).0;
    Some((from_fn(|i| out[i]), block_at(&out, 32), block_at(&out, 48)))
}

/// The key of a turn's message number `index`, which is below [`crate::chain::CHAIN_END`].
pub fn message_key(ck_0: Block, id: Block, index: u64) -> MessageKey {
    let mut ck = ck_0;
    for i in 0..index {
        ck = chain_step(ck, id, i).0;
    }
    chain_step(ck, id, index).1
}

/// A message's header. `previous` counts the messages of the sender's last turn. The initiator's
/// first turn carries the handshake's encoded first message.
pub fn header(
    handshake: Option<Vec<u8>>,
    ratchet_key: PublicKey,
    previous: u64,
    index: u64,
) -> Vec<u8> {
    let mut out = match handshake {
        None => vec![1, 5],
        Some(first_message) => [vec![1, 6], first_message].concat(),
    };
    out.extend_from_slice(&ratchet_key);
    out.extend_from_slice(&previous.to_be_bytes());
    out.extend_from_slice(&index.to_be_bytes());
    out
}

/// `header ‖ AES-256-GCM(key = mk[0..32], nonce = mk[32..44], ad = header, plaintext)`.
pub fn seal(mk: MessageKey, header: &[u8], plaintext: &[u8]) -> Vec<u8> {
    let cipher = Aes256Gcm::new(&from_fn(|i| mk[i]));
    let sealed = cipher.seal(&from_fn(|i| mk[32 + i]), header, plaintext);
    [header, &sealed].concat()
}
