//! The two parties' steps against each other.

use skye_specs::kemtls::handshake::*;
use skye_specs::kemtls::messages::{parse_client_hello, parse_server_hello};
use skye_specs::kemtls::record::Suite;
use skye_specs::primitives::ml_kem::MlKem;

pub const KEM: MlKem = MlKem::MlKem512;
pub const SERVER_SEED: [u8; 64] = [1; 64];
pub const CLIENT_SEED: [u8; 64] = [2; 64];
pub const CLIENT_RANDOM: [u8; 128] = [3; 128];
const SUITES: [Suite; 2] = [Suite::ChaCha20Poly1305, Suite::Aes128Gcm];

/// A handshake in which `network` sees, and may change, each flight. It gives the server's session.
pub fn run(mutual: bool, mut network: impl FnMut(usize, &mut Vec<u8>)) -> Option<Session> {
    let key = key_pair(KEM, SERVER_SEED);
    let identity = mutual.then(|| key_pair(KEM, CLIENT_SEED));
    let admitted = [identity.clone().map(|key| (key.kem, key.pk))];
    let (client, mut flight) =
        client_start(&(KEM, key.pk.clone()), identity, &SUITES, CLIENT_RANDOM)?;
    network(0, &mut flight);
    let random = std::array::from_fn(|i| i as u8);
    let (server, mut flight) = server_respond(&[key], &admitted, &SUITES, random, &flight)?;
    network(1, &mut flight);
    let (session, mut flight) = client_finish(client, &flight)?;
    network(2, &mut flight);
    let servers = server_finish(server, &flight)?;
    assert_eq!((&servers, &servers.client_key), (&session, &admitted[0]));
    Some(servers)
}

fn flights(mutual: bool) -> Vec<Vec<u8>> {
    let mut flights = Vec::new();
    run(mutual, |_, flight| flights.push(flight.clone())).unwrap();
    flights
}

#[test]
fn ml_kem_512_gives_the_papers_2336_bytes_of_kem_objects() {
    let flights = flights(false);
    let hello = parse_client_hello(&flights[0][5..]).unwrap();
    let length = usize::from(u16::from_be_bytes([flights[1][3], flights[1][4]]));
    let (_, ct_e) = parse_server_hello(&hello, &flights[1][5..][..length]).unwrap();
    assert_eq!(hello.pk_e.len() + hello.ct_s.len() + ct_e.len(), 2336);
}

#[test]
fn a_changed_shortened_or_lengthened_flight_aborts() {
    for mutual in [false, true] {
        for (index, honest) in flights(mutual).iter().enumerate() {
            let aborts = |change: &dyn Fn(&mut Vec<u8>)| {
                let network = |i, flight: &mut _| {
                    if i == index {
                        change(flight);
                    }
                };
                run(mutual, network).is_none()
            };
            assert!(!aborts(&|_| ()) && aborts(&|flight| flight.push(0)));
            // Every byte of the headers, and a sample of the rest.
            for at in (0..honest.len()).filter(|at| *at < 70 || at % 61 == 0) {
                assert!(aborts(&|flight| flight[at] ^= 1), "{index}, {at}");
                assert!(aborts(&|flight| flight.truncate(at)), "{index}, {at}");
            }
        }
    }
}
