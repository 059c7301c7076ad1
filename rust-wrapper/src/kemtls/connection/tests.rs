//! A key's limit, which these tests reach by setting the record numbers.

use super::*;
use crate::kemtls::{Kem, PrivateKey};
use skye_specs::kemtls::APPLICATION_DATA;

/// As in the manual. It is not the crate's constant, so that a change to that one fails here.
const RECORD_LIMIT: u64 = 1 << 24;

fn carry(from: &mut Connection, to: &mut Connection) -> Result<Vec<u8>, Error> {
    let mut data = Vec::new();
    to.receive(from.outgoing(), &mut data)?;
    from.consume_outgoing(usize::MAX);
    Ok(data)
}

/// A client and a server, between which the client's next record has this number.
fn connected_at(sequence: u64) -> (Connection, Connection) {
    let key = PrivateKey::from_seed(Kem::MlKem512, &[1; 64]);
    let client_config = ClientConfig::new(key.public_key().clone());
    let mut client = Connection::client_from_seed(&client_config, &[2; 128]);
    let mut server = Connection::server_from_seed(&ServerConfig::new(key), &[3; 96]);
    carry(&mut client, &mut server).unwrap();
    carry(&mut server, &mut client).unwrap();
    carry(&mut client, &mut server).unwrap();
    let sending = &mut client.channel.outgoing.protection;
    for protection in [sending, &mut server.channel.read_protection] {
        protection.as_mut().unwrap().sequence = sequence;
    }
    (client, server)
}

#[test]
fn the_last_record_under_a_key_is_its_update() {
    let (mut client, mut server) = connected_at(RECORD_LIMIT - 3);
    for next in [RECORD_LIMIT - 2, RECORD_LIMIT - 1, 1, 2] {
        client.send(b"data").unwrap();
        assert_eq!(carry(&mut client, &mut server).unwrap(), b"data");
        let reading = server.channel.read_protection.as_ref().unwrap();
        assert_eq!(reading.sequence, next);
    }
}

#[test]
fn one_long_send_crosses_the_limit() {
    let (mut client, mut server) = connected_at(RECORD_LIMIT - 3);
    let data = [7; 100_000];
    client.send(&data).unwrap();
    assert_eq!(carry(&mut client, &mut server).unwrap(), data);
}

#[test]
fn the_last_record_may_be_a_close() {
    let (mut client, mut server) = connected_at(RECORD_LIMIT - 1);
    client.close().unwrap();
    carry(&mut client, &mut server).unwrap();
    assert!(server.is_closed_by_peer());
}

#[test]
fn the_last_record_may_be_an_update_that_the_caller_asks_for() {
    let (mut client, mut server) = connected_at(RECORD_LIMIT - 1);
    client.update_keys().unwrap();
    client.send(b"data").unwrap();
    assert_eq!(carry(&mut client, &mut server).unwrap(), b"data");
}

#[test]
fn a_peer_that_passes_the_limit_is_refused_for_good() {
    let (mut client, mut server) = connected_at(RECORD_LIMIT - 1);
    let exhausted = Err(Error::KeyExhausted);
    for expected in [Ok(b"data".to_vec()), exhausted.clone(), exhausted] {
        client.channel.outgoing.push(APPLICATION_DATA, b"data");
        assert_eq!(carry(&mut client, &mut server), expected);
    }
}
