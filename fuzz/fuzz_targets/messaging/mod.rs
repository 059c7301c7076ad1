//! Fixed parties for the targets of `mudh` and `session`.

// Each target uses a part.
#![allow(dead_code)]

#[path = "../../../rust-wrapper/tests/support/stored.rs"]
pub mod stored;

use skye_crypto::mudh::{Bundle, Identity, Protocol, Responder};
use skye_crypto::rand_core::{Infallible, TryCryptoRng, TryRng};
use skye_crypto::session::{Config, Session};

pub const INFO: &[u8] = b"fuzz";

/// A generator that gives one byte over and over.
pub struct Fixed(pub u8);

impl TryRng for Fixed {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.into())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.into())
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Fixed {}

pub struct Parties {
    pub protocol: Protocol,
    pub alice: Identity,
    pub bob: Responder,
    pub bundle: Bundle,
}

impl Parties {
    /// `mode` is the handshake's mode byte: +1 with a one-time prekey, +2 with a KEM.
    pub fn new(mode: usize) -> Self {
        let protocol = [Protocol::Mudh, Protocol::PqMudh][mode / 2];
        let [alice, bob] = [1, 2].map(|n| Identity::from_seed(&[n; 32]));
        let mut bob = Responder::from_seed(&bob, protocol, &[3; 32]);
        let mut bundle = bob.bundle();
        if mode % 2 == 1 {
            bundle = bundle.with_one_time_prekey(bob.add_one_time_prekey_from_seed(&[4; 32]));
        }
        Self {
            protocol,
            alice,
            bob,
            bundle,
        }
    }

    pub fn initiate_with(&self, config: &Config, seed: u8) -> Session {
        Session::initiate_with(
            &self.alice,
            &self.bundle,
            self.protocol,
            config,
            &mut Fixed(seed),
        )
        .unwrap()
    }

    pub fn initiate(&self) -> Session {
        Session::initiate_from_seed(&self.alice, &self.bundle, self.protocol, INFO, &[5; 32])
            .unwrap()
    }
}
