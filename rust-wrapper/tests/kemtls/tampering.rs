//! An attacker on the wire, who has no key.

use crate::setup::*;
use skye_crypto::kemtls::OtherProtocol::{Http, Tls, Unknown};
use skye_crypto::kemtls::*;

/// Both directions of a whole conversation: what the server receives, and what the client does.
fn conversation(setup: &Setup) -> [Vec<u8>; 2] {
    let (mut client, mut server) = setup.connected();
    for side in [&mut client, &mut server] {
        side.send(b"one").unwrap();
        side.send(b"two").unwrap();
        side.update_keys().unwrap();
        side.send(b"three").unwrap();
        side.close().unwrap();
    }
    let [first, second, third] = setup.script().flights;
    [
        [first, third, take(&mut client)].concat(),
        [second, take(&mut server)].concat(),
    ]
}

/// Runs `attack` on a maker of receivers and on their honest input, for each side in each mode.
fn on_each_side(attack: impl Fn(&dyn Fn() -> Connection, &[u8])) {
    for setup in Setup::both_modes() {
        let receivers: [&dyn Fn() -> Connection; 2] = [&|| setup.server(), &|| setup.client()];
        for (receiver, input) in receivers.into_iter().zip(conversation(&setup)) {
            let mut control = receiver();
            assert_eq!(feed(&mut control, &input).unwrap(), b"onetwothree");
            assert_eq!(control.receive_eof(), Ok(()));
            attack(receiver, &input);
        }
    }
}

/// What the honest records before this offset deliver.
fn data_before(receiver: &dyn Fn() -> Connection, input: &[u8], offset: usize) -> Vec<u8> {
    feed(&mut receiver(), &input[..offset]).unwrap()
}

#[test]
fn a_change_to_any_byte_ends_the_connection_and_nothing_after_it_is_delivered() {
    on_each_side(|receiver, input| {
        for offset in 0..input.len() {
            let expected = data_before(receiver, input, offset);
            for mask in [1 << (offset % 8), 0xff] {
                let mut altered = input.to_vec();
                altered[offset] ^= mask;
                assert_eq!(refusal(receiver(), &altered).1, expected, "at {offset}");
            }
        }
    });
}

/// Here each side answers what it really received, so that the two could agree on a changed value.
#[test]
fn a_change_to_any_byte_of_a_live_handshake_stops_it() {
    for setup in Setup::both_modes() {
        for (flight, honest) in setup.script().flights.iter().enumerate() {
            for offset in 0..honest.len() {
                let mut sides = [setup.client(), setup.server()];
                for turn in 0..5 {
                    let mut bytes = take(&mut sides[turn % 2]);
                    if turn == flight {
                        bytes[offset] ^= 1 << (offset % 8);
                    }
                    let data = feed(&mut sides[1 - turn % 2], &bytes);
                    assert_eq!(data.unwrap_or_default(), b"");
                }
                // The client has rightly finished before it sends the third flight.
                assert_eq!(sides[0].is_handshaking(), flight < 2, "at {offset}");
                assert!(sides[1].is_handshaking(), "at {offset}");
                assert!(sides.iter_mut().all(|side| side.receive_eof().is_err()));
            }
        }
    }
}

#[test]
fn a_cut_at_any_byte_is_never_a_clean_close() {
    on_each_side(|receiver, input| {
        for end in 0..input.len() {
            let (error, data) = refusal(receiver(), &input[..end]);
            assert_eq!(error, Error::Truncated);
            assert!(b"onetwothree".starts_with(&data));
        }
    });
}

#[test]
fn a_dropped_repeated_or_moved_record_ends_the_connection() {
    on_each_side(|receiver, input| {
        let records = split_records(input);
        let check = |altered: Vec<Vec<u8>>| {
            let intact = altered.iter().zip(&records).take_while(|(a, b)| a == b);
            let offset = intact.map(|(record, _)| record.len()).sum();
            let data = refusal(receiver(), &altered.concat()).1;
            assert_eq!(data, data_before(receiver, input, offset));
        };
        for from in 0..records.len() {
            let mut without = records.clone();
            let record = without.remove(from);
            check(without.clone());
            for to in 0..records.len() {
                let insert = |list: &[Vec<u8>]| {
                    [&list[..to], std::slice::from_ref(&record), &list[to..]].concat()
                };
                if to != from {
                    check(insert(&without));
                }
                // A second close comes after the end, where everything is ignored.
                if from.min(to) + 1 < records.len() {
                    check(insert(&records));
                }
            }
        }
    });
}

