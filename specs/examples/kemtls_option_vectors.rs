//! Prints `vectors/kemtls-options.jsonl`. As a test, it checks that file.

#[path = "../tests/support/kemtls_dialogue.rs"]
mod dialogue;
#[path = "../tests/support/kemtls.rs"]
mod script;

use dialogue::Dialogue;
use script::{plain_client, plain_server};
use serde_json::{Value, json};
use skye_specs::kemtls::*;
use skye_specs::primitives::Secret;

/// The KEMs of the client's copy of the server's key, of any new one, of the client's, and the ephemeral one.
type Case = (Kem, Option<Kem>, Option<Kem>, Kem);

const CASES: [Case; 4] = [
    (Kem::XWing, None, None, Kem::XWing),
    (Kem::MlKem512, None, Some(Kem::XWing), Kem::XWing),
    (Kem::MlKem512, Some(Kem::XWing), None, Kem::MlKem512),
    (
        Kem::XWing,
        Some(Kem::MlKem512),
        Some(Kem::MlKem512),
        Kem::MlKem512,
    ),
];

fn line((stored, new, identity, ephemeral): Case) -> Value {
    let protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    let key = private_key(stored, &[1; 64]);
    let client = ClientConfig {
        ephemeral,
        protocols: protocols.clone(),
        falls_back: true,
        ..plain_client(&key, identity.map(|kem| private_key(kem, &[3; 64])))
    };
    let server = ServerConfig {
        protocols,
        ..plain_server(
            new.map_or(key, |kem| private_key(kem, &[2; 64])),
            &SUITES,
            true,
        )
    };
    let dialogue = Dialogue::new((&client, &[4; 128]), (&server, &[5; 96]));
    let mut binding = [0; 32];
    export_key(
        &Secret(dialogue.ems),
        b"EXPORTER-Channel-Binding",
        b"",
        &mut binding,
    )
    .unwrap();
    let code = |kem| hex::encode(kem_code(kem));
    json!({
        "stored_key": code(stored),
        "new_key": new.map(code),
        "client_key": identity.map(code),
        "ephemeral": code(ephemeral),
        "flights": Vec::from_iter(dialogue.flights.iter().map(hex::encode)),
        "channel_binding": hex::encode(binding),
    })
}

fn main() {
    CASES
        .into_iter()
        .for_each(|case| println!("{}", line(case)));
}

#[test]
fn the_published_vectors_are_the_specifications() {
    let published = include_str!("../../vectors/kemtls-options.jsonl").lines();
    assert!(published.eq(CASES.map(|case| line(case).to_string())));
}
