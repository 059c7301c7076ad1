//! Changes to an honest stream, which must give a start of its plaintext, and end just when it is
//! unchanged. Also the parser of links, which a stream reaches only behind a valid digest.

#![no_main]

mod edit;

use skye_crypto::hypersc::{Peer, Receiver, SecretKey, Sender};
use skye_specs::hypersc::{encode_link, parse_link};
use std::io::{Read, Write};
use std::sync::LazyLock;

static KEYS: LazyLock<[SecretKey; 2]> =
    LazyLock::new(|| [1, 2].map(|byte| SecretKey::from_bytes(&[byte; 32]).unwrap()));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some(link) = data.last_chunk() {
        assert!(parse_link(link).is_none_or(|next| encode_link(next) == *link));
    }
    let [chunk_len, flush_at, split, rest @ ..] = data else {
        return;
    };
    let (message, edits) = rest.split_at(usize::from(*split).min(rest.len()));
    let (first, second) = message.split_at(usize::from(*flush_at).min(message.len()));
    let [alice, bob] = &*KEYS;
    let from = Peer::new(alice.public_key(), b"a");
    let to = [Peer::new(bob.public_key(), b"b")];

    let (blocks, mut writer) = Sender::new(alice, b"a")
        .seal_stream_with_seed(&to, usize::from(*chunk_len) + 1, Vec::new(), &[7; 32])
        .unwrap();
    writer.write_all(first).unwrap();
    writer.flush().unwrap();
    writer.write_all(second).unwrap();
    let honest = [blocks.concat(), writer.finish().unwrap()].concat();
    let mut sent = honest.clone();
    edit::edit(&mut sent, edits);

    let mut opened = Vec::new();
    let ended = sent.split_first_chunk().is_some_and(|(block, body)| {
        let reader = Receiver::new(bob, b"b").open_stream(from, block, body);
        reader.is_ok_and(|mut reader| reader.read_to_end(&mut opened).is_ok())
    });
    assert_eq!(ended, sent == honest);
    assert!(message.starts_with(&opened) && (!ended || opened == message));
});
