//! Records without data: a peer cannot send them for ever, and a peer of ours never sends too many.

use crate::setup::*;
use fastrand::Rng;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{APPLICATION_DATA, HANDSHAKE, key_update};

type Filler = fn(&mut Sealer) -> Vec<u8>;

const FILLERS: [(Filler, Error); 4] = [
    (
        |sealer| sealer.record(APPLICATION_DATA, b""),
        Error::TooManyEmptyRecords,
    ),
    (|sealer| sealer.update(true), Error::TooManyKeyUpdates),
    (|sealer| sealer.update(false), Error::TooManyKeyUpdates),
    (update_byte_by_byte, Error::TooManyKeyUpdates),
];

fn update_byte_by_byte(sealer: &mut Sealer) -> Vec<u8> {
    let bytes = key_update(true).into_iter();
    let records = Vec::from_iter(bytes.flat_map(|byte| sealer.record(HANDSHAKE, &[byte])));
    sealer.rekey();
    records
}

fn repeated(sealer: &mut Sealer, filler: Filler, count: usize) -> Vec<u8> {
    (0..count).flat_map(|_| filler(sealer)).collect()
}

#[test]
fn the_33rd_in_a_row_is_refused_and_data_starts_a_new_row() {
    let setup = Setup::anonymous();
    for (filler, error) in FILLERS {
        let (client, server) = setup.connected();
        for (mut side, stage) in [(client, SATS), (server, CATS)] {
            let sealer = &mut setup.script().sealer(stage);
            feed(&mut side, &repeated(sealer, filler, 32)).unwrap();
            feed(&mut side, &sealer.record(APPLICATION_DATA, b"x")).unwrap();
            feed(&mut side, &repeated(sealer, filler, 32)).unwrap();
            assert_eq!(refusal(side, &filler(sealer)).0, error);
        }
    }
}

#[test]
fn empty_records_and_updates_do_not_excuse_each_other() {
    let setup = Setup::anonymous();
    for [(first, error), (second, _)] in [[FILLERS[0], FILLERS[1]], [FILLERS[1], FILLERS[0]]] {
        let (mut server, sealer) = (setup.connected().1, &mut setup.script().sealer(CATS));
        for _ in 0..32 {
            feed(&mut server, &[first(sealer), second(sealer)].concat()).unwrap();
        }
        assert_eq!(feed(&mut server, &first(sealer)), Err(error));
    }
}

#[test]
fn each_record_of_data_sent_excuses_one_update() {
    let setup = Setup::anonymous();
    let (mut server, sealer) = (setup.connected().1, &mut setup.script().sealer(CATS));
    for data in [&[7; (1 << 14) + 1][..], b"", b"x"] {
        server.send(data).unwrap();
    }
    let (update, error) = FILLERS[1];
    feed(&mut server, &repeated(sealer, update, 35)).unwrap();
    assert_eq!(feed(&mut server, &update(sealer)), Err(error));
}

#[test]
fn endless_calls_stop_sending_and_leave_room_for_an_answer() {
    let (mut client, mut server) = Setup::anonymous().connected();
    for _ in 0..3 {
        (0..1000).for_each(|_| client.update_keys().unwrap());
        assert_eq!(split_records(client.outgoing()).len(), 31);
        server.update_keys().unwrap();
        carry(&mut server, &mut client).unwrap();
        client.send(b"data").unwrap();
        assert_eq!(split_records(client.outgoing()).len(), 33);
        assert_eq!(carry(&mut client, &mut server).unwrap(), b"data");
    }
}

#[test]
fn the_limit_on_updates_can_be_lifted() {
    let mut setup = Setup::anonymous();
    setup.client_config = setup.client_config.with_unlimited_key_updates();
    setup.server_config = setup.server_config.with_unlimited_key_updates();
    let mut sides: [Connection; 2] = setup.connected().into();
    for _ in 0..2 {
        let [from, to] = &mut sides;
        (0..1000).for_each(|_| from.update_keys().unwrap());
        assert_eq!(split_records(from.outgoing()).len(), 1000);
        carry(from, to).unwrap();
        sides.reverse();
    }
}

#[test]
fn a_side_that_only_receives_can_update_after_every_record() {
    let (mut client, mut server) = Setup::anonymous().connected();
    for _ in 0..200 {
        server.send(b"data").unwrap();
        assert_eq!(carry(&mut server, &mut client).unwrap(), b"data");
        client.update_keys().unwrap();
        assert_eq!(split_records(client.outgoing()).len(), 1);
        carry(&mut client, &mut server).unwrap();
    }
}

#[test]
fn no_order_of_calls_and_deliveries_trips_a_peer() {
    let setup = Setup::anonymous();
    for seed in 0..40 {
        let (rng, mut received) = (&mut Rng::with_seed(seed), 0);
        let (mut sides, mut sent): ([Connection; 2], _) = (setup.connected().into(), 0);
        for _ in 0..200 {
            sides.rotate_left(rng.usize(..2));
            let [from, to] = &mut sides;
            match rng.u8(..4) {
                0 => (0..rng.u8(..50)).for_each(|_| from.update_keys().unwrap()),
                1 => {
                    let length = [0, 1, 1, 40_000][rng.usize(..4)];
                    from.send(&vec![7; length]).unwrap();
                    sent += length;
                }
                _ => {
                    let count = rng.usize(..=from.outgoing().len());
                    received += feed(to, &from.outgoing()[..count]).unwrap().len();
                    from.consume_outgoing(count);
                }
            }
        }
        let [one, other] = &mut sides;
        received += carry(one, other).unwrap().len() + carry(other, one).unwrap().len();
        assert_eq!(received, sent);
    }
}
