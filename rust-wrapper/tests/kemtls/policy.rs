//! Whom a server admits and when, key rotation, and negotiation.

use crate::setup::*;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{self as spec, HANDSHAKE};
use skye_specs::primitives::Secret;
use std::sync::Arc;

fn key(kem: Kem, seed: u8) -> PrivateKey {
    PrivateKey::from_seed(kem, &[seed; 64])
}

/// The server's side of a completed handshake, or the server's error and then the client's.
fn attempt(client: &ClientConfig, server: &ServerConfig) -> Result<Connection, (Error, Error)> {
    let mut client = Connection::client(client, &mut getrandom::SysRng).unwrap();
    let mut server = Connection::server(server, &mut getrandom::SysRng).unwrap();
    match handshake(&mut client, &mut server) {
        Ok(()) => Ok(server),
        Err(error) => Err((error, carry(&mut server, &mut client).unwrap_err())),
    }
}

#[test]
fn a_server_rotates_its_keys_and_an_outdated_client_is_told() {
    let (old, new) = (key(Kem::MlKem512, 1), key(Kem::MlKem1024, 2));
    let during = ServerConfig::new(new.clone()).with_additional_key(old.clone());
    let after = ServerConfig::new(new.clone());
    for identity in [None, Some(key(Kem::MlKem768, 3))] {
        let [old, new] = [&old, &new].map(|key| {
            let config = ClientConfig::new(key.public_key().clone());
            identity
                .iter()
                .cloned()
                .fold(config, ClientConfig::with_identity)
        });
        let [during, after] =
            [&during, &after].map(|config| config.clone().with_optional_client_key(|_| true));
        attempt(&old, &during).unwrap();
        attempt(&new, &during).unwrap();
        attempt(&new, &after).unwrap();
        let errors = attempt(&old, &after).unwrap_err();
        assert_eq!(errors, (Error::UnknownServerKey, Error::OutdatedServerKey));
        assert!(errors.1.to_string().contains("outdated"));
    }
}

#[test]
fn the_callback_decides_on_a_clients_key() {
    let [server_key, alice, mallory] = [1, 2, 3].map(|seed| key(Kem::default(), seed));
    let anonymous = ClientConfig::new(server_key.public_key().clone());
    let clients = [
        anonymous.clone(),
        anonymous.clone().with_identity(alice.clone()),
        anonymous.with_identity(mallory),
    ];
    let alice = alice.public_key();
    let is_alice = {
        let alice = alice.clone();
        move |key: &PublicKey| *key == alice
    };
    let rejected = Err((
        Error::ClientKeyRejected,
        Error::PeerAlert(Alert::ACCESS_DENIED),
    ));
    let required = Err((
        Error::ClientKeyRequired,
        Error::PeerAlert(Alert::CERTIFICATE_REQUIRED),
    ));
    let plain = ServerConfig::new(server_key);
    let optional = plain.clone().with_optional_client_key(is_alice.clone());
    let strict = plain.clone().with_required_client_key(is_alice);
    for (server, outcomes) in [
        (plain, [Ok(None), rejected, rejected]),
        (optional, [Ok(None), Ok(Some(alice)), rejected]),
        (strict, [required, Ok(Some(alice)), rejected]),
    ] {
        for (client, expected) in clients.iter().zip(outcomes) {
            let result = attempt(client, &server);
            let outcome = result.as_ref().map(Connection::client_key);
            assert_eq!(outcome.map_err(|errors| *errors), expected);
        }
    }
}

#[test]
fn the_server_sends_with_its_first_flight_but_names_no_client_before_its_finished() {
    let setup = Setup::mutual();
    let (mut client, mut server) = (setup.client(), setup.server());
    for side in [&mut client, &mut server] {
        let before = side.outgoing().to_vec();
        let results = [
            side.send(b"x"),
            side.send_early(b"x"),
            side.update_keys(),
            side.close(),
        ];
        assert_eq!(results, [Err(Error::HandshakeIncomplete); 4]);
        assert_eq!(side.outgoing(), before);
    }
    carry(&mut client, &mut server).unwrap();
    assert_eq!(server.send(b"for Alice"), Err(Error::HandshakeIncomplete));
    server.send_early(b"welcome").unwrap();
    assert_eq!(carry(&mut server, &mut client).unwrap(), b"welcome");

    let finished = take(&mut client);
    let (most, last) = finished.split_at(finished.len() - 1);
    feed(&mut server, most).unwrap();
    assert!(server.is_handshaking() && server.client_key().is_none());
    feed(&mut server, last).unwrap();
    let alice = setup.client_key.unwrap();
    assert_eq!(server.client_key(), Some(alice.public_key()));
    assert_eq!(client.client_key(), None);
}

