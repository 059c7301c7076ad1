//! The repaired scheme on `vectors/hypersc.jsonl`.

use crate::repaired;
use serde_json::Value;
use skye_specs::papers::parties::{own, peer};

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

fn array<const N: usize>(value: &Value) -> [u8; N] {
    bytes(value).try_into().unwrap()
}

fn answer(v: &Value) -> Option<Vec<u8>> {
    let field = |name| bytes(&v[name]);
    let (k_ctx, ad) = (field("k_ctx"), field("ad"));
    let op = v["op"].as_str().unwrap();
    if op.contains("open") {
        let b = own(array(&v["x_b"]), &field("id_b"))?;
        let a = peer(array(&v["y_a"]), &field("id_a"))?;
        return match op {
            "hypersc_open" => repaired::open(&b, &a, &k_ctx, &ad, &field("sealed")),
            _ => repaired::open_multi(&b, &a, &k_ctx, &ad, &field("block"), &field("body")),
        };
    }
    let a = own(array(&v["x_a"]), &field("id_a"))?;
    let (seed, m) = (array(&v["seed"]), field("message"));
    let Some(keys) = v["y_b"].as_array() else {
        let b = peer(array(&v["y_b"]), &field("id_b"))?;
        return repaired::seal(&a, &b, &k_ctx, &ad, seed, &m).ok();
    };
    let receivers = (0..keys.len()).map(|j| peer(array(&keys[j]), &bytes(&v["id_b"][j])));
    let receivers = receivers.collect::<Option<Vec<_>>>()?;
    let (blocks, body) = repaired::seal_multi(&a, &receivers, &k_ctx, &ad, seed, &m).ok()?;
    Some([blocks.concat(), body].concat())
}

#[test]
fn every_line_is_met() {
    let lines = include_str!("../../../vectors/hypersc.jsonl").lines();
    assert_eq!(lines.clone().count(), 22);
    for line in lines {
        let vector: Value = line.parse().unwrap();
        assert_eq!(answer(&vector), vector.get("output").map(bytes), "{line}");
    }
}
