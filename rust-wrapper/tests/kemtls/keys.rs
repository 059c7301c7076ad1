//! Stored keys, randomness, and what `Debug` shows.

use crate::key_files::{ALL_KEMS, counting_key, fixture, without_seed};
use crate::setup::*;
use crate::support::random::Tape;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::parameters;
use skye_specs::primitives::hash::sha256;
use skye_specs::primitives::ml_kem::DecapsulationKey;

/// Version 1 of the stored form: a private and a public key for each KEM. These must go on opening.
fn fixtures() -> Vec<(Vec<u8>, Vec<u8>)> {
    let lines = include_str!("fixtures/keys-v1.hex").lines();
    let keys: Vec<_> = lines.map(|line| hex::decode(line).unwrap()).collect();
    assert_eq!(keys.len(), 6);
    let pair = |pair: &[Vec<u8>]| (pair[0].clone(), pair[1].clone());
    keys.chunks(2).map(pair).collect()
}

#[test]
fn version_1_keys_open_and_are_written_back_unchanged() {
    for ((private, public), kem) in fixtures().into_iter().zip(KEMS) {
        let private_key = PrivateKey::from_bytes(&private).unwrap();
        let public_key = PublicKey::from_bytes(&public).unwrap();
        assert_eq!(
            (private_key.public_key(), public_key.kem()),
            (&public_key, kem)
        );
        assert_eq!(*private_key.to_bytes(), private);
        assert_eq!(public_key.to_bytes(), public);
        let expected =
            DecapsulationKey::from_seed(parameters(kem), private[10..74].try_into().unwrap());
        assert_eq!(
            *public_key.fingerprint(),
            sha256(&[&expected.public_bytes()])
        );

        let mut client = Connection::client_from_seed(&ClientConfig::new(public_key), &[1; 128]);
        let mut server = Connection::server_from_seed(&ServerConfig::new(private_key), &[2; 96]);
        handshake(&mut client, &mut server).unwrap();
    }
}

/// An expanded key with its public key, and an X-Wing pair. These too must go on opening.
fn later_fixtures() -> [(Vec<u8>, Vec<u8>); 2] {
    let bytes = |line: &str| hex::decode(line.trim()).unwrap();
    let (private, public) = include_str!("fixtures/x-wing-v1.hex")
        .split_once('\n')
        .unwrap();
    let of_expanded = counting_key(Kem::MlKem512).public_key().to_bytes();
    [
        (bytes(include_str!("fixtures/expanded-v2.hex")), of_expanded),
        (bytes(private), bytes(public)),
    ]
}

#[test]
fn expanded_and_x_wing_keys_open_and_are_written_back_unchanged() {
    let keys = [
        without_seed(&counting_key(Kem::MlKem512)),
        counting_key(Kem::XWing),
    ];
    for ((private, public), key) in later_fixtures().into_iter().zip(keys) {
        assert_eq!(*key.to_bytes(), private);
        assert_eq!(key.public_key().to_bytes(), public);
        let read = PrivateKey::from_bytes(&private).unwrap();
        assert_eq!((read.seed(), read.to_raw()), (key.seed(), key.to_raw()));
        assert_eq!(&PublicKey::from_bytes(&public).unwrap(), key.public_key());
    }
}

#[test]
fn from_bytes_takes_raw_keys_and_files_that_tell_their_kem() {
    for key in ALL_KEMS.map(counting_key) {
        let public = key.public_key();
        let mut private_files = vec![
            key.to_pkcs8_der().to_vec(),
            key.to_pkcs8_pem().as_bytes().into(),
        ];
        private_files.extend((public.kem() != Kem::XWing).then(|| key.to_raw().to_vec()));
        for file in private_files {
            assert_eq!(
                PrivateKey::from_bytes(&file).unwrap().to_raw(),
                key.to_raw()
            );
            assert_eq!(LOAD_PUBLIC(&file), Some(Error::WrongKeyKind));
        }
        for file in [
            public.as_raw().into(),
            public.to_spki_der(),
            public.to_spki_pem().into(),
        ] {
            assert_eq!(&PublicKey::from_bytes(&file).unwrap(), public);
            assert_eq!(LOAD_PRIVATE(&file), Some(Error::WrongKeyKind));
        }
        assert_eq!(LOAD_PRIVATE(key.seed().unwrap()), Some(Error::InvalidKey));
    }
}

#[test]
fn text_as_long_as_a_raw_key_is_not_taken_for_one() {
    let key = counting_key(Kem::MlKem512);
    let public = key.public_key().to_spki_pem().trim().replace('\n', "\r\n") + "\n";
    let private = [fixture("openssl/512.pem"), vec![b'\n']].concat();
    assert_eq!((public.len(), private.len()), (1185, 2400));
    assert_eq!(
        &PublicKey::from_bytes(public.trim().as_bytes()).unwrap(),
        key.public_key()
    );
    assert_eq!(PrivateKey::from_bytes(&private).unwrap().seed(), key.seed());
    for text in [
        vec![0; 1184],
        b"0a".repeat(592),
        [b"\xef\xbb\xbf", &[b'7'; 1181][..]].concat(),
    ] {
        assert!(PublicKey::from_raw(Kem::MlKem768, &text).is_ok());
        assert_eq!(LOAD_PUBLIC(&text), Some(Error::InvalidKey));
    }
}

