//! Honest runs: the crate sends each of the specification's messages under the right key, and takes
//! them however they are cut up.

use crate::setup::*;
use crate::support::random::array;
use fastrand::Rng;
use serde_json::Value;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{ALERT, APPLICATION_DATA, HANDSHAKE};
use std::collections::HashSet;

#[test]
fn every_combination_sends_the_bytes_of_the_specification() {
    for setup in Setup::all() {
        let script = setup.script();
        let (mut client, mut server) = (setup.client(), setup.server());
        let [first, second, third] = &script.flights;
        assert_eq!(take(&mut client), *first);
        feed(&mut server, first).unwrap();
        assert_eq!(take(&mut server), *second);
        feed(&mut client, second).unwrap();
        assert_eq!(take(&mut client), *third);
        feed(&mut server, third).unwrap();
        let client_key = setup.client_key.as_ref().map(PrivateKey::public_key);
        assert_eq!(server.client_key(), client_key);

        for (mut side, stage) in [(client, CATS), (server, SATS)] {
            assert_eq!(side.cipher_suite(), Some(setup.suite));
            let data: Vec<u8> = (0..(1 << 14) + 1).map(|i| i as u8).collect();
            side.send(&data).unwrap();
            side.send(b"").unwrap();
            side.update_keys().unwrap();
            side.send(b"after").unwrap();
            side.close().unwrap();
            let mut sealer = script.sealer(stage);
            let expected = [
                sealer.record(APPLICATION_DATA, &data[..1 << 14]),
                sealer.record(APPLICATION_DATA, &data[1 << 14..]),
                sealer.update(true),
                sealer.record(APPLICATION_DATA, b"after"),
                sealer.record(ALERT, &[1, 0]),
            ];
            assert_eq!(split_records(side.outgoing()), expected);
        }
    }
}

fn bytes<T: TryFrom<Vec<u8>, Error: std::fmt::Debug>>(value: &Value) -> T {
    T::try_from(hex::decode(value.as_str().unwrap()).unwrap()).unwrap()
}

#[test]
fn the_published_vectors_hold() {
    let key = |value: &Value| {
        let index = [512, 768, 1024].iter().position(|n| value["kem"] == *n);
        PrivateKey::from_seed(KEMS[index.unwrap()], &bytes(&value["seed"]))
    };
    assert_eq!(vectors().len(), 6);
    for vector in vectors() {
        let server_key = key(&vector["server_key"]);
        let mut client = ClientConfig::new(server_key.public_key().clone());
        if !vector["client_key"].is_null() {
            client = client.with_identity(key(&vector["client_key"]));
        }
        let suite = SUITES[usize::from(vector["suite"] == "1303")];
        let server = ServerConfig::new(server_key).with_optional_client_key(|_| true);
        let server = server.with_cipher_suites(&[suite]).unwrap();
        let mut sides = [
            Connection::client_from_seed(&client, &bytes(&vector["client_random"])),
            Connection::server_from_seed(&server, &bytes(&vector["server_random"])),
        ];
        for i in 0..3 {
            let flight: Vec<u8> = bytes(&vector["flights"][i]);
            assert_eq!(take(&mut sides[i % 2]), flight);
            feed(&mut sides[1 - i % 2], &flight).unwrap();
        }
        for (side, name) in sides.iter_mut().zip(["client_records", "server_records"]) {
            side.send(b"one").unwrap();
            side.update_keys().unwrap();
            side.send(b"two").unwrap();
            side.close().unwrap();
            assert_eq!(take(side), bytes::<Vec<u8>>(&vector[name]));
        }
    }
}

#[test]
fn ten_thousand_handshakes_agree_on_fresh_keys() {
    let (setups, rng) = (Vec::from_iter(Setup::all()), &mut Rng::with_seed(3));
    let mut first_records = HashSet::new();
    for setup in setups.iter().cycle().take(10_000) {
        let mut client = Connection::client_from_seed(&setup.client_config, &array(rng));
        let mut server = Connection::server_from_seed(&setup.server_config, &array(rng));
        handshake(&mut client, &mut server).unwrap();
        client.send(b"ping").unwrap();
        server.send(b"ping").unwrap();
        first_records.extend([&client, &server].map(|side| side.outgoing().to_vec()));
        assert_eq!(carry(&mut client, &mut server).unwrap(), b"ping");
        assert_eq!(carry(&mut server, &mut client).unwrap(), b"ping");
    }
    assert_eq!(first_records.len(), 20_000);
}

/// A handshake and data both ways, carried in pieces of the sizes that `size` gives.
fn converse_in_pieces(setup: &Setup, mut size: impl FnMut() -> usize) {
    let mut pour = |from: &mut Connection, to: &mut Connection| {
        let mut data = Vec::new();
        while !from.outgoing().is_empty() {
            let count = size();
            let piece = &from.outgoing()[..count.min(from.outgoing().len())];
            to.receive(piece, &mut data).unwrap();
            from.consume_outgoing(count);
        }
        data
    };
    let text: Vec<u8> = (0..40_000).map(|i| (i % 251) as u8).collect();
    let (mut client, mut server) = (setup.client(), setup.server());
    assert_eq!(pour(&mut client, &mut server), b"");
    server.send_early(&text).unwrap();
    assert_eq!(pour(&mut server, &mut client), text);
    client.update_keys().unwrap();
    client.send(&text).unwrap();
    client.close().unwrap();
    assert_eq!(pour(&mut client, &mut server), text);
    assert_eq!(server.receive_eof(), Ok(()));
}

