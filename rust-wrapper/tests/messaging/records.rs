//! Two devices that keep a record of each other, and restart between calls.

use crate::support::random::array;
use crate::{INFO, flipped, fresh};
use fastrand::Rng;
use skye_crypto::mudh::{self, Identity, Protocol, Responder};
use skye_crypto::session::{
    Config, Error, Limits, Record, Session, SessionId, Version, handshake_in,
};

struct Device {
    prekeys: Responder,
    record: Record,
    rng: Rng,
}

fn devices(rng: &mut Rng) -> [Device; 2] {
    let identities = [(); 2].map(|()| Identity::from_seed(&array(rng)));
    [0, 1].map(|own| Device {
        prekeys: Responder::from_seed(&identities[own], Protocol::Mudh, &array(rng)),
        record: Record::new(identities[1 - own].public_key()),
        rng: rng.fork(),
    })
}

impl Device {
    fn session_with(&mut self, peer: &Self) -> Session {
        let (identity, bundle) = (self.prekeys.identity(), peer.prekeys.bundle());
        let rng = &mut fresh(&mut self.rng);
        Session::initiate_with(identity, &bundle, Protocol::Mudh, &Config::new(INFO), rng).unwrap()
    }

    fn initiate(&mut self, peer: &Self) {
        let session = self.session_with(peer);
        self.record.add(session).unwrap();
    }

    fn say(&mut self) -> Vec<u8> {
        let rng = &mut fresh(&mut self.rng);
        self.record.encrypt(b"text", b"ad", rng).unwrap()
    }

    fn try_hear(&mut self, message: &[u8]) -> Result<(), Error> {
        let config = &Config::new(INFO);
        let received = self
            .record
            .decrypt(&mut self.prekeys, message, b"ad", config)?;
        assert_eq!(received.plaintext.unwrap(), b"text");
        Ok(())
    }

    #[track_caller]
    fn hear(&mut self, message: &[u8]) {
        self.record = Record::restore(&self.record.save()).unwrap();
        self.try_hear(message).unwrap();
    }

    #[track_caller]
    fn refuses(&mut self, message: &[u8]) -> Error {
        let before = (self.record.save(), self.prekeys.save());
        let error = self.try_hear(message).unwrap_err();
        assert!(before == (self.record.save(), self.prekeys.save()));
        error
    }

    fn current(&self) -> SessionId {
        self.record.current().unwrap().id()
    }

    fn lose_sessions(&mut self) {
        self.record = Record::new(self.record.peer());
    }
}

#[test]
fn a_record_without_a_session_says_so() {
    let [mut alice, mut bob] = devices(&mut Rng::with_seed(1));
    let rng = &mut fresh(&mut alice.rng);
    assert_eq!(alice.record.encrypt(b"", b"", rng), Err(Error::NoSession));
    alice.initiate(&bob);
    bob.hear(&alice.say());
    alice.lose_sessions();
    assert_eq!(alice.refuses(&bob.say()), Error::NoSession);
}

#[test]
fn a_simultaneous_start_settles_even_if_every_message_crosses() {
    let rng = &mut Rng::with_seed(2);
    for burst in (1..4).cycle().take(12) {
        let [mut alice, mut bob] = devices(rng);
        alice.initiate(&bob);
        bob.initiate(&alice);
        for round in 0..5 {
            let crossing: Vec<_> = (0..burst).map(|_| (alice.say(), bob.say())).collect();
            for (to_bob, to_alice) in crossing {
                bob.hear(&to_bob);
                alice.hear(&to_alice);
            }
            assert_eq!(alice.current() == bob.current(), round >= 1, "{round}");
        }
    }
}

#[test]
fn over_a_bad_network_every_message_opens_once_and_the_parties_settle() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..60 {
        let [mut alice, mut bob] = devices(rng);
        alice.initiate(&bob);
        bob.initiate(&alice);
        let (mut sides, mut network, mut starts) = ([alice, bob], Vec::new(), 2);
        for _ in 0..30 {
            let who = rng.usize(..2);
            match rng.u8(..10) {
                0 if starts < 5 => {
                    let [own, peer] = sides.get_disjoint_mut([who, 1 - who]).unwrap();
                    own.initiate(peer);
                    starts += 1;
                }
                1..6 if !network.is_empty() => {
                    let (to, message): (usize, Vec<u8>) =
                        network.swap_remove(rng.usize(..network.len()));
                    sides[to].refuses(&flipped(&message, message.len() - 1));
                    sides[to].hear(&message);
                    assert_eq!(sides[to].refuses(&message), Error::Duplicate);
                }
                _ => network.push((1 - who, sides[who].say())),
            }
        }
        let [alice, bob] = &mut sides;
        for _ in 0..2 {
            bob.hear(&alice.say());
            alice.hear(&bob.say());
        }
        assert_eq!(alice.current(), bob.current());
    }
}

/// The late opening of a session that its initiator has lost must not strand the responder.
#[test]
fn a_dead_session_is_left_again() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..8 {
        let [mut alice, mut bob] = devices(rng);
        alice.initiate(&bob);
        let late = alice.say();
        alice.lose_sessions();
        alice.initiate(&bob);
        bob.hear(&alice.say());
        alice.hear(&bob.say());

        bob.hear(&late);
        bob.hear(&alice.say());
        let _ = alice.try_hear(&bob.say());
        bob.hear(&alice.say());
        alice.hear(&bob.say());
    }
}

