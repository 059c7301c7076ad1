//! What must not open or seal.

use crate::{Party, Tape, parties, repaired};
use skye_crypto::hypersc::{BLOCK_LEN, Error, Peer, Receiver};
use skye_specs::hypersc::{MANY, ONE, message_key, tag};
use skye_specs::primitives::hash::sha256;
use skye_specs::primitives::nist_p256::{encode_scalar, reduce};

const SEED: [u8; 32] = [7; 32];
const MESSAGE: &[u8; 32] = b"the meeting is moved to thursday";

/// Both calls give the one error, and nothing stays in the buffer.
#[track_caller]
fn refuse(receiver: Receiver, from: Peer, sealed: &[u8]) {
    assert_eq!(receiver.open(from, sealed), Err(Error::Open));
    if let Some((header, rest)) = sealed.split_first_chunk() {
        let mut buffer = rest.to_vec();
        assert_eq!(
            receiver.open_in_place(from, header, &mut buffer),
            Err(Error::Open)
        );
        assert_eq!(buffer, vec![0; rest.len()]);
    }
}

#[track_caller]
fn refuse_multi(receiver: Receiver, from: Peer, block: &[u8], body: &[u8]) {
    assert_eq!(receiver.open_multi(from, block, body), Err(Error::Open));
    if let (Ok(block), Some((commitment, rest))) = (block.try_into(), body.split_first_chunk()) {
        let mut buffer = rest.to_vec();
        let result = receiver.open_multi_in_place(from, block, commitment, &mut buffer);
        assert_eq!((result, buffer), (Err(Error::Open), vec![0; rest.len()]));
    }
}

/// `bytes` with a bit flipped in each byte, cut at each length, and extended.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flipped = (0..bytes.len()).map(|i| {
        let mut copy = bytes.to_vec();
        copy[i] ^= 1 << (i % 8);
        copy
    });
    let cut = (0..bytes.len()).map(|len| bytes[..len].to_vec());
    flipped.chain(cut).chain([[bytes, &[0]].concat()])
}

#[test]
fn any_damage() {
    let [alice, bob, _] = parties();
    let (sender, receiver, from) = (alice.sender(), bob.receiver(), alice.peer());
    let sealed = sender.seal_with_seed(bob.peer(), MESSAGE, &SEED).unwrap();
    damaged(&sealed).for_each(|sealed| refuse(receiver, from, &sealed));

    let (blocks, body) = sender
        .seal_multi_with_seed(&[bob.peer()], MESSAGE, &SEED)
        .unwrap();
    damaged(&blocks[0]).for_each(|block| refuse_multi(receiver, from, &block, &body));
    damaged(&body).for_each(|body| refuse_multi(receiver, from, &blocks[0], &body));
}

#[test]
fn any_other_party_context_or_mode() {
    let [alice, bob, carol] = parties();
    let sender = alice
        .sender()
        .with_context_key(b"key")
        .with_associated_data(b"data");
    let sealed = sender.seal_with_seed(bob.peer(), MESSAGE, &SEED).unwrap();
    let to = [bob.peer(), carol.peer()];
    let (blocks, body) = sender.seal_multi_with_seed(&to, MESSAGE, &SEED).unwrap();

    fn view<'a>(a: &'a Party, b: &'a Party, text: &'a str) -> (Receiver<'a>, Peer<'a>) {
        let parts: Vec<_> = text.split(',').map(str::as_bytes).collect();
        let receiver = Receiver::new(&b.key, parts[1]).with_context_key(parts[2]);
        (
            receiver.with_associated_data(parts[3]),
            Peer::new(a.key.public_key(), parts[0]),
        )
    }
    let (receiver, from) = view(&alice, &bob, "alice,bob,key,data");
    assert_eq!(receiver.open(from, &sealed).unwrap(), MESSAGE);
    assert_eq!(
        receiver.open_multi(from, &blocks[0], &body).unwrap(),
        MESSAGE
    );
    refuse(receiver, from, &blocks[0]);
    refuse_multi(receiver, from, &sealed, &repaired::body(MESSAGE, b"forged"));
    refuse_multi(receiver, from, &blocks[1], &body);

    for (receiver, from) in [
        view(&carol, &bob, "alice,bob,key,data"),
        view(&alice, &carol, "alice,bob,key,data"),
        view(&bob, &alice, "bob,alice,key,data"),
        view(&alice, &bob, "alicf,bob,key,data"),
        view(&alice, &bob, "alice,boc,key,data"),
        view(&alice, &bob, "alice,bob,,data"),
        view(&alice, &bob, "alice,bob,key,"),
        view(&alice, &bob, "al,icebob,key,data"),
        view(&alice, &bob, "alice,bobk,ey,data"),
        view(&alice, &bob, "alice,bob,keyd,ata"),
    ] {
        refuse(receiver, from, &sealed);
        refuse_multi(receiver, from, &blocks[0], &body);
    }
}

