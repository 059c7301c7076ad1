//! What the calls allocate, and what they leave in memory that they free.

use crate::support::allocator::{allocations, frees};
use crate::{Tape, parties};
use skye_crypto::hypersc::{BLOCK_LEN, SecretKey};

#[test]
fn the_in_place_calls_allocate_nothing() {
    let [alice, bob, _] = parties();
    let (sender, receiver, from) = (alice.sender(), bob.receiver(), alice.peer());
    let (to, mut blocks) = ([bob.peer(); 20], [[0; BLOCK_LEN]; 20]);
    let (buffer, rng) = (&mut vec![1; 1 << 20], &mut Tape(&[7; 64]));
    let count = allocations(|| {
        let header = sender.seal_in_place(to[0], buffer, rng).unwrap();
        receiver.open_in_place(from, &header, buffer).unwrap();
        let commitment = sender
            .seal_multi_in_place(&to, &mut blocks, buffer, rng)
            .unwrap();
        receiver
            .open_multi_in_place(from, &blocks[19], &commitment, buffer)
            .unwrap();
    });
    assert_eq!(count, 0);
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
    let open = || bob.receiver().open(alice.peer(), &sealed).unwrap();
    assert_eq!(allocations(|| drop(open())), 1, "the control");
    assert!(frees(message, open), "the control");

    *sealed.last_mut().unwrap() ^= 1;
    *body.last_mut().unwrap() ^= 1;
    let leaks = frees(message, || {
        bob.receiver().open(alice.peer(), &sealed).unwrap_err();
        bob.receiver()
            .open_multi(alice.peer(), &blocks[0], &body)
            .unwrap_err();
        sender
            .seal_multi_with_seed(&[], message, &[7; 32])
            .unwrap_err();
    });
    assert!(!leaks);
}

#[test]
fn a_private_key_is_wiped_in_every_form() {
    let [alice, ..] = parties();
    let base64 = alice.key.to_pkcs8_pem().lines().nth(1).unwrap().to_owned();
    let (der, in_hex) = (alice.key.to_pkcs8_der(), hex::encode(alice.key.as_bytes()));
    let pasted = [hex::encode(&*der), hex::encode(&*alice.key.to_pkcs8_pem())];
    for secret in [
        alice.key.as_bytes(),
        &base64.as_bytes()[48..],
        in_hex.as_bytes(),
    ] {
        let leaks = frees(secret, || {
            for file in &pasted {
                SecretKey::from_pem(file).unwrap();
                SecretKey::from_pem(&file[..file.len() - 8]).unwrap_err();
            }
            [alice.key.clone().to_pkcs8_pem(), alice.key.to_sec1_pem()]
                .map(|pem| SecretKey::from_pem(&*pem).unwrap())
        });
        assert!(!leaks);
    }
}
