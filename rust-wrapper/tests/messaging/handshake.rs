//! What the handshake refuses, and the life of its prekeys.

use crate::{INFO, MODES, Parties, array, field, flipped, replaced};
use fastrand::Rng;
use skye_crypto::mudh::hazmat::encapsulate;
use skye_crypto::mudh::{self, Bundle, Error, FirstMessage, Identity, Protocol, Responder};
use skye_specs::mudh::{PQPK_LABEL, key_pair, sign, statement};

#[test]
fn only_a_one_time_prekey_stops_a_replay() {
    let rng = &mut Rng::with_seed(1);
    for mode @ (_, one_time) in MODES {
        let mut parties = Parties::new(mode, rng);
        let ((key, first), (_, rival)) = (parties.handshake(rng), parties.handshake(rng));
        assert_eq!(first.identity(), parties.alice.public_key());
        assert_eq!(
            parties.bob.respond(&first, INFO).unwrap().as_bytes(),
            key.as_bytes()
        );
        assert_eq!(parties.bob.one_time_prekeys().len(), 0);
        parties.bob = Responder::restore(&parties.bob.save()).unwrap();
        if one_time {
            assert_eq!(
                parties.refuses(&first.to_bytes()),
                Error::UnknownOneTimePrekey
            );
            assert_eq!(
                parties.refuses(&rival.to_bytes()),
                Error::UnknownOneTimePrekey
            );
        } else {
            assert_eq!(
                parties.bob.respond(&first, INFO).unwrap().as_bytes(),
                key.as_bytes()
            );
            assert_ne!(
                parties.bob.respond(&rival, INFO).unwrap().as_bytes(),
                key.as_bytes()
            );
        }
    }
}

#[test]
fn a_change_to_any_byte_of_a_first_message_is_refused_and_consumes_nothing() {
    let rng = &mut Rng::with_seed(2);
    for mode in MODES {
        let mut parties = Parties::new(mode, rng);
        let (key, first) = parties.handshake(rng);
        let bytes = first.to_bytes();
        let errors: Vec<_> = (0..bytes.len())
            .map(|at| parties.refuses(&flipped(&bytes, at)))
            .collect();
        assert_eq!(errors[70], Error::UnknownSignedPrekey);
        assert_eq!(errors.last(), Some(&Error::BadConfirmation));
        assert_eq!(
            parties.bob.respond(&first, b"other").unwrap_err(),
            Error::BadConfirmation
        );
        assert_eq!(
            parties.bob.respond(&first, INFO).unwrap().as_bytes(),
            key.as_bytes()
        );
    }
}

#[test]
fn a_change_to_any_byte_of_a_signed_bundle_is_refused() {
    let bundle = Parties::new((Protocol::PqMudh, false), &mut Rng::with_seed(3))
        .bundle
        .to_bytes();
    for at in 0..bundle.len() {
        let bytes = flipped(&bundle, at);
        let error = Bundle::from_bytes(&bytes).unwrap_err();
        if (67..131).contains(&at) || at >= bundle.len() - 64 {
            assert_eq!(error, Error::BadSignature);
        }
    }
}

#[test]
fn a_signature_with_an_unreduced_response_is_refused() {
    let bundle = Parties::new((Protocol::Mudh, false), &mut Rng::with_seed(4))
        .bundle
        .to_bytes();
    let half = |at| u128::from_le_bytes(field(&bundle, at));
    // s + ℓ, where ℓ = 2^252 + this number.
    let (low, carry) = half(99).overflowing_add(27742317777372353535851937790883648493);
    let high = half(115) + (1 << 124) + u128::from(carry);
    let bytes = replaced(
        &bundle,
        99,
        [low, high].map(u128::to_le_bytes).as_flattened(),
    );
    assert_eq!(Bundle::from_bytes(&bytes), Err(Error::BadSignature));
}

