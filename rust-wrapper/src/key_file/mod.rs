//! What the key files of all schemes share: their size, their text, and the outline of their DER.

pub(crate) mod der;
pub(crate) mod find;
pub(crate) mod text;

use alloc::string::String;
use base64ct::LineEnding;

/// Which key the caller asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Public,
    Secret,
}

/// What can be wrong with a file whatever the scheme. Each has its own error, with its own advice.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    /// The key is not of this kind.
    Expected(Kind),
    WrongAlgorithm,
    Encrypted,
    Certificate,
    ParametersOnly,
    Pkcs12,
    Der,
    NoPemKey,
    Pem,
    SeveralKeys,
    TooLong,
}

/// A scheme's error, which names the files that it does not read. Only [`Fault::Der`] and
/// [`Fault::NoPemKey`] may become what those two do, since the search goes on after them.
pub(crate) trait Refusal: From<Fault> + PartialEq {
    /// What the body of an `OPENSSH PRIVATE KEY` block holds.
    fn of_openssh(body: &[u8]) -> Self;

    /// What text without a PEM key is, if we can tell. It has been through [`text::visible`], and so
    /// has no spaces.
    fn of_text(text: &[u8], wanted: Kind) -> Option<Self>;

    /// What bytes that are neither text nor a key's DER are, if we can tell.
    fn of_binary(data: &[u8]) -> Option<Self>;
}

/// Refuses more than a key with a whole bundle of certificates takes.
pub(crate) fn within_limit(file: &[u8]) -> Result<(), Fault> {
    match file.len() {
        0..=0x10_0000 => Ok(()),
        _ => Err(Fault::TooLong),
    }
}

/// One block, laid out as by OpenSSL.
pub(crate) fn pem(label: &str, der: &[u8]) -> String {
    pem_rfc7468::encode_string(label, LineEnding::LF, der).expect("a valid label and a short key")
}
