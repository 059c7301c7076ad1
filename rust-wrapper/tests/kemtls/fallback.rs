//! The fallback to full KEMTLS, for a client whose copy of the server's key is outdated.

use crate::options::*;
use crate::setup::*;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{self as spec, HANDSHAKE, ServerEvent};
use skye_specs::primitives::Secret;
use std::sync::Arc;

fn alert(alert: Alert) -> Option<Error> {
    Some(Error::PeerAlert(alert))
}

/// Has the specification's server fall back on the client's CH. It gives the suite and CHTS.
fn answer(server: &mut spec::Server, client: &mut Connection) -> (CipherSuite, Secret<32>) {
    let ch = split_records(&take(client)).remove(0);
    let Ok(ServerEvent::FallbackFlight {
        suite,
        sh,
        chts,
        shts,
        messages,
        ..
    }) = spec::server_receive(server, &Anyone, &ch[5..])
    else {
        panic!("no fallback");
    };
    let rest = Sealer::new(suite, shts.0).record(HANDSHAKE, &messages);
    feed(client, &[record(HANDSHAKE, &sh), rest].concat()).unwrap();
    (suite, chts)
}

/// The content of the first record that waits at `side`.
fn first_message(side: &Connection, suite: CipherSuite, secret: Secret<32>) -> Vec<u8> {
    let mut sealed = split_records(side.outgoing()).remove(0);
    let (header, fragment) = sealed.split_first_chunk_mut().unwrap();
    let (_, length) =
        spec::unprotect(&mut spec::protection(suite, secret), header, fragment).unwrap();
    fragment[..length].to_vec()
}

#[test]
fn the_client_learns_the_key_to_store_and_with_it_needs_no_fallback() {
    for (options, count) in Options::fallbacks().into_iter().zip([4, 6]) {
        let (mut sides, key) = (options.sides(), options.server_key());
        let (flights, errors) = talk(&mut sides);
        assert_eq!((flights.len(), errors), (count, [None; 2]));
        for side in &sides {
            assert_eq!(side.new_server_key(), Some(key.public_key()));
            assert_eq!(side.server_key(), Some(key.public_key()));
        }
        let identity = options.client_key();
        assert_eq!(
            sides[1].client_key(),
            identity.as_ref().map(PrivateKey::public_key)
        );
        assert_eq!(sides[0].client_key(), None);

        let learnt = PublicKey::from_bytes(&sides[0].new_server_key().unwrap().to_bytes());
        let client = ClientConfig::new(learnt.unwrap()).with_fallback(|_| panic!("not asked"));
        for side in connected(&client, &options.configs().1) {
            assert_eq!(
                (side.new_server_key(), side.server_key()),
                (None, Some(key.public_key()))
            );
        }
    }
}

#[test]
fn nothing_is_sent_or_reported_before_the_peers_finished() {
    for options in Options::fallbacks() {
        let (mut sides, count) = (options.sides(), options.dialogue().flights.len());
        for turn in 0..count {
            // The server checks CF one flight before the client checks SF.
            let waiting = if turn < count - 1 { 2 } else { 1 };
            for side in &mut sides[..waiting] {
                assert_eq!(side.send_early(b"x"), Err(Error::HandshakeIncomplete));
                assert_eq!(
                    side.export_key(b"x", b"", &mut [0]),
                    Err(Error::HandshakeIncomplete)
                );
                assert!(side.new_server_key().is_none() && side.server_key().is_none());
                assert!(side.client_key().is_none() && side.alpn_protocol().is_none());
            }
            let flight = take(&mut sides[turn % 2]);
            feed(&mut sides[1 - turn % 2], &flight).unwrap();
        }
        assert!(!sides[0].is_handshaking());
    }
}

