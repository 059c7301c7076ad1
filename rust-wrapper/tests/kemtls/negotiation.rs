//! Mixed KEMs, ALPN and exported keys, in both flows.

use crate::key_files::ALL_KEMS;
use crate::options::*;
use crate::setup::*;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{self as spec, APPLICATION_DATA, ClientHello, HANDSHAKE};
use std::collections::HashSet;

fn exported(
    side: &Connection,
    label: &[u8],
    context: &[u8],
    length: usize,
) -> Result<Vec<u8>, Error> {
    let mut key = vec![0; length];
    side.export_key(label, context, &mut key).map(|()| key)
}

#[test]
fn every_mixture_of_kems_sends_the_bytes_of_the_specification() {
    let maybe = |i: usize| ALL_KEMS.get(i % 5).copied();
    for i in 0..400 {
        let options = Options {
            stored: ALL_KEMS[i % 4],
            ephemeral: ALL_KEMS[i / 4 % 4],
            current: maybe(i / 16),
            identity: maybe(i / 80),
            falls_back: maybe(i / 16).is_some() || i % 3 == 0,
            protocols: if i % 7 < 3 { &["h2", "http/1.1"] } else { &[] },
        };
        let (mut sides, dialogue) = (options.sides(), options.dialogue());
        assert!(
            talk(&mut sides) == (dialogue.flights, [None; 2]),
            "{options:?}"
        );
        let mut expected = [0; 40];
        spec::export_key(
            &skye_specs::primitives::Secret(dialogue.ems),
            b"label",
            b"context",
            &mut expected,
        )
        .unwrap();
        for (from, mut sealer) in dialogue.sealers.into_iter().enumerate() {
            assert_eq!(
                exported(&sides[from], b"label", b"context", 40).unwrap(),
                expected
            );
            assert_eq!(
                sides[from].alpn_protocol(),
                options.protocols.first().map(|name| name.as_bytes())
            );
            sides[from].send(b"data").unwrap();
            let sent = take(&mut sides[from]);
            assert_eq!(sent, sealer.record(APPLICATION_DATA, b"data"));
            assert_eq!(feed(&mut sides[1 - from], &sent).unwrap(), b"data");
        }
    }
}

/// Version 2's fixture: a later release must still take these bytes, and answer with them.
#[test]
fn the_published_vectors_with_options_hold() {
    let lines = include_str!("../../../vectors/kemtls-options.jsonl").lines();
    assert_eq!(lines.clone().count(), 4);
    for line in lines {
        let vector: serde_json::Value = serde_json::from_str(line).unwrap();
        let kem = |name: &str| {
            let code = hex::decode(vector[name].as_str()?).unwrap();
            spec::parse_kem(&code.try_into().unwrap()).ok()
        };
        let options = Options {
            stored: kem("stored_key").unwrap(),
            current: kem("new_key"),
            identity: kem("client_key"),
            ephemeral: kem("ephemeral").unwrap(),
            falls_back: true,
            protocols: &["h2", "http/1.1"],
        };
        let mut sides = options.sides();
        let flights: Vec<_> = talk(&mut sides).0.iter().map(hex::encode).collect();
        assert!(vector["flights"] == serde_json::json!(flights));
        for side in &sides {
            let key = exported(side, b"EXPORTER-Channel-Binding", b"", 32).unwrap();
            assert_eq!(vector["channel_binding"], hex::encode(key));
        }
    }
}

#[test]
fn a_server_can_insist_on_the_ephemeral_kem_in_both_flows() {
    for options in [Options::DIRECT, Options::fallbacks()[0]] {
        let (client, server) = options.configs();
        let server = server.with_ephemeral_kems(&[Kem::MlKem1024, Kem::XWing]);
        let errors = [
            Error::PeerAlert(Alert::INSUFFICIENT_SECURITY),
            Error::EphemeralKemRefused,
        ];
        assert_eq!(talk(&mut sides(&client, &server)).1, errors.map(Some));
        connected(&client.with_ephemeral_kem(Kem::XWing), &server);
    }
}

