//! The `mudh` and `session` modules, through their public API.

mod agreement;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod constant_time;
mod formats;
mod handshake;
mod identities;
mod limits;
mod losses;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod older_cpus;
mod points;
mod randomness;
mod records;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod residue;
mod sessions;
mod soak;
mod storage;
#[path = "../support/mod.rs"]
mod support;
#[path = "../../../specs/tests/support/mudh.rs"]
mod terms;
mod vectors;
mod versions;

use fastrand::Rng;
use skye_crypto::mudh::{self, Bundle, FirstMessage, Identity, Protocol, Responder, SharedKey};
use skye_crypto::session::{Config, Error, Session, Version};
use support::allocator;
use support::random::{Tape, array};

const INFO: &[u8] = b"test v1";

/// Both protocols, without and with a one-time prekey.
const MODES: [(Protocol, bool); 4] = [
    (Protocol::Mudh, false),
    (Protocol::Mudh, true),
    (Protocol::PqMudh, false),
    (Protocol::PqMudh, true),
];

/// Where the fields of a message without a handshake start.
const RATCHET_KEY: usize = 2;
const PREVIOUS: usize = 34;
const INDEX: usize = 42;
/// Where its ciphertext starts in version 2.
const HEADER_2: usize = 66;

/// Where fields of a saved session start. The two indices need both chains to be present.
const SAVED_PEER: usize = 34;
const SAVED_ROOT: usize = 66;
const SAVED_THEIRS: usize = 98;
const SAVED_SENDING_INDEX: usize = 203;
const SAVED_RECEIVING_INDEX: usize = 244;

fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes[at..].first_chunk().unwrap()
}

fn replaced(bytes: &[u8], at: usize, with: &[u8]) -> Vec<u8> {
    let mut out = bytes.to_vec();
    out[at..][..with.len()].copy_from_slice(with);
    out
}

/// `bytes` with one bit changed in byte `at`.
fn flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    replaced(bytes, at, &[bytes[at] ^ (1 << (at % 8))])
}

/// Two parties before their handshake.
struct Parties {
    protocol: Protocol,
    alice: Identity,
    bob: Responder,
    bundle: Bundle,
}

impl Parties {
    fn new((protocol, one_time): (Protocol, bool), rng: &mut Rng) -> Self {
        let [alice, bob] = [(); 2].map(|()| Identity::from_seed(&array(rng)));
        let mut bob = Responder::from_seed(&bob, protocol, &array(rng));
        let mut bundle = bob.bundle();
        if one_time {
            bundle = bundle.with_one_time_prekey(bob.add_one_time_prekey_from_seed(&array(rng)));
        }
        Self {
            protocol,
            alice,
            bob,
            bundle,
        }
    }

    fn handshake(&self, rng: &mut Rng) -> (SharedKey, FirstMessage) {
        mudh::initiate_from_seed(&self.alice, &self.bundle, self.protocol, INFO, &array(rng))
            .unwrap()
    }

    fn session(&self, rng: &mut Rng) -> Session {
        Session::initiate_from_seed(&self.alice, &self.bundle, self.protocol, INFO, &array(rng))
            .unwrap()
    }

    fn session_in(&self, version: Version, rng: &mut Rng) -> Session {
        let (config, rng) = (Config::new(INFO).with_version(version), &mut fresh(rng));
        Session::initiate_with(&self.alice, &self.bundle, self.protocol, &config, rng).unwrap()
    }

    /// Why Bob refuses a first message. He must be left as he was.
    #[track_caller]
    fn refuses(&mut self, first: &[u8]) -> mudh::Error {
        let before = self.bob.save();
        let key = FirstMessage::from_bytes(first).and_then(|first| self.bob.respond(&first, INFO));
        assert!(self.bob.save() == before, "the responder changed");
        key.unwrap_err()
    }

    /// Why Bob refuses to start a session. He must be left as he was.
    #[track_caller]
    fn refuses_session(&mut self, message: &[u8]) -> Error {
        let before = self.bob.save();
        let session = Session::accept(&mut self.bob, message, INFO);
        assert!(self.bob.save() == before, "the responder changed");
        session.unwrap_err()
    }
}

/// A generator that is good for one call.
fn fresh(rng: &mut Rng) -> Tape<'static> {
    Tape(Box::leak(Box::new(array::<32>(rng))))
}

fn open(session: &mut Session, message: &[u8]) -> Vec<u8> {
    let received = session.decrypt_with(message, b"").unwrap();
    received.plaintext.unwrap()
}

fn send(session: &mut Session, text: &[u8], rng: &mut Rng) -> Vec<u8> {
    session.encrypt_from_seed(text, &array(rng)).unwrap()
}

/// Alice and Bob after a message each way. Her next message begins a turn, and his continues one.
fn established(rng: &mut Rng) -> (Session, Session) {
    established_in(Version::V1, rng)
}

fn established_in(version: Version, rng: &mut Rng) -> (Session, Session) {
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let mut alice = parties.session_in(version, rng);
    let (mut bob, _) =
        Session::accept(&mut parties.bob, &send(&mut alice, b"", rng), INFO).unwrap();
    alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
    (alice, bob)
}

/// Why a session refuses a message. It must be left as it was.
#[track_caller]
fn refuses(session: &mut Session, message: &[u8]) -> Error {
    let before = session.save();
    let text = session.decrypt(message);
    assert!(session.save() == before, "the session changed");
    text.unwrap_err()
}

/// [`refuses`], by the call that tells the causes apart.
#[track_caller]
fn refuses_with(session: &mut Session, message: &[u8]) -> Error {
    let before = session.save();
    let received = session.decrypt_with(message, b"");
    assert!(session.save() == before, "the session changed");
    received.unwrap_err()
}
