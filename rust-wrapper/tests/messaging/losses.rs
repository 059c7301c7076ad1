//! Lost, late and repeated messages: what callers are told, and how a session recovers.

use crate::support::stored::version_1;
use crate::{HEADER_2, INDEX, INFO, PREVIOUS, Parties, established_in, flipped, open};
use crate::{refuses, refuses_with, replaced, send};
use fastrand::Rng;
use skye_crypto::mudh::Protocol;
use skye_crypto::session::{Config, Error, Limits, MAX_GAP, Session, Version};

const VERSIONS: [Version; 2] = [Version::V1, Version::V2];
const SMALL: Limits = Limits {
    max_gap: 20,
    max_skipped_keys: 5,
};

fn burst(session: &mut Session, count: u64, rng: &mut Rng) -> Vec<Vec<u8>> {
    (0..count)
        .map(|n| send(session, &n.to_be_bytes(), rng))
        .collect()
}

fn exchange(alice: &mut Session, bob: &mut Session, rng: &mut Rng) {
    assert_eq!(open(bob, &send(alice, b"there", rng)), b"there");
    assert_eq!(open(alice, &send(bob, b"back", rng)), b"back");
}

#[test]
fn a_months_queue_opens_newest_first() {
    let rng = &mut Rng::with_seed(1);
    for version in VERSIONS {
        let (mut alice, mut bob) = established_in(version, rng);
        let queue = burst(&mut alice, MAX_GAP + 1, rng);
        for (n, message) in queue.iter().enumerate().rev() {
            assert_eq!(open(&mut bob, message), (n as u64).to_be_bytes());
        }
        assert_eq!((bob.dropped_keys(), bob.skipped_keys()), (0, 0));
    }
}

#[test]
fn a_repeat_a_dropped_key_and_damage_are_told_apart_in_later_turns_too() {
    let rng = &mut Rng::with_seed(2);
    for version in VERSIONS {
        let (mut alice, mut bob) = established_in(version, rng);
        bob.set_limits(SMALL);
        let sent = burst(&mut alice, 32, rng);
        for (index, dropped) in [(0, 0), (15, 9), (14, 0), (30, 13)] {
            let received = bob.decrypt_with(&sent[index], b"").unwrap();
            assert_eq!(received.dropped_keys, dropped, "{index}");
        }
        open(&mut bob, &sent[31]);
        for _ in 0..3 {
            bob = Session::restore(&bob.save()).unwrap();
            for (message, error) in [
                (&sent[0], Error::Duplicate),
                (&sent[1], Error::KeyDropped),
                (&sent[24], Error::KeyDropped),
                (&sent[30], Error::Duplicate),
                (&flipped(&sent[25], sent[25].len() - 1), Error::Decryption),
            ] {
                assert_eq!(refuses_with(&mut bob, message), error);
                assert_eq!(refuses(&mut bob, message), Error::Decryption);
            }
            exchange(&mut bob, &mut alice, rng);
        }
        let unsent = replaced(&sent[0], INDEX, &32u64.to_be_bytes());
        assert_eq!(refuses_with(&mut bob, &unsent), Error::Decryption);

        assert_eq!(bob.dropped_keys(), 22);
        bob.forget_skipped_keys();
        assert_eq!(bob.dropped_keys(), 27);
        assert_eq!(refuses_with(&mut bob, &sent[25]), Error::KeyDropped);
    }
}

#[test]
fn a_state_of_version_1_calls_nothing_a_duplicate_that_it_may_have_dropped() {
    let rng = &mut Rng::with_seed(3);
    let (mut alice, mut bob) = established_in(Version::V1, rng);
    let sent = burst(&mut alice, 1_003, rng);
    open(&mut bob, &sent[1_001]);
    bob = Session::restore(&version_1(&bob.save())).unwrap();
    assert_eq!(refuses_with(&mut bob, &sent[0]), Error::KeyDropped);
    open(&mut bob, &sent[1_002]);
    assert_eq!(refuses_with(&mut bob, &sent[1_002]), Error::Duplicate);
}

#[test]
fn the_memory_of_turns_is_bounded() {
    let rng = &mut Rng::with_seed(4);
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    let old = send(&mut alice, b"", rng);
    open(&mut bob, &old);
    let sizes = (1..=101).map(|turns| {
        exchange(&mut bob, &mut alice, rng);
        let expected = [Error::Decryption, Error::Duplicate][usize::from(turns < 100)];
        assert_eq!(refuses_with(&mut bob, &old), expected);
        bob.save().len()
    });
    let sizes: Vec<_> = sizes.collect();
    assert_eq!(sizes[99], sizes[100]);
}

