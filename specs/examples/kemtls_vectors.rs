//! Prints `vectors/kemtls.jsonl`. As a test, it checks that file.

use serde_json::{Value, json};
use skye_specs::kemtls::handshake::*;
use skye_specs::kemtls::messages::{KEY_UPDATE, message, suite_code};
use skye_specs::kemtls::record::*;
use skye_specs::kemtls::schedule::Secret;
use skye_specs::primitives::{hash::sha256, hkdf, ml_kem::MlKem};

const SUITES: [Suite; 2] = [Suite::Aes128Gcm, Suite::ChaCha20Poly1305];
const KEMS: [(MlKem, usize); 3] = [
    (MlKem::MlKem512, 512),
    (MlKem::MlKem768, 768),
    (MlKem::MlKem1024, 1024),
];

fn seeded<const N: usize>(case: usize, name: &str) -> [u8; N] {
    hkdf::expand(&sha256(&[&[case as u8]]), &[name.as_bytes()]).0
}

fn long_term_key(case: usize, name: &str) -> (KeyPair, Value) {
    let ((kem, size), seed) = (KEMS[case / 2], seeded(case, name));
    let key = key_pair(kem, seed);
    let fingerprint = hex::encode(sha256(&[&key.pk]));
    let value = json!({ "kem": size, "seed": hex::encode(seed), "fingerprint": fingerprint });
    (key, value)
}

/// The data "one", a KeyUpdate that asks for one in return, the data "two", and a close.
fn records(suite: Suite, secret: Secret) -> String {
    let next = next_traffic_secret(secret);
    let records = [
        protect(suite, secret, 0, APPLICATION_DATA, b"one"),
        protect(suite, secret, 1, HANDSHAKE, &message(KEY_UPDATE, &[1])),
        protect(suite, next, 0, APPLICATION_DATA, b"two"),
        protect(suite, next, 1, ALERT, &[1, 0]),
    ];
    hex::encode(records.concat())
}

/// Each KEM in each mode, and each mode with each suite.
fn vector(case: usize) -> Option<Value> {
    let suite = SUITES[case.div_ceil(2) % 2];
    let (key, server_key) = long_term_key(case, "server key");
    let (identity, client_key) = (case % 2 == 1)
        .then(|| long_term_key(case, "client key"))
        .unzip();
    let (client_random, server_random) = (seeded(case, "client"), seeded(case, "server"));

    let admitted = [identity.clone().map(|key| (key.kem, key.pk))];
    let public = (key.kem, key.pk.clone());
    let (client, first) = client_start(&public, identity, &SUITES, client_random)?;
    let (server, second) = server_respond(&[key], &admitted, &[suite], server_random, &first)?;
    let (_, third) = client_finish(client, &second)?;
    let stages = server_finish(server, &third)?.stages;
    Some(json!({
        "server_key": server_key,
        "client_key": client_key,
        "suite": hex::encode(suite_code(suite)),
        "client_random": hex::encode(client_random),
        "server_random": hex::encode(server_random),
        "flights": ([first, second, third].map(hex::encode)),
        "stages": stages.map(hex::encode),
        "server_records": records(suite, stages[3]),
        "client_records": records(suite, stages[4]),
    }))
}

fn vectors() -> Vec<Value> {
    let vectors = (0..6).map(|case| vector(case).expect("an honest handshake completes"));
    vectors.collect()
}

fn main() {
    vectors().iter().for_each(|vector| println!("{vector}"));
}

#[test]
fn the_published_vectors_are_the_specifications() {
    let lines = include_str!("../../vectors/kemtls.jsonl").lines();
    let published = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert!(published.eq(vectors()));
}
