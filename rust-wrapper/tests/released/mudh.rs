//! MuDH and pqMuDH: identities, prekeys, bundles and first messages.

use crate::random::Tape;
use crate::stored::version_1;
use crate::transcript::{Outcome, Transcript, replaced, seed};
use skye_crypto::mudh::*;

pub const INFO: &[u8] = b"released v1";
pub const PROTOCOLS: [Protocol; 2] = [Protocol::Mudh, Protocol::PqMudh];

pub fn alice() -> Identity {
    Identity::from_seed(&seed("alice"))
}

/// A responder, and its bundles without and with a one-time prekey.
pub fn bob(protocol: Protocol) -> (Responder, [Bundle; 2]) {
    let identity = Identity::from_seed(&seed("bob"));
    let mut bob = Responder::from_seed(&identity, protocol, &seed("signed prekey"));
    let one_time = bob.add_one_time_prekey_from_seed(&seed("one-time prekey"));
    let bundles = [bob.bundle(), bob.bundle().with_one_time_prekey(one_time)];
    (bob, bundles)
}

/// u-coordinates of small order, on the twist, and not reduced.
pub fn odd_keys() -> [(&'static str, [u8; 32]); 7] {
    let small = |low| std::array::from_fn(|i| if i == 0 { low } else { 0 });
    let near_p = |low| {
        let mut u = [0xff; 32];
        (u[0], u[31]) = (low, 0x7f);
        u
    };
    let eight = hex::decode("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800");
    [
        ("0", small(0)),
        ("1", small(1)),
        ("2", small(2)),
        ("order 8", eight.unwrap().try_into().unwrap()),
        ("p - 1", near_p(0xec)),
        ("p", near_p(0xed)),
        ("p + 9", near_p(0xf6)),
    ]
}

/// What `call` does, and what becomes of the responder.
pub fn watch(bob: &mut Responder, call: impl FnOnce(&mut Responder) -> Outcome) -> Outcome {
    let before = version_1(&bob.save());
    call(bob).with_state(&before, &version_1(&bob.save()))
}

/// [`watch`], after which the responder is put back as it was.
pub fn probe(bob: &mut Responder, call: impl FnOnce(&mut Responder) -> Outcome) -> Outcome {
    let before = bob.save();
    let outcome = watch(bob, call);
    if bob.save() != before {
        *bob = Responder::restore(&before).unwrap();
    }
    outcome
}

fn start(bundle: &Bundle, protocol: Protocol) -> Result<(SharedKey, FirstMessage), Error> {
    initiate_from_seed(&alice(), bundle, protocol, INFO, &seed("ephemeral"))
}

fn started(result: Result<(SharedKey, FirstMessage), Error>) -> Outcome {
    result.map_or_else(Outcome::refused, |(key, first)| {
        Outcome::ok(key.as_bytes()).with("first", first.to_bytes())
    })
}

fn respond(bob: &mut Responder, first: &[u8], info: &[u8]) -> Outcome {
    match FirstMessage::from_bytes(first) {
        Ok(first) => Outcome::of(bob.respond(&first, info).map(|key| *key.as_bytes())),
        Err(error) => Outcome::refused(error).noting("unread"),
    }
}

fn identities(t: &mut Transcript) {
    let public = |identity: Identity| *identity.public_key().as_bytes();
    t.damage("a saved identity", &version_1(&alice().save()), |saved| {
        Outcome::of(Identity::restore(saved).map(public))
    });
    t.section("public keys");
    for (name, u) in odd_keys() {
        let key = PublicKey::from_bytes(&u);
        t.step(name, Outcome::of(key.map(|key| *key.as_bytes())));
    }
}

fn generators(t: &mut Transcript, protocol: Protocol) {
    for tape in [&seed::<32>("generator")[..], &[]] {
        t.section(format!("{protocol:?}: a generator of {} bytes", tape.len()));
        let (rng, (mut bob, [bundle, _])) = (|| Tape(tape), bob(protocol));
        let identity = Identity::generate(&mut rng());
        t.step(
            "identity",
            Outcome::of(identity.map(|new| version_1(&new.save()))),
        );
        let responder = Responder::new(&alice(), protocol, &mut rng());
        t.step(
            "responder",
            Outcome::of(responder.map(|new| version_1(&new.save()))),
        );
        let first = initiate(&alice(), &bundle, protocol, b"", &mut rng());
        t.step("initiate", started(first));
        let added = watch(&mut bob, |bob| {
            let key = bob.add_one_time_prekey(&mut rng());
            Outcome::of(key.map(|key| *key.as_bytes()))
        });
        t.step("one-time prekey", added);
        let rotated = watch(&mut bob, |bob| {
            Outcome::of(bob.rotate(&mut rng()).map(|()| bob.bundle().to_bytes()))
        });
        t.step("rotate", rotated);
    }
}

fn damaged_handshakes(t: &mut Transcript, protocol: Protocol, other: Protocol) {
    let (mut bob, bundles) = bob(protocol);
    for (bundle, mode) in bundles.iter().zip(["without", "with"]) {
        let title = format!("{protocol:?} {mode} a one-time prekey");
        let published = bundle.to_bytes();
        let read = |bytes: &[u8]| match Bundle::from_bytes(bytes) {
            Ok(bundle) => started(start(&bundle, protocol)).with("bundle", bundle.to_bytes()),
            Err(error) => Outcome::refused(error),
        };
        t.damage(format!("{title}: a bundle"), &published, read);
        t.step("by the other protocol", started(start(bundle, other)));
        let key_fields = [3, 35]
            .into_iter()
            .chain(bundle.one_time_prekey().map(|_| 131));
        for at in key_fields {
            for (name, u) in odd_keys() {
                t.step(
                    format!("{name} at {at}"),
                    read(&replaced(&published, at, &u)),
                );
            }
        }

        let first = start(bundle, protocol).unwrap().1.to_bytes();
        let mut answer = |first: &[u8]| probe(&mut bob, |bob| respond(bob, first, INFO));
        t.damage(format!("{title}: a first message"), &first, &mut answer);
        for at in [3, 35] {
            for (name, u) in odd_keys() {
                t.step(format!("{name} at {at}"), answer(&replaced(&first, at, &u)));
            }
        }
        t.each("mode", 256, |mode| {
            answer(&replaced(&first, 2, &[mode as u8]))
        });
        t.step(
            "other info",
            probe(&mut bob, |bob| respond(bob, &first, b"")),
        );
        let refused = watch(&mut self::bob(other).0, |bob| respond(bob, &first, INFO));
        t.step("to the other protocol", refused);
    }
}

fn prekeys(t: &mut Transcript, protocol: Protocol) {
    t.section(format!("{protocol:?}: the life of prekeys"));
    let (mut bob, [plain, with_one_time]) = bob(protocol);
    let spare = [1, 2].map(|n| bob.add_one_time_prekey_from_seed(&seed(n)));
    bob.rotate_from_seed(&seed("second"));
    let second = bob.bundle();
    bob.rotate_from_seed(&seed("third"));
    let saved = version_1(&bob.save());
    let newest = spare.map(|key| bob.bundle().with_one_time_prekey(key));
    let bundles = [&plain, &with_one_time, &second, &newest[0], &newest[1]];
    let firsts = bundles.map(|bundle| start(bundle, protocol).unwrap().1.to_bytes());

    let removals = [
        &spare[0],
        &spare[0],
        newest[0].signed_prekey(),
        plain.signed_prekey(),
    ];
    for (round, key) in removals.into_iter().enumerate() {
        let removed = watch(&mut bob, |bob| Outcome::new(bob.remove_prekey(key)));
        t.step(format!("removal {round}"), removed);
        let held = bob.previous_signed_prekeys().chain(bob.one_time_prekeys());
        let held: Vec<_> = held.flat_map(|key| *key.as_bytes()).collect();
        t.step("held", Outcome::ok(held));
        for (number, first) in firsts.iter().enumerate() {
            let answered = watch(&mut bob, |bob| respond(bob, first, INFO));
            t.step(format!("first message {number}"), answered);
        }
    }

    t.damage(
        format!("{protocol:?}: a saved responder"),
        &saved,
        |saved| {
            Responder::restore(saved).map_or_else(Outcome::refused, |bob| {
                Outcome::ok(version_1(&bob.save())).with("bundle", bob.bundle().to_bytes())
            })
        },
    );
}

#[test]
fn mudh_is_as_released() {
    let mut t = Transcript::default();
    identities(&mut t);
    let [classic, pq] = PROTOCOLS;
    for (protocol, other) in [(classic, pq), (pq, classic)] {
        generators(&mut t, protocol);
        damaged_handshakes(&mut t, protocol, other);
        prekeys(&mut t, protocol);
    }
    t.compare("mudh");
}
