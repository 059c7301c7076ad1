//! What else an identity key is good for: signing an application's messages, and safety numbers.

use super::*;
use alloc::vec::Vec;
use skye_primitives::bytes::{Part, concat, length_prefix};
use skye_primitives::hash::sha512;

/// What an identity signs for an application starts with this, and no prekey's statement does.
pub const MESSAGE_LABEL: &[u8] = b"skye-crypto signature v1";

/// What is signed: `LP(label) ‖ LP(context) ‖ message`.
pub fn message_statement(context: &[u8], message: &[u8]) -> Vec<u8> {
    let body = concat(&[&length_prefix(context), context, message]);
    statement(MESSAGE_LABEL, &body)
}

/// An identity's signature on an application's message.
pub fn sign_message(ik: &KeyPair, context: &[u8], message: &[u8], seed: &[u8; 32]) -> Signature {
    let z = stretch::<64>(seed, MESSAGE_LABEL);
    sign(ik, &message_statement(context, message), &z.0)
}

/// Checks what [`sign_message`] made.
pub fn verify_message(
    signer: &PublicKey,
    context: &[u8],
    message: &[u8],
    signature: &Signature,
) -> Result<(), Error> {
    verify(signer, &message_statement(context, message), signature)
}

/// Hashing this often makes the search for a key with a given fingerprint 12 bits harder.
const FINGERPRINT_ROUNDS: u64 = 4096;

/// One party's half of a safety number. With the `name`, a search can aim at one party only.
pub fn fingerprint(key: &[u8; 32], name: &[u8]) -> [u8; 30] {
    let party = concat(&[key, name]);
    let mut digest = sha512(&[&statement(b"skye-crypto safety number v1", &party)]);
    let first: u64 = 0;
    for _ in first..FINGERPRINT_ROUNDS {
        digest = sha512(&[&digest, key]);
    }
    *digest.part::<0, 30>()
}
