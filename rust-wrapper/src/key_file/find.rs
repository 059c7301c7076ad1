//! Finding the one key in a file. Libraries read one strict PEM block; files hold several and text
//! between them, or the key without its block.

use super::text::{self, Bytes, contains, split};
use super::{Fault, Kind, Refusal, within_limit};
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
fn blocks(mut text: &[u8]) -> Result<Vec<(Label, &[u8])>, Fault> {
    let mut blocks = Vec::new();
    while let Some((_, rest)) = split(text, BEGIN) {
        text = rest;
        let Some((name, rest)) = split(rest, DASHES) else {
            return if blocks.is_empty() {
                Err(Fault::Pem)
            } else {
                Ok(blocks)
            };
        };
        if let Some(label) = Label::of(name) {
            let (body, rest) = split(rest, b"-----END").ok_or(Fault::Pem)?;
            let end = rest
                .strip_prefix(name)
                .and_then(|rest| rest.strip_prefix(DASHES));
            text = end.ok_or(Fault::Pem)?;
            blocks.push((label, body));
        }
    }
    Ok(blocks)
}

/// The DER in the one block of the `wanted` kind, or else what the text holds in its place.
fn in_pem<E: Refusal>(text: &[u8], wanted: Kind) -> Result<Bytes, E> {
    let (mut keys, mut odd_keys, mut instead) = (Vec::new(), Vec::new(), None);
    for (label, body) in blocks(text)? {
        match label {
            Label::Key(kind) if kind == wanted => keys.push(body),
            Label::OddKey(kind) if kind == wanted => odd_keys.push(body),
            Label::Key(_) | Label::OddKey(_) => instead = Some(Fault::Expected(wanted).into()),
            Label::OpenSsh => instead = Some(E::of_openssh(body)),
            Label::Certificate => instead = Some(Fault::Certificate.into()),
            Label::Parameters => instead = instead.or(Some(Fault::ParametersOnly.into())),
        }
    }
    match (&keys[..], &odd_keys[..]) {
        ([], []) => Err(instead.unwrap_or(Fault::NoPemKey.into())),
        ([body], _) | ([], [body]) if body.starts_with(b"Proc-Type:4,ENCRYPTED") => {
            Err(Fault::Encrypted.into())
        }
        ([body], _) | ([], [body]) => text::base64(body).ok_or(Fault::Pem.into()),
        _ => Err(Fault::SeveralKeys.into()),
    }
}

/// Whether text without a whole block has what is left of one.
fn has_damaged_block(text: &[u8]) -> bool {
    let has = |marker: &str| contains(text, marker.as_bytes());
    (has("PRIVATEKEY") || has("PUBLICKEY")) && (has("BEGIN") || has("END"))
}

type FromDer<K, E> = fn(&[u8]) -> Result<K, E>;

/// The verdict on `file` as DER or as PEM, if it is either.
fn der_or_pem<K, E: Refusal>(
    file: &[u8],
    wanted: Kind,
    from_der: FromDer<K, E>,
) -> Option<Result<K, E>> {
    // DER goes first, since reading it as text would branch on the key's bytes.
    match from_der(file) {
        Err(error) if error == Fault::Der.into() => {}
        verdict => return Some(verdict),
    }
    match in_pem::<E>(&text::visible(file), wanted) {
        Err(error) if error == Fault::NoPemKey.into() => None,
        der => Some(der.and_then(|der| from_der(&der))),
    }
}

/// The key in `file`, which is DER or PEM, or the hex or Base64 of either.
pub(crate) fn key<K, E: Refusal>(
    file: &[u8],
    wanted: Kind,
    from_der: FromDer<K, E>,
) -> Result<K, E> {
    within_limit(file)?;
    if let Some(verdict) = der_or_pem(file, wanted, from_der) {
        return verdict;
    }
    let text = text::visible(file);
    let decoded = text::hex(&text).or_else(|| text::base64(&text));
    let decoded = decoded.as_ref().map_or(&[][..], |data| data);
    der_or_pem(decoded, wanted, from_der).unwrap_or_else(|| {
        Err(E::of_text(&text, wanted)
            .or_else(|| has_damaged_block(&text).then(|| Fault::Pem.into()))
            .or_else(|| E::of_binary(decoded))
            .or_else(|| E::of_binary(file))
            .unwrap_or(Fault::NoPemKey.into()))
    })
}
