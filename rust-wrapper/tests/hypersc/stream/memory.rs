//! What streams allocate, and what they leave in memory that they free.

use super::{SEED, seal};
use crate::parties;
use crate::repaired::between;
use crate::support::allocator::{allocations, frees, peak};
use skye_crypto::hypersc::{BorrowedKey, HEAD_LEN};
use skye_specs::hypersc as spec;
use std::io::{self, BufRead, Read};

#[test]
fn memory_does_not_grow_with_the_stream() {
    const LEN: u64 = 24 << 20;
    let [alice, bob, _] = parties();
    let (mut body, mut blocks) = (Vec::with_capacity(LEN as usize + (1 << 20)), Vec::new());
    let sealing = peak(|| {
        let (made, mut writer) = (alice.sender())
            .seal_stream_with_seed(&[bob.peer()], 64 << 10, &mut body, SEED)
            .unwrap();
        io::copy(&mut io::repeat(1).take(LEN), &mut writer).unwrap();
        writer.finish().unwrap();
        blocks = made;
    });
    let opening = peak(|| {
        let reader = (bob.receiver()).open_stream(alice.peer(), &blocks[0], &body[..]);
        let copied = io::copy(&mut reader.unwrap(), &mut io::sink());
        assert_eq!(copied.unwrap(), LEN);
    });
    assert!((4 << 20..(4 << 20) + 1024).contains(&sealing), "{sealing}");
    assert!((64 << 10..65 << 10).contains(&opening), "{opening}");
}

#[test]
fn the_opener_allocates_nothing() {
    let [alice, bob, _] = parties();
    let (blocks, body) = seal(&alice, &[bob.peer()], 4, &[b"firmware"]);
    let (mut input, mut opened) = (blocks[0].chain(&body[..]), 0);
    let count = allocations(|| {
        let key = BorrowedKey::new(bob.key.as_bytes()).unwrap();
        let mut opener = key.receiver(b"bob").opener(alice.peer());
        let mut buffer = [0; HEAD_LEN];
        while let Some(len) = opener.wanted().unwrap() {
            input.read_exact(&mut buffer[..len]).unwrap();
            opened += opener.open(&mut buffer[..len]).unwrap().len();
        }
    });
    assert_eq!((count, opened), (0, 8));
}

#[test]
fn a_reader_frees_neither_plaintext_nor_key() {
    let [alice, bob, _] = parties();
    let text = b"the meeting is moved to thursday";
    // The second chunk is longer, so the reader's buffer grows while it holds the first.
    let (blocks, body) = seal(
        &alice,
        &[bob.peer()],
        999,
        &[&text.repeat(4), &text.repeat(20)],
    );
    let k = between(&alice.spec_own(), &[bob.spec_peer()], b"", b"", |a, to| {
        spec::stream_key(a, SEED, &spec::audience(a, to).unwrap())
    });
    let read = || {
        let reader = (bob.receiver()).open_stream(alice.peer(), &blocks[0], &body[..]);
        let mut reader = reader.unwrap();
        reader.read_exact(&mut [0; 129]).unwrap();
        reader
    };
    assert!(!frees(text, read) && !frees(&k, read));
    assert!(
        frees(text, || read().fill_buf().unwrap().to_vec()),
        "the control"
    );
}
