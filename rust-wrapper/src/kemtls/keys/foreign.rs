//! Naming the files that we do not read, so that the error can say what to do with them.

use super::KeyError;
use super::raw::{kem_of_expanded, kem_of_public};
use super::stored::is_stored;
use crate::key_file::text::contains;
use crate::key_file::{Fault, Kind, Refusal};

impl From<Fault> for KeyError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Expected(Kind::Public) => Self::ExpectedPublicKey,
            Fault::Expected(Kind::Secret) => Self::ExpectedPrivateKey,
            Fault::WrongAlgorithm | Fault::ParametersOnly => Self::WrongAlgorithm,
            Fault::Encrypted => Self::Encrypted,
            Fault::Certificate => Self::Certificate,
            Fault::Pkcs12 => Self::Pkcs12,
            Fault::Der => Self::Der,
            Fault::NoPemKey => Self::NoPemKey,
            Fault::Pem => Self::Pem,
            Fault::SeveralKeys => Self::SeveralKeys,
            Fault::TooLong => Self::TooLong,
        }
    }
}

impl Refusal for KeyError {
    fn of_openssh(_: &[u8]) -> Self {
        Self::OtherFormat
    }

    fn of_text(text: &[u8], _: Kind) -> Option<Self> {
        const SSH: [&str; 4] = ["ssh-rsa", "ssh-ed25519", "ecdsa-sha2-", "BEGINSSH2"];
        let has = |marker: &str| contains(text, marker.as_bytes());
        if SSH.into_iter().any(has) || has("BEGINPGP") || has(r#""kty":"#) {
            Some(Self::OtherFormat)
        } else {
            (has("Private-Key:") || has("Public-Key:")).then_some(Self::Printout)
        }
    }

    fn of_binary(data: &[u8]) -> Option<Self> {
        match data {
            _ if is_stored(data) => Some(Self::Stored),
            _ if data.is_ascii() => None,
            _ if matches!(data.len(), 32 | 64) => Some(Self::BareSeed),
            _ if kem_of_public(data).or(kem_of_expanded(data)).is_some() => Some(Self::BareKey),
            [0xfe, 0xed, 0xfe, 0xed, ..] => Some(Self::OtherFormat),
            [0x30, ..] => Some(Self::Der),
            _ => None,
        }
    }
}
