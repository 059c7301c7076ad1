//! Wycheproof's P-256 points, through every entry that takes a public key.

use crate::parties;
use base64ct::{Base64, Encoding};
use skye_crypto::hypersc::{Error, KeyError, Peer, PublicKey, Receiver, SecretKey, Sender};
use wycheproof::TestResult;
use wycheproof::ecdh::{Test, TestName, TestSet};

/// The cases of a set, which has both valid and invalid ones.
fn cases(name: TestName) -> Vec<Test> {
    let groups = TestSet::load(name).unwrap().test_groups;
    let cases: Vec<_> = groups.into_iter().flat_map(|group| group.tests).collect();
    let count = |result| cases.iter().filter(|case| case.result == result).count();
    assert!(count(TestResult::Valid) > 100 && count(TestResult::Invalid) > 10);
    cases
}

/// One element of DER, of under 256 bytes.
fn element(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length = u8::try_from(body.len()).unwrap();
    let long_form: &[u8] = if length < 128 { &[] } else { &[0x81] };
    [&[tag], long_form, &[length], &body].concat()
}

fn pem(label: &str, der: &[u8]) -> String {
    let text = Base64::encode_string(der);
    format!("-----BEGIN {label}-----\n{text}\n-----END {label}-----\n")
}

/// Checks the verdict on a case, and that a key which was read can be sealed to and opened from.
fn check(case: &Test, key: Result<PublicKey, KeyError>, own: &SecretKey) {
    if case.result != TestResult::Acceptable {
        let valid = case.result == TestResult::Valid;
        assert_eq!(key.is_ok(), valid, "{}: {}", case.tc_id, case.comment);
    }
    if let Ok(key) = key {
        assert_eq!(PublicKey::from_pem(key.to_spki_pem()), Ok(key));
        let peer = Peer::new(&key, b"");
        let sealed = Sender::new(own, b"").seal_with_seed(peer, b"", &[0; 32]);
        let reflected = Receiver::new(own, b"").open(peer, &sealed.unwrap());
        assert_eq!(reflected, Err(Error::Open));
    }
}

#[test]
fn a_point_gets_one_verdict_alone_and_in_every_kind_of_file() {
    let [alice, ..] = parties();
    let spki = alice.key.public_key().to_spki_der();
    let (algorithm, curve) = (&spki[2..23], &spki[13..23]);
    let private_files = |point: &[u8]| {
        let (one, x) = (element(2, &[&[1]]), element(4, &[alice.key.as_bytes()]));
        let curve = element(0xa0, &[curve]);
        let stored = element(0xa1, &[&element(3, &[&[0], point])]);
        let sec1 = element(0x30, &[&one, &x, &curve, &stored]);
        let inner = element(4, &[&sec1]);
        let pkcs8 = element(0x30, &[&element(2, &[&[0]]), algorithm, &inner]);
        // PKCS#8's second version has a field of its own for the public key.
        let bare = element(4, &[&element(0x30, &[&one, &x])]);
        let outer = element(0x81, &[&[0], point]);
        let second = element(0x30, &[&one, algorithm, &bare, &outer]);
        [
            ("EC PRIVATE KEY", sec1),
            ("PRIVATE KEY", pkcs8),
            ("PRIVATE KEY", second),
        ]
    };
    let check_private = |point: &[u8], expected| {
        for (label, der) in private_files(point) {
            assert_eq!(SecretKey::from_der(&der).err(), expected);
            assert_eq!(SecretKey::from_pem(pem(label, &der)).err(), expected);
        }
    };
    check_private(alice.key.public_key().as_bytes(), None);

    for case in cases(TestName::EcdhSecp256r1Ecpoint) {
        let key = PublicKey::from_bytes(&case.public_key);
        check(&case, key, &alice.key);
        let der = element(0x30, &[algorithm, &element(3, &[&[0], &case.public_key])]);
        assert_eq!(PublicKey::from_der(&der), key);
        assert_eq!(PublicKey::from_pem(pem("PUBLIC KEY", &der)), key);
        check_private(&case.public_key, key.err().or(Some(KeyError::Mismatch)));
    }
}

#[test]
fn a_public_key_file_gets_one_verdict_as_der_and_as_pem() {
    let [alice, ..] = parties();
    for case in cases(TestName::EcdhSecp256r1) {
        let key = PublicKey::from_der(&case.public_key);
        check(&case, key, &alice.key);
        let from_pem = PublicKey::from_pem(pem("PUBLIC KEY", &case.public_key));
        assert_eq!(from_pem.ok(), key.ok(), "{}", case.tc_id);
    }
}
