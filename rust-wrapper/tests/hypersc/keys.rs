//! Raw keys.

use crate::{Tape, array, parties};
use fastrand::Rng;
use skye_crypto::hypersc::{Error, KeyError, PublicKey, SecretKey};
use skye_specs::primitives::nist_p256::{P, encode_point, encode_scalar, reduce};

#[test]
fn a_private_key_lies_between_zero_and_the_order() {
    let last = encode_scalar(&-reduce(&[1]));
    for x in [encode_scalar(&reduce(&[1])), last] {
        let key = SecretKey::from_bytes(&x).unwrap();
        assert_eq!(
            key.public_key().as_bytes()[..],
            encode_point(&(P * reduce(&x)))
        );
    }
    let above = |step| {
        let mut x = last;
        x[31] += step;
        x
    };
    for x in [[0; 32], above(1), above(2), [0xff; 32]] {
        assert_eq!(SecretKey::from_bytes(&x).unwrap_err(), KeyError::OutOfRange);
    }
}

#[test]
fn a_key_is_all_64_random_bytes_reduced() {
    for wide in [array(&mut Rng::with_seed(1)), [0xff; 64]] {
        let key = SecretKey::generate(&mut Tape(&wide)).unwrap();
        assert_eq!(*key.as_bytes(), encode_scalar(&reduce(&wide)));
    }
}

#[test]
fn a_broken_generator_gives_no_key() {
    for script in [&[1; 63][..], &[0; 64]] {
        assert_eq!(
            SecretKey::generate(&mut Tape(script)).unwrap_err(),
            Error::Randomness
        );
    }
}

#[test]
fn a_bad_point_gets_its_cause() {
    let point = |first: u8, rest: &[u8]| PublicKey::from_bytes(&[&[first], rest].concat());
    let p =
        hex::decode("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff").unwrap();
    assert!(point(2, &[0; 32]).is_ok());
    assert_eq!(point(2, &p), Err(KeyError::NotOnCurve));
    assert_eq!(
        point(2, &encode_scalar(&reduce(&[1]))),
        Err(KeyError::NotOnCurve)
    );
    assert_eq!(point(4, &[0; 64]), Err(KeyError::NotOnCurve));
    assert_eq!(point(0, &[]), Err(KeyError::Infinity));
    assert_eq!(PublicKey::from_bytes(&[]), Err(KeyError::PointEncoding));
    for (first, len) in [
        (0, 32),
        (2, 31),
        (2, 33),
        (2, 64),
        (4, 32),
        (5, 32),
        (6, 64),
    ] {
        assert_eq!(point(first, &vec![0; len]), Err(KeyError::PointEncoding));
    }
}

#[test]
fn debug_shows_no_secret() {
    let [alice, ..] = parties();
    let public = hex::encode(alice.key.public_key().as_bytes());
    assert_eq!(
        format!("{:?}", alice.key),
        format!("SecretKey {{ x: <redacted>, public: PublicKey({public}) }}")
    );
    let (sender, receiver) = (alice.sender(), alice.receiver());
    assert_eq!(
        format!("{:?}", sender.with_context_key(b"key")),
        format!("{sender:?}")
    );
    assert_eq!(
        format!("{:?}", receiver.with_context_key(b"key")),
        format!("{receiver:?}")
    );
}