#[test]
fn an_untrusted_key_is_refused_and_named() {
    for options in Options::fallbacks() {
        let impostor = PrivateKey::from_seed(Kem::XWing, &[9; 64]);
        let server = ServerConfig::new(impostor.clone())
            .with_fallback()
            .with_optional_client_key(|_| panic!("shown"));
        let mut sides = sides(&options.configs().0, &server);
        let errors = [
            Some(Error::UntrustedServerKey),
            alert(Alert::BAD_CERTIFICATE),
        ];
        assert_eq!(talk(&mut sides).1, errors);
        assert_eq!(sides[0].refused_key(), Some(impostor.public_key()));
        assert_eq!(sides[0].new_server_key(), None);
    }
}

#[test]
fn showing_the_trusted_key_without_holding_it_gets_nowhere() {
    for options in Options::fallbacks() {
        let [pinned, own] = [2, 9].map(|seed| spec::private_key(Kem::MlKem512, &[seed; 64]));
        let impostor = spec::PrivateKey {
            public: pinned.public.clone(),
            ..Arc::into_inner(own).unwrap()
        };
        let mut server =
            spec::server_start(&plain_server(Arc::new(impostor), &SUITES, true), &[5; 96]);
        let [mut client, _] = options.sides();
        let (suite, chts) = answer(&mut server, &mut client);
        let ckc = first_message(&client, suite, chts);
        let Ok(ServerEvent::FallbackKeys { sahts, .. }) =
            spec::server_receive(&mut server, &Anyone, &ckc)
        else {
            panic!("the impostor has no keys");
        };
        let finished = spec::own_finished(&mut server.schedule, spec::S_FINISHED);
        let record = Sealer::new(suite, sahts.0).record(HANDSHAKE, &finished);
        assert_eq!(feed(&mut client, &record), Err(Error::Decryption));
        assert_eq!(
            (client.new_server_key(), client.refused_key()),
            (None, None)
        );
    }
}

#[test]
fn it_is_off_unless_both_sides_allow_it() {
    for options in Options::fallbacks() {
        let (willing, server) = options.configs();
        let unwilling = Options {
            falls_back: false,
            ..options
        }
        .configs()
        .0;
        for (client, server) in [
            (&unwilling, server),
            (&willing, ServerConfig::new(options.server_key())),
        ] {
            let (flights, errors) = talk(&mut sides(client, &server));
            assert_eq!(
                errors,
                [Error::OutdatedServerKey, Error::UnknownServerKey].map(Some)
            );
            assert_eq!(flights[1], [21, 3, 3, 0, 2, 2, 115]);
        }
        let [mut client, _] = sides(&unwilling, &options.configs().1);
        let forced = feed(&mut client, &options.dialogue().flights[1]);
        assert_eq!(forced, Err(Error::IllegalParameter));
    }
}

/// A released server passes over unknown suites, and refuses any other change to CH.
#[test]
fn allowing_it_adds_only_a_code_to_the_list_of_suites() {
    let flights = Options {
        falls_back: true,
        ..Options::DIRECT
    }
    .dialogue()
    .flights;
    let hello = spec::parse_client_hello(&flights[0][5..]).unwrap();
    assert_eq!(hello.suites, [[0x13, 1], [0x13, 3], [0xff, 0x51]]);
    assert_eq!((hello.protocols, flights.len()), (None, 3));
}

#[test]
fn the_servers_policy_holds_in_the_fallback() {
    let [anonymous, named] = Options::fallbacks();
    let server = ServerConfig::new(named.server_key())
        .with_fallback()
        .with_required_client_key(|_| false);
    let errors = [
        alert(Alert::CERTIFICATE_REQUIRED),
        Some(Error::ClientKeyRequired),
    ];
    assert_eq!(talk(&mut sides(&anonymous.configs().0, &server)).1, errors);

    let mut sides = sides(&named.configs().0, &server);
    let errors = [alert(Alert::ACCESS_DENIED), Some(Error::ClientKeyRejected)];
    assert_eq!(talk(&mut sides).1, errors);
    assert_eq!(
        sides[1].refused_key(),
        Some(named.client_key().unwrap().public_key())
    );
}