type Load = fn(&[u8]) -> Option<Error>;
const LOAD_PRIVATE: Load = |bytes| PrivateKey::from_bytes(bytes).err();
const LOAD_PUBLIC: Load = |bytes| PublicKey::from_bytes(bytes).err();

/// A stored key that has been edited, with a checksum to match.
fn edited(stored: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = stored[..stored.len() - 8].to_vec();
    edit(&mut body);
    [&body, &sha256(&[&body])[..8]].concat()
}

#[test]
fn a_damaged_key_is_refused() {
    let invalid = Some(Error::InvalidKey);
    for (private, public) in fixtures().into_iter().chain(later_fixtures()) {
        assert_eq!(LOAD_PUBLIC(&private), Some(Error::WrongKeyKind));
        assert_eq!(LOAD_PRIVATE(&public), Some(Error::WrongKeyKind));
        for (stored, load) in [(private, LOAD_PRIVATE), (public, LOAD_PUBLIC)] {
            for i in 0..stored.len() {
                assert_eq!(load(&stored[..i]), invalid);
                let mut altered = stored.clone();
                altered[i] ^= 1 << (i % 8);
                let unsupported =
                    (i == 6 || i == 7 && stored[6] == 2).then_some(Error::UnsupportedVersion);
                assert_eq!(load(&altered), unsupported.or(invalid));
            }
            assert_eq!(load(&edited(&stored, |_| ())), None);
            assert_eq!(load(&[&stored[..], &[0]].concat()), invalid);
            assert_eq!(load(&edited(&stored, |body| body.push(0))), invalid);
            assert_eq!(load(&edited(&stored, |body| body.truncate(10))), invalid);
            let unknown_kem = edited(&stored, |body| body[9] = 0xff);
            assert_eq!(load(&unknown_kem), Some(Error::UnsupportedVersion));
        }
    }
}

#[test]
fn a_public_key_with_a_coefficient_of_q_or_more_is_refused() {
    for (_, public) in fixtures() {
        // Twelve bits a coefficient. The last 32 bytes of the key are the matrix's seed.
        for at in (10..public.len() - 8 - 32).step_by(3) {
            for (value, expected) in [(3328_u16, None), (3329, Some(Error::InvalidKey))] {
                let stored = edited(&public, |body| {
                    body[at] = value as u8;
                    body[at + 1] = body[at + 1] & 0xf0 | (value >> 8) as u8;
                });
                assert_eq!(LOAD_PUBLIC(&stored), expected);
            }
        }
    }
}

#[test]
fn the_generators_bytes_are_the_seed_and_its_failure_is_an_error() {
    let setup = Setup::mutual();
    let key = |tape| PrivateKey::generate(Kem::default(), &mut Tape(tape));
    let client = |tape| Connection::client(&setup.client_config, &mut Tape(tape));
    let server = |tape| Connection::server(&setup.server_config, &mut Tape(tape));
    assert_eq!(key(&setup.key_seeds[0][1..]).err(), Some(Error::Random));
    assert_eq!(client(&setup.client_seed[1..]).err(), Some(Error::Random));
    assert_eq!(server(&setup.server_seed[1..]).err(), Some(Error::Random));

    let key = key(&setup.key_seeds[0]).unwrap();
    assert_eq!(key.public_key(), setup.server_key.public_key());
    let mut client = client(&setup.client_seed).unwrap();
    let mut server = server(&setup.server_seed).unwrap();
    carry(&mut client, &mut server).unwrap();
    assert_eq!(server.outgoing(), setup.script().flights[1]);
}

#[test]
fn debug_shows_nothing_secret() {
    let setup = Setup::mutual();
    let public = setup.server_key.public_key();
    let fingerprint = hex::encode(public.fingerprint());
    assert_eq!(
        format!("{:?}", setup.server_key),
        format!("PrivateKey {{ public_key: PublicKey(MlKem768, {fingerprint}), .. }}")
    );
    // Nor does it name a client that has only claimed a key.
    let mut server = setup.server();
    carry(&mut setup.client(), &mut server).unwrap();
    assert_eq!(
        format!("{server:?}"),
        "Connection { suite: None, server_key: None, client_key: None, \
         closed: false, closed_by_peer: false, failure: None, .. }"
    );
}

const _: () = {
    const fn can_be_shared<T: Send + Sync>() {}
    can_be_shared::<(
        ClientConfig,
        ServerConfig,
        Connection,
        Stream<std::net::TcpStream>,
    )>();
};
