//! Saved identities, responders and sessions, raw and as edits of honest ones. What restores is saved
//! again unchanged, and can be used without a panic.

#![no_main]

mod edit;
mod messaging;

use messaging::stored::{resealed, version_1};
use messaging::{INFO, Parties};
use skye_crypto::mudh::{Bundle, Identity, Responder};
use skye_crypto::session::{Limits, Session};
use std::sync::LazyLock;

type Encodings = Vec<Vec<u8>>;

/// States from each stage of a conversation, and its messages.
static HONEST: LazyLock<(Encodings, Encodings)> = LazyLock::new(|| {
    let (mut states, mut messages) = (Vec::new(), Vec::new());
    for mut parties in [1, 3].map(Parties::new) {
        parties.bob.rotate_from_seed(&[6; 32]);
        let mut alice = parties.initiate();
        states.extend([parties.alice.save(), parties.bob.save(), alice.save()]);
        let sent = [(); 3].map(|()| alice.encrypt_from_seed(b"text", &[7; 32]).unwrap());
        let (mut bob, _) = Session::accept(&mut parties.bob, &sent[1], INFO).unwrap();
        states.extend([alice.save(), bob.save()]);
        let reply = bob.encrypt_from_seed(b"text", &[8; 32]).unwrap();
        alice.decrypt(&reply).unwrap();
        states.extend([alice.save(), bob.save()]);
        messages.extend(sent);
        messages.extend([reply, alice.encrypt_from_seed(b"text", &[9; 32]).unwrap()]);
    }
    (
        states
            .iter()
            .flat_map(|state| [state.to_vec(), version_1(state)])
            .collect(),
        messages,
    )
});

fn restore(bytes: &[u8]) {
    let is_same = |saved: &[u8]| saved == bytes || version_1(saved) == bytes;
    if let Ok(identity) = Identity::restore(bytes) {
        assert!(is_same(&identity.save()));
    }
    if let Ok(mut responder) = Responder::restore(bytes) {
        // In version 2 the checksum stands for the other checks, and a scalar is reduced as it is read.
        if bytes[0] == 1 {
            assert!(is_same(&responder.save()));
            Bundle::from_bytes(&responder.bundle().to_bytes()).unwrap();
        }
        for prekey in responder.one_time_prekeys() {
            responder.bundle().with_one_time_prekey(*prekey).to_bytes();
        }
        for message in &HONEST.1 {
            let _ = Session::accept(&mut responder, message, INFO);
        }
    }
    if let Ok(mut session) = Session::restore(bytes) {
        assert!(is_same(&session.save()));
        // An edited limit would let a message take any time.
        session.set_limits(Limits::default());
        for message in &HONEST.1 {
            let before = session.save();
            assert!(session.decrypt(message).is_ok() || session.save() == before);
        }
        let _ = session.encrypt_from_seed(b"text", &[10; 32]);
        Session::restore(&session.save()).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    restore(input);
    if let [choice, edits @ ..] = input {
        let mut bytes = HONEST.0[usize::from(*choice) % HONEST.0.len()].clone();
        edit::edit(&mut bytes, edits);
        restore(&bytes);
        restore(&resealed(&bytes));
    }
});
