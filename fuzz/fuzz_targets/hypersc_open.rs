//! Changes to an honest message. It must open just when it is unchanged.

#![no_main]

use skye_crypto::hypersc::{BLOCK_LEN, Error, Peer, Receiver, SecretKey, Sender};
use std::sync::LazyLock;

static KEYS: LazyLock<[SecretKey; 2]> =
    LazyLock::new(|| [1, 2].map(|byte| SecretKey::from_bytes(&[byte; 32]).unwrap()));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [flags, at, removed, split, rest @ ..] = data else {
        return;
    };
    let (inserted, message) = rest.split_at(usize::from(*split).min(rest.len()));
    let multi = flags & 1 == 1;
    let [alice, bob] = &*KEYS;
    let (from, to) = (
        Peer::new(alice.public_key(), b"a"),
        Peer::new(bob.public_key(), b"b"),
    );
    let (sender, receiver) = (Sender::new(alice, b"a"), Receiver::new(bob, b"b"));

    let honest = if multi {
        let (blocks, body) = sender
            .seal_multi_with_seed(&[to], message, &[7; 32])
            .unwrap();
        [blocks.concat(), body].concat()
    } else {
        sender.seal_with_seed(to, message, &[7; 32]).unwrap()
    };
    let mut sent = honest.clone();
    let start = usize::from(*at).min(sent.len());
    let end = (start + usize::from(*removed)).min(sent.len());
    sent.splice(start..end, inserted.iter().copied());

    let opened = if multi {
        let (block, body) = sent.split_at(BLOCK_LEN.min(sent.len()));
        receiver.open_multi(from, block, body)
    } else {
        receiver.open(from, &sent)
    };
    assert_eq!(
        opened,
        (sent == honest)
            .then(|| message.to_vec())
            .ok_or(Error::Open)
    );
});