#[test]
fn the_server_chooses_its_first_protocol_that_the_client_offers() {
    let (client, server) = Options::DIRECT.configs();
    let with = |offer: &[&str], own: &[&str]| {
        let client = client.clone().with_alpn_protocols(offer).unwrap();
        sides(&client, &server.clone().with_alpn_protocols(own).unwrap())
    };
    for (offer, own, choice) in [
        (&["a", "b", "c"][..], &["d", "c", "a"][..], Some(&b"c"[..])),
        (&["a"], &[], None),
        (&[], &["a"], None),
    ] {
        let mut sides = with(offer, own);
        assert_eq!(talk(&mut sides).1, [None; 2]);
        assert_eq!(sides.each_ref().map(Connection::alpn_protocol), [choice; 2]);
    }
    let errors = [
        Error::PeerAlert(Alert::NO_APPLICATION_PROTOCOL),
        Error::NoApplicationProtocol,
    ];
    assert_eq!(talk(&mut with(&["h2", "h2c"], &["h"])).1, errors.map(Some));
}

#[test]
fn the_longest_list_of_protocols_fits_with_the_largest_keys() {
    let kem = Kem::MlKem1024;
    let (client, server) = Options {
        stored: kem,
        ephemeral: kem,
        falls_back: true,
        ..Options::DIRECT
    }
    .configs();
    let names = |lengths: &[usize]| Vec::from_iter(lengths.iter().map(|length| vec![7; *length]));
    for lengths in [&[0][..], &[256], &[255, 254, 1], &[1; 257]] {
        let error = Some(Error::InvalidProtocols);
        assert_eq!(
            client.clone().with_alpn_protocols(&names(lengths)).err(),
            error
        );
        assert_eq!(
            server.clone().with_alpn_protocols(&names(lengths)).err(),
            error
        );
    }
    let longest = names(&[255, 255]);
    let [side, _] = connected(
        &client.with_alpn_protocols(&longest).unwrap(),
        &server.with_alpn_protocols(&longest).unwrap(),
    );
    assert_eq!(side.alpn_protocol(), Some(&longest[0][..]));
}

#[test]
fn a_bad_list_or_choice_of_protocols_has_its_error() {
    let options = Options {
        protocols: &["h2"],
        ..Options::DIRECT
    };
    let [to_server, to_client] = options.dialogue().epochs;
    let hello = spec::parse_client_hello(&to_server[0].1[0]).unwrap();
    for list in [&b"\x00"[..], b"\x03h2", b"\x02h2\x01"] {
        let ch = spec::client_hello(&ClientHello {
            protocols: Some(list),
            ..hello
        });
        let [_, server] = options.sides();
        assert_eq!(
            handshake_refusal(server, &record(HANDSHAKE, &ch)),
            Error::Malformed
        );
    }
    for (choice, error) in [
        (&b"h3"[..], Error::IllegalParameter),
        (b"", Error::BadFinished),
    ] {
        let mut altered = to_client.clone();
        altered[1].1[0] = spec::encrypted_extensions(choice);
        let [client, _] = options.sides();
        assert_eq!(handshake_refusal(client, &seal(&altered)), error);
    }
}

#[test]
fn exported_keys_differ_by_every_input_and_outlast_updates() {
    let (client, server) = Options::DIRECT.configs();
    let [mut side, _] = connected(&client, &server);
    let other = Setup::anonymous().connected().0;
    let keys = [
        exported(&side, b"ab", b"c", 32),
        exported(&side, b"a", b"bc", 32),
        exported(&side, b"ab", b"", 32),
        exported(&side, b"ab", b"c", 8160),
        exported(&side, &[7; 249], &[7; 100_000], 32),
        exported(&other, b"ab", b"c", 32),
    ]
    .map(|key| key.unwrap()[..32].to_vec());
    assert_eq!(HashSet::from(keys.clone()).len(), keys.len());

    assert_eq!(
        exported(&side, &[7; 250], b"", 32),
        Err(Error::ExportTooLong)
    );
    assert_eq!(exported(&side, b"a", b"", 8161), Err(Error::ExportTooLong));
    side.update_keys().unwrap();
    side.close().unwrap();
    assert_eq!(exported(&side, b"ab", b"c", 32).unwrap(), keys[0]);
    let error = side.receive_eof().unwrap_err();
    assert_eq!(exported(&side, b"ab", b"c", 32), Err(error));
}
