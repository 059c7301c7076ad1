//! Keys as OpenSSL writes them (`fixtures/make-keys.sh`).

use crate::{Party, fixture};
use skye_crypto::hypersc::KeyError::{self, *};
use skye_crypto::hypersc::{PublicKey, SecretKey};

fn secret(path: &str) -> Result<[u8; 32], KeyError> {
    let key = match path.ends_with(".pem") {
        true => SecretKey::from_pem(fixture(path)),
        false => SecretKey::from_der(&fixture(path)),
    };
    key.map(|key| *key.as_bytes())
}

fn public(path: &str) -> Result<PublicKey, KeyError> {
    match path.ends_with(".pem") {
        true => PublicKey::from_pem(fixture(path)),
        false => PublicKey::from_der(&fixture(path)),
    }
}

fn text(path: &str) -> String {
    String::from_utf8(fixture(path)).unwrap()
}

#[test]
fn every_form_gives_the_key_that_openssl_prints() {
    let printed = text("keys/secret-sec1-text.pem").replace([' ', ':', '\n'], "");
    let alice = Party::named("alice").key;
    assert!(printed.contains(&format!("{}pub04", hex::encode(alice.as_bytes()))));

    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hypersc/fixtures/keys");
    let mut forms = 0;
    for file in std::fs::read_dir(directory).unwrap() {
        let path = format!("keys/{}", file.unwrap().file_name().display());
        if path.starts_with("keys/secret") {
            assert_eq!(secret(&path).as_ref(), Ok(alice.as_bytes()), "{path}");
            assert!(matches!(public(&path), Err(ExpectedPublicKey)), "{path}");
            forms += 1;
        } else if path.starts_with("keys/public") {
            assert_eq!(public(&path).as_ref(), Ok(alice.public_key()), "{path}");
            assert_eq!(secret(&path), Err(ExpectedSecretKey), "{path}");
            forms += 1;
        }
    }
    assert_eq!(forms, 15);
}

#[test]
fn we_write_what_openssl_writes() {
    let key = Party::named("alice").key;
    assert_eq!(*key.to_pkcs8_pem(), text("keys/alice.pem"));
    assert_eq!(*key.to_pkcs8_der(), fixture("keys/secret-pkcs8.der"));
    assert_eq!(*key.to_sec1_pem(), text("keys/secret-sec1.pem"));
    assert_eq!(*key.to_sec1_der(), fixture("keys/secret-sec1.der"));
    assert_eq!(key.public_key().to_spki_pem(), text("keys/public.pem"));
    assert_eq!(key.public_key().to_spki_der(), fixture("keys/public.der"));
}

#[test]
fn damaged_der_never_gives_another_key() {
    let key = Party::named("alice").key;
    for der in [key.to_pkcs8_der(), key.to_sec1_der()] {
        for i in 0..der.len() {
            assert!(SecretKey::from_der(&der[..i]).is_err());
            let mut changed = der.to_vec();
            changed[i] ^= 1;
            if let Ok(read) = SecretKey::from_der(&changed) {
                assert_eq!(read.as_bytes(), key.as_bytes());
            }
        }
        assert_eq!(
            SecretKey::from_der(&[&der[..], &[0]].concat()).unwrap_err(),
            Der
        );
    }
    let mut der = key.to_sec1_der();
    der[20] ^= 1;
    assert_eq!(SecretKey::from_der(&der).unwrap_err(), Mismatch);
}

#[test]
fn a_scalar_may_have_any_leading_zeros_but_must_name_its_curve() {
    let read = |der: &str| {
        SecretKey::from_der(&hex::decode(der).unwrap()).map(|key| hex::encode(key.as_bytes()))
    };
    assert_eq!(
        read("3012020101040107a00a06082a8648ce3d030107"),
        Ok(format!("{:064}", 7))
    );
    assert_eq!(
        read("3012020101040100a00a06082a8648ce3d030107"),
        Err(OutOfRange)
    );
    assert_eq!(read("3006020101040107"), Err(UnnamedCurve));

    let x = format!("80{:062}", 1);
    let with = |excess: &str| {
        let len = 32 + excess.len() / 2;
        let curve = "a00a06082a8648ce3d030107";
        read(&format!(
            "30{:02x}02010104{len:02x}{excess}{x}{curve}",
            len + 17
        ))
    };
    for zeros in ["", "00", "00000000"] {
        assert_eq!(with(zeros), Ok(x.clone()));
    }
    for digits in ["01", "0100", "0080"] {
        assert_eq!(with(digits), Err(OutOfRange));
    }
}

#[test]
fn a_cut_or_changed_file_never_gives_another_key() {
    let key = Party::named("alice").key;
    type Reader = fn(&[u8]) -> Result<PublicKey, KeyError>;
    let secret_pem: Reader = |file| SecretKey::from_pem(file).map(|key| *key.public_key());
    let files: [(_, Reader); _] = [
        ("keys/public.der", PublicKey::from_der),
        ("keys/public.pem", |file| PublicKey::from_pem(file)),
        ("keys/alice.pem", secret_pem),
        ("keys/secret-sec1.pem", secret_pem),
    ];
    for (path, read) in files {
        let good = fixture(path);
        for i in 0..good.len() {
            let mut changed = good.clone();
            changed[i] ^= 1 << (i % 8);
            for read in [read(&good[..i]), read(&changed)].iter().flatten() {
                assert_eq!(read, key.public_key(), "{path}, byte {i}");
            }
        }
    }
}