/// With `s = 0` or `s = q` the shared point is infinity. This tries each way of writing that down.
#[test]
fn a_forgery_at_infinity() {
    let [alice, bob, _] = parties();
    let mut q = encode_scalar(&-reduce(&[1]));
    q[31] += 1;
    let forge = |mode, z: &[u8; 33], s: [u8; 32], d: [u8; 32]| {
        let ctx = repaired::context(mode, &alice.spec_peer(), &bob.spec_peer(), b"", b"");
        let t = encode_scalar(&tag(z, &ctx, &d));
        let c = repaired::masked(z, &ctx, MESSAGE);
        [&t[..], &s, &c].concat()
    };
    for first in [0, 2, 3] {
        let mut z = [0; 33];
        z[0] = first;
        for s in [[0; 32], q] {
            refuse(
                bob.receiver(),
                alice.peer(),
                &forge(ONE, &z, s, sha256(&[MESSAGE])),
            );
            let block = forge(MANY, &z, s, repaired::block_digest(MESSAGE, b"m"));
            refuse_multi(
                bob.receiver(),
                alice.peer(),
                &block,
                &repaired::body(MESSAGE, b"m"),
            );
        }
    }
}

#[test]
fn edge_values_of_t_and_s() {
    let [alice, bob, _] = parties();
    let sealed = alice
        .sender()
        .seal_with_seed(bob.peer(), MESSAGE, &SEED)
        .unwrap();
    let minus = |bytes: &[u8]| encode_scalar(&-reduce(bytes));
    // −x_a as `t` gives infinity, and −s gives a point with the right x-coordinate.
    for value in [
        [0; 32],
        [0xff; 32],
        minus(&[1]),
        minus(alice.key.as_bytes()),
        minus(&sealed[32..64]),
    ] {
        for at in [0, 32] {
            let mut changed = sealed.clone();
            changed[at..at + 32].copy_from_slice(&value);
            refuse(bob.receiver(), alice.peer(), &changed);
        }
    }
}

#[test]
fn a_new_body_from_a_fellow_receiver() {
    let [alice, bob, _] = parties();
    let (blocks, body) = alice
        .sender()
        .seal_multi_with_seed(&[bob.peer()], MESSAGE, &SEED)
        .unwrap();
    let k_m = repaired::between(&alice.spec_own(), &[], b"", b"", |a, _| {
        message_key(a, &SEED, &sha256(&[MESSAGE]))
    });
    assert_eq!(repaired::body(&k_m, MESSAGE), body);
    refuse_multi(
        bob.receiver(),
        alice.peer(),
        &blocks[0],
        &repaired::body(&k_m, b"forged"),
    );
}

/// `H(chosen)` is the digest of a block for the forged body, so only the mode tells the two apart.
#[test]
fn a_chosen_message_as_a_block() {
    let [alice, bob, _] = parties();
    let (k_m, sender) = ([1; 32], alice.sender());
    let chosen = [&[6][..], &k_m, &sha256(&[b"forged"])].concat();
    assert_eq!(sha256(&[&chosen]), repaired::block_digest(&k_m, b"forged"));
    let mut block = sender.seal_with_seed(bob.peer(), &chosen, &SEED).unwrap();
    block.truncate(BLOCK_LEN);
    (0..32).for_each(|i| block[64 + i] ^= chosen[i] ^ k_m[i]);
    let body = repaired::body(&k_m, b"forged");
    refuse_multi(bob.receiver(), alice.peer(), &block, &body);
}

/// The sender gives Bob another key, and signs what the body decrypts to under it.
#[test]
fn a_second_reading_of_one_body() {
    let [alice, bob, _] = parties();
    let (a, b) = (alice.spec_own(), bob.spec_peer());
    let (body, other_key) = (repaired::body(&[1; 32], MESSAGE), [2; 32]);
    let reading = repaired::body(&other_key, &body[32..]).split_off(32);
    let d = repaired::block_digest(&other_key, &reading);
    let block = repaired::wrap(MANY, &a, &b, b"", &d, &other_key);

    refuse_multi(bob.receiver(), alice.peer(), &block, &body);
    let own_body = repaired::body(&other_key, &reading);
    assert_eq!(
        bob.receiver().open_multi(alice.peer(), &block, &own_body),
        Ok(reading)
    );
}

#[test]
fn a_refused_seal_changes_nothing() {
    let [alice, bob, _] = parties();
    let (sender, to) = (alice.sender(), [bob.peer()]);
    let (mut buffer, mut blocks) = (*MESSAGE, [[1; BLOCK_LEN]; 2]);
    let broken = &mut Tape(&SEED[..31]);
    assert_eq!(sender.seal(to[0], MESSAGE, broken), Err(Error::Randomness));
    assert_eq!(
        sender.seal_multi(&to, MESSAGE, broken),
        Err(Error::Randomness)
    );
    assert_eq!(
        sender.seal_in_place(to[0], &mut buffer, broken),
        Err(Error::Randomness)
    );
    assert_eq!(
        sender.seal_multi_with_seed(&[], MESSAGE, &SEED),
        Err(Error::NoReceivers)
    );
    for (receivers, room, seed, error) in [
        (1, 1, &[][..], Error::Randomness),
        (0, 0, &SEED, Error::NoReceivers),
        (1, 0, &SEED, Error::BlockCount),
        (1, 2, &SEED, Error::BlockCount),
    ] {
        let (to, blocks) = (&to[..receivers], &mut blocks[..room]);
        assert_eq!(
            sender.seal_multi_in_place(to, blocks, &mut buffer, &mut Tape(seed)),
            Err(error)
        );
    }
    assert_eq!((&buffer, blocks), (MESSAGE, [[1; BLOCK_LEN]; 2]));
}
