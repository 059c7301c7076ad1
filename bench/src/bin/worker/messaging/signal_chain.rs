//! Our session with Signal's chain step in place of FExp. It wipes the stack just as `Session` does.

use super::inputs::INFO;
use hkdf::Hkdf;
use hkdf::hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use skye_specs::expansion::FExp;
use skye_specs::mudh::{Protocol, bundle_of, key_pair, new_responder};
use skye_specs::primitives::{Secret, wipe};
use skye_specs::session::{self, Error, Limits, Ratchet, Terms, Version, parse_message};

struct SignalChain;

impl FExp for SignalChain {
    fn fexp_xor(_: &mut [u8], _: &[u8; 16], _: &[u8; 32]) {
        unreachable!("a session takes only chain steps");
    }

    /// Two HMACs of the chain key, which share their key set-up, and HKDF of one of them.
    fn chain_step(chain: &mut [u8; 32], _: u64, message_key: &mut [u8; 80]) {
        let keyed = Hmac::<Sha256>::new_from_slice(chain).expect("any length");
        let seed = keyed.clone().chain_update([1]).finalize().into_bytes();
        *chain = keyed.chain_update([2]).finalize().into_bytes().into();
        Hkdf::<Sha256>::new(None, &seed)
            .expand(b"WhisperMessageKeys", message_key)
            .expect("a short output");
    }
}

/// The initiator and the responder, after one message.
pub fn sessions() -> Result<[Box<Ratchet>; 2], Error> {
    let [alice, bob] = [1, 2].map(|n| key_pair(&[n; 32]));
    let mut responder = new_responder(bob, Protocol::Mudh, &[3; 32]);
    let bundle = bundle_of(&responder.identity, &responder.current);
    let limits = Limits { gap: 0, keys: 0 };
    let terms = &Terms { info: INFO, limits };
    let mut alice = session::initiate(
        &alice,
        &bundle,
        Protocol::Mudh,
        Version::Two,
        terms,
        &[4; 32],
    )?;
    let first = encrypt(&mut alice, b"")?;
    let (bob, _) =
        session::accept::<SignalChain>(&mut responder, &parse_message(&first)?, b"", terms)?;
    Ok([alice, bob].map(Box::new))
}

pub fn encrypt(from: &mut Ratchet, text: &[u8]) -> Result<Vec<u8>, Error> {
    if from.sending.is_some() {
        return wipe::after_aead(|| session::encrypt::<SignalChain>(from, text, b"", None));
    }
    let mut seed = Secret::ZERO;
    wipe::after_generator(|| getrandom::fill(&mut seed.0)).map_err(|_| Error::Random)?;
    wipe::after_curve25519(|| session::encrypt::<SignalChain>(from, text, b"", Some(&seed.0)))
}

pub fn decrypt(to: &mut Ratchet, message: &[u8]) -> Result<Vec<u8>, Error> {
    let message = parse_message(message)?;
    if *message.header.key == to.theirs {
        wipe::after_aead(|| session::decrypt::<SignalChain>(to, &message, b""))
    } else {
        wipe::after_curve25519(|| session::decrypt::<SignalChain>(to, &message, b""))
    }
}
