//! Recognises a peer that speaks something else. This only names the cause of a refusal.

use super::record::HEADER;
use core::fmt;
use skye_specs::kemtls::{self as spec, ALERT, APPLICATION_DATA, Abort, HANDSHAKE};

/// What a peer's first bytes look like, when they are not KEMTLS-PDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OtherProtocol {
    /// An HTTP request or reply.
    Http,
    /// An SSH greeting.
    Ssh,
    /// A TLS hello or alert.
    Tls,
    /// None that this crate knows.
    Unknown,
}

impl OtherProtocol {
    /// Judges the first bytes of a connection, which are not a valid header.
    pub(super) fn of_header(header: &[u8; HEADER]) -> Option<Self> {
        match header {
            [ALERT | HANDSHAKE, 3, 0..=2, ..] => Some(Self::Tls),
            [ALERT | HANDSHAKE | APPLICATION_DATA, ..] => None,
            [b'S', b'S', b'H', b'-', _] => Some(Self::Ssh),
            [b'G', b'E', b'T', b' ', _] | [b'P', b'U', b'T', b' ', _] => Some(Self::Http),
            b"HTTP/" | b"POST " | b"HEAD " | b"PRI *" => Some(Self::Http),
            b"CONNE" | b"DELET" | b"OPTIO" | b"PATCH" | b"TRACE" => Some(Self::Http),
            _ => Some(Self::Unknown),
        }
    }

    /// Judges a whole message that was refused. Our hellos are TLS's, with two private extensions.
    pub(super) fn of_hello(message: &[u8]) -> Option<Self> {
        (lacks_our_extensions(message) == Ok(true)).then_some(Self::Tls)
    }
}

/// Fails unless `message` has the form of a hello (RFC 8446, section 4.1).
fn lacks_our_extensions(mut message: &[u8]) -> Result<bool, Abort> {
    let [message_type] = *spec::take::<1>(&mut message)?;
    let body = &mut spec::parse_vector::<3>(message)?;
    // The version, the nonce and the session's id; then the suites and the compression.
    spec::take::<34>(body)?;
    spec::take_vector::<1>(body)?;
    match message_type {
        spec::CLIENT_HELLO => {
            spec::take_vector::<2>(body)?;
            spec::take_vector::<1>(body)?;
        }
        spec::SERVER_HELLO => {
            spec::take::<3>(body)?;
        }
        _ => return Err(Abort::UnexpectedMessage),
    }
    let extensions = &mut spec::parse_vector::<2>(body)?;
    while !extensions.is_empty() {
        if let [0xff, 0x50 | 0x51] = spec::take::<2>(extensions)? {
            return Ok(false);
        }
        spec::take_vector::<2>(extensions)?;
    }
    Ok(true)
}

impl fmt::Display for OtherProtocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Http => "HTTP",
            Self::Ssh => "SSH",
            Self::Tls => "TLS",
            Self::Unknown => "another protocol",
        })
    }
}
