//! HyperSC through the oracle.

use crate::{ask_all, check_vectors};
use fastrand::Rng;
use serde_json::{Value, json};

const VECTORS: &str = include_str!("../../../hypersc.jsonl");

fn lines(requests: &[Value]) -> String {
    requests.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn every_implementation_gives_the_known_answers() {
    check_vectors(VECTORS);
    check_vectors(include_str!("../../../hypersc-stream.jsonl"));
}

/// Each vector with one argument replaced by random bytes of its length, or of another.
#[test]
fn every_implementation_agrees_on_random_requests() {
    let rng = &mut Rng::with_seed(0x5c1e);
    let mut requests = Vec::new();
    for line in VECTORS.lines().filter(|line| line.contains("\"output\"")) {
        let vector: Value = line.parse().unwrap();
        for (name, value) in vector
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, _)| *name != "op")
        {
            let Some(text) = value.as_str() else { continue };
            for len in [text.len() / 2, rng.usize(..300)] {
                let mut bytes: Vec<_> = (0..len).map(|_| rng.u8(..)).collect();
                if name.starts_with("y_") && len > 0 {
                    bytes[0] = rng.u8(2..6);
                }
                let mut request = vector.clone();
                request[name] = hex::encode(bytes).into();
                requests.push(request);
            }
        }
    }
    let answers = ask_all(&lines(&requests));
    let count = |field| {
        answers
            .iter()
            .filter(|answer| answer[field].is_string())
            .count()
    };
    assert!(count("output") > 40 && count("error") > 40);
}

#[test]
fn a_bad_list_of_receivers_gets_its_cause() {
    let line = VECTORS
        .lines()
        .find(|line| line.contains("hypersc_seal_multi"));
    let with = |y_b, id_b| {
        let mut request: Value = line.unwrap().parse().unwrap();
        (request["y_b"], request["id_b"]) = (y_b, id_b);
        request
    };
    let (requests, causes): (Vec<_>, Vec<_>) = [
        (with(json!([]), json!([])), "receivers is empty"),
        (with(json!([]), json!(["00"])), "of one length"),
        (with(json!([]), json!(["0"])), "`id_b[0]` must be"),
        (
            with(json!(["00".repeat(33)]), json!([""])),
            "`y_b` is not a key",
        ),
    ]
    .into_iter()
    .unzip();
    for (answer, cause) in ask_all(&lines(&requests)).iter().zip(causes) {
        assert!(
            answer["error"].as_str().unwrap().contains(cause),
            "{answer}"
        );
    }
}
