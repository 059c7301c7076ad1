//! Fixed parties for the targets of `mudh` and `session`.

// Each target uses a part.
#![allow(dead_code)]

use skye_crypto::mudh::{Bundle, Identity, Protocol, Responder};
use skye_crypto::session::Session;

pub const INFO: &[u8] = b"fuzz";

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

    pub fn initiate(&self) -> Session {
        Session::initiate_from_seed(&self.alice, &self.bundle, self.protocol, INFO, &[5; 32])
            .unwrap()
    }
}
