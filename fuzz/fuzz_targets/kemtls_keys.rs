//! Loads KEMTLS-PDK keys from raw bytes, and from edited keys whose checksum has been put right. A key
//! that loads is written back unchanged, and can start a handshake.

#![no_main]

mod edit;

use skye_crypto::kemtls::{ClientConfig, Connection, Kem, PrivateKey, PublicKey};
use skye_specs::primitives::hash::sha256;
use std::sync::LazyLock;

static STORED: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let kems = [Kem::MlKem512, Kem::MlKem768, Kem::MlKem1024];
    let keys = kems.map(|kem| PrivateKey::from_seed(kem, &[1; 64]));
    let both = |key: &PrivateKey| [key.to_bytes().to_vec(), key.public_key().to_bytes()];
    keys.iter().flat_map(both).collect()
});

fn load(stored: &[u8]) {
    if let Ok(key) = PrivateKey::from_bytes(stored) {
        assert_eq!(*key.to_bytes(), stored);
    }
    if let Ok(key) = PublicKey::from_bytes(stored) {
        assert_eq!(key.to_bytes(), stored);
        Connection::client_from_seed(&ClientConfig::new(key), &[2; 128]);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    load(input);
    if let [choice, edits @ ..] = input {
        let honest = &STORED[usize::from(*choice) % STORED.len()];
        let mut body = honest[..honest.len() - 8].to_vec();
        edit::edit(&mut body, edits);
        load(&[&body, &sha256(&[&body])[..8]].concat());
    }
});