#[test]
fn a_close_in_the_clear_is_never_a_clean_close() {
    on_each_side(|receiver, input| {
        let records = split_records(input);
        for count in 0..records.len() {
            let forged = [&records[..count].concat()[..], &[21, 3, 3, 0, 2, 1, 0]].concat();
            let error = refusal(receiver(), &forged).0;
            let errors = [
                Error::PeerAlert(Alert::CLOSE_NOTIFY),
                Error::UnexpectedMessage,
            ];
            assert!(errors.contains(&error), "{error:?}");
        }
    });
}

#[test]
fn a_side_refuses_its_own_records() {
    for setup in Setup::both_modes() {
        let (client, server) = setup.connected();
        for mut side in [client, server] {
            side.send(b"echo").unwrap();
            let own = take(&mut side);
            assert_eq!(refusal(side, &own), (Error::Decryption, vec![]));
        }
        let [first, second, _] = setup.script().flights;
        for (side, own) in [(setup.client(), first), (setup.server(), second)] {
            assert_eq!(handshake_refusal(side, &own), Error::UnexpectedMessage);
        }
    }
}

#[test]
fn a_bad_header_is_refused_before_its_body_arrives() {
    let cases: [(&[u8], Error, u8); _] = [
        (&[22, 3, 3, 0x40, 1], Error::Oversized, 22),
        (&[23, 3, 3, 0x41, 1], Error::Oversized, 22),
        (&[22, 3, 3, 0, 4, 1, 0, 0x10, 1], Error::Oversized, 22),
        (&[22, 3, 3, 0, 4, 1, 255, 255, 255], Error::Oversized, 22),
        (&[22, 3, 4, 0, 200], Error::UnsupportedVersion, 70),
        (&[22, 3, 1, 0, 200], Error::OtherProtocol(Tls), 70),
        (&[20, 3, 3, 0, 1], Error::OtherProtocol(Unknown), 10),
        (b"GET /", Error::OtherProtocol(Http), 10),
        (&[23, 3, 3, 0, 1, 0], Error::UnexpectedMessage, 10),
        (&[22, 3, 3, 0, 0], Error::UnexpectedMessage, 10),
        (&[21, 3, 3, 0, 1, 2], Error::Malformed, 50),
    ];
    let setup = Setup::anonymous();
    for (input, error, alert) in cases {
        let mut server = setup.server();
        assert_eq!(feed(&mut server, input), Err(error), "{input:?}");
        assert_eq!(server.outgoing(), [21, 3, 3, 0, 2, 2, alert]);
    }
    let at_the_limit: [&[u8]; _] = [
        &[22, 3, 3, 0x40, 0],
        &[23, 3, 3, 0x41, 0],
        &[22, 3, 3, 0, 4, 1, 0, 0x10, 0],
    ];
    for input in at_the_limit {
        assert_eq!(feed(&mut setup.server(), input), Ok(vec![]));
    }
}

#[test]
fn the_peer_can_read_the_alert_at_every_stage() {
    let heard = |from: &mut Connection, to: &mut Connection| {
        assert_eq!(from.receive_eof(), Err(Error::Truncated));
        let error = Error::PeerAlert(Alert::DECODE_ERROR);
        assert_eq!(carry(from, to), Err(error));
        assert_ended(to, error);
    };
    for setup in Setup::both_modes() {
        for flights in 0..=3 {
            for failing in 0..2 {
                let mut sides = [setup.client(), setup.server()];
                for turn in 0..flights {
                    let flight = take(&mut sides[turn % 2]);
                    feed(&mut sides[1 - turn % 2], &flight).unwrap();
                }
                sides.rotate_left(failing);
                let [from, to] = &mut sides;
                heard(from, to);
            }
        }
        // Between SH and SF, the client's alert goes under its handshake key.
        let (mut client, mut server) = (setup.client(), setup.server());
        carry(&mut client, &mut server).unwrap();
        feed(&mut client, &split_records(server.outgoing())[0]).unwrap();
        heard(&mut client, &mut server);
    }
}
