//! A key that is refused gets the error that names the cause.

use crate::key_files::{ALL_KEMS, counting_key, fixture};
use crate::support::allocator;
use base64ct::{Base64, Encoding};
use skye_crypto::kemtls::KeyError::*;
use skye_crypto::kemtls::{Error, Kem, KeyError, Pkcs8Form, PrivateKey, PublicKey};

/// As a private key, and as a public one.
fn refusals(file: impl AsRef<[u8]>) -> [Option<KeyError>; 2] {
    [
        PrivateKey::from_pem(&file).err(),
        PublicKey::from_pem(&file).err(),
    ]
}

#[test]
fn other_files_are_named() {
    let of_hypersc = |name| format!("../../hypersc/fixtures/{name}");
    for (name, private, public) in [
        ("refused/encrypted.pem".into(), Encrypted, ExpectedPublicKey),
        ("refused/certificate.pem".into(), Certificate, Certificate),
        (
            "refused/ml-dsa.pem".into(),
            WrongAlgorithm,
            ExpectedPublicKey,
        ),
        ("refused/printout.txt".into(), Printout, Printout),
        (
            of_hypersc("keys/public.pem"),
            ExpectedPrivateKey,
            WrongAlgorithm,
        ),
        (
            of_hypersc("keys/secret-sec1.pem"),
            WrongAlgorithm,
            ExpectedPublicKey,
        ),
        (
            of_hypersc("refused/rsa-pkcs1.pem"),
            WrongAlgorithm,
            ExpectedPublicKey,
        ),
        (
            of_hypersc("refused/parameters.pem"),
            WrongAlgorithm,
            WrongAlgorithm,
        ),
        (
            of_hypersc("refused/encrypted-pkcs8.der"),
            Encrypted,
            Encrypted,
        ),
        (
            of_hypersc("refused/certificate.der"),
            Certificate,
            Certificate,
        ),
        (of_hypersc("refused/request.pem"), Certificate, Certificate),
        (of_hypersc("refused/archive.p12"), Pkcs12, Pkcs12),
    ] {
        assert_eq!(
            refusals(fixture(&name)),
            [Some(private), Some(public)],
            "{name}"
        );
    }
    for name in [
        "openssh",
        "openssh.pub",
        "ssh2.pub",
        "putty.ppk",
        "openpgp.asc",
        "secret.jwk",
        "store.jks",
    ] {
        let file = fixture(&format!("../../hypersc/fixtures/refused/{name}"));
        assert_eq!(refusals(file), [Some(OtherFormat); 2], "{name}");
    }
}

#[test]
fn our_own_keys_in_the_wrong_place_are_named() {
    for kem in ALL_KEMS {
        let key = PrivateKey::from_seed(kem, &[0x9c; 64]);
        let (public, pem) = (key.public_key(), key.to_pkcs8_pem());
        assert_eq!(refusals(&pem), [None, Some(ExpectedPublicKey)]);
        assert_eq!(
            refusals(key.to_pkcs8_der()),
            [None, Some(ExpectedPublicKey)]
        );
        assert_eq!(
            refusals(public.to_spki_pem()),
            [Some(ExpectedPrivateKey), None]
        );
        assert_eq!(
            refusals(public.to_spki_der()),
            [Some(ExpectedPrivateKey), None]
        );
        assert_eq!(refusals(pem.repeat(2))[0], Some(SeveralKeys));
        assert_eq!(refusals(&pem[..pem.len() - 30]), [Some(Pem); 2]);
        assert_eq!(PrivateKey::from_der(pem.as_bytes()).err(), Some(Der));
        for (bytes, error) in [
            (key.seed().unwrap(), BareSeed),
            (
                &key.to_raw(),
                if kem == Kem::XWing { BareSeed } else { BareKey },
            ),
            (public.as_raw(), BareKey),
            (&key.to_bytes(), Stored),
            (&public.to_bytes(), Stored),
        ] {
            for file in [
                bytes.into(),
                hex::encode(bytes).into_bytes(),
                Base64::encode_string(bytes).into(),
            ] {
                assert_eq!(refusals(file), [Some(error); 2]);
            }
        }
    }
    assert_eq!(refusals(""), [Some(NoPemKey); 2]);
}

