//! HyperSC, to one receiver and to many.

use crate::random::Tape;
use crate::transcript::{Outcome, Transcript, flipped, replaced, seed};
use skye_crypto::hypersc::{Error, Peer, PublicKey, Receiver, SecretKey, Sender};

const NAMES: [&str; 4] = ["alice", "bob", "carol", ""];
const TEXT: &[u8] = b"a message of no round length";

fn keys() -> [SecretKey; 4] {
    NAMES.map(|name| SecretKey::from_bytes(&seed(name)).unwrap())
}

fn peers(keys: &[SecretKey; 4]) -> [Peer<'_>; 4] {
    std::array::from_fn(|i| Peer::new(keys[i].public_key(), NAMES[i].as_bytes()))
}

/// The ends of the range of scalars, on both sides.
fn edges() -> [(&'static str, [u8; 32]); 5] {
    let order = hex::decode("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
    let order: [u8; 32] = order.unwrap().try_into().unwrap();
    let (mut one, mut last) = ([0; 32], order);
    one[31] = 1;
    last[31] -= 1;
    let (zero, ones) = (("0", [0; 32]), ("2^256 - 1", [0xff; 32]));
    [zero, ("1", one), ("q - 1", last), ("q", order), ones]
}

fn raw_keys(t: &mut Transcript) {
    t.section("private keys");
    let public = |key: SecretKey| *key.public_key().as_bytes();
    for (name, bytes) in edges() {
        t.step(name, Outcome::of(SecretKey::from_bytes(&bytes).map(public)));
    }
    let fresh = seed::<64>("generator");
    for (name, tape) in [("bytes", &fresh[..]), ("zeros", &[0; 64]), ("none", &[])] {
        let key = SecretKey::generate(&mut Tape(tape)).map(public);
        t.step(format!("generated from {name}"), Outcome::of(key));
    }
    let read = |bytes: &[u8]| Outcome::of(PublicKey::from_bytes(bytes).map(|key| *key.as_bytes()));
    let key = *keys()[0].public_key().as_bytes();
    t.damage("a public key", &key, read);
    t.each("tag", 256, |tag| read(&replaced(&key, 0, &[tag as u8])));
    t.step("infinity", read(&[0]));
}

fn honest_messages(t: &mut Transcript) {
    let (keys, long) = (keys(), seed::<5000>("text"));
    let [alice, to @ ..] = peers(&keys);
    for (k, ad) in [(0, 0), (32, 0), (0, 32), (1, 300), (300, 1)] {
        t.section(format!("context key of {k}, associated data of {ad}"));
        let (k, ad) = (&long[..k], &long[..ad]);
        let sender = Sender::new(&keys[0], b"alice");
        let sender = sender.with_context_key(k).with_associated_data(ad);
        let receiver = |i: usize| {
            let receiver = Receiver::new(&keys[i + 1], NAMES[i + 1].as_bytes());
            receiver.with_context_key(k).with_associated_data(ad)
        };
        for (i, length) in [0, 1, 96, 97, 1121, 5000].into_iter().enumerate() {
            let (text, seed, last) = (&long[..length], seed(length), i % 3);
            let sealed = sender.seal_with_seed(to[last], text, &seed).unwrap();
            let opened = Outcome::of(receiver(last).open(alice, &sealed));
            t.step(format!("{length} bytes"), opened.with("sealed", sealed));

            let sealed = sender.seal_multi_with_seed(&to[..=last], text, &seed);
            let (blocks, body) = sealed.unwrap();
            for (i, block) in blocks.iter().enumerate() {
                let opened = Outcome::of(receiver(i).open_multi(alice, block, &body));
                let name = format!("{length} bytes, receiver {i} of {}", blocks.len());
                t.step(name, opened.with("block", block).with("body", &body));
            }
        }
    }
}

fn sealing_calls(t: &mut Transcript) {
    let keys = keys();
    let (sender, to) = (Sender::new(&keys[0], b"alice"), peers(&keys));
    for tape in [&seed::<32>("generator")[..], &[]] {
        t.section(format!("sealing with a generator of {} bytes", tape.len()));
        let sealed = sender.seal(to[1], TEXT, &mut Tape(tape));
        t.step("seal", Outcome::of(sealed));
        let mut buffer = TEXT.to_vec();
        let header = sender.seal_in_place(to[1], &mut buffer, &mut Tape(tape));
        t.step("in place", Outcome::of(header).with_state(TEXT, &buffer));
        for (count, room) in [(0, 0), (0, 1), (2, 1), (2, 2), (2, 3)] {
            let (to, mut blocks) = (&to[..count], vec![[0; 96]; room]);
            let sealed = sender.seal_multi(to, TEXT, &mut Tape(tape));
            let sealed = sealed.map(|(blocks, body)| [blocks.concat(), body].concat());
            t.step(format!("to {count}"), Outcome::of(sealed));
            let mut buffer = TEXT.to_vec();
            let sealed = sender.seal_multi_in_place(to, &mut blocks, &mut buffer, &mut Tape(tape));
            let outcome = Outcome::of(sealed).with("blocks", blocks.concat());
            let name = format!("to {count} in place, with room for {room}");
            t.step(name, outcome.with_state(TEXT, &buffer));
        }
    }
}

fn refused_messages(t: &mut Transcript) {
    let keys = keys();
    let [alice, to @ ..] = peers(&keys);
    let sender = Sender::new(&keys[0], b"alice").with_context_key(b"key");
    let sender = sender.with_associated_data(b"data");
    let receiver = |key: usize, id: &'static [u8]| {
        let receiver = Receiver::new(&keys[key], id).with_context_key(b"key");
        receiver.with_associated_data(b"data")
    };
    let bob = receiver(1, b"bob");
    let sealed = sender.seal_with_seed(to[0], TEXT, &seed(1)).unwrap();
    let (blocks, body) = sender.seal_multi_with_seed(&to, TEXT, &seed(2)).unwrap();
    let one = |sealed: &[u8]| Outcome::of(bob.open(alice, sealed));
    let many = |block: &[u8], body: &[u8]| Outcome::of(bob.open_multi(alice, block, body));

    t.damage("a sealed message", &sealed, one);
    t.damage("a block", &blocks[0], |block| many(block, &body));
    t.damage("a body", &body, |body| many(&blocks[0], body));

    t.section("mismatches");
    t.step("another's block", many(&blocks[1], &body));
    t.step("a block as a message", one(&blocks[0]));
    for (field, at) in [("t", 0), ("s", 32)] {
        for (name, edge) in edges() {
            t.step(
                format!("{field} = {name}"),
                one(&replaced(&sealed, at, &edge)),
            );
            let block = replaced(&blocks[0], at, &edge);
            t.step(format!("{field} = {name} in a block"), many(&block, &body));
        }
    }
    let shifted = bob.with_context_key(b"keyd").with_associated_data(b"ata");
    for (name, bob, from) in [
        ("receiver's key", receiver(2, b"bob"), alice),
        ("receiver's name", receiver(1, b"bo"), alice),
        (
            "sender's key",
            bob,
            Peer::new(keys[2].public_key(), b"alice"),
        ),
        ("sender's name", bob, Peer::new(keys[0].public_key(), b"")),
        ("context key", bob.with_context_key(b""), alice),
        ("associated data", bob.with_associated_data(b""), alice),
        ("boundary of the two", shifted, alice),
    ] {
        t.step(name, Outcome::of(bob.open(from, &sealed)));
        let opened = bob.open_multi(from, &blocks[0], &body);
        t.step(format!("{name} in a block"), Outcome::of(opened));
    }

    t.section("the buffer after opening in place");
    let left = |opened: Result<(), Error>, buffer: &[u8]| {
        Outcome::of(opened.map(|()| b"")).with("buffer", buffer)
    };
    for (name, mut sealed, mut body) in [
        ("whole", sealed.clone(), body.clone()),
        ("header", flipped(&sealed, 0), flipped(&body, 0)),
        ("text", flipped(&sealed, 70), flipped(&body, 40)),
    ] {
        let (header, buffer) = sealed.split_first_chunk_mut().unwrap();
        t.step(name, left(bob.open_in_place(alice, header, buffer), buffer));
        let (commitment, buffer) = body.split_first_chunk_mut().unwrap();
        let opened = bob.open_multi_in_place(alice, &blocks[0], commitment, buffer);
        t.step(format!("{name} of a body"), left(opened, buffer));
    }
}

#[test]
fn hypersc_is_as_released() {
    let mut t = Transcript::default();
    raw_keys(&mut t);
    honest_messages(&mut t);
    sealing_calls(&mut t);
    refused_messages(&mut t);
    t.compare("hypersc");
}
