//! Any bytes as a key in any form. A key that is read must survive being written and read again.

#![no_main]

use skye_crypto::hypersc::{PublicKey, SecretKey};
use std::sync::LazyLock;

/// Valid files, so that short inputs reach the innermost fields too.
static FILES: LazyLock<[Vec<u8>; 10]> = LazyLock::new(|| {
    let key = SecretKey::from_bytes(&[1; 32]).unwrap();
    [
        key.to_pkcs8_der().to_vec(),
        key.to_sec1_der().to_vec(),
        key.public_key().to_spki_der(),
        key.to_pkcs8_pem().as_bytes().to_vec(),
        key.to_sec1_pem().as_bytes().to_vec(),
        key.public_key().to_spki_pem().into(),
        key.to_sec1_pem().replace('\n', "\\u000a").into(),
        key.to_sec1_pem()
            .lines()
            .filter(|line| !line.starts_with('-'))
            .collect::<String>()
            .into(),
        b"3012020101040107a00a06082a8648ce3d030107".into(),
        include_bytes!("../../rust-wrapper/tests/hypersc/fixtures/refused/openssh").into(),
    ]
});

fn read(file: &[u8]) {
    for key in [SecretKey::from_der(file), SecretKey::from_pem(file)]
        .iter()
        .flatten()
    {
        let again = SecretKey::from_pem(key.to_pkcs8_pem()).unwrap();
        assert_eq!(again.as_bytes(), key.as_bytes());
    }
    let keys = [
        PublicKey::from_bytes(file),
        PublicKey::from_der(file),
        PublicKey::from_pem(file),
    ];
    for key in keys.into_iter().flatten() {
        assert_eq!(PublicKey::from_pem(key.to_spki_pem()), Ok(key));
        assert_eq!(PublicKey::from_bytes(key.as_bytes()), Ok(key));
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    read(data);
    if let [which, at, removed, inserted @ ..] = data {
        let mut file = FILES[usize::from(*which) % FILES.len()].clone();
        let start = usize::from(*at).min(file.len());
        let end = (start + usize::from(*removed)).min(file.len());
        file.splice(start..end, inserted.iter().copied());
        read(&file);
    }
});
