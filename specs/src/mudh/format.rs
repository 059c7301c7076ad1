//! What all of messaging's wire and stored formats share: a version, a kind, then fixed-size fields.
//!
//! Each reader takes its field from the front of `rest`.

use super::FormatError;

/// What an encoding holds, and in which version.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Kind {
    Identity,
    Responder,
    Bundle,
    FirstMessage,
    Message,
    OpeningMessage,
    Session,
    Identity2,
    Responder2,
    Message2,
    OpeningMessage2,
    Session2,
    UpgradedMessage,
    UpgradedOpeningMessage,
    Record,
    Encrypted,
}

/// The first two bytes of an encoding.
#[inline]
pub fn prefix(kind: Kind) -> [u8; 2] {
    match kind {
        Kind::Identity => [1, 1],
        Kind::Responder => [1, 2],
        Kind::Bundle => [1, 3],
        Kind::FirstMessage => [1, 4],
        Kind::Message => [1, 5],
        Kind::OpeningMessage => [1, 6],
        Kind::Session => [1, 7],
        Kind::Identity2 => [2, 1],
        Kind::Responder2 => [2, 2],
        Kind::Message2 => [2, 5],
        Kind::OpeningMessage2 => [2, 6],
        Kind::Session2 => [2, 7],
        Kind::UpgradedMessage => [2, 8],
        Kind::UpgradedOpeningMessage => [2, 9],
        Kind::Record => [2, 10],
        Kind::Encrypted => [2, 11],
    }
}

/// Why an encoding that starts with `found` is not of `kind`.
pub fn mismatch(kind: Kind, found: &[u8; 2]) -> FormatError {
    let version = found[0];
    let is_known = version == 1 || version == 2;
    let is_same_object = found[1] == prefix(kind)[1];
    if is_known && !is_same_object {
        return FormatError::WrongKind;
    }
    FormatError::UnknownVersion(version)
}

/// What follows the prefix, which must be that of `kind`.
#[inline]
pub fn after_prefix(kind: Kind, bytes: &[u8]) -> Result<&[u8], FormatError> {
    let mut rest = bytes;
    let found = take::<2>(&mut rest)?;
    if *found != prefix(kind) {
        return Err(mismatch(kind, found));
    }
    Ok(rest)
}

/// `N` bytes.
#[inline]
pub fn take<'a, const N: usize>(rest: &mut &'a [u8]) -> Result<&'a [u8; N], FormatError> {
    let Some((field, after)) = rest.split_first_chunk::<N>() else {
        return Err(FormatError::Truncated);
    };
    *rest = after;
    Ok(field)
}

/// `N` bytes, if the field is present.
pub fn take_if<'a, const N: usize>(
    present: bool,
    rest: &mut &'a [u8],
) -> Result<Option<&'a [u8; N]>, FormatError> {
    if present {
        Ok(Some(take::<N>(rest)?))
    } else {
        Ok(None)
    }
}

/// 8 big-endian bytes.
#[inline]
pub fn take_number(rest: &mut &[u8]) -> Result<u64, FormatError> {
    Ok(u64::from_be_bytes(*take::<8>(rest)?))
}

/// Which optional parts a handshake has.
pub fn mode_byte(has_opk: bool, has_kem: bool) -> u8 {
    u8::from(has_opk) | (u8::from(has_kem) << 1)
}

/// The inverse of [`mode_byte`].
pub fn take_mode(rest: &mut &[u8]) -> Result<(bool, bool), FormatError> {
    let mode = take::<1>(rest)?[0];
    if mode > 3 {
        return Err(FormatError::InvalidField);
    }
    Ok((mode & 1 != 0, mode & 2 != 0))
}

/// Nothing may follow.
pub fn expect_end(rest: &[u8]) -> Result<(), FormatError> {
    if !rest.is_empty() {
        return Err(FormatError::TrailingBytes);
    }
    Ok(())
}
