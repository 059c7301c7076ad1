//! Version 2: rollbacks, the choice of version, upgrades, associated data and exported keys.

use crate::support::stored::version_1;
use crate::{HEADER_2, INFO, MODES, Parties, established, established_in, flipped, open};
use crate::{refuses_with, replaced, send};
use fastrand::Rng;
use skye_crypto::mudh::{self, Protocol};
use skye_crypto::session::{Config, Error, Session, Version, handshake_in};

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

#[test]
fn a_rollback_exposes_texts_in_version_1_and_only_equality_in_version_2() {
    let rng = &mut Rng::with_seed(1);
    let (first, second) = (
        b"attack at dawn, by the north gate",
        b"attack at dusk, by the south gate",
    );
    let (_, mut upgraded) = established(rng);
    upgraded.upgrade();
    for (bob, header) in [
        (established(rng).1, 50),
        (established_in(Version::V2, rng).1, HEADER_2),
        (upgraded, HEADER_2),
    ] {
        let saved = bob.save();
        let [a, again, b] = [first, first, second]
            .map(|text| send(&mut Session::restore(&saved).unwrap(), text, rng));
        assert_eq!((&a, &a[..header]), (&again, &b[..header]));
        let difference = xor(&a[header..], &b[header..]);
        let is_exposed = difference[..8] == xor(first, second)[..8];
        assert_eq!(is_exposed, bob.version() == Version::V1);
    }
}

#[test]
fn after_a_rollback_the_peer_refuses_the_second_text_and_goes_on() {
    let rng = &mut Rng::with_seed(2);
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    let saved = bob.save();
    open(&mut alice, &send(&mut bob, b"one", rng));
    bob = Session::restore(&saved).unwrap();
    let repeat = send(&mut bob, b"two", rng);
    assert_eq!(refuses_with(&mut alice, &repeat), Error::Duplicate);
    assert_eq!(open(&mut alice, &send(&mut bob, b"three", rng)), b"three");
}

#[test]
fn the_responder_takes_the_initiators_version_and_nobody_can_change_it() {
    let rng = &mut Rng::with_seed(3);
    for mode in MODES {
        let mut parties = Parties::new(mode, rng);
        let message = send(&mut parties.session_in(Version::V2, rng), b"text", rng);
        let voucher = message.len() - 4 - 16 - 16;
        let as_v1 = [&[1, 6], &message[2..voucher], &message[voucher + 16..]].concat();
        let unbound = mudh::Error::BadConfirmation;
        for altered in [as_v1, replaced(&message, 0, &[2, 9])] {
            assert_eq!(parties.refuses_session(&altered), unbound.into());
        }
        let first = handshake_in(&message).unwrap().unwrap();
        assert_eq!(parties.refuses(&first.to_bytes()), unbound);

        let (bob, _) = Session::accept(&mut parties.bob, &message, INFO).unwrap();
        assert_eq!(bob.version(), Version::V2);
    }
}

#[test]
fn a_stored_session_moves_up_at_any_stage_and_its_peer_follows() {
    let rng = &mut Rng::with_seed(4);
    for (stage, who) in (0..8).flat_map(|stage| [(stage, 0), (stage, 1)]) {
        let mut parties = Parties::new((Protocol::Mudh, true), rng);
        let mut alice = parties.session(rng);
        let (bob, _) =
            Session::accept(&mut parties.bob, &send(&mut alice, b"", rng), INFO).unwrap();
        let mut sides = [alice, bob];
        let mut late = Vec::new();
        for step in 0..stage {
            let from = step / 2 % 2;
            late.push((1 - from, send(&mut sides[from], b"late", rng)));
            let message = send(&mut sides[from], b"", rng);
            open(&mut sides[1 - from], &message);
        }
        sides = sides.map(|side| Session::restore(&version_1(&side.save())).unwrap());

        sides[who].upgrade();
        let message = send(&mut sides[who], b"up", rng);
        assert_eq!((message[0], sides[1 - who].version()), (2, Version::V1));
        refuses_with(&mut sides[1 - who], &flipped(&message, message.len() - 1));
        assert_eq!(open(&mut sides[1 - who], &message), b"up");
        let reply = send(&mut sides[1 - who], b"too", rng);
        assert_eq!(
            (reply[0], open(&mut sides[who], &reply)),
            (2, b"too".to_vec())
        );

        for (to, message) in late {
            assert_eq!(open(&mut sides[to], &message), b"late");
        }
        for side in sides.map(|side| Session::restore(&side.save()).unwrap()) {
            assert_eq!(side.version(), Version::V2);
            assert_eq!(side.export_key(b"").unwrap_err(), Error::NoExporter);
        }
    }
}

#[test]
fn an_initiator_can_move_up_before_it_is_accepted() {
    let rng = &mut Rng::with_seed(5);
    let mut parties = Parties::new((Protocol::PqMudh, true), rng);
    let mut alice = parties.session(rng);
    alice.upgrade();
    let message = send(&mut alice, b"text", rng);
    let (bob, text) = Session::accept(&mut parties.bob, &message, INFO).unwrap();
    assert_eq!((bob.id(), bob.version()), (alice.id(), Version::V2));
    assert_eq!(text, b"text");
}

#[test]
fn a_change_to_any_byte_of_a_message_of_version_2_is_refused() {
    let rng = &mut Rng::with_seed(6);
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    let message = send(&mut bob, b"text", rng);
    assert_eq!(message.len(), 4 + 82);
    for at in 0..message.len() {
        refuses_with(&mut alice, &flipped(&message, at));
        refuses_with(&mut alice, &message[..at]);
    }
    assert_eq!(open(&mut alice, &message), b"text");
}

#[test]
fn associated_data_must_match() {
    let rng = &mut Rng::with_seed(7);
    for version in [Version::V1, Version::V2] {
        let mut parties = Parties::new((Protocol::Mudh, true), rng);
        let mut alice = parties.session_in(version, rng);
        let [late, first] = [(); 2].map(|()| {
            alice
                .encrypt_with(b"text", b"room 1", &mut crate::fresh(rng))
                .unwrap()
        });
        let mut accept =
            |ad| Session::accept_with(&mut parties.bob, &first, ad, &Config::new(INFO));
        assert_eq!(accept(b"room 2").unwrap_err(), Error::Decryption);
        let (mut bob, _) = accept(b"room 1").unwrap();
        assert_eq!(refuses_with(&mut bob, &late), Error::Decryption);
        let received = bob.decrypt_with(&late, b"room 1").unwrap();
        assert_eq!(received.plaintext.unwrap(), b"text");
    }
}

#[test]
fn exported_keys_agree_last_and_differ_by_label_and_session() {
    let rng = &mut Rng::with_seed(8);
    let key = |session: &Session, label: &[u8]| *session.export_key(label).unwrap().as_bytes();
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    let before = key(&alice, b"files");
    open(&mut bob, &send(&mut alice, b"", rng));
    assert_eq!(
        key(&Session::restore(&bob.save()).unwrap(), b"files"),
        before
    );
    assert_ne!(key(&bob, b"calls"), before);
    assert_ne!(key(&established_in(Version::V2, rng).0, b"files"), before);
}
