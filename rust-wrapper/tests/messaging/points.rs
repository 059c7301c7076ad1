//! Wycheproof's X25519 points, through every entry that takes a public key.

use crate::support::stored::resealed;
use crate::{INFO, Parties, RATCHET_KEY, SAVED_PEER, SAVED_ROOT, SAVED_THEIRS};
use crate::{established, field, refuses, replaced, send, terms};
use curve25519_dalek::MontgomeryPoint;
use fastrand::Rng;
use skye_crypto::mudh::hazmat::{self, KeyPair};
use skye_crypto::mudh::{Bundle, Error, FormatError, Protocol, PublicKey};
use skye_crypto::session::{self, Session};
use skye_specs::primitives::curve25519::x25519_base;
use skye_specs::primitives::hkdf;
use std::collections::BTreeSet;
use wycheproof::xdh::{Test, TestFlag, TestName, TestSet};

fn cases() -> Vec<Test> {
    let groups = TestSet::load(TestName::X25519).unwrap().test_groups;
    groups.into_iter().flat_map(|group| group.tests).collect()
}

/// The verdict by curve25519-dalek's own map, which must fit Wycheproof's flags.
fn verdict(case: &Test) -> Option<Error> {
    let u: [u8; 32] = field(&case.public_key, 0);
    // 2^255 − 19 is ed ff … ff 7f.
    let prime = [0x7f].into_iter().chain([0xff; 30]).chain([0xed]);
    let error = match MontgomeryPoint(u).to_edwards(0) {
        _ if u.into_iter().rev().ge(prime) => Some(Error::NonCanonicalKey),
        None => Some(Error::TwistKey),
        Some(point) => point.is_small_order().then_some(Error::SmallOrderKey),
    };
    let bad = [
        TestFlag::Twist,
        TestFlag::NonCanonicalPublic,
        TestFlag::ZeroSharedSecret,
    ];
    assert!(
        error.is_some() || !bad.iter().any(|flag| case.flags.contains(flag)),
        "{}",
        case.tc_id
    );
    assert!(
        error.is_none() || case.result != wycheproof::TestResult::Valid,
        "{}",
        case.tc_id
    );
    error
}

#[test]
fn the_handshake_refuses_exactly_the_bad_points() {
    let rng = &mut Rng::with_seed(1);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let (bundle, first) = (
        parties.bundle.to_bytes(),
        parties.handshake(rng).1.to_bytes(),
    );
    let mut alice = parties.session(rng);
    let (opening, saved) = (send(&mut alice, b"", rng), alice.save());
    let mut verdicts = BTreeSet::new();
    for case in cases() {
        let (key, bad) = (field(&case.public_key, 0), verdict(&case));
        verdicts.insert(format!("{bad:?}"));
        assert_eq!(PublicKey::from_bytes(&key).err(), bad);
        for (at, otherwise) in [
            (3, Some(Error::BadSignature)),
            (35, Some(Error::BadSignature)),
            (131, None),
        ] {
            assert_eq!(
                Bundle::from_bytes(&replaced(&bundle, at, &key)).err(),
                bad.or(otherwise)
            );
        }
        for at in [3, 35] {
            let expected = bad.unwrap_or(Error::BadConfirmation);
            assert_eq!(parties.refuses(&replaced(&first, at, &key)), expected);
            let message = replaced(&opening, 2 + at, &key);
            assert_eq!(
                parties.refuses_session(&message),
                session::Error::Handshake(expected)
            );
        }
        assert_eq!(
            parties.refuses(&replaced(&first, 67, &key)),
            Error::UnknownSignedPrekey
        );
        assert_eq!(
            parties.refuses(&replaced(&first, 99, &key)),
            Error::UnknownOneTimePrekey
        );
        let invalid = bad.map(|_| session::Error::Format(FormatError::InvalidField));
        assert_eq!(
            Session::restore(&resealed(&replaced(&saved, SAVED_PEER, &key))).err(),
            invalid
        );
    }
    assert_eq!(verdicts.len(), 4, "{verdicts:?}");
}

/// Many of them have a small-order part, which the factor 8 must remove.
#[test]
fn the_points_that_pass_give_the_key_of_the_sum_term_by_term() {
    let (other, pair) = ([1; 32], KeyPair::from_secret(&[1; 32]));
    for case in cases().iter().filter(|case| verdict(case).is_none()) {
        let (u, secret) = (field(&case.public_key, 0), field(&case.private_key, 0));
        let (key, own) = (
            PublicKey::from_bytes(&u).unwrap(),
            KeyPair::from_secret(&secret),
        );
        let [ik, second] = [other, secret].map(|secret| x25519_base(&secret));
        assert_eq!(*own.public_key().as_bytes(), second);
        let expected = |keys: &[_], pairs: &[_]| terms::agreement(keys, pairs, None, INFO).key.0;

        let (found, _) = hazmat::initiate(&pair, &own, &key, &key, Some(&key), None, INFO).unwrap();
        let pairs = [other, secret, secret, secret].map(|secret| (secret, u));
        assert_eq!(*found.as_bytes(), expected(&[ik, u, second, u, u], &pairs));

        let (found, _) = hazmat::respond(&pair, &own, None, &key, &key, None, INFO).unwrap();
        let pairs = [secret, other, secret].map(|secret| (secret, u));
        assert_eq!(*found.as_bytes(), expected(&[u, ik, u, second], &pairs));
    }
}

#[test]
fn the_root_step_takes_wycheproofs_secret_and_refuses_zero() {
    let rng = &mut Rng::with_seed(2);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let opening = send(&mut parties.session(rng), b"", rng);
    let (mut alice, mut bob) = established(rng);
    let (saved, message) = (alice.save(), send(&mut alice, b"", rng));
    let mut zeros = 0;
    for case in cases() {
        let (key, secret) = (&case.public_key[..], field(&case.private_key, 0));
        let state = resealed(&replaced(&saved, SAVED_THEIRS, key));
        let mut sender = Session::restore(&state).unwrap();
        let sent = sender.encrypt_from_seed(b"", &secret);
        let expected = if case.shared_secret[..] == [0; 32] {
            zeros += 1;
            assert_eq!(sent, Err(session::Error::SmallOrderKey));
            assert!(*sender.save() == state);
            session::Error::SmallOrderKey
        } else {
            let rk = &state[SAVED_ROOT..][..32];
            let next =
                hkdf::derive::<32>(rk, &[&case.shared_secret], &[b"skye-crypto ratchet v1"]).0;
            assert_eq!(sender.save()[SAVED_ROOT..][..32], next);
            session::Error::Decryption
        };
        assert_eq!(
            refuses(&mut bob, &replaced(&message, RATCHET_KEY, key)),
            expected
        );
        assert_eq!(
            parties.refuses_session(&replaced(&opening, opening.len() - 64, key)),
            expected
        );
    }
    assert!(zeros >= 14, "{zeros}");
}