#[test]
fn a_client_that_only_knows_the_public_key_is_not_authenticated() {
    let setup = Setup::mutual();
    let script = setup.script();
    let (config, _) = setup.spec_configs();
    let [_, to_client] = &script.epochs;
    let (sh, [ee, skc, sf]) = (&to_client[0].1[0], &to_client[1].1[..].as_chunks().0[0]);
    let alice = &config.identity.as_ref().unwrap().unpacked;
    let ss_c = spec::decapsulate(alice, spec::parse_kem_ciphertext(skc).unwrap()).unwrap();

    // The impostor has every secret but `ss_C`, and passes over SF.
    for (guess, expected) in [(Secret::ZERO, Err(Error::BadFinished)), (ss_c, Ok(vec![]))] {
        let (mut impostor, _) = spec::client_start(&config, &setup.client_seed, &[0; 32]);
        spec::client_receive(&mut impostor, &Anyone, sh).unwrap();
        let schedule = &mut impostor.schedule;
        spec::absorb(schedule, &[&ee[..], skc, sf].concat());
        spec::advance(schedule, &guess);
        let finished = spec::finished(&spec::finished_mac(schedule, spec::C_FINISHED).0);
        let mut server = setup.server();
        feed(&mut server, &script.flights[0]).unwrap();
        let record = script.sealer(CHTS).record(HANDSHAKE, &finished);
        assert_eq!(feed(&mut server, &record), expected);
        assert_eq!(server.client_key().is_some(), expected.is_ok());
    }
}

#[test]
fn a_server_that_only_knows_the_public_key_is_not_authenticated() {
    let setup = Setup::anonymous();
    let (client, mut config) = setup.spec_configs();
    let mut impostor = spec::private_key(Kem::default(), &[9; 64]);
    Arc::get_mut(&mut impostor).unwrap().public = client.server_key;
    config.keys = vec![impostor];

    let mut client = setup.client();
    let server = &mut spec::server_start(&config, &[1; 96]);
    let answer = spec::server_receive(server, &Anyone, &take(&mut client)[5..]);
    let Ok(spec::ServerEvent::Flight {
        suite,
        sh,
        shts,
        messages,
        ..
    }) = answer
    else {
        panic!("the impostor does not answer");
    };
    let protected = Sealer::new(suite, shts.0).record(HANDSHAKE, &messages);
    let flight = [record(HANDSHAKE, &sh), protected].concat();
    assert_eq!(handshake_refusal(client, &flight), Error::Decryption);
}

#[test]
fn a_replayed_handshake_does_not_complete() {
    for mut setup in Setup::both_modes() {
        let [first, second, third] = setup.script().flights;
        setup.server_seed[0] ^= 1;
        setup.client_seed[0] ^= 1;
        let error = handshake_refusal(setup.server(), &[first, third].concat());
        assert_eq!(error, Error::Decryption);
        assert_eq!(
            handshake_refusal(setup.client(), &second),
            Error::Decryption
        );
    }
}

#[test]
fn the_clients_key_is_not_on_the_wire() {
    let setup = Setup::mutual();
    let (key, [to_server, _]) = (setup.spec_keys().1.unwrap(), setup.script().epochs);
    let shows = |bytes: &[u8]| {
        bytes
            .windows(16)
            .any(|window| window == &key.public.bytes[..16])
    };
    assert!(shows(&to_server[1].1[0]) && !shows(setup.client().outgoing()));
}

#[test]
fn the_server_chooses_its_first_suite_that_the_client_offers() {
    let [aes, chacha] = SUITES;
    let Setup {
        client_config,
        server_key,
        ..
    } = Setup::anonymous();
    let server_config = ServerConfig::new(server_key);
    let chosen = |client: &[_], server: &[_]| {
        let client = client_config.clone().with_cipher_suites(client).unwrap();
        let server = server_config.clone().with_cipher_suites(server).unwrap();
        attempt(&client, &server).map(|server| server.cipher_suite().unwrap())
    };
    assert_eq!(chosen(&[aes, chacha], &[chacha, aes]), Ok(chacha));
    assert_eq!(chosen(&[chacha, aes], &[aes, chacha]), Ok(aes));
    assert_eq!(chosen(&[chacha; 70_000], &[aes, chacha]), Ok(chacha));
    let errors = (
        Error::NoCipherSuite,
        Error::PeerAlert(Alert::HANDSHAKE_FAILURE),
    );
    assert_eq!(chosen(&[aes], &[chacha]), Err(errors));

    let by_default = attempt(&client_config, &server_config).unwrap();
    assert_eq!(by_default.cipher_suite(), Some(aes));
    let empty = Some(Error::NoCipherSuite);
    assert_eq!(client_config.with_cipher_suites(&[]).err(), empty);
    assert_eq!(server_config.with_cipher_suites(&[]).err(), empty);
}
