//! Loss, reordering, forgery, replay and theft of the state.

use crate::support::stored::version_1;
use crate::{INFO, MODES, Parties, allocator, established, flipped, refuses, replaced, send};
use fastrand::Rng;
use skye_crypto::mudh::{self, Protocol, Responder};
use skye_crypto::session::{Error, Session, SessionId};

#[test]
fn any_of_the_initiators_messages_opens_the_session() {
    let rng = &mut Rng::with_seed(1);
    for mode @ (_, one_time) in MODES {
        let mut parties = Parties::new(mode, rng);
        let mut alice = parties.session(rng);
        let sent = [0, 1, 2, 3].map(|n| send(&mut alice, &[n], rng));
        let (mut bob, text) = Session::accept(&mut parties.bob, &sent[2], INFO).unwrap();
        assert_eq!((&text[..], bob.skipped_keys()), (&[2][..], 2));
        assert_eq!(
            (alice.peer(), bob.peer()),
            (parties.bundle.identity(), parties.alice.public_key())
        );

        alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
        let answered = send(&mut alice, b"", rng);
        assert_eq!(parties.refuses_session(&answered), Error::NoHandshake);
        bob.decrypt(&answered).unwrap();
        for n in [3, 0, 1] {
            assert_eq!(SessionId::opened_by(&sent[n]), Ok(Some(bob.id())));
            assert_eq!(bob.decrypt(&sent[n]).unwrap(), [n as u8]);
        }
        if one_time {
            let used = Error::Handshake(mudh::Error::UnknownOneTimePrekey);
            assert_eq!(parties.refuses_session(&sent[2]), used);
        } else {
            // The replay is accepted, but the two sessions never send under one key.
            let (mut twin, _) = Session::accept(&mut parties.bob, &sent[2], INFO).unwrap();
            assert_eq!(twin.id(), bob.id());
            assert_eq!(
                refuses(&mut alice, &send(&mut twin, b"", rng)),
                Error::Decryption
            );
        }
    }
}

#[test]
fn a_change_to_any_byte_of_an_opening_message_consumes_no_prekey() {
    let rng = &mut Rng::with_seed(2);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let message = send(&mut parties.session(rng), b"hello", rng);
    for at in 0..message.len() {
        parties.refuses_session(&flipped(&message, at));
        parties.refuses_session(&message[..at]);
    }
    assert_eq!(
        Session::accept(&mut parties.bob, &message, INFO).unwrap().1,
        b"hello"
    );
}

/// A new turn, a later message of it, a skipped one, and one that still carries the handshake.
#[test]
fn a_changed_cut_or_extended_message_is_refused_on_every_path() {
    let rng = &mut Rng::with_seed(3);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let mut alice = parties.session(rng);
    let (mut bob, _) =
        Session::accept(&mut parties.bob, &send(&mut alice, b"", rng), INFO).unwrap();
    let opening = send(&mut alice, b"hello", rng);
    alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
    let sent = [(); 4].map(|()| send(&mut alice, b"hello", rng));
    for message in [&sent[1], &sent[3], &sent[0], &opening] {
        for at in 0..message.len() {
            refuses(&mut bob, &flipped(message, at));
            refuses(&mut bob, &message[..at]);
        }
        assert_eq!(
            refuses(&mut bob, &[message, &[0][..]].concat()),
            Error::Decryption
        );
        assert_eq!(refuses(&mut alice, message), Error::Decryption, "reflected");
        assert_eq!(
            refuses(&mut established(rng).1, message),
            Error::Decryption,
            "another session"
        );
        assert_eq!(bob.decrypt(message).unwrap(), b"hello");
        assert_eq!(refuses(&mut bob, message), Error::Decryption, "replayed");
    }
}

#[test]
fn messages_of_several_turns_open_once_in_any_order() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..20 {
        let (mut alice, mut bob) = established(rng);
        let mut late = Vec::new();
        for turn in 0..5 {
            let mut sent: Vec<_> = (0..4)
                .map(|n| ([turn, n], send(&mut alice, &[turn, n], rng)))
                .collect();
            let (text, message) = sent.remove(rng.usize(..4));
            assert_eq!(bob.decrypt(&message).unwrap(), text);
            alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
            late.extend(sent);
        }
        rng.shuffle(&mut late);
        for (text, message) in &late {
            assert_eq!(bob.decrypt(message).unwrap(), text);
            assert_eq!(refuses(&mut bob, message), Error::Decryption);
        }
        assert_eq!(bob.skipped_keys(), 0);
    }
}

#[test]
fn a_stolen_state_opens_nothing_read_before_and_nothing_after_a_round_trip() {
    let rng = &mut Rng::with_seed(5);
    let (mut alice, mut bob) = established(rng);
    let [lost, read] = [(); 2].map(|()| send(&mut alice, b"past", rng));
    bob.decrypt(&read).unwrap();
    assert_eq!(
        Session::restore(&bob.save())
            .unwrap()
            .decrypt(&lost)
            .unwrap(),
        b"past"
    );
    bob.forget_skipped_keys();

    let mut thief = Session::restore(&bob.save()).unwrap();
    assert_eq!(
        [&lost, &read].map(|message| refuses(&mut thief, message)),
        [Error::Decryption; 2]
    );
    assert_eq!(
        thief.decrypt(&send(&mut alice, b"now", rng)).unwrap(),
        b"now"
    );
    alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
    let healed = send(&mut alice, b"future", rng);
    assert_eq!(refuses(&mut thief, &healed), Error::Decryption);
    assert_eq!(bob.decrypt(&healed).unwrap(), b"future");
}

