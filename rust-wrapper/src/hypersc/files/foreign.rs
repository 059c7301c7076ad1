//! Naming the files that we do not read, so that the error can say how to convert them.
//!
//! Every `text` here has been through [`text::visible`], and so has no spaces.

use super::text::{self, contains};
use crate::hypersc::key_error::KeyError;

/// Which key the caller asked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Public,
    Secret,
}

impl Kind {
    /// The error for a key of the other kind.
    pub(super) fn missing(self) -> KeyError {
        match self {
            Self::Public => KeyError::ExpectedPublicKey,
            Self::Secret => KeyError::ExpectedSecretKey,
        }
    }
}

/// What the body of an `OPENSSH PRIVATE KEY` block holds.
pub(super) fn openssh(body: &[u8]) -> KeyError {
    let Some(data) = text::base64(body) else {
        return KeyError::Pem;
    };
    // This much reaches the algorithm's name, which is never encrypted, and no secret.
    match &data[..data.len().min(128)] {
        head if !head.starts_with(b"openssh-key-v1\0") => KeyError::NoPemKey,
        head if contains(head, b"\x13ecdsa-sha2-nistp256") => KeyError::OpenSshSecretKey,
        head if contains(head, b"\x13ecdsa-sha2-nistp") => KeyError::WrongCurve,
        _ => KeyError::WrongAlgorithm,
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

/// What text without a PEM key is, if we can tell.
pub(super) fn name_text(text: &[u8], wanted: Kind) -> Option<KeyError> {
    let has = |marker: &str| contains(text, marker.as_bytes());
    let other = || {
        if has("BEGINPGP") {
            Some(KeyError::OpenPgp)
        } else if has("Private-Key:(") || has("Public-Key:(") {
            Some(KeyError::Printout)
        } else {
            let label = has("PRIVATEKEY") || has("PUBLICKEY");
            (label && (has("BEGIN") || has("END"))).then_some(KeyError::Pem)
        }
    };
    ssh(text, wanted)
        .or_else(|| jwk(text, wanted))
        .or_else(other)
}

/// What bytes that are neither text nor a key's DER are, if we can tell.
pub(super) fn name_binary(data: &[u8]) -> Option<KeyError> {
    match (data.len(), data) {
        _ if data.is_ascii() => None,
        (32 | 64, _) | (33, [0 | 2 | 3, ..]) | (65, [4, ..]) => Some(KeyError::Bare),
        (_, [0xfe, 0xed, 0xfe, 0xed, ..]) => Some(KeyError::JavaKeyStore),
        (_, [0x30, ..]) => Some(KeyError::Der),
        _ => None,
    }
}
