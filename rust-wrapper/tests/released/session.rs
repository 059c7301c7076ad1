//! Sessions, with the saved state after every call.

use crate::mudh::{self, INFO, PROTOCOLS, alice, bob, odd_keys};
use crate::random::Tape;
use crate::stored::version_1;
use crate::transcript::{Outcome, Transcript, flipped, replaced, seed};
use skye_crypto::mudh::{Bundle, Protocol, Responder};
use skye_crypto::session::{MAX_GAP, Session, SessionId};

/// How far from its end the header of a message with [`TEXT`] has its ratchet key and its counters.
const RATCHET_KEY: usize = 32 + PREVIOUS;
const PREVIOUS: usize = 8 + INDEX;
const INDEX: usize = 8 + TEXT.len() + 16;
const TEXT: &[u8] = b"text";

/// Where fields of a saved session start. The two indices need both chains to be present.
const SAVED_THEIRS: usize = 98;
const SAVED_SENDING_INDEX: usize = 203;
const SAVED_RECEIVING_INDEX: usize = 244;

fn with_field(message: &[u8], from_end: usize, value: &[u8]) -> Vec<u8> {
    replaced(message, message.len() - from_end, value)
}

fn start(bundle: &Bundle, protocol: Protocol) -> Session {
    Session::initiate_from_seed(&alice(), bundle, protocol, INFO, &seed("ephemeral")).unwrap()
}

/// `count` messages. `turn` names the ratchet key, if they begin a turn.
fn send(session: &mut Session, turn: &str, count: usize) -> Vec<Vec<u8>> {
    let seed = seed(turn);
    let message = |_| session.encrypt_from_seed(TEXT, &seed).unwrap();
    (0..count).map(message).collect()
}

fn watch(session: &mut Session, call: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
    let before = version_1(&session.save());
    let outcome = call(session).with_state(&before, &version_1(&session.save()));
    outcome.noting(format!("{} skipped", session.skipped_keys()))
}

fn encrypt(session: &mut Session, tape: &[u8]) -> Outcome {
    watch(session, |it| Outcome::of(it.encrypt(TEXT, &mut Tape(tape))))
}

fn decrypt(session: &mut Session, message: &[u8]) -> Outcome {
    watch(session, |it| Outcome::of(it.decrypt(message)))
}

/// [`decrypt`], after which no more keys are kept than the release would keep.
fn decrypt_and_trim(session: &mut Session, message: &[u8]) -> Outcome {
    watch(session, |it| {
        let outcome = Outcome::of(it.decrypt(message));
        *it = Session::restore(&version_1(&it.save())).unwrap();
        outcome
    })
}

fn copy(session: &Session) -> Session {
    Session::restore(&session.save()).unwrap()
}

fn accept(bob: &mut Responder, message: &[u8], info: &[u8]) -> Outcome {
    Session::accept(bob, message, info).map_or_else(Outcome::refused, |(session, text)| {
        let outcome = Outcome::ok(text).with("session", version_1(&session.save()));
        let outcome = outcome.with("id", session.id().as_bytes());
        outcome.with("peer", session.peer().as_bytes())
    })
}

/// Alice and Bob after her first message.
fn opened(protocol: Protocol) -> [Session; 2] {
    let (mut responder, [_, bundle]) = bob(protocol);
    let mut alice = start(&bundle, protocol);
    let first = &send(&mut alice, "alice 0", 1)[0];
    let (bob, _) = Session::accept(&mut responder, first, INFO).unwrap();
    [alice, bob]
}

/// Alice and Bob after a message each way. Her next message begins a turn, and his continues one.
fn answered() -> [Session; 2] {
    let [mut alice, mut bob] = opened(Protocol::Mudh);
    alice.decrypt(&send(&mut bob, "bob 0", 1)[0]).unwrap();
    [alice, bob]
}

fn openings(t: &mut Transcript, protocol: Protocol) {
    let (mut bob, bundles) = bob(protocol);
    t.section(format!("{protocol:?}: initiating"));
    let fresh = seed::<32>("generator");
    for own in PROTOCOLS {
        for tape in [&fresh[..], &[]] {
            let session = Session::initiate(&alice(), &bundles[1], own, INFO, &mut Tape(tape));
            let name = format!("as {own:?}, with a generator of {} bytes", tape.len());
            t.step(
                name,
                Outcome::of(session.map(|session| version_1(&session.save()))),
            );
        }
    }

    let messages = bundles.map(|bundle| send(&mut start(&bundle, protocol), "alice 0", 3));
    let message = &messages[1][1];
    let mut answer = |message: &[u8]| mudh::probe(&mut bob, |bob| accept(bob, message, INFO));
    t.damage(format!("{protocol:?}: accepting"), message, &mut answer);
    for (name, u) in odd_keys() {
        let message = with_field(message, RATCHET_KEY, &u);
        t.step(format!("ratchet key {name}"), answer(&message));
    }
    let plain = send(&mut answered()[0], "alice 1", 1).remove(0);
    t.step("no handshake", answer(&plain));
    t.step(
        "other info",
        mudh::watch(&mut bob, |bob| accept(bob, message, b"")),
    );
    for (messages, mode) in messages.iter().zip(["without", "with"]) {
        for index in [2, 2, 0] {
            let outcome = mudh::watch(&mut bob, |bob| accept(bob, &messages[index], INFO));
            t.step(format!("message {index} {mode} a one-time prekey"), outcome);
        }
    }

    let name = |message: &[u8]| match SessionId::opened_by(message) {
        Ok(None) => Outcome::new("none"),
        id => Outcome::of(id.map(|id| *id.unwrap().as_bytes())),
    };
    t.damage(format!("{protocol:?}: naming a session"), message, name);
    t.step("no handshake", name(&plain));
}

