//! What all of messaging's wire and stored formats share: a version, a kind, then fixed-size fields.
//!
//! Each reader takes its field from the front of `rest`.

use super::FormatError;

const VERSION: u8 = 1;

/// What an encoding holds.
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
}

/// The first two bytes of an encoding.
#[inline]
pub fn prefix(kind: Kind) -> [u8; 2] {
    match kind {
        Kind::Identity => [VERSION, 1],
        Kind::Responder => [VERSION, 2],
        Kind::Bundle => [VERSION, 3],
        Kind::FirstMessage => [VERSION, 4],
        Kind::Message => [VERSION, 5],
        Kind::OpeningMessage => [VERSION, 6],
        Kind::Session => [VERSION, 7],
    }
}

/// What follows the prefix, which must be that of `kind`.
#[inline]
pub fn after_prefix(kind: Kind, bytes: &[u8]) -> Result<&[u8], FormatError> {
    let mut rest = bytes;
    let found = take::<2>(&mut rest)?;
    if found[0] != VERSION {
        return Err(FormatError::UnknownVersion(found[0]));
    }
    if *found != prefix(kind) {
        return Err(FormatError::WrongKind);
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
