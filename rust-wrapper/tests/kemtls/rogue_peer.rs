//! A peer that has the record keys, and so reaches the code behind the encryption.

use crate::setup::*;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{self as spec, ALERT, APPLICATION_DATA, HANDSHAKE};
use skye_specs::kemtls::{ClientHello, ServerHello, message};

/// Runs `attack` on a maker of receivers and on their honest messages, for each side in each mode.
fn on_each_side(attack: impl Fn(&dyn Fn() -> Connection, &[Epoch])) {
    for setup in Setup::both_modes() {
        let receivers: [&dyn Fn() -> Connection; 2] = [&|| setup.server(), &|| setup.client()];
        for (receiver, epochs) in receivers.into_iter().zip(setup.script().epochs) {
            let mut control = receiver();
            feed(&mut control, &seal(&epochs)).unwrap();
            assert!(!control.is_handshaking());
            attack(receiver, &epochs);
        }
    }
}

/// The place of each message: its epoch, and its index there.
fn places(epochs: &[Epoch]) -> Vec<(usize, usize)> {
    let of_epoch = |epoch: usize| (0..epochs[epoch].1.len()).map(move |index| (epoch, index));
    (0..epochs.len()).flat_map(of_epoch).collect()
}

#[test]
fn a_change_to_any_byte_under_the_encryption_stops_the_handshake() {
    on_each_side(|receiver, epochs| {
        for (epoch, index) in places(epochs).into_iter().skip(1) {
            let honest = &epochs[epoch].1[index];
            for offset in 0..honest.len() {
                let mut altered = epochs.to_vec();
                altered[epoch].1[index][offset] ^= 1 << (offset % 8);
                let error = handshake_refusal(receiver(), &seal(&altered));
                let is_mac = honest[0] == spec::FINISHED && offset >= 4;
                if is_mac || (honest[0] == spec::KEM_CIPHERTEXT && offset >= 6) {
                    assert_eq!(error, Error::BadFinished);
                }
            }
        }
    });
}

#[test]
fn a_dropped_repeated_or_moved_message_stops_the_handshake() {
    on_each_side(|receiver, epochs| {
        for (epoch, index) in places(epochs) {
            let mut without = epochs.to_vec();
            let message = without[epoch].1.remove(index);
            handshake_refusal(receiver(), &seal(&without));
            for (list, is_move) in [(&without[..], true), (epochs, false)] {
                for to_epoch in 0..list.len() {
                    for to in 0..=list[to_epoch].1.len() {
                        if !is_move || (to_epoch, to) != (epoch, index) {
                            let mut altered = list.to_vec();
                            altered[to_epoch].1.insert(to, message.clone());
                            handshake_refusal(receiver(), &seal(&altered));
                        }
                    }
                }
            }
        }
    });
}

#[test]
fn a_shortened_or_lengthened_message_is_malformed() {
    on_each_side(|receiver, epochs| {
        for (epoch, index) in places(epochs) {
            let honest = &epochs[epoch].1[index];
            let body = [&honest[4..], &[0]].concat();
            for length in (0..=body.len()).filter(|&length| length + 4 != honest.len()) {
                let mut altered = epochs.to_vec();
                altered[epoch].1[index] = message(honest[0], &[&body[..length]]);
                let error = handshake_refusal(receiver(), &seal(&altered));
                assert_eq!(error, Error::Malformed, "{} of {length}", honest[0]);
            }
        }
    });
}

#[test]
fn data_or_a_close_before_the_finished_message_is_refused() {
    on_each_side(|receiver, epochs| {
        for (epoch, index) in places(epochs) {
            for (content_type, content, expected) in [
                (APPLICATION_DATA, &b"data"[..], Error::UnexpectedMessage),
                (ALERT, &[1, 0], Error::PeerAlert(Alert::CLOSE_NOTIFY)),
                (HANDSHAKE, &[24, 0, 0, 1, 0], Error::UnexpectedMessage),
            ] {
                let (mut input, (mut sealer, messages)) =
                    (seal(&epochs[..epoch]), epochs[epoch].clone());
                for message in &messages[..index] {
                    input.extend(sealer.record(HANDSHAKE, message));
                }
                input.extend(sealer.record(content_type, content));
                assert_eq!(handshake_refusal(receiver(), &input), expected);
            }
        }
    });
}

#[test]
fn each_bad_field_of_a_client_hello_has_its_error() {
    let setup = Setup::anonymous();
    let honest = &setup.script().flights[0][5..];
    let hello = spec::parse_client_hello(honest).unwrap();
    let (unreduced, long) = (
        [&[0xff; 2], &hello.pk_e[2..]].concat(),
        [hello.ct_s, &[0]].concat(),
    );
    let mut other = *hello.fingerprint;
    other[31] ^= 1;
    macro_rules! with {
        ($field:ident = $value:expr) => {
            record(
                HANDSHAKE,
                &spec::client_hello(&ClientHello {
                    $field: $value,
                    ..hello
                }),
            )
        };
    }
    // A fifth byte after the two suites.
    let odd: &[&[u8]] = &[
        &honest[4..39],
        &[0, 5],
        &honest[41..45],
        &[0],
        &honest[45..],
    ];
    for (input, error) in [
        (with!(suites = &[[0x13, 2]]), Error::NoCipherSuite),
        (with!(suites = &[]), Error::NoCipherSuite),
        (
            record(HANDSHAKE, &message(honest[0], odd)),
            Error::Malformed,
        ),
        (with!(kem = Kem::MlKem512), Error::IllegalParameter),
        (with!(pk_e = &unreduced), Error::InvalidKey),
        (with!(pk_e = &hello.pk_e[..800]), Error::InvalidKey),
        (with!(ct_s = &long), Error::IllegalParameter),
        (with!(fingerprint = &other), Error::UnknownServerKey),
    ] {
        assert_eq!(handshake_refusal(setup.server(), &input), error);
    }

    let mut next_version = record(HANDSHAKE, honest);
    let extension = next_version
        .windows(5)
        .position(|w| w == [0xff, 0x50, 0, 1, 1]);
    next_version[extension.unwrap() + 4] = 3;
    let error = handshake_refusal(setup.server(), &next_version);
    assert_eq!(error, Error::UnsupportedVersion);

    let mut server = setup.server();
    feed(&mut server, &with!(suites = &[[7, 7], [0x13, 1]])).unwrap();
    assert_eq!(
        server.send_early(b"an unknown suite is passed over"),
        Ok(())
    );
}

