//! A peer that speaks another protocol is named as such.

use crate::setup::*;
use skye_crypto::kemtls::OtherProtocol::{Http, Ssh, Tls, Unknown};
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{CLIENT_HELLO, HANDSHAKE, SERVER_HELLO, message};

/// A TLS 1.3 hello with an id for its session and one extension, `supported_versions`.
fn tls_hello(message_type: u8, rest: &[u8]) -> Vec<u8> {
    let start: [&[u8]; _] = [&[3, 3], &[1; 32], &[32], &[2; 32], rest];
    record(HANDSHAKE, &message(message_type, &start))
}

#[test]
fn the_first_bytes_name_the_protocol_however_they_are_cut() {
    let setup = Setup::anonymous();
    let offer = [0, 2, 0x13, 1, 1, 0, 0, 7, 0, 43, 0, 3, 2, 3, 4];
    let offer = tls_hello(CLIENT_HELLO, &offer);
    let answer = tls_hello(SERVER_HELLO, &[0x13, 1, 0, 0, 6, 0, 43, 0, 2, 3, 4]);
    let old_version = [&[22, 3, 1], &offer[3..]].concat();
    for (is_server, input, protocol) in [
        (false, &b"HTTP/1.1 400 Bad Request\r\n\r\n"[..], Http),
        (true, b"GET / HTTP/1.1\r\n\r\n", Http),
        (true, b"OPTIONS * HTTP/1.1\r\n\r\n", Http),
        (true, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", Http),
        (false, b"SSH-2.0-server\r\n", Ssh),
        (true, b"SSH-2.0-client\r\n", Ssh),
        (true, &offer, Tls),
        (true, &old_version, Tls),
        (false, &answer, Tls),
        (false, &[21, 3, 1, 0, 2, 2, 70], Tls),
        (false, b"220 mail ready\r\n", Unknown),
    ] {
        let side = || [Setup::client, Setup::server][usize::from(is_server)](&setup);
        let error = Error::OtherProtocol(protocol);
        assert_eq!(handshake_refusal(side(), input), error);
        let (mut side, mut bytes) = (side(), input.chunks(1));
        let result = bytes.try_for_each(|byte| feed(&mut side, byte).map(drop));
        assert_eq!(result, Err(error));
    }
    let text = Error::OtherProtocol(Http).to_string();
    assert_eq!(text, "the peer seems to speak HTTP, and not KEMTLS-PDK");
}

#[test]
fn later_bytes_are_only_out_of_order() {
    let (client, _) = Setup::anonymous().connected();
    assert_eq!(refusal(client, b"HTTP/1.1").0, Error::UnexpectedMessage);
}

#[test]
fn an_unknown_key_may_mean_the_wrong_server() {
    let (mut client, mut server) = (Setup::anonymous().client(), Setup::mutual().server());
    carry(&mut client, &mut server).unwrap_err();
    let text = carry(&mut server, &mut client).unwrap_err().to_string();
    assert!(text.contains("outdated") && text.contains("wrong server"));
}
