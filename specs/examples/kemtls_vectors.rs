//! Prints `vectors/kemtls.jsonl`. As a test, it checks that file.

#[path = "../tests/support/kemtls.rs"]
mod script;

use script::{CATS, SATS, Script, plain_client, plain_server};
use serde_json::{Value, json};
use skye_specs::kemtls::*;
use skye_specs::primitives::{Secret, hash::sha256, hkdf};
use std::sync::Arc;

const KEMS: [(Kem, usize); 3] = [
    (Kem::MlKem512, 512),
    (Kem::MlKem768, 768),
    (Kem::MlKem1024, 1024),
];

fn seeded<const N: usize>(case: usize, name: &str) -> [u8; N] {
    hkdf::expand(&sha256(&[&[case as u8]]), &[name.as_bytes()]).0
}

fn long_term_key(case: usize, name: &str) -> (Arc<PrivateKey>, Value) {
    let ((kem, size), seed) = (KEMS[case / 2], seeded(case, name));
    let key = private_key(kem, &seed);
    let fingerprint = hex::encode(key.public.fingerprint);
    let value = json!({ "kem": size, "seed": hex::encode(seed), "fingerprint": fingerprint });
    (key, value)
}

/// The data "one", a KeyUpdate that asks for one in return, the data "two", and a close.
fn records(suite: CipherSuite, secret: [u8; 32]) -> String {
    let (mut key, mut out) = (protection(suite, Secret(secret)), Vec::new());
    protect(&mut key, APPLICATION_DATA, b"one", &mut out);
    protect(&mut key, HANDSHAKE, &key_update(true), &mut out);
    key = updated(&key);
    protect(&mut key, APPLICATION_DATA, b"two", &mut out);
    protect(&mut key, ALERT, &[1, 0], &mut out);
    hex::encode(out)
}

/// Each KEM in each mode, and each mode with each suite.
fn line(case: usize) -> Value {
    let suite = SUITES[case.div_ceil(2) % 2];
    let (key, server_key) = long_term_key(case, "server key");
    let (identity, client_key) = (case % 2 == 1)
        .then(|| long_term_key(case, "client key"))
        .unzip();
    let (client_random, server_random) = (seeded(case, "client"), seeded(case, "server"));

    let client = plain_client(&key, identity);
    let server = plain_server(key, &[suite], true);
    let script = Script::new((&client, &client_random), (&server, &server_random));
    json!({
        "server_key": server_key,
        "client_key": client_key,
        "suite": hex::encode(suite_code(suite)),
        "client_random": hex::encode(client_random),
        "server_random": hex::encode(server_random),
        "flights": script.flights.map(hex::encode),
        "stages": script.stages.map(hex::encode),
        "server_records": records(suite, script.stages[SATS]),
        "client_records": records(suite, script.stages[CATS]),
    })
}

fn vectors() -> String {
    (0..6).map(|case| format!("{}\n", line(case))).collect()
}

fn main() {
    print!("{}", vectors());
}

#[test]
fn the_published_vectors_are_the_specifications() {
    assert!(vectors() == include_str!("../../vectors/kemtls.jsonl"));
}