#[test]
fn a_well_signed_kem_key_with_an_unreduced_coefficient_is_refused() {
    let secret = [7; 32];
    let bob = Responder::from_seed(&Identity::from_seed(&secret), Protocol::PqMudh, &[8; 32]);
    let bundle = bob.bundle().to_bytes();
    for (coefficient, expected) in [(3328_u16, None), (3329, Some(Error::InvalidKemKey))] {
        let key: [u8; 1568] = field(&replaced(&bundle, 131, &coefficient.to_le_bytes()), 131);
        let signature = sign(&key_pair(&secret), &statement(PQPK_LABEL, &key), &[9; 64]);
        assert_eq!(
            Bundle::from_bytes(&[&bundle[..131], &key, &signature].concat()).err(),
            expected
        );
        assert_eq!(encapsulate(&key, &[0; 32]).err(), expected);
    }
}

#[test]
fn stripping_the_kem_part_downgrades_nobody() {
    let rng = &mut Rng::with_seed(5);
    let mut parties = Parties::new((Protocol::PqMudh, true), rng);
    let stripped =
        Bundle::from_bytes(&replaced(&parties.bundle.to_bytes()[..163], 2, &[1])).unwrap();
    let initiate = |bundle, protocol| {
        mudh::initiate_from_seed(&parties.alice, bundle, protocol, INFO, &[1; 32])
    };
    assert_eq!(
        initiate(&stripped, Protocol::PqMudh).unwrap_err(),
        Error::MissingKem
    );
    assert_eq!(
        initiate(&parties.bundle, Protocol::Mudh).unwrap_err(),
        Error::UnexpectedKem
    );
    let (_, classical) = initiate(&stripped, Protocol::Mudh).unwrap();
    assert_eq!(parties.refuses(&classical.to_bytes()), Error::MissingKem);

    let (_, first) = parties.handshake(rng);
    let mut classical = Parties::new((Protocol::Mudh, true), rng);
    assert_eq!(classical.refuses(&first.to_bytes()), Error::UnexpectedKem);
}

#[test]
fn stripping_the_one_time_prekey_from_a_first_message_is_refused() {
    let rng = &mut Rng::with_seed(6);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let first = replaced(&parties.handshake(rng).1.to_bytes(), 2, &[0]);
    assert_eq!(
        parties.refuses(&[&first[..99], &first[131..]].concat()),
        Error::BadConfirmation
    );
}

#[test]
fn a_previous_signed_prekey_works_until_it_is_removed() {
    let rng = &mut Rng::with_seed(7);
    for protocol in [Protocol::Mudh, Protocol::PqMudh] {
        let mut parties = Parties::new((protocol, false), rng);
        let (old, (key, first)) = (*parties.bundle.signed_prekey(), parties.handshake(rng));
        assert!(
            !parties.bob.remove_prekey(&old),
            "the newest cannot be removed"
        );
        parties.bob.rotate_from_seed(&array(rng));
        parties.bob = Responder::restore(&parties.bob.save()).unwrap();
        assert!(parties.bob.previous_signed_prekeys().eq([&old]));
        assert_eq!(
            parties.bob.respond(&first, INFO).unwrap().as_bytes(),
            key.as_bytes()
        );

        assert!(parties.bob.remove_prekey(&old));
        assert_eq!(
            parties.refuses(&first.to_bytes()),
            Error::UnknownSignedPrekey
        );
        parties.bundle = parties.bob.bundle();
        let (key, first) = parties.handshake(rng);
        assert_eq!(
            parties.bob.respond(&first, INFO).unwrap().as_bytes(),
            key.as_bytes()
        );
    }
}

#[test]
fn using_or_removing_a_one_time_prekey_leaves_the_others() {
    let rng = &mut Rng::with_seed(8);
    let mut parties = Parties::new((Protocol::Mudh, false), rng);
    // A seed given twice by mistake must not let its key be used twice.
    let keys = [1, 2, 3, 2, 4].map(|n| parties.bob.add_one_time_prekey_from_seed(&[n; 32]));
    let firsts: [FirstMessage; 5] = keys.map(|key| {
        parties.bundle = parties.bob.bundle().with_one_time_prekey(key);
        parties.handshake(rng).1
    });
    parties.bob.respond(&firsts[1], INFO).unwrap();
    assert!(parties.bob.remove_prekey(&keys[2]));
    assert!(parties.bob.one_time_prekeys().eq([&keys[0], &keys[4]]));
    for first in &firsts[1..4] {
        assert_eq!(
            parties.refuses(&first.to_bytes()),
            Error::UnknownOneTimePrekey
        );
    }
}