/// A conversation over a network that loses, delays, repeats, reflects and alters messages.
fn bad_network(t: &mut Transcript, protocol: Protocol) {
    t.section(format!("{protocol:?}: a bad network"));
    let mut sides = opened(protocol);
    // For each side, what is on the way to it, and all that was ever sent to it.
    let mut pending: [Vec<usize>; 2] = Default::default();
    let mut sent: [Vec<Vec<u8>>; 2] = Default::default();
    for step in 0..300 {
        let label = format!("{protocol:?} {step}");
        let [who, action, pick, place] = seed(&label).map(usize::from);
        let (own, peer) = (who % 2, 1 - who % 2);
        let (session, who) = (&mut sides[own], ["alice", "bob"][own]);
        let waiting = pending[own].len();
        let (what, outcome) = match action % 16 {
            0..=5 if waiting > 0 => {
                let number = pending[own].remove(pick % waiting);
                let outcome = decrypt(session, &sent[own][number]);
                (format!("gets {number}"), outcome)
            }
            6 if waiting > 0 => {
                let number = pending[own].remove(pick % waiting);
                let message = &sent[own][number];
                let forged = flipped(message, message.len() - 1 - place % 66);
                (format!("gets {number} altered"), decrypt(session, &forged))
            }
            7 | 8 if !sent[own].is_empty() => {
                let number = pick % sent[own].len();
                let outcome = decrypt(session, &sent[own][number]);
                (format!("gets a copy of {number}"), outcome)
            }
            9 if !sent[peer].is_empty() => {
                let outcome = decrypt(session, sent[peer].last().unwrap());
                ("gets an echo".into(), outcome)
            }
            10 if pick < 64 => {
                let outcome = watch(session, |session| {
                    session.forget_skipped_keys();
                    Outcome::new("ok")
                });
                ("forgets".into(), outcome)
            }
            10 => {
                *session = copy(session);
                (
                    "is restored".into(),
                    Outcome::ok(version_1(&session.save())),
                )
            }
            _ => {
                let (number, text) = (sent[peer].len(), &seed::<40>(step)[..pick % 41]);
                let outcome = watch(session, |session| {
                    let message = session.encrypt_from_seed(text, &seed(format!("{label} key")));
                    sent[peer].push(message.unwrap());
                    Outcome::ok(&sent[peer][number])
                });
                pending[peer].push(number);
                (format!("sends {number}"), outcome)
            }
        };
        t.step(format!("{who} {what}"), outcome);
    }
}

/// Each way in which a message can reach a session, damaged.
fn damaged_messages(t: &mut Transcript) {
    let [mut alice, mut bob] = opened(Protocol::Mudh);
    let opening = send(&mut alice, "", 4);
    bob.decrypt(&opening[1]).unwrap();
    let reply = send(&mut bob, "bob 0", 2);
    let (unanswered, before_turn) = (copy(&alice), copy(&bob));
    alice.decrypt(&reply[1]).unwrap();
    let turn = send(&mut alice, "alice 1", 5);
    bob.decrypt(&turn[1]).unwrap();
    for (title, session, message) in [
        ("a later opening message", &before_turn, &opening[2]),
        ("the first reply", &unanswered, &reply[1]),
        ("a new turn", &before_turn, &turn[1]),
        ("the next message", &bob, &turn[2]),
        ("a message after a gap", &bob, &turn[4]),
        ("a late message", &bob, &turn[0]),
        ("a late message of an earlier turn", &alice, &reply[0]),
        ("a repeat", &bob, &turn[1]),
    ] {
        let attempt = |message: &[u8]| decrypt(&mut copy(session), message);
        t.damage(title, message, attempt);
        t.each("odd ratchet key", odd_keys().len(), |i| {
            attempt(&with_field(message, RATCHET_KEY, &odd_keys()[i].1))
        });
        let counts = [MAX_GAP, MAX_GAP + 1, MAX_GAP + 5, u64::MAX].map(u64::to_be_bytes);
        for (name, field) in [("large previous", PREVIOUS), ("large index", INDEX)] {
            t.each(name, counts.len(), |i| {
                attempt(&with_field(message, field, &counts[i]))
            });
        }
    }

    for (title, session, message) in [
        ("an unanswered", &unanswered, &reply[1]),
        ("a speaker's", &before_turn, &turn[1]),
        ("a listener's", &bob, &turn[0]),
    ] {
        t.damage(
            format!("{title} saved session"),
            &version_1(&session.save()),
            |saved| {
                Session::restore(saved).map_or_else(Outcome::refused, |mut session| {
                    let outcome = Outcome::of(session.decrypt(message)).noting("restored");
                    let next = session.encrypt_from_seed(TEXT, &seed("next")).unwrap();
                    outcome
                        .with("next", next)
                        .with("state", version_1(&session.save()))
                })
            },
        );
    }
}

