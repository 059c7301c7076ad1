//! Reads KEMTLS-PDK keys in every form: from any bytes, from edited files, and from edited stored keys
//! whose checksum has been put right. A key that is read survives every way of writing it, a stored one
//! is written back unchanged, and a public one can start a handshake.

#![no_main]

mod edit;

use skye_crypto::kemtls::{ClientConfig, Connection, Kem, Pkcs8Form, PrivateKey, PublicKey};
use skye_specs::primitives::hash::sha256;
use std::sync::LazyLock;

const KEMS: [Kem; 4] = [Kem::MlKem512, Kem::MlKem768, Kem::MlKem1024, Kem::XWing];
const FORMS: [Pkcs8Form; 3] = [Pkcs8Form::Seed, Pkcs8Form::Expanded, Pkcs8Form::Both];
const MAGIC: &[u8] = b"KEMTLS";

/// Valid files, so that short inputs reach the innermost fields too.
static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let files = |kem| {
        let key = PrivateKey::from_seed(kem, &[1; 64]);
        let (public, raw) = (key.public_key(), key.to_raw());
        let mut files = vec![
            key.to_bytes().to_vec(),
            PrivateKey::from_raw(kem, &raw).unwrap().to_bytes().to_vec(),
            raw.to_vec(),
            key.to_pkcs8_pem().as_bytes().into(),
            public.to_bytes(),
            public.as_raw().into(),
            public.to_spki_der(),
            public.to_spki_pem().into(),
        ];
        files.extend(
            FORMS
                .iter()
                .filter_map(|&form| Some(key.to_pkcs8_der_as(form)?.to_vec())),
        );
        files
    };
    KEMS.into_iter().flat_map(files).collect()
});

fn read_private(file: &[u8]) {
    let any = PrivateKey::from_bytes(file).ok();
    if let Some(key) = any.as_ref().filter(|_| file.starts_with(MAGIC)) {
        assert_eq!(*key.to_bytes(), file);
    }
    let raw = KEMS.map(|kem| PrivateKey::from_raw(kem, file));
    let named = [PrivateKey::from_der(file), PrivateKey::from_pem(file)];
    for key in raw.into_iter().chain(named).flatten().chain(any) {
        let stored = key.to_bytes();
        assert_eq!(
            PrivateKey::from_bytes(&stored).unwrap().to_raw(),
            key.to_raw()
        );
        assert_eq!(
            PrivateKey::from_pem(key.to_pkcs8_pem()).unwrap().to_bytes(),
            stored
        );
    }
}

fn read_public(file: &[u8]) {
    let any = PublicKey::from_bytes(file).ok();
    if let Some(key) = any.as_ref().filter(|_| file.starts_with(MAGIC)) {
        assert_eq!(key.to_bytes(), file);
    }
    let raw = KEMS.map(|kem| PublicKey::from_raw(kem, file));
    let named = [PublicKey::from_der(file), PublicKey::from_pem(file)];
    for key in raw.into_iter().chain(named).flatten().chain(any) {
        assert_eq!(PublicKey::from_pem(key.to_spki_pem()).as_ref(), Ok(&key));
        Connection::client_from_seed(&ClientConfig::new(key), &[2; 128]);
    }
}

fn read(file: &[u8]) {
    read_private(file);
    read_public(file);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    read(input);
    if let [choice, edits @ ..] = input {
        let mut file = FILES[usize::from(*choice) % FILES.len()].clone();
        let checksum = if file.starts_with(MAGIC) { 8 } else { 0 };
        file.truncate(file.len() - checksum);
        edit::edit(&mut file, edits);
        read(&[&file, &sha256(&[&file])[..checksum]].concat());
    }
});
