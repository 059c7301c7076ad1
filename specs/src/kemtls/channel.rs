//! Which records a connection takes, and when its key must be updated.

use super::*;
use skye_primitives::bytes::sized;

/// The alert for a clean close.
pub const CLOSE_NOTIFY: u8 = 0;

/// Whether a record with this outer type is to be decrypted. Once there is a key, every record must be.
///
/// The exception is an alert to a server during its handshake: a client that could not use SH has no key.
#[inline]
pub fn is_protected(outer_type: u8, has_key: bool, is_waiting_server: bool) -> Result<bool, Abort> {
    let is_expected = if outer_type == APPLICATION_DATA {
        has_key
    } else {
        !has_key || (outer_type == ALERT && is_waiting_server)
    };
    require(is_expected, Abort::UnexpectedMessage)?;
    Ok(outer_type == APPLICATION_DATA)
}

/// What a record holds.
pub enum Content {
    /// Part of the stream of handshake messages.
    Fragment,
    /// An alert's code.
    Alert(u8),
    /// Application data.
    Data,
}

/// Reads a record's content. Data needs a completed handshake, only data may be empty, and nothing may
/// interrupt a message.
#[inline]
pub fn classify(
    content_type: u8,
    content: &[u8],
    is_established: bool,
    is_within_message: bool,
) -> Result<Content, Abort> {
    let is_data = content_type == APPLICATION_DATA;
    require(is_data || !content.is_empty(), Abort::UnexpectedMessage)?;
    if content_type == HANDSHAKE {
        return Ok(Content::Fragment);
    }
    require(!is_within_message, Abort::UnexpectedMessage)?;
    if content_type == ALERT {
        let level_and_code = sized::<2>(content).ok_or(Abort::Malformed)?;
        return Ok(Content::Alert(level_and_code[1]));
    }
    require(is_data && is_established, Abort::UnexpectedMessage)?;
    Ok(Content::Data)
}

/// An alert's content: its level, and its code.
pub fn alert(code: u8) -> [u8; 2] {
    if code == CLOSE_NOTIFY {
        [1, code]
    } else {
        [2, code]
    }
}

/// Checks what follows a message in its record. What was read under one key must not count as read under
/// the next, and only EE, CR and SKC keep the key.
pub fn check_rest(message_type: u8, rest: &[u8]) -> Result<(), Abort> {
    let keeps_key = message_type == ENCRYPTED_EXTENSIONS
        || message_type == CERTIFICATE_REQUEST
        || message_type == KEM_CIPHERTEXT;
    require(keeps_key || rest.is_empty(), Abort::UnexpectedMessage)
}

/// Whether a key has at most one record left, which it needs for its KeyUpdate or for an alert.
#[inline]
pub fn is_spent(key: &Protection) -> bool {
    RECORD_LIMIT.saturating_sub(key.sequence) <= 1
}
