//! Files that are not read (`fixtures/make-keys.sh`): each gets its cause, and the advice works.

use crate::{Party, fixture};
use skye_crypto::hypersc::KeyError::{self, *};
use skye_crypto::hypersc::{PublicKey, SecretKey};
use std::process::{Command, Stdio};

/// A file, and its error as a private key and as a public one.
#[rustfmt::skip]
const REFUSED: &[(&str, KeyError, KeyError)] = &[
    ("archive.p12", Pkcs12, Pkcs12),
    ("certificate.der", Certificate, Certificate),
    ("certificate.pem", Certificate, Certificate),
    ("ed25519-pkcs8.pem", WrongAlgorithm, ExpectedPublicKey),
    ("ed25519-public.pem", ExpectedSecretKey, WrongAlgorithm),
    ("ed25519.jwk", WrongAlgorithm, WrongAlgorithm),
    ("encrypted-pkcs8.der", Encrypted, Encrypted),
    ("encrypted-pkcs8.pem", Encrypted, ExpectedPublicKey),
    ("encrypted-sec1.pem", Encrypted, ExpectedPublicKey),
    ("explicit-pkcs8.pem", UnnamedCurve, ExpectedPublicKey),
    ("explicit-public.pem", ExpectedSecretKey, UnnamedCurve),
    ("explicit-sec1.pem", UnnamedCurve, ExpectedPublicKey),
    ("hybrid-public.pem", ExpectedSecretKey, PointEncoding),
    ("openpgp.asc", OpenPgp, OpenPgp),
    ("openssh", OpenSshSecretKey, OpenSshSecretKey),
    ("openssh-cert.pub", ExpectedSecretKey, OpenSshPublicKey),
    ("openssh-ed25519", WrongAlgorithm, WrongAlgorithm),
    ("openssh-ed25519.pub", WrongAlgorithm, WrongAlgorithm),
    ("openssh-encrypted", OpenSshSecretKey, OpenSshSecretKey),
    ("openssh-p384", WrongCurve, WrongCurve),
    ("openssh-p384.pub", WrongCurve, WrongCurve),
    ("openssh.pub", ExpectedSecretKey, OpenSshPublicKey),
    ("p384-pkcs8.pem", WrongCurve, ExpectedPublicKey),
    ("p384.jwk", WrongCurve, WrongCurve),
    ("parameters.der", ParametersOnly, ParametersOnly),
    ("parameters.pem", ParametersOnly, ParametersOnly),
    ("printout-public.txt", Printout, Printout),
    ("printout-secret.txt", Printout, Printout),
    ("public.jwk", ExpectedSecretKey, JwkPublicKey),
    ("putty.ppk", Putty, Putty),
    ("request.pem", Certificate, Certificate),
    ("rsa-pkcs1.pem", WrongAlgorithm, ExpectedPublicKey),
    ("secp256k1-public.pem", ExpectedSecretKey, WrongCurve),
    ("secp256k1-sec1.pem", WrongCurve, ExpectedPublicKey),
    ("secret.jwk", JwkSecretKey, JwkPublicKey),
    ("ssh2.pub", ExpectedSecretKey, Ssh2PublicKey),
    ("store.jks", JavaKeyStore, JavaKeyStore),
];

#[test]
fn another_kind_of_file_gets_its_cause() {
    for &(name, secret, public) in REFUSED {
        let file = fixture(&format!("refused/{name}"));
        let mut saved = vec![file.clone()];
        if let Ok(text) = str::from_utf8(&file).map(|text| text.replace('\n', "\r\n"))
            && !name.ends_with(".der")
        {
            let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
            saved.push(utf16.flat_map(u16::to_le_bytes).collect());
            saved.push(serde_json::to_vec(&text).unwrap());
        } else if secret != JavaKeyStore {
            assert_eq!(SecretKey::from_der(&file).unwrap_err(), secret, "{name}");
            assert_eq!(PublicKey::from_der(&file), Err(public), "{name}");
        }
        for file in saved {
            assert_eq!(SecretKey::from_pem(&file).unwrap_err(), secret, "{name}");
            assert_eq!(PublicKey::from_pem(&file), Err(public), "{name}");
        }
    }
}

/// Runs the command in the message of `cause` on `file`, and returns the file that it makes.
fn convert(name: &str, file: &[u8], cause: KeyError) -> Vec<u8> {
    let message = cause.to_string();
    let mut command = message.split('`').nth(1).expect(&message).to_owned();
    // What the messages add in words.
    if file.starts_with(b"-----BEGIN PUBLIC") && command.starts_with("openssl ec ") {
        command += " -pubin";
    } else if name == "request.pem" {
        command = command.replace("x509", "req");
    }
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    std::fs::write(path("FILE"), file).unwrap();
    std::fs::write(path("typed"), "secret\n".repeat(3)).unwrap();
    // Without a terminal, the tools take passwords from their input.
    let output = Command::new("setsid")
        .args(["--wait", "sh", "-c", &command])
        .env("SSH_ASKPASS_REQUIRE", "never")
        .current_dir(&directory)
        .stdin(Stdio::from(std::fs::File::open(path("typed")).unwrap()))
        .output()
        .unwrap();
    assert!(output.status.success(), "{name}: {command}: {output:?}");
    let made = std::fs::read(path("new.pem")).or_else(|_| std::fs::read(path("new.p12")));
    made.unwrap()
}

/// Does as the messages say, until there is a key.
fn follow<K>(name: &str, read: impl Fn(&[u8]) -> Result<K, KeyError>) -> K {
    let mut file = fixture(&format!("refused/{name}"));
    for _ in 0..4 {
        match read(&file) {
            Ok(key) => return key,
            Err(cause) => file = convert(name, &file, cause),
        }
    }
    panic!("{name}: the advice goes on and on");
}

#[test]
#[ignore = "needs setsid, openssl, ssh-keygen, puttygen, keytool and node"]
fn the_commands_in_the_messages_give_the_key() {
    let alice = Party::named("alice").key;
    for &(name, secret, public) in REFUSED {
        let is_lost = |cause| {
            matches!(
                cause,
                WrongAlgorithm | WrongCurve | ParametersOnly | OpenPgp
            )
        };
        if is_lost(secret) {
            let new = follow(name, |file| SecretKey::from_pem(file));
            assert_ne!(new.as_bytes(), alice.as_bytes(), "{name}");
        } else if !is_lost(public) && public != Printout {
            let key = follow(name, |file| PublicKey::from_pem(file));
            assert_eq!(&key, alice.public_key(), "{name}");
            if !matches!(secret, ExpectedSecretKey | Certificate) {
                let key = follow(name, |file| SecretKey::from_pem(file));
                assert_eq!(key.as_bytes(), alice.as_bytes(), "{name}");
            }
        }
    }
}