fn gaps(t: &mut Transcript) {
    let (gap, kept) = (MAX_GAP as usize, 1_000);
    t.section(format!("gaps of {gap}, with {kept} keys kept"));
    let (mut responder, [_, bundle]) = bob(Protocol::Mudh);
    let opening = send(&mut start(&bundle, Protocol::Mudh), "alice 0", gap + 2);
    for index in [gap + 1, gap] {
        let outcome = mudh::watch(&mut responder, |bob| accept(bob, &opening[index], INFO));
        t.step(format!("accepting {index}"), outcome);
    }

    let [mut alice, mut bob] = answered();
    let long = send(&mut alice, "alice 1", 2 * gap + 3);
    let mut listener = copy(&bob);
    let oldest = gap - kept;
    let (first, second) = (
        [gap + 1, gap, oldest - 1, oldest, oldest],
        [2 * gap + 2, 2 * gap + 1],
    );
    for index in [&first[..], &second, &[gap - 1, 2 * gap + 2]].concat() {
        t.step(
            format!("message {index}"),
            decrypt_and_trim(&mut listener, &long[index]),
        );
    }
    let saved = version_1(&listener.save());
    let (count_at, entry) = (saved.len() - 8 - kept * 84, &saved[saved.len() - 84..]);
    let overfull = replaced(&saved, count_at, &(kept as u64 + 1).to_be_bytes());
    for (name, saved) in [("full", &saved), ("overfull", &[&overfull, entry].concat())] {
        let restored = Session::restore(saved).map(|session| version_1(&session.save()));
        t.step(format!("restoring when {name}"), Outcome::of(restored));
    }

    // Bob answers, and Alice's next turn then tells him how long the last one was.
    decrypt_and_trim(&mut bob, &long[gap]);
    alice.decrypt(&send(&mut bob, "bob 1", 1)[0]).unwrap();
    let next = send(&mut alice, "alice 2", 3);
    for (name, message) in [
        ("the next turn, too far", &next[2]),
        ("one more of the last turn", &long[gap + 1]),
        ("the next turn, just too far", &next[2]),
        ("another of the last turn", &long[gap + 2]),
        ("the next turn, at the limit", &next[2]),
        ("a key that was pushed out", &long[2 * gap + 4 - kept]),
        ("the oldest key", &long[2 * gap + 5 - kept]),
        ("the newest key", &next[1]),
    ] {
        t.step(name, decrypt_and_trim(&mut bob, message));
    }
}

fn refused_sending(t: &mut Transcript) {
    let ([mut alice, bob], fresh) = (answered(), seed::<32>("generator"));
    let edited = |session: &Session, at, value: &[u8]| {
        Session::restore(&replaced(&version_1(&session.save()), at, value)).unwrap()
    };
    t.section("beginning a turn");
    let mut damaged = edited(&alice, SAVED_THEIRS, &[0; 32]);
    t.step("to a key of small order", encrypt(&mut damaged, &fresh));
    t.step("without randomness", encrypt(&mut alice, &[]));
    t.step("with it", encrypt(&mut alice, &fresh));
    t.step("going on without it", encrypt(&mut alice, &[]));

    t.section("the end of a chain");
    let index = (u64::MAX - 1).to_be_bytes();
    let mut bob = edited(&bob, SAVED_SENDING_INDEX, &index);
    let mut alice = edited(&alice, SAVED_RECEIVING_INDEX, &index);
    let last = send(&mut copy(&bob), "", 1).remove(0);
    let beyond = with_field(&last, INDEX, &[0xff; 8]);
    for _ in 0..2 {
        t.step("sending", encrypt(&mut bob, &[]));
        t.step("beyond the last message", decrypt(&mut alice, &beyond));
        t.step("the last message", decrypt(&mut alice, &last));
    }
}

#[test]
fn sessions_are_as_released() {
    let mut t = Transcript::default();
    for protocol in PROTOCOLS {
        openings(&mut t, protocol);
        bad_network(&mut t, protocol);
    }
    damaged_messages(&mut t);
    gaps(&mut t);
    refused_sending(&mut t);
    t.compare("session");
}