#[test]
fn a_stolen_responder_opens_a_first_turn_until_one_of_its_prekeys_is_gone() {
    let rng = &mut Rng::with_seed(7);
    for mode @ (_, one_time) in MODES {
        let mut parties = Parties::new(mode, rng);
        let message = send(&mut parties.session(rng), b"past", rng);
        Session::accept(&mut parties.bob, &message, INFO).unwrap();
        let stolen = |bob: &Responder| {
            let mut copy = Responder::restore(&bob.save()).unwrap();
            Session::accept(&mut copy, &message, INFO).is_ok()
        };
        parties.bob.rotate_from_seed(&[1; 32]);
        assert_eq!(stolen(&parties.bob), !one_time);
        assert!(parties.bob.remove_prekey(parties.bundle.signed_prekey()));
        assert!(!stolen(&parties.bob));
    }
}

#[test]
fn a_thief_reads_the_peers_turn_until_the_peer_hears_a_new_one() {
    let rng = &mut Rng::with_seed(8);
    let (mut alice, mut bob) = established(rng);
    let mut thief = Session::restore(&alice.save()).unwrap();
    let new_turn = send(&mut alice, b"", rng);
    assert_eq!(thief.decrypt(&send(&mut bob, b"x", rng)).unwrap(), b"x");
    bob.decrypt(&new_turn).unwrap();
    let healed = send(&mut bob, b"y", rng);
    assert_eq!(refuses(&mut thief, &healed), Error::Decryption);
    assert_eq!(alice.decrypt(&healed).unwrap(), b"y");
}

#[test]
fn debug_output_is_the_same_whatever_the_secrets() {
    use mudh::hazmat::{KemKeyPair, KeyPair};
    let rng = &mut Rng::with_seed(6);
    let parties = Parties::new((Protocol::PqMudh, true), rng);
    let (key, alice) = (parties.handshake(rng).0, parties.alice.public_key());
    let bob = parties.bundle.identity();
    assert_eq!(format!("{key:?}"), "SharedKey(<redacted>)");
    assert_eq!(
        format!("{:?}", parties.alice),
        format!("Identity(KeyPair(<redacted>, {alice:?}))")
    );
    assert_eq!(
        format!("{:?}", parties.bob),
        format!("Responder {{ identity: {bob:?}, protocol: PqMudh, one_time_prekeys: 1, .. }}"),
    );
    let session = parties.session(rng);
    assert_eq!(
        format!("{session:?}"),
        format!("Session {{ peer: {bob:?}, skipped_keys: 0, .. }}")
    );
    let pair = KemKeyPair::from_seed(&[1; 64]);
    assert_eq!(format!("{pair:?}"), "KemKeyPair(<redacted>)");
    assert!(format!("{:?}", pair.decapsulate(&[0; 1568])).contains("secret: <redacted>"));
    assert!(format!("{:?}", KeyPair::from_secret(&[1; 32])).starts_with("KeyPair(<redacted>, "));
}

/// A cipher that decrypted before it checked the tag would leave the text behind.
#[test]
fn a_bad_tag_frees_no_plaintext() {
    type Open<'a> = &'a mut dyn FnMut(&[u8]) -> Result<Vec<u8>, Error>;
    const TEXT: &[u8] = b"the meeting is moved to thursday";
    let rng = &mut Rng::with_seed(20);
    let mut check = |from: &mut Session, open: Open| {
        let message = send(from, TEXT, rng);
        let forged = flipped(&message, message.len() - 1);
        let refuse = || assert_eq!(open(&forged), Err(Error::Decryption));
        assert!(!allocator::frees(TEXT, refuse));
        assert!(allocator::frees(TEXT, || open(&message)), "the control");
    };

    let rng = &mut Rng::with_seed(21);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    check(&mut parties.session(rng), &mut |message| {
        Ok(Session::accept(&mut parties.bob, message, INFO)?.1)
    });
    // The first message begins a turn, and the second continues it.
    let (mut alice, mut bob) = established(rng);
    for _ in 0..2 {
        check(&mut alice, &mut |message| bob.decrypt(message));
    }
}

/// Version 1 has no checksum, so damage can get past `restore`.
#[test]
fn a_damaged_state_is_refused_or_gives_no_wrong_text() {
    let rng = &mut Rng::with_seed(22);
    let (mut alice, mut bob) = established(rng);
    let late = send(&mut alice, b"text", rng);
    bob.decrypt(&send(&mut alice, b"", rng)).unwrap();
    let same_turn = send(&mut alice, b"text", rng);
    alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
    let (new_turn, saved) = (send(&mut alice, b"text", rng), version_1(&bob.save()));

    let mut outcomes = [0; 3];
    for at in 0..saved.len() {
        // The second puts each counter at its end.
        let ones = &[0xff; 8][..8.min(saved.len() - at)];
        for damaged in [flipped(&saved, at), replaced(&saved, at, ones)] {
            let Ok(mut bob) = Session::restore(&damaged) else {
                outcomes[0] += 1;
                continue;
            };
            let sent = bob.encrypt_from_seed(b"", &[1; 32]);
            assert!(matches!(sent, Ok(_) | Err(Error::ChainExhausted)));
            for message in [&late, &same_turn, &new_turn] {
                let text = bob.decrypt(message);
                outcomes[1 + usize::from(text.is_ok())] += 1;
                assert!(text.is_err() || text.unwrap() == b"text", "byte {at}");
            }
        }
    }
    assert!(!outcomes.contains(&0), "{outcomes:?}");
}