#[test]
fn a_server_tells_which_of_its_keys_was_used_and_shows_only_its_first() {
    let options = Options::fallbacks()[0];
    let (client, server) = options.configs();
    let both = server.clone().with_additional_key(options.stored_key());
    let [_, side] = connected(&client, &both);
    assert_eq!(side.server_key(), Some(options.stored_key().public_key()));
    assert_eq!(side.new_server_key(), None);

    let other = server.with_additional_key(PrivateKey::from_seed(Kem::MlKem512, &[9; 64]));
    let [_, side] = connected(&client, &other);
    assert_eq!(side.server_key(), Some(options.server_key().public_key()));
}

/// With equal coins and an equal key, ML-KEM would repeat its ciphertext.
#[test]
fn the_second_ciphertext_has_coins_of_its_own() {
    let key = spec::private_key(Kem::MlKem512, &[1; 64]);
    let options = Options {
        falls_back: true,
        ..Options::DIRECT
    };
    let [mut client, _] = options.sides();
    let ch = client.outgoing().to_vec();
    let mut config = plain_server(key, &SUITES, true);
    config.keys.clear();
    let mut server = spec::server_start(&config, &[5; 96]);
    let (suite, chts) = answer(&mut server, &mut client);
    let ckc = first_message(&client, suite, chts);
    let second = spec::parse_client_ciphertext(&ckc).unwrap();
    let first = spec::parse_client_hello(&ch[5..]).unwrap().ct_s;
    assert!(first.len() == second.len() && first != second);
}

/// Runs `attack` on a maker of receivers, their honest messages, and the place of each that they read.
fn on_each_message(attack: impl Fn(&dyn Fn() -> Connection, &[Epoch], usize, usize)) {
    for options in Options::fallbacks() {
        let (client, server) = options.configs();
        for (side, epochs) in [1, 0].into_iter().zip(options.dialogue().epochs) {
            let receiver = || sides(&client, &server).into_iter().nth(side).unwrap();
            let mut control = receiver();
            feed(&mut control, &seal(&epochs)).unwrap();
            assert!(!control.is_handshaking());
            let discarded = (side == 1 && options.identity.is_some()).then_some(1);
            for epoch in (0..epochs.len()).filter(|epoch| Some(*epoch) != discarded) {
                (0..epochs[epoch].1.len())
                    .for_each(|index| attack(&receiver, &epochs, epoch, index));
            }
        }
    }
}

#[test]
fn a_changed_dropped_or_repeated_message_stops_it() {
    on_each_message(|receiver, epochs, epoch, index| {
        let refuses = |change: &dyn Fn(&mut Vec<Vec<u8>>)| {
            let mut altered = epochs.to_vec();
            change(&mut altered[epoch].1);
            handshake_refusal(receiver(), &seal(&altered));
        };
        let length = epochs[epoch].1[index].len();
        // Every byte of the headers at both ends, and a sample of the rest.
        for at in (0..length).filter(|at| *at < 70 || length - at < 20 || at % 29 == 0) {
            refuses(&|messages| messages[index][at] ^= 1 << (at % 8));
        }
        refuses(&|messages| _ = messages.remove(index));
        refuses(&|messages| messages.insert(index, messages[index].clone()));
    });
}

#[test]
fn the_server_discards_exactly_one_protected_record() {
    let options = Options::fallbacks()[1];
    let records = split_records(&seal(&options.dialogue().epochs[0]));
    let with = |early: &[Vec<u8>]| [&records[..1], early, &records[2..]].concat().concat();
    let server = || options.sides().into_iter().nth(1).unwrap();
    let mut control = server();
    feed(&mut control, &with(&[record(23, b"anything")])).unwrap();
    assert!(!control.is_handshaking());
    for (early, error) in [
        (vec![], Error::Decryption),
        (vec![records[1].clone(); 2], Error::Decryption),
        (vec![record(HANDSHAKE, b"clear")], Error::UnexpectedMessage),
    ] {
        assert_eq!(handshake_refusal(server(), &with(&early)), error);
    }
}