#[test]
fn a_turn_whose_end_was_lost_is_followed_by_one_that_opens() {
    let rng = &mut Rng::with_seed(5);
    for version in VERSIONS {
        let (mut alice, mut bob) = established_in(version, rng);
        bob.set_limits(Limits {
            max_skipped_keys: MAX_GAP as usize,
            ..Limits::default()
        });
        open(&mut bob, &send(&mut alice, b"", rng));
        let lost = burst(&mut alice, MAX_GAP + 2, rng);
        assert_eq!(
            refuses_with(&mut bob, lost.last().unwrap()),
            Error::GapTooLarge
        );
        open(&mut alice, &send(&mut bob, b"", rng));
        let received = bob
            .decrypt_with(&send(&mut alice, b"again", rng), b"")
            .unwrap();
        assert_eq!(
            (received.plaintext.unwrap(), received.dropped_keys),
            (b"again".to_vec(), 2)
        );
        assert_eq!(
            refuses_with(&mut bob, lost.last().unwrap()),
            Error::KeyDropped
        );
        open(&mut bob, &lost[MAX_GAP as usize - 1]);
    }
}

#[test]
fn a_turn_that_was_lost_whole_is_taken_up_on_its_voucher() {
    let rng = &mut Rng::with_seed(6);
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    let lost = burst(&mut alice, MAX_GAP + 2, rng);
    let far = lost.last().unwrap();
    assert_eq!(refuses(&mut bob, far), Error::GapTooLarge);
    // The top bit of the ratchet key does not change X25519's output.
    let twin = replaced(far, PREVIOUS - 1, &[far[PREVIOUS - 1] ^ 0x80]);
    for forged in [flipped(far, HEADER_2 - 1), flipped(far, PREVIOUS), twin] {
        assert_eq!(refuses_with(&mut bob, &forged), Error::Decryption);
    }

    assert_eq!(bob.decrypt_with(far, b"").unwrap().plaintext, None);
    assert_eq!(refuses_with(&mut bob, far), Error::GapTooLarge);
    exchange(&mut bob, &mut alice, rng);
    open(&mut bob, &lost[0]);
}

#[test]
fn a_first_turn_that_was_lost_whole_still_starts_the_session() {
    let rng = &mut Rng::with_seed(7);
    let config = Config::new(INFO).with_limits(SMALL);
    for version in VERSIONS {
        let mut parties = Parties::new((Protocol::Mudh, true), rng);
        let mut alice = parties.session_in(version, rng);
        let far = burst(&mut alice, SMALL.max_gap + 2, rng).pop().unwrap();
        let mut accept =
            |message: &[u8]| Session::accept_with(&mut parties.bob, message, b"", &config);
        if version == Version::V1 {
            assert_eq!(accept(&far).unwrap_err(), Error::GapTooLarge);
            continue;
        }
        let forged = flipped(&far, far.len() - 8 - 16 - 1);
        assert_eq!(accept(&forged).unwrap_err(), Error::Decryption);
        let (mut bob, received) = accept(&far).unwrap();
        assert_eq!(
            (received.plaintext, parties.bob.one_time_prekeys().len()),
            (None, 0)
        );
        exchange(&mut bob, &mut alice, rng);
    }
}

/// If the receiver stepped as far as the peer claims, this test would not end.
#[test]
fn a_peer_that_claims_an_endless_turn_costs_no_more_than_the_gap() {
    let rng = &mut Rng::with_seed(8);
    let (alice, mut bob) = established_in(Version::V1, rng);
    bob.set_limits(SMALL);
    let saved = replaced(&version_1(&alice.save()), 130, &[0xff; 8]);
    let message = send(&mut Session::restore(&saved).unwrap(), b"", rng);
    let received = bob.decrypt_with(&message, b"").unwrap();
    assert_eq!(
        (received.dropped_keys, bob.skipped_keys()),
        (u64::MAX - 1 - 5, 5)
    );
}

#[test]
fn limits_hold_from_the_first_message_and_survive_a_restart() {
    let rng = &mut Rng::with_seed(9);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let sent = burst(&mut parties.session_in(Version::V2, rng), 43, rng);
    let config = Config::new(INFO).with_limits(SMALL);
    let (bob, received) = Session::accept_with(&mut parties.bob, &sent[20], b"", &config).unwrap();
    assert_eq!((received.dropped_keys, bob.skipped_keys()), (15, 5));
    let mut bob = Session::restore(&bob.save()).unwrap();
    assert_eq!(refuses_with(&mut bob, &sent[42]), Error::GapTooLarge);

    bob.set_limits(Limits {
        max_gap: 21,
        max_skipped_keys: 0,
    });
    assert_eq!((bob.dropped_keys(), bob.skipped_keys()), (20, 0));
    assert_eq!(bob.decrypt_with(&sent[42], b"").unwrap().dropped_keys, 21);
}

#[test]
fn a_small_gap_against_forgeries_costs_no_genuine_message() {
    let rng = &mut Rng::with_seed(10);
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    alice.set_limits(Limits {
        max_gap: 3,
        ..Limits::default()
    });
    let queued = burst(&mut bob, 50, rng);
    exchange(&mut alice, &mut bob, rng);
    queued
        .iter()
        .for_each(|message| drop(open(&mut alice, message)));
}
