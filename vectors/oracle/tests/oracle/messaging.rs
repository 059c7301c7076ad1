//! MuDH, pqMuDH and the root step.

use crate::{ask_all, check_vectors};
use serde_json::{Value, json};
use skye_specs::mudh::kem_key_pair;
use skye_specs::primitives::curve25519::x25519_base;
use skye_specs::primitives::{hash::sha256, hkdf};

#[test]
fn every_implementation_gives_the_known_answers() {
    check_vectors(concat!(
        include_str!("../../../mudh.jsonl"),
        include_str!("../../../pqmudh.jsonl"),
        include_str!("../../../session.jsonl"),
    ));
}

/// One public key in four is 32 random bytes, and most of those are refused.
#[test]
fn every_implementation_answers_seeded_requests_alike() {
    let mut requests = String::new();
    for case in 0..40_u8 {
        let random = |name: &str, len: usize| {
            hkdf::expand::<2048>(&sha256(&[&[case]]), &[name.as_bytes()]).0[..len].to_vec()
        };
        let secret = |name: &str| hex::encode(random(name, 32));
        let public = |name: &str| match <[u8; 32]>::try_from(random(name, 32)).unwrap() {
            bytes if bytes[5] < 64 => hex::encode(bytes),
            bytes => hex::encode(x25519_base(&bytes)),
        };
        let seed = random("pq_b", 64);
        let pq_b = hex::encode(*kem_key_pair(seed[..].try_into().unwrap()).public);
        let (prefix, one_time) = (["mudh", "pqmudh"][usize::from(case % 2)], case % 4 > 1);
        let info = hex::encode(random("info", case.into()));
        for request in [
            json!({
                "op": format!("{prefix}_initiate"), "ik_a": secret("ik_a"), "ek_a": secret("ek_a"),
                "ik_b": public("ik_b"), "spk_b": public("spk_b"),
                "opk_b": one_time.then(|| public("opk_b")),
                "pq_b": pq_b, "m": secret("m"), "info": info,
            }),
            json!({
                "op": format!("{prefix}_respond"), "ik_a": public("ik_a"), "ek_a": public("ek_a"),
                "ik_b": secret("ik_b"), "spk_b": secret("spk_b"),
                "opk_b": one_time.then(|| secret("opk_b")),
                "pq_b": hex::encode(seed), "ct": hex::encode(random("ct", 1568)), "info": info,
            }),
            json!({
                "op": "root_step", "rk": secret("rk"), "secret": secret("k"), "public": public("u"),
            }),
        ] {
            requests += &format!("{request}\n");
        }
    }
    let answers = ask_all(&requests);
    let errors: Vec<_> = answers
        .iter()
        .map(|answer| &answer["error"])
        .filter_map(Value::as_str)
        .collect();
    assert!((10..60).contains(&errors.len()), "{errors:?}");
    assert!(
        errors.iter().all(|cause| cause.starts_with("a public key")),
        "{errors:?}"
    );
}
