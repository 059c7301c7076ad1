//! Keys in PEM. Libraries read one strict block; files hold several, and text between them.

use super::{KeyError, PublicKey, SecretKey};
use alloc::string::String;
use alloc::vec::Vec;
use base64ct::{Base64, Encoding, LineEnding};
use skye_primitives::wipe;
use zeroize::Zeroizing;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Public,
    Secret,
}

/// A label and a body.
type Block<'a> = (&'a [u8], &'a [u8]);

/// What comes before and after the first `marker`.
fn split<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = text
        .windows(marker.len())
        .position(|window| window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

fn blocks(mut text: &[u8]) -> Result<Vec<Block<'_>>, KeyError> {
    let mut blocks = Vec::new();
    while let Some((_, rest)) = split(text, b"-----BEGIN ") {
        let (label, rest) = split(rest, b"-----").ok_or(KeyError::Pem)?;
        let (body, rest) = split(rest, b"-----END ").ok_or(KeyError::Pem)?;
        let end = rest
            .strip_prefix(label)
            .and_then(|rest| rest.strip_prefix(b"-----"));
        text = end.ok_or(KeyError::Pem)?;
        blocks.push((label, body));
    }
    Ok(blocks)
}

/// The body of the one key of the `wanted` kind, or else what the text holds in its place.
fn find(text: &[u8], wanted: Kind) -> Result<&[u8], KeyError> {
    let (mut found, mut instead) = (None, KeyError::NoPemKey);
    for (label, body) in blocks(text)? {
        let kind = match label {
            b"PUBLIC KEY" | b"RSA PUBLIC KEY" => Kind::Public,
            b"PRIVATE KEY" | b"EC PRIVATE KEY" | b"ENCRYPTED PRIVATE KEY" => Kind::Secret,
            b"RSA PRIVATE KEY" | b"DSA PRIVATE KEY" => Kind::Secret,
            b"CERTIFICATE" | b"CERTIFICATE REQUEST" => {
                instead = KeyError::Certificate;
                continue;
            }
            _ => continue,
        };
        match kind {
            _ if kind == wanted && found.is_some() => return Err(KeyError::SeveralKeys),
            _ if kind == wanted => found = Some(body),
            Kind::Public => instead = KeyError::ExpectedSecretKey,
            Kind::Secret => instead = KeyError::ExpectedPublicKey,
        }
    }
    found.ok_or(instead)
}

fn decode(text: &[u8], wanted: Kind) -> Result<Zeroizing<Vec<u8>>, KeyError> {
    let body = find(text, wanted)?;
    if body
        .trim_ascii_start()
        .starts_with(b"Proc-Type: 4,ENCRYPTED")
    {
        return Err(KeyError::Encrypted);
    }
    // Growing would leave a copy behind.
    let mut data = Zeroizing::new(Vec::with_capacity(body.len()));
    data.extend(body.iter().filter(|byte| !byte.is_ascii_whitespace()));
    let len = Base64::decode_in_place(&mut data)
        .map_err(|_| KeyError::Pem)?
        .len();
    data.truncate(len);
    Ok(data)
}

fn encode(label: &str, der: &[u8]) -> String {
    pem_rfc7468::encode_string(label, LineEnding::LF, der).expect("a valid label and a short key")
}

impl PublicKey {
    /// Reads the one `PUBLIC KEY` block in `text`, as [`SecretKey::from_pem`] reads a private key.
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, KeyError> {
        Self::from_der(&decode(text.as_ref(), Kind::Public)?)
    }

    /// [`to_spki_der`](Self::to_spki_der) as a `PUBLIC KEY` block.
    pub fn to_spki_pem(&self) -> String {
        encode("PUBLIC KEY", &self.to_spki_der())
    }
}

impl SecretKey {
    /// Reads the one `PRIVATE KEY` or `EC PRIVATE KEY` block in `text`. Other blocks, the text around
    /// them, line endings and indentation make no difference. `text` is yours to wipe.
    ///
    /// ```
    /// # use skye_crypto::hypersc::SecretKey;
    /// let key = SecretKey::generate(&mut getrandom::SysRng)?;
    /// let file = key.to_pkcs8_pem(); // Wiped on drop.
    /// assert_eq!(SecretKey::from_pem(&file)?.public_key(), key.public_key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, KeyError> {
        wipe::after_p256(|| Self::from_der(&decode(text.as_ref(), Kind::Secret)?))
    }

    /// [`to_pkcs8_der`](Self::to_pkcs8_der) as a `PRIVATE KEY` block.
    pub fn to_pkcs8_pem(&self) -> Zeroizing<String> {
        wipe::after_p256(|| encode("PRIVATE KEY", &self.to_pkcs8_der()).into())
    }

    /// [`to_sec1_der`](Self::to_sec1_der) as an `EC PRIVATE KEY` block.
    pub fn to_sec1_pem(&self) -> Zeroizing<String> {
        wipe::after_p256(|| encode("EC PRIVATE KEY", &self.to_sec1_der()).into())
    }
}
