//! Opens stored messages and a stored stream with no allocator. `ci/bare-metal.sh` builds it for a
//! Cortex-M4, where it also measures its stack.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod emulated;

use core::hint::black_box;
use skye_crypto::hypersc::{BorrowedKey, LINK_LEN, Peer, PublicKey, Receiver};

macro_rules! fixture {
    ($name:literal) => {
        black_box(include_bytes!(concat!(
            "../../../rust-wrapper/tests/hypersc/fixtures/",
            $name
        )))
    };
}

const MESSAGE: &[u8; 34] = b"Sealed by version 1 of the format.";

fn open_messages(plain: Receiver, bound: Receiver, from: Peer) {
    let (header, text) = fixture!("v1/plain.sealed").split_first_chunk().unwrap();
    let mut buffer: [u8; MESSAGE.len()] = text.try_into().unwrap();
    plain.open_in_place(from, header, &mut buffer).unwrap();
    assert_eq!(&buffer, MESSAGE);

    let (commitment, text) = fixture!("v1/group.body").split_first_chunk().unwrap();
    buffer.copy_from_slice(text);
    bound
        .open_multi_in_place(from, fixture!("v1/bob.block"), commitment, &mut buffer)
        .unwrap();
    assert_eq!(&buffer, MESSAGE);
}

fn open_stream(receiver: Receiver, from: Peer, buffer: &mut [u8]) {
    let block = fixture!("stream-v1/bob.block");
    let mut input = block.iter().chain(fixture!("stream-v1/body"));
    let mut expected = MESSAGE.iter().cycle().take(300 * MESSAGE.len());
    let mut opener = receiver.opener(from);
    while let Some(len) = opener.wanted().unwrap() {
        let piece = &mut buffer[..len];
        piece.fill_with(|| *input.next().unwrap());
        let text = opener.open(piece).unwrap();
        assert!(text.iter().eq(expected.by_ref().take(text.len())));
    }
    assert_eq!((input.next(), expected.next()), (None, None));
}

/// All that the stack is measured of: the keys and the opener are on it, and the buffer is not.
#[inline(never)]
fn open_all(buffer: &mut [u8; LINK_LEN + 4096]) {
    let bob = BorrowedKey::new(fixture!("raw/bob.scalar")).unwrap();
    let alice = PublicKey::from_bytes(fixture!("raw/alice.point")).unwrap();
    let (plain, from) = (bob.receiver(b"bob"), Peer::new(&alice, b"alice"));
    let bound = plain
        .with_context_key(b"a context key for the fixture...")
        .with_associated_data(b"v1");
    open_messages(plain, bound, from);
    open_stream(bound, from, buffer);
}

#[cfg(not(target_os = "none"))]
fn main() {
    open_all(&mut [0; _]);
}