#[test]
fn a_replayed_handshake_is_refused_after_its_session_is_gone() {
    let [mut alice, mut bob] = devices(&mut Rng::with_seed(5));
    alice.initiate(&bob);
    let first = alice.say();
    bob.hear(&first);
    for sessions in 2..8 {
        alice.initiate(&bob);
        bob.hear(&alice.say());
        let expected = [Error::Replayed, Error::Duplicate][usize::from(sessions <= 5)];
        assert_eq!(bob.refuses(&first), expected);
    }
    let copy = Session::restore(&alice.record.current().unwrap().save()).unwrap();
    assert_eq!(alice.record.add(copy), Err(Error::Replayed));
}

#[test]
fn a_session_that_was_accepted_elsewhere_can_join_a_record() {
    let [mut alice, mut bob] = devices(&mut Rng::with_seed(6));
    alice.initiate(&bob);
    let first = alice.say();
    let (session, _) =
        Session::accept_with(&mut bob.prekeys, &first, b"ad", &Config::new(INFO)).unwrap();
    bob.record.add(session).unwrap();
    alice.hear(&bob.say());
    (0..6).for_each(|_| bob.initiate(&alice));
    assert_eq!(bob.refuses(&first), Error::Replayed);
}

#[test]
fn the_memory_of_handshakes_is_bounded_and_forgets_only_what_cannot_come_back() {
    let [mut alice, mut bob] = devices(&mut Rng::with_seed(7));
    let mut opening = |bob: &Device| {
        alice.initiate(bob);
        alice.say()
    };
    let first = opening(&bob);
    bob.hear(&first);
    for _ in 1..1_000 {
        let message = opening(&bob);
        bob.try_hear(&message).unwrap();
    }
    let old = *bob.prekeys.bundle().signed_prekey();
    bob.prekeys.rotate_from_seed(&[1; 32]);
    let message = opening(&bob);
    assert_eq!(bob.refuses(&message), Error::TooManyHandshakes);
    assert_eq!(bob.refuses(&first), Error::Replayed);

    bob.prekeys.remove_prekey(&old);
    bob.hear(&message);
    assert_eq!(bob.refuses(&first), mudh::Error::UnknownSignedPrekey.into());
    assert!(bob.record.save().len() < 3_000);
}

#[test]
fn a_changed_identity_is_reported_and_needs_to_be_trusted() {
    let rng = &mut Rng::with_seed(8);
    let ([mut alice, mut bob], [mut newcomer, _]) = (devices(rng), devices(rng));
    alice.initiate(&bob);
    let old = alice.say();
    bob.hear(&old);

    let session = newcomer.session_with(&bob);
    assert_eq!(newcomer.record.add(session), Err(Error::IdentityChanged));
    newcomer.record.trust(bob.prekeys.identity().public_key());
    newcomer.initiate(&bob);
    let message = newcomer.say();
    assert_eq!(bob.refuses(&message), Error::IdentityChanged);
    assert_eq!(
        bob.refuses(&flipped(&message, 101)),
        mudh::Error::BadConfirmation.into()
    );

    bob.record.trust(alice.prekeys.identity().public_key());
    bob.hear(&alice.say());
    bob.record
        .trust(handshake_in(&message).unwrap().unwrap().identity());
    assert!(bob.record.current().is_none());
    bob.hear(&message);
    newcomer.hear(&bob.say());
    assert_eq!(bob.refuses(&old), Error::Replayed);
}

#[test]
fn messages_that_were_held_back_take_no_record_down_to_version_1() {
    let rng = &mut Rng::with_seed(9);
    for accepted in [false, true].repeat(4) {
        let [mut alice, mut bob] = devices(rng);
        let (identity, bundle) = (alice.prekeys.identity(), bob.prekeys.bundle());
        let old = Session::initiate(identity, &bundle, Protocol::Mudh, INFO, &mut fresh(rng));
        alice.record.add(old.unwrap()).unwrap();
        if accepted {
            bob.hear(&alice.say());
        }
        let (old, held_back) = (alice.current(), [alice.say(), alice.say()]);
        bob.initiate(&alice);
        for message in held_back {
            bob.hear(&message);
            assert_eq!(bob.record.current().unwrap().version(), Version::V2);
            bob.say();
        }
        assert_eq!(bob.current(), old);
        alice.hear(&bob.say());
    }
}

#[test]
fn forgotten_and_evicted_sessions_are_accounted_for() {
    let [mut alice, mut bob] = devices(&mut Rng::with_seed(10));
    let mut first = Vec::new();
    for dropped in [0, 0, 0, 0, 0, 2] {
        alice.initiate(&bob);
        [_, _, first] = [(); 3].map(|()| alice.say());
        let received = bob
            .record
            .decrypt(&mut bob.prekeys, &first, b"ad", &Config::new(INFO));
        assert_eq!(received.unwrap().dropped_keys, dropped);
    }
    bob.record.forget_sessions();
    assert!(bob.record.current().is_none());
    assert_eq!(bob.refuses(&first), Error::Replayed);
}

#[test]
fn upgrades_limits_and_forgetting_reach_every_session() {
    let rng = &mut Rng::with_seed(11);
    let [mut alice, mut bob] = devices(rng);
    let sent = [(); 2].map(|()| {
        let (identity, bundle) = (alice.prekeys.identity(), bob.prekeys.bundle());
        let old = Session::initiate(identity, &bundle, Protocol::Mudh, INFO, &mut fresh(rng));
        alice.record.add(old.unwrap()).unwrap();
        let messages = [(); 4].map(|()| alice.say());
        bob.hear(&messages[1]);
        messages
    });
    bob.record.upgrade();
    assert_eq!(bob.say()[0], 2);
    bob.record.forget_skipped_keys();
    bob.record.set_limits(Limits {
        max_gap: 0,
        ..Limits::default()
    });
    for [late, _, _, far] in sent {
        assert_eq!(bob.refuses(&late), Error::KeyDropped);
        assert_eq!(bob.refuses(&far), Error::GapTooLarge);
    }
}