#[test]
fn a_raw_key_must_fit_its_kem() {
    let key = counting_key(Kem::MlKem768);
    let (private, public) = (key.to_raw(), key.public_key().as_raw());
    for kem in [Kem::MlKem512, Kem::MlKem1024, Kem::XWing] {
        assert_eq!(PrivateKey::from_raw(kem, &private).err(), Some(Length));
        assert_eq!(PublicKey::from_raw(kem, public).err(), Some(Length));
    }
    assert_eq!(
        PrivateKey::from_raw(Kem::XWing, &[1; 64]).err(),
        Some(Length)
    );
    let as_private = |bytes: &[u8]| PrivateKey::from_raw(Kem::MlKem768, bytes).err();
    let as_public = |bytes: &[u8]| PublicKey::from_raw(Kem::MlKem768, bytes).err();
    for len in [0, 32, 63, 65, 1183, 1185, 2399, 2401] {
        assert_eq!(
            [as_private(&vec![1; len]), as_public(&vec![1; len])],
            [Some(Length); 2]
        );
    }
    assert_eq!(as_private(public), Some(ExpectedPrivateKey));
    assert_eq!(as_public(&private), Some(ExpectedPublicKey));
    assert_eq!(
        as_private(&[&[0xff; 2], &private[2..]].concat()),
        Some(OutOfRange)
    );
    assert_eq!(
        as_public(&[&[0xff; 2], &public[2..]].concat()),
        Some(OutOfRange)
    );
}

#[test]
fn damage_to_any_byte_that_can_be_checked_is_found() {
    let key = counting_key(Kem::MlKem512);
    let expanded = key.to_pkcs8_der_as(Pkcs8Form::Expanded).unwrap();
    let pair = fixture("openssl/512-oqskeypair.der");
    // Only a seed vouches for `z`.
    let z = expanded.len() - 32..expanded.len();
    for (der, unchecked) in [
        (&*key.to_pkcs8_der(), 0..0),
        (&expanded, z.clone()),
        (&pair, z),
    ] {
        // Every byte of the outer fields, and then every seventh.
        for at in (0..der.len()).filter(|at| *at < 100 || at % 7 == 0) {
            let mut damaged = der.clone();
            damaged[at] ^= 1 << (at % 8);
            let error = PrivateKey::from_der(&damaged).err();
            assert_eq!(error.is_none(), unchecked.contains(&at), "{at}");
            assert!(at < 100 || matches!(error, None | Some(Mismatch | OutOfRange)));
            assert_eq!(PrivateKey::from_der(&der[..at]).err(), Some(Der));
        }
        assert_eq!(
            PrivateKey::from_der(&[der, &[0][..]].concat()).err(),
            Some(Der)
        );
    }
}

/// A field of DER.
fn field(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let value = parts.concat();
    let length = match u16::try_from(value.len()).unwrap().to_be_bytes() {
        [0, low @ ..0x80] => vec![low],
        [0, low] => vec![0x81, low],
        [high, low] => vec![0x82, high, low],
    };
    [vec![tag], length, value].concat()
}

#[test]
fn pkcs8_has_no_parameters_and_only_its_own_public_key() {
    let key = counting_key(Kem::MlKem512);
    let oid = field(6, &[&[0x60, 0x86, 0x48, 1, 0x65, 3, 4, 4, 1]]);
    let seed = field(0x80, &[key.seed().unwrap()]);
    let read = |version: u8, parameters: &[u8], private: &[u8], rest: &[u8]| {
        let algorithm = field(0x30, &[&oid, parameters]);
        let der = field(
            0x30,
            &[&[2, 1, version], &algorithm, &field(4, &[private]), rest],
        );
        PrivateKey::from_der(&der).err()
    };
    let public = |key: &PrivateKey| field(0x81, &[&[0], key.public_key().as_raw()]);
    assert_eq!(read(0, &[], &seed, &[]), None);
    assert_eq!(read(0, &[5, 0], &seed, &[]), Some(Der));
    assert_eq!(read(1, &[], &seed, &public(&key)), None);
    let other = PrivateKey::from_seed(Kem::MlKem512, &[1; 64]);
    assert_eq!(read(1, &[], &seed, &public(&other)), Some(Mismatch));
    assert_eq!(read(0, &[], &field(0x80, &[&[1; 32]]), &[]), Some(Length));
    let lone_seed = field(0x30, &[&field(4, &[key.seed().unwrap()])]);
    assert_eq!(read(0, &[], &lone_seed, &[]), Some(Der));
}

#[test]
fn more_than_a_mebibyte_is_refused_without_a_copy() {
    let mut file = counting_key(Kem::XWing).to_pkcs8_pem().as_bytes().to_vec();
    file.resize(1 << 20, b'\n');
    assert_eq!(refusals(&file)[0], None);
    file.push(b'\n');
    let allocations = allocator::allocations(|| {
        assert_eq!(refusals(&file), [Some(TooLong); 2]);
        assert_eq!(PrivateKey::from_der(&file).err(), Some(TooLong));
        assert_eq!(PublicKey::from_der(&file).err(), Some(TooLong));
        assert_eq!(PrivateKey::from_bytes(&file).err(), Some(Error::InvalidKey));
    });
    assert_eq!(allocations, 0);
}
