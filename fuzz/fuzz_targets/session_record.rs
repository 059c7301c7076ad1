//! Records, messages of version 2 and encrypted states, raw and as edits of honest ones.
//! What restores is saved again unchanged, only genuine texts open, and a refusal changes nothing.

#![no_main]

mod edit;
mod messaging;

use messaging::{Fixed, INFO, Parties, stored::resealed};
use skye_crypto::mudh::{Responder, StorageKey};
use skye_crypto::session::{Config, Limits, Record, handshake_in};
use std::sync::LazyLock;

struct Honest {
    responder: Vec<u8>,
    record: Vec<u8>,
    encrypted: Vec<u8>,
    /// Of two sessions: openings, late messages and a new turn.
    messages: Vec<Vec<u8>>,
}

fn config() -> Config<'static> {
    Config::new(INFO).with_limits(Limits {
        max_gap: 20,
        max_skipped_keys: 5,
    })
}

fn key() -> StorageKey {
    StorageKey::from_bytes(&[1; 32])
}

static HONEST: LazyLock<Honest> = LazyLock::new(|| {
    let mut parties = Parties::new(0);
    let [mut first, mut second] = [5, 6].map(|seed| parties.initiate_with(&config(), seed));
    let mut record = Record::new(parties.alice.public_key());
    let mut messages: Vec<_> = (0..3)
        .map(|_| first.encrypt_from_seed(b"text", &[7; 32]).unwrap())
        .collect();
    record
        .decrypt(&mut parties.bob, &messages[1], b"", &config())
        .unwrap();
    let reply = record.encrypt(b"", b"", &mut Fixed(8)).unwrap();
    first.decrypt(&reply).unwrap();
    messages.push(first.encrypt_from_seed(b"text", &[9; 32]).unwrap());
    messages.push(second.encrypt_from_seed(b"text", &[10; 32]).unwrap());
    Honest {
        responder: parties.bob.save().to_vec(),
        record: record.save().to_vec(),
        encrypted: key().encrypt(b"", &record.save(), &mut Fixed(11)).unwrap(),
        messages,
    }
});

fn deliver(saved: &[u8], message: &[u8]) {
    let _ = handshake_in(message);
    let Ok(mut record) = Record::restore(saved) else {
        return;
    };
    assert!(*record.save() == saved);
    // An edited limit would let a message take any time.
    record.set_limits(Limits::default());
    let (before, mut responder) = (
        record.save(),
        Responder::restore(&HONEST.responder).unwrap(),
    );
    match record.decrypt(&mut responder, message, b"", &config()) {
        Ok(received) if received.plaintext.is_some() => {
            assert!(HONEST.messages.iter().any(|honest| honest == message));
        }
        Ok(_) => {}
        Err(_) => assert!(record.save() == before && *responder.save() == HONEST.responder),
    }
    let _ = record.encrypt(b"", b"", &mut Fixed(12));
    Record::restore(&record.save()).unwrap();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, edits @ ..] = input else { return };
    let edited = |honest: &[u8]| {
        let mut bytes = honest.to_vec();
        edit::edit(&mut bytes, edits);
        bytes
    };
    let message = &HONEST.messages[usize::from(choice / 5) % HONEST.messages.len()];
    match choice % 5 {
        0 => deliver(&HONEST.record, &edited(message)),
        1 => deliver(&HONEST.record, edits),
        2 => deliver(&resealed(&edited(&HONEST.record)), message),
        3 => deliver(edits, message),
        _ => {
            let bytes = edited(&HONEST.encrypted);
            assert_eq!(
                key().decrypt(b"", &bytes).is_ok(),
                bytes == HONEST.encrypted
            );
        }
    }
});
