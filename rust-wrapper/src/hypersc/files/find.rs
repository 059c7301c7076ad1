//! Finding the one key in a file. Libraries read one strict PEM block; files hold several and text
//! between them, or the key without its block.

use super::der::within_limit;
use super::foreign::{self, Kind};
use super::text::{self, Bytes, split};
use crate::hypersc::key_error::KeyError;
use alloc::vec::Vec;

const BEGIN: &[u8] = b"-----BEGIN";
const DASHES: &[u8] = b"-----";

/// What a PEM label, without its spaces, announces.
enum Label {
    Key(Kind),
    /// One that a program made up, such as `ECDSA PUBLIC KEY`. It counts if there is no other.
    OddKey(Kind),
    OpenSsh,
    Certificate,
    Parameters,
}

impl Label {
    fn of(label: &[u8]) -> Option<Self> {
        Some(match label {
            b"PUBLICKEY" | b"RSAPUBLICKEY" => Self::Key(Kind::Public),
            b"PRIVATEKEY" | b"ECPRIVATEKEY" | b"ENCRYPTEDPRIVATEKEY" => Self::Key(Kind::Secret),
            b"RSAPRIVATEKEY" | b"DSAPRIVATEKEY" => Self::Key(Kind::Secret),
            b"OPENSSHPRIVATEKEY" => Self::OpenSsh,
            b"ECPARAMETERS" => Self::Parameters,
            _ if label.ends_with(b"PUBLICKEY") => Self::OddKey(Kind::Public),
            _ if label.ends_with(b"PRIVATEKEY") => Self::OddKey(Kind::Secret),
            _ if label.ends_with(b"CERTIFICATE") => Self::Certificate,
            _ if label.ends_with(b"CERTIFICATEREQUEST") => Self::Certificate,
            _ => return None,
        })
    }
}

/// The blocks whose labels we know, with their bodies.
fn blocks(mut text: &[u8]) -> Result<Vec<(Label, &[u8])>, KeyError> {
    let mut blocks = Vec::new();
    while let Some((_, rest)) = split(text, BEGIN) {
        text = rest;
        let Some((name, rest)) = split(rest, DASHES) else {
            return if blocks.is_empty() {
                Err(KeyError::Pem)
            } else {
                Ok(blocks)
            };
        };
        if let Some(label) = Label::of(name) {
            let (body, rest) = split(rest, b"-----END").ok_or(KeyError::Pem)?;
            let end = rest
                .strip_prefix(name)
                .and_then(|rest| rest.strip_prefix(DASHES));
            text = end.ok_or(KeyError::Pem)?;
            blocks.push((label, body));
        }
    }
    Ok(blocks)
}

/// The DER in the one block of the `wanted` kind, or else what the text holds in its place.
fn in_pem(text: &[u8], wanted: Kind) -> Result<Bytes, KeyError> {
    let (mut keys, mut odd_keys, mut instead) = (Vec::new(), Vec::new(), None);
    for (label, body) in blocks(text)? {
        match label {
            Label::Key(kind) if kind == wanted => keys.push(body),
            Label::OddKey(kind) if kind == wanted => odd_keys.push(body),
            Label::Key(_) | Label::OddKey(_) => instead = Some(wanted.missing()),
            Label::OpenSsh => instead = Some(foreign::openssh(body)),
            Label::Certificate => instead = Some(KeyError::Certificate),
            Label::Parameters => instead = instead.or(Some(KeyError::ParametersOnly)),
        }
    }
    match (&keys[..], &odd_keys[..]) {
        ([], []) => Err(instead.unwrap_or(KeyError::NoPemKey)),
        ([body], _) | ([], [body]) if body.starts_with(b"Proc-Type:4,ENCRYPTED") => {
            Err(KeyError::Encrypted)
        }
        ([body], _) | ([], [body]) => text::base64(body).ok_or(KeyError::Pem),
        _ => Err(KeyError::SeveralKeys),
    }
}

type FromDer<K> = fn(&[u8]) -> Result<K, KeyError>;

/// The verdict on `file` as DER or as PEM, if it is either.
fn der_or_pem<K>(file: &[u8], wanted: Kind, from_der: FromDer<K>) -> Option<Result<K, KeyError>> {
    // DER goes first, since reading it as text would branch on the key's bytes.
    match from_der(file) {
        Err(KeyError::Der) => {}
        verdict => return Some(verdict),
    }
    match in_pem(&text::visible(file), wanted) {
        Err(KeyError::NoPemKey) => None,
        der => Some(der.and_then(|der| from_der(&der))),
    }
}

/// The key in `file`, which is DER or PEM, or the hex or Base64 of either.
pub(super) fn key<K>(file: &[u8], wanted: Kind, from_der: FromDer<K>) -> Result<K, KeyError> {
    within_limit(file)?;
    if let Some(verdict) = der_or_pem(file, wanted, from_der) {
        return verdict;
    }
    let text = text::visible(file);
    let decoded = text::hex(&text).or_else(|| text::base64(&text));
    let decoded = decoded.as_ref().map_or(&[][..], |data| data);
    der_or_pem(decoded, wanted, from_der).unwrap_or_else(|| {
        Err(foreign::name_text(&text, wanted)
            .or_else(|| foreign::name_binary(decoded))
            .or_else(|| foreign::name_binary(file))
            .unwrap_or(KeyError::NoPemKey))
    })
}
