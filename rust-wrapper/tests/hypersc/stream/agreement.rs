//! The writer, the reader and the opener against the specification on FExp's definition.

use super::{SEED, open, seal};
use crate::repaired::between;
use crate::{Tape, bytes, fixture, on_every_backend, parties, streamed};
use fastrand::Rng;
use skye_crypto::hypersc::{BorrowedKey, HEAD_LEN, KeyError, LINK_LEN};
use std::io::Write;

#[test]
fn every_call_agrees_on_every_back_end() {
    let [alice, bob, carol] = parties();
    let cases: [(usize, &[usize]); 6] = [
        (1, &[0]),
        (1, &[3]),
        (64, &[63, 64, 65]),
        (64, &[128, 0]),
        (1121, &[3000, 1]),
        (1 << 20, &[2049]),
    ];
    on_every_backend(|rng| {
        for (chunk_len, lengths) in cases {
            let segments: Vec<_> = lengths.iter().map(|&len| bytes(rng, len)).collect();
            let (a, to) = (alice.spec_own(), [bob.spec_peer(), carol.spec_peer()]);
            let expected = between(&a, &to, b"key", b"data", |a, to| {
                streamed::seal(a, to, SEED, chunk_len, &segments).unwrap()
            });

            let sender = alice.sender().with_context_key(b"key");
            let (to, mut tape) = ([bob.peer(), carol.peer()], Tape(SEED));
            let (blocks, mut writer) = (sender.with_associated_data(b"data"))
                .seal_stream(&to, chunk_len, Vec::new(), &mut tape)
                .unwrap();
            for segment in &segments {
                writer.flush().unwrap();
                for part in segment.chunks(rng.usize(1..100)) {
                    writer.write_all(part).unwrap();
                    assert_eq!(writer.write(&[]).unwrap(), 0);
                }
            }
            let body = writer.finish().unwrap();
            assert_eq!((&blocks, &body), (&expected.0, &expected.1));

            for (party, block) in [&bob, &carol].into_iter().zip(&blocks) {
                let receiver = party.receiver().with_context_key(b"key");
                let receiver = receiver.with_associated_data(b"data");
                let opened = open(receiver, alice.peer(), block, &body);
                assert_eq!(opened, (segments.concat(), Ok(())));
            }
            let (b, from) = (bob.spec_own(), [alice.spec_peer()]);
            let opened = between(&b, &from, b"key", b"data", |b, from| {
                streamed::open(b, from[0], &blocks[0], &body)
            });
            assert_eq!(opened, Ok(segments.concat()));
        }
    });
}

#[test]
fn a_full_segment_is_sent_only_once_more_follows() {
    let [alice, bob, _] = parties();
    let (chunk_len, full) = (1 << 20, 3 << 20);
    let text = bytes(&mut Rng::with_seed(1), full + 1);
    for (len, heads) in [(full - 1, 1), (full, 1), (full + 1, 2)] {
        let (blocks, body) = seal(&alice, &[bob.peer()], chunk_len, &[&text[..len]]);
        let added = heads * HEAD_LEN + len.div_ceil(chunk_len) * LINK_LEN;
        assert_eq!(body.len(), len + added);
        let (opened, end) = open(bob.receiver(), alice.peer(), &blocks[0], &body);
        assert!(opened == text[..len] && end.is_ok());
    }
}

#[test]
fn a_borrowed_key_is_the_key() {
    let [alice, bob, _] = parties();
    let key = BorrowedKey::new(bob.key.as_bytes()).unwrap();
    assert_eq!(key.public_key(), bob.key.public_key());
    let (blocks, body) = seal(&alice, &[bob.peer()], 4, &[b"firmware"]);
    let opened = open(key.receiver(b"bob"), alice.peer(), &blocks[0], &body);
    assert_eq!(opened, (b"firmware".into(), Ok(())));
    let shown = format!("BorrowedKey {{ public: {:?}, .. }}", key.public_key());
    assert_eq!(format!("{key:?}"), shown);
    for x in [[0; 32], [0xff; 32]] {
        assert_eq!(BorrowedKey::new(&x).unwrap_err(), KeyError::OutOfRange);
    }
}

/// It must open for ever, so never make it again.
#[test]
fn version_1_opens() {
    let [alice, bob, carol] = parties();
    let message = b"Sealed by version 1 of the format.".repeat(300);
    for (party, name) in [(bob, "bob"), (carol, "carol")] {
        let receiver = party.receiver().with_associated_data(b"v1");
        let receiver = receiver.with_context_key(b"a context key for the fixture...");
        let block = fixture(&format!("stream-v1/{name}.block")).try_into();
        let body = fixture("stream-v1/body");
        let opened = open(receiver, alice.peer(), &block.unwrap(), &body);
        assert_eq!(opened, (message.clone(), Ok(())));
    }
}
