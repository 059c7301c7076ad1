//! What the calls allocate, and what they leave in memory that they free.

use crate::{Script, parties};
use skye_crypto::hypersc::{BLOCK_LEN, SecretKey};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

#[derive(Clone, Copy, Default)]
struct Watch {
    secret: [u8; 16],
    allocations: usize,
    freed_unwiped: usize,
}

thread_local!(static WATCH: Cell<Option<Watch>> = const { Cell::new(None) });

struct Watcher;

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

// SAFETY: `System` does the work.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(mut watch) = WATCH.get() {
            watch.allocations += 1;
            WATCH.set(Some(watch));
        }
        // SAFETY: the caller's promises are passed on. Zeroing lets `dealloc` read every byte.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if let Some(mut watch) = WATCH.get() {
            // SAFETY: the block is still allocated.
            let block = unsafe { std::slice::from_raw_parts(pointer, layout.size()) };
            watch.freed_unwiped += usize::from(block.windows(16).any(|w| w == watch.secret));
            WATCH.set(Some(watch));
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn watch<T>(secret: &[u8], work: impl FnOnce() -> T) -> Watch {
    let secret = *secret.first_chunk().unwrap();
    WATCH.set(Some(Watch {
        secret,
        ..Watch::default()
    }));
    drop(black_box(work()));
    WATCH.take().unwrap()
}

#[test]
fn the_in_place_calls_allocate_nothing() {
    let [alice, bob, _] = parties();
    let (sender, receiver, from) = (alice.sender(), bob.receiver(), alice.peer());
    let (to, mut blocks) = ([bob.peer(); 20], [[0; BLOCK_LEN]; 20]);
    let (buffer, rng) = (&mut vec![1; 1 << 20], &mut Script(&[7; 64]));
    let seen = watch(&[0; 16], || {
        let header = sender.seal_in_place(to[0], buffer, rng).unwrap();
        receiver.open_in_place(from, &header, buffer).unwrap();
        let commitment = sender
            .seal_multi_in_place(&to, &mut blocks, buffer, rng)
            .unwrap();
        receiver
            .open_multi_in_place(from, &blocks[19], &commitment, buffer)
            .unwrap();
    });
    assert_eq!(seen.allocations, 0);
    assert!(buffer.iter().all(|&byte| byte == 1));
}

#[test]
fn a_failed_call_frees_no_plaintext() {
    let [alice, bob, _] = parties();
    let (sender, message) = (alice.sender(), b"the meeting is moved to thursday");
    let mut sealed = sender
        .seal_with_seed(bob.peer(), message, &[7; 32])
        .unwrap();
    let (blocks, mut body) = sender
        .seal_multi_with_seed(&[bob.peer()], message, &[7; 32])
        .unwrap();
    let opened = watch(message, || {
        bob.receiver().open(alice.peer(), &sealed).unwrap()
    });
    assert_eq!(
        (opened.allocations, opened.freed_unwiped),
        (1, 1),
        "the control"
    );

    *sealed.last_mut().unwrap() ^= 1;
    *body.last_mut().unwrap() ^= 1;
    let failed = watch(message, || {
        bob.receiver().open(alice.peer(), &sealed).unwrap_err();
        bob.receiver()
            .open_multi(alice.peer(), &blocks[0], &body)
            .unwrap_err();
        sender
            .seal_multi_with_seed(&[], message, &[7; 32])
            .unwrap_err();
    });
    assert_eq!(failed.freed_unwiped, 0);
}

#[test]
fn a_private_key_is_wiped_in_every_form() {
    let [alice, ..] = parties();
    let base64 = alice.key.to_pkcs8_pem().lines().nth(1).unwrap().to_owned();
    for secret in [alice.key.as_bytes(), &base64.as_bytes()[48..]] {
        let seen = watch(secret, || {
            [alice.key.clone().to_pkcs8_pem(), alice.key.to_sec1_pem()]
                .map(|pem| SecretKey::from_pem(&*pem).unwrap())
        });
        assert_eq!(seen.freed_unwiped, 0);
    }
}
