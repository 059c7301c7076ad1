//! Sessions that have had a message each way, so that none carries a handshake any more.

use super::inputs::INFO;
use crate::run::Run;
use anyhow::{Result, bail};
use getrandom::SysRng;
use hkdf::Hkdf;
use hkdf::hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use skye_crypto::MessageKey;
use skye_crypto::mudh::{Identity, Protocol, Responder};
use skye_crypto::session::internals::{MessageChain, Ratchet};
use skye_crypto::session::{Error, Session};
use std::hint::black_box;
use std::time::Duration;
use vodozemac::olm::{self, Account, OlmMessage, SessionConfig};

/// Two HMACs of the chain key, which share their key set-up, and HKDF of one of them.
#[derive(Clone)]
struct SignalChain {
    key: [u8; 32],
    index: u64,
}

impl MessageChain for SignalChain {
    fn start(seed: &[u8; 32]) -> Self {
        Self {
            key: *seed,
            index: 0,
        }
    }

    fn fork(&self) -> Self {
        self.clone()
    }

    fn position(&self) -> u64 {
        self.index
    }

    fn next_key(&mut self, out: &mut MessageKey) -> Result<(), Error> {
        self.index = self.index.checked_add(1).ok_or(Error::ChainExhausted)?;
        let keyed = Hmac::<Sha256>::new_from_slice(&self.key).expect("any length");
        let seed = keyed.clone().chain_update([1]).finalize().into_bytes();
        self.key = keyed.chain_update([2]).finalize().into_bytes().into();
        let (prk, mut key) = (Hkdf::<Sha256>::new(None, &seed), [0; 80]);
        prk.expand(b"WhisperMessageKeys", &mut key)
            .expect("a short output");
        *out = MessageKey::from_bytes(&key);
        Ok(())
    }
}

/// `send` times one message in a long turn, and `two-way` a turn of `count` messages each way.
fn converse<S, M>(
    run: Run,
    [mut alice, mut bob]: [S; 2],
    send: impl Fn(&mut S, &[u8]) -> M,
    receive: impl Fn(&mut S, &M) -> Vec<u8>,
) -> Duration {
    let turn = |from: &mut S, to: &mut S, text: &[u8], count| {
        for _ in 0..count {
            assert!(receive(to, &send(from, black_box(text))) == text);
        }
    };
    turn(&mut bob, &mut alice, b"", 1);
    turn(&mut alice, &mut bob, b"", 1);
    let count = run.count;
    if run.workload == "send" {
        run.time(|text| drop(black_box(send(&mut alice, black_box(text)))))
    } else {
        run.time(|text| {
            turn(&mut bob, &mut alice, text, count);
            turn(&mut alice, &mut bob, text, count);
        })
    }
}

fn olm_sessions() -> Result<[olm::Session; 2]> {
    let (alice, mut bob, config) = (Account::new(), Account::new(), SessionConfig::version_1());
    let one_time = bob.generate_one_time_keys(1).created[0];
    let mut outbound = alice.create_outbound_session(config, bob.curve25519_key(), one_time)?;
    let OlmMessage::PreKey(first) = outbound.encrypt(b"")? else {
        bail!("Olm's first message has no prekey");
    };
    let inbound = bob.create_inbound_session(config, alice.curve25519_key(), &first)?;
    Ok([outbound, inbound.session])
}

pub fn time(run: Run) -> Result<Duration> {
    let [alice, bob] = [1, 2].map(|n| Identity::from_seed(&[n; 32]));
    let mut responder = Responder::from_seed(&bob, Protocol::Mudh, &[3; 32]);
    let (bundle, seed) = (responder.bundle(), &[4; 32]);
    Ok(match run.implementation {
        "skye" => {
            let send = |from: &mut Session, text: &[u8]| {
                from.encrypt(text, &mut SysRng).expect("a message")
            };
            let mut alice =
                Session::initiate_from_seed(&alice, &bundle, Protocol::Mudh, INFO, seed)?;
            let (bob, _) = Session::accept(&mut responder, &send(&mut alice, b""), INFO)?;
            converse(run, [alice, bob], send, |to, message| {
                to.decrypt(message).expect("a text")
            })
        }
        "signal-chain" => {
            let fresh = |key: &mut [u8; 32]| getrandom::fill(key).map_err(|_| Error::Random);
            let send = |from: &mut Box<Ratchet<SignalChain>>, text: &[u8]| {
                from.encrypt(text, fresh).expect("a message")
            };
            let mut alice = Ratchet::initiate(&alice, &bundle, Protocol::Mudh, INFO, seed)?;
            let (bob, _) = Ratchet::accept(&mut responder, &send(&mut alice, b""), INFO)?;
            converse(run, [alice, bob], send, |to, message| {
                to.decrypt(message).expect("a text")
            })
        }
        "vodozemac" => converse(
            run,
            olm_sessions()?,
            |from, text| from.encrypt(text).expect("a message"),
            |to, message| to.decrypt(message).expect("a text"),
        ),
        other => bail!("no session {other:?}"),
    })
}