#[test]
fn a_clients_key_is_checked_before_the_callback_sees_it() {
    let setup = Setup::mutual();
    let [honest, _] = setup.script().epochs;
    let (kem, key) = spec::parse_certificate(&honest[1].1[0]).unwrap();
    // The callback admits only the honest key.
    let with_first = |value: u16| [&value.to_le_bytes(), &key[2..]].concat();
    for (kem, key, error) in [
        (kem, with_first(3328), Error::ClientKeyRejected),
        (kem, with_first(3329), Error::InvalidKey),
        (kem, key[1..].to_vec(), Error::InvalidKey),
        (Kem::MlKem512, key.to_vec(), Error::InvalidKey),
    ] {
        let mut altered = honest.clone();
        altered[1].1[0] = spec::certificate(kem, &key);
        assert_eq!(handshake_refusal(setup.server(), &seal(&altered)), error);
    }
}

#[test]
fn a_server_hello_must_answer_the_offer() {
    let mut setup = Setup::anonymous();
    setup.client_config = setup
        .client_config
        .with_cipher_suites(&SUITES[..1])
        .unwrap();
    let answer = |kem, mutual, suite, length| {
        let answer = spec::server_hello(&ServerHello {
            nonce: &[0; 32],
            suite: spec::suite_code(suite),
            kem,
            ct_e: &vec![0; length],
            mode: spec::direct_mode(mutual),
        });
        feed(&mut setup.client(), &record(HANDSHAKE, &answer))
    };
    let (kem, offered) = (Kem::MlKem768, CipherSuite::Aes128Gcm);
    assert_eq!(answer(kem, false, offered, 1088), Ok(vec![]));
    for result in [
        answer(Kem::MlKem512, false, offered, 1088),
        answer(kem, true, offered, 1088),
        answer(kem, false, CipherSuite::ChaCha20Poly1305, 1088),
        answer(kem, false, offered, 1087),
    ] {
        assert_eq!(result, Err(Error::IllegalParameter));
    }
}

#[test]
fn each_bad_record_after_the_handshake_has_its_error() {
    let inner = |content: &[u8], content_type: u8| [content, &[content_type]].concat();
    let (longest, update) = ([7; 1 << 14], [24, 0, 0, 1, 0]);
    let cases = [
        (vec![vec![]], Error::UnexpectedMessage),
        (vec![vec![0; 9]], Error::UnexpectedMessage),
        (vec![inner(&[1], 20)], Error::UnexpectedMessage),
        (vec![inner(&[7; (1 << 14) + 1], 23)], Error::Oversized),
        (vec![inner(&inner(&longest, 23), 0)], Error::Oversized),
        (vec![inner(&[], 22)], Error::UnexpectedMessage),
        (vec![inner(&[], 21)], Error::UnexpectedMessage),
        (vec![inner(&[1, 0, 1, 0], 21)], Error::Malformed),
        (vec![inner(&[24, 0, 0, 0], 22)], Error::Malformed),
        (vec![inner(&[24, 0, 0, 1, 2], 22)], Error::IllegalParameter),
        (vec![inner(&[24, 1, 0, 0], 22)], Error::Oversized),
        (vec![inner(&[20, 0, 0, 32], 22)], Error::UnexpectedMessage),
        (vec![inner(&update.repeat(2), 22)], Error::UnexpectedMessage),
        (
            vec![inner(&update, 22), inner(b"old key", 23)],
            Error::Decryption,
        ),
        (
            vec![inner(&[24], 22), inner(b"x", 23)],
            Error::UnexpectedMessage,
        ),
        (
            vec![inner(&[24], 22), inner(&[1, 0], 21)],
            Error::UnexpectedMessage,
        ),
        (
            vec![inner(&[2, 115], 21)],
            Error::PeerAlert(Alert::UNKNOWN_PSK_IDENTITY),
        ),
    ];
    for setup in Setup::both_modes() {
        let script = setup.script();
        for (inners, error) in &cases {
            let (client, server) = setup.connected();
            for (side, stage) in [(client, SATS), (server, CATS)] {
                let mut sealer = script.sealer(stage);
                let mut input = sealer.record(APPLICATION_DATA, &longest);
                input.extend(sealer.record(APPLICATION_DATA, b""));
                input.extend(inners.iter().flat_map(|inner| sealer.inner(inner)));
                assert_eq!(refusal(side, &input), (*error, longest.to_vec()));
            }
        }
        for length in 0..=16 {
            let short = record(APPLICATION_DATA, &vec![0; length]);
            assert_eq!(refusal(setup.connected().0, &short).0, Error::Decryption);
        }
    }
}
