//! Version 2 against `vectors/messaging-v2.jsonl`, which another implementation computed.

use crate::support::random::Tape;
use serde_json::Value;
use skye_crypto::mudh::{PublicKey, SafetyNumber, StorageKey};
use skye_specs::primitives::Secret;
use skye_specs::session::{self as spec, Header, Version};

fn answer(line: &Value) -> Vec<u8> {
    let bytes = |name: &str| hex::decode(line[name].as_str().unwrap()).unwrap();
    let key = |name| <[u8; 32]>::try_from(bytes(name)).unwrap();
    match line["op"].as_str().unwrap() {
        "seal" => {
            let [previous, index] = ["previous", "index"].map(|name| line[name].as_u64().unwrap());
            let header = Header {
                version: [Version::Two, Version::Upgraded][usize::from(line["upgraded"] == true)],
                handshake: None,
                key: &key("ratchet_key"),
                previous,
                index,
                voucher: Some(&spec::voucher(&key("rk"), &key("ratchet_key"), previous)),
            };
            let mk = Secret(bytes("mk").try_into().unwrap());
            spec::seal(&mk, &header, &bytes("plaintext"), &bytes("ad"))
        }
        "export" => {
            let exporter = spec::exporter_secret(&key("key"));
            spec::exported_key(&exporter.0, &bytes("label")).0.to_vec()
        }
        "bound_info" => spec::bound_info(Version::Two, &bytes("info")),
        "message_statement" => {
            skye_specs::mudh::message_statement(&bytes("context"), &bytes("message"))
        }
        "encrypt_state" => StorageKey::from_bytes(&key("key"))
            .encrypt(&bytes("place"), &bytes("state"), &mut Tape(&key("salt")))
            .unwrap(),
        "safety_number" => {
            let [a, b] = ["key_a", "key_b"].map(|name| PublicKey::from_bytes(&key(name)).unwrap());
            let number = SafetyNumber::new((&a, &bytes("name_a")), (&b, &bytes("name_b")));
            number.to_string().into()
        }
        other => panic!("no operation {other}"),
    }
}

#[test]
fn version_2_gives_the_vectors() {
    let lines = include_str!("../../../vectors/messaging-v2.jsonl").lines();
    assert_eq!(lines.clone().count(), 13);
    for line in lines.map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        assert_eq!(hex::encode(answer(&line)), line["output"], "{line}");
    }
}
