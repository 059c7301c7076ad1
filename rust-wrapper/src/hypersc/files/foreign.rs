//! Naming the files that we do not read, so that the error can say how to convert them.
//!
//! Every `text` here has only its visible characters, and so no spaces.

use crate::hypersc::key_error::KeyError;
use crate::key_file::text::{self, contains};
use crate::key_file::{Fault, Kind, Refusal};

impl From<Fault> for KeyError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Expected(Kind::Public) => Self::ExpectedPublicKey,
            Fault::Expected(Kind::Secret) => Self::ExpectedSecretKey,
            Fault::WrongAlgorithm => Self::WrongAlgorithm,
            Fault::Encrypted => Self::Encrypted,
            Fault::Certificate => Self::Certificate,
            Fault::ParametersOnly => Self::ParametersOnly,
            Fault::Pkcs12 => Self::Pkcs12,
            Fault::Der => Self::Der,
            Fault::NoPemKey => Self::NoPemKey,
            Fault::Pem => Self::Pem,
            Fault::SeveralKeys => Self::SeveralKeys,
            Fault::TooLong => Self::TooLong,
        }
    }
}

/// SSH's other files all hold the public key in Base64, which begins with the algorithm's name.
fn ssh(text: &[u8], wanted: Kind) -> Option<KeyError> {
    const ECDSA: &str = "AAAAE2VjZHNhLXNoYTItbmlzdHA";
    const P256: &str = "AAAAE2VjZHNhLXNoYTItbmlzdHAyNTY";
    const RSA_OR_DSA: &str = "AAAAB3NzaC1";
    const ED25519: &str = "AAAAC3NzaC1lZDI1NTE5";
    const EXTENSION: &str = "@openssh.comAAAA";
    let has = |marker: &str| contains(text, marker.as_bytes());
    Some(
        if has(P256) || has("ecdsa-sha2-nistp256-cert-v01@") && !has("sk-ecdsa-") {
            match wanted {
                _ if has("PuTTY-User-Key-File-") => KeyError::Putty,
                Kind::Secret => KeyError::ExpectedSecretKey,
                Kind::Public if has("BEGINSSH2PUBLICKEY") => KeyError::Ssh2PublicKey,
                Kind::Public => KeyError::OpenSshPublicKey,
            }
        } else if has(ECDSA) {
            KeyError::WrongCurve
        } else if [RSA_OR_DSA, ED25519, EXTENSION].into_iter().any(has) {
            KeyError::WrongAlgorithm
        } else {
            return None;
        },
    )
}

fn jwk(text: &[u8], wanted: Kind) -> Option<KeyError> {
    let has = |marker: &str| contains(text, marker.as_bytes());
    has(r#""kty":"#).then(|| match wanted {
        _ if !has(r#""kty":"EC""#) => KeyError::WrongAlgorithm,
        _ if !has(r#""crv":"P-256""#) => KeyError::WrongCurve,
        Kind::Public => KeyError::JwkPublicKey,
        Kind::Secret if has(r#""d":"#) => KeyError::JwkSecretKey,
        Kind::Secret => KeyError::ExpectedSecretKey,
    })
}

impl Refusal for KeyError {
    fn of_openssh(body: &[u8]) -> Self {
        let Some(data) = text::base64(body) else {
            return Self::Pem;
        };
        // This much reaches the algorithm's name, which is never encrypted, and no secret.
        match &data[..data.len().min(128)] {
            head if !head.starts_with(b"openssh-key-v1\0") => Self::NoPemKey,
            head if contains(head, b"\x13ecdsa-sha2-nistp256") => Self::OpenSshSecretKey,
            head if contains(head, b"\x13ecdsa-sha2-nistp") => Self::WrongCurve,
            _ => Self::WrongAlgorithm,
        }
    }

    fn of_text(text: &[u8], wanted: Kind) -> Option<Self> {
        let has = |marker: &str| contains(text, marker.as_bytes());
        ssh(text, wanted)
            .or_else(|| jwk(text, wanted))
            .or_else(|| has("BEGINPGP").then_some(Self::OpenPgp))
            .or_else(|| (has("Private-Key:(") || has("Public-Key:(")).then_some(Self::Printout))
    }

    fn of_binary(data: &[u8]) -> Option<Self> {
        match (data.len(), data) {
            _ if data.is_ascii() => None,
            (32 | 64, _) | (33, [0 | 2 | 3, ..]) | (65, [4, ..]) => Some(Self::Bare),
            (_, [0xfe, 0xed, 0xfe, 0xed, ..]) => Some(Self::JavaKeyStore),
            (_, [0x30, ..]) => Some(Self::Der),
            _ => None,
        }
    }
}