#[test]
fn bytes_may_come_one_at_a_time_or_in_any_pieces() {
    let mut rng = Rng::with_seed(4);
    for setup in Setup::both_modes() {
        converse_in_pieces(&setup, || 1);
        for longest in [3, 20, 700, 20_000, 100_000] {
            converse_in_pieces(&setup, || rng.usize(..=longest));
        }
    }
}

#[test]
fn messages_may_be_fragmented_and_records_padded() {
    for setup in Setup::both_modes() {
        let script = setup.script();
        for (size, padding) in [(1, 0), (3, 1), (500, 15_000)] {
            let sides = [(setup.server(), 1), (setup.client(), 2)];
            for ((mut side, reply), epochs) in sides.into_iter().zip(script.epochs.clone()) {
                take(&mut side);
                for (mut sealer, messages) in epochs {
                    for piece in messages.concat().chunks(size) {
                        let record = match sealer.0 {
                            Some(_) => {
                                sealer.inner(&[piece, &[HANDSHAKE], &vec![0; padding]].concat())
                            }
                            None => sealer.record(HANDSHAKE, piece),
                        };
                        feed(&mut side, &record).unwrap();
                    }
                }
                assert!(!side.is_handshaking());
                assert_eq!(side.outgoing(), script.flights[reply]);
            }
        }
    }
}

#[test]
fn many_requests_for_a_key_update_get_one_before_the_next_data() {
    let setup = Setup::anonymous();
    let (mut client, mut server) = setup.connected();
    for _ in 0..5 {
        client.update_keys().unwrap();
    }
    carry(&mut client, &mut server).unwrap();
    assert_eq!(server.outgoing(), b"");
    server.send(b"a").unwrap();
    server.send(b"b").unwrap();
    let mut sealer = setup.script().sealer(SATS);
    let expected = [
        sealer.update(false),
        sealer.record(APPLICATION_DATA, b"a"),
        sealer.record(APPLICATION_DATA, b"b"),
    ];
    assert_eq!(split_records(server.outgoing()), expected);
    assert_eq!(carry(&mut server, &mut client).unwrap(), b"ab");

    // An update that asks for none gets none.
    client.send(b"c").unwrap();
    assert_eq!(split_records(client.outgoing()).len(), 1);
}

#[test]
#[ignore = "slow: the unit tests reach the limit by setting the record number"]
fn a_key_is_updated_in_its_last_record_after_really_sending_so_many() {
    let setup = Setup::anonymous();
    let (mut client, mut server) = setup.connected();
    let mut received = 0;
    for count in 1..1 << 24 {
        client.send(b"x").unwrap();
        if count % 4096 == 4095 {
            received += carry(&mut client, &mut server).unwrap().len();
        }
    }
    assert_eq!(received, (1 << 24) - 1);
    client.send(b"y").unwrap();
    let mut sealer = Sealer(setup.script().sealer(CATS).0, (1 << 24) - 1);
    let expected = [sealer.update(false), sealer.record(APPLICATION_DATA, b"y")];
    assert_eq!(split_records(client.outgoing()), expected);
    assert_eq!(carry(&mut client, &mut server).unwrap(), b"y");
}

#[test]
fn a_closed_side_still_receives_and_bytes_after_a_close_are_ignored() {
    let (mut client, mut server) = Setup::anonymous().connected();
    client.close().unwrap();
    client.close().unwrap();
    assert_eq!(client.send(b"late"), Err(Error::Closed));
    assert_eq!(client.update_keys(), Err(Error::Closed));
    assert_eq!(split_records(client.outgoing()).len(), 1);
    let input = [take(&mut client), b"junk after the close".to_vec()].concat();
    assert_eq!(feed(&mut server, &input).unwrap(), b"");
    assert!(server.is_closed_by_peer() && !client.is_closed_by_peer());

    server.send(b"reply").unwrap();
    assert_eq!(carry(&mut server, &mut client).unwrap(), b"reply");
    assert_eq!(client.receive_eof(), Err(Error::Truncated));
    assert_eq!(client.outgoing(), b"", "nothing follows a close");
}

#[test]
fn the_sizes_are_those_of_the_manual() {
    let manual = include_str!("../../../docs/reference/kemtls.md");
    let names = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "X-Wing"];
    for (kem, name) in KEMS.into_iter().chain([Kem::XWing]).zip(names) {
        for (client_kem, mode) in [(None, "server only"), (Some(kem), "mutual")] {
            let script = Setup::new(0, kem, client_kem, SUITES[0]).script();
            let [a, b, c] = script.flights.map(|flight| flight.len());
            let row = format!("| {name} | {mode} | {a} | {b} | {c} | {} |", a + b + c);
            assert!(manual.contains(&row), "{row}");
        }
    }
}
