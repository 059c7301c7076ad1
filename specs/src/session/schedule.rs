//! The root step and the chain step.
//!
//! ```text
//! rk′ (32) ‖ ck_0 (16) ‖ id (16) = HKDF(salt = rk, ikm = DH output, "skye-crypto ratchet v1")
//! ck_(i+1) (16) ‖ mk_i (80)      = FExp(ck_i, id ‖ ⟨i⟩, 96)
//! ```
//!
//! The first rk is the handshake's key. Each turn of a party takes one root step, between its new
//! ratchet key and the peer's newest; the responder's first is SPK_B. Both versions share all this.

use super::Error;
use crate::expansion::FExp;
use skye_primitives::bytes::Part;
use skye_primitives::curve25519::x25519;
use skye_primitives::{Secret, Verdict, hkdf};

/// The index at which a chain ends, 2^64 − 1. It has no message key.
pub const CHAIN_END: u64 = 0xffff_ffff_ffff_ffff;

/// The keys of one turn.
#[derive(Clone)]
pub struct Chain {
    /// `ck_i ‖ id`.
    pub state: Secret<32>,
    /// `i`.
    pub index: u64,
}

/// The start of `mk_i`: version 1's key (32), the nonce (12), and version 2's key (32).
pub type MessageKey = Secret<76>;

/// rk′ and a new chain, unless the Diffie-Hellman output is all zero.
pub fn root_step(
    rk: &[u8; 32],
    secret: &[u8; 32],
    theirs: &[u8; 32],
) -> Result<(Secret<32>, Chain), Error> {
    let dh = x25519(secret, theirs);
    if Verdict::equal(&dh.0, &[0; 32]).declassify() {
        return Err(Error::SmallOrderKey);
    }
    let okm = hkdf::derive::<64>(rk, &[&dh.0], &[b"skye-crypto ratchet v1"]);
    let state = Secret(*okm.0.part::<32, 32>());
    Ok((Secret(*okm.0.part::<0, 32>()), Chain { state, index: 0 }))
}

/// The next key of a chain that has not ended.
#[inline]
pub fn next_key<F: FExp>(chain: &mut Chain) -> MessageKey {
    let i = chain.index;
    chain.index += 1;
    let mut mk: [u8; 80] = [0; 80];
    F::chain_step(&mut chain.state.0, i, &mut mk);
    Secret(*mk.part::<0, 76>())
}

/// Shows, without any message key, that the peer began the turn whose root step gave `rk`.
pub fn voucher(rk: &[u8; 32], ratchet_key: &[u8; 32], previous: u64) -> [u8; 16] {
    let count = previous.to_be_bytes();
    hkdf::expand::<16>(rk, &[b"skye-crypto voucher v2", ratchet_key, &count]).0
}

/// What exported keys come from, given the handshake's key.
pub fn exporter_secret(key: &[u8; 32]) -> Secret<32> {
    hkdf::expand::<32>(key, &[b"skye-crypto exporter v2"])
}

/// The key for the application's `label`.
pub fn exported_key(exporter: &[u8; 32], label: &[u8]) -> Secret<32> {
    hkdf::expand::<32>(exporter, &[label])
}
