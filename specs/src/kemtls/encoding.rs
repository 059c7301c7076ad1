//! TLS's vectors (RFC 8446, section 3.4). Each reader takes its field from the front of `rest`.

use super::{Abort, require};
use alloc::vec::Vec;
use skye_primitives::bytes::concat;

/// The last `W` of a number's 8 big-endian bytes.
pub fn number<const W: usize>(n: usize) -> Vec<u8> {
    (n as u64).to_be_bytes()[8 - W..].to_vec()
}

/// The number that big-endian bytes stand for. There are at most three.
#[inline]
pub fn parse_number(bytes: &[u8]) -> usize {
    let mut n: usize = 0;
    for byte in bytes {
        n = n * 256 + *byte as usize;
    }
    n
}

/// The parts, after their length in `W` bytes.
pub fn vector<const W: usize>(parts: &[&[u8]]) -> Vec<u8> {
    let content = concat(parts);
    concat(&[&number::<W>(content.len()), &content])
}

/// `N` bytes.
pub fn take<'a, const N: usize>(rest: &mut &'a [u8]) -> Result<&'a [u8; N], Abort> {
    let (field, after) = rest.split_first_chunk::<N>().ok_or(Abort::Malformed)?;
    *rest = after;
    Ok(field)
}

/// `N` bytes that must have this value.
pub fn take_fixed<const N: usize>(
    rest: &mut &[u8],
    value: [u8; N],
    otherwise: Abort,
) -> Result<(), Abort> {
    require(*take::<N>(rest)? == value, otherwise)
}

/// A byte that is 0 or 1.
pub fn take_flag(rest: &mut &[u8]) -> Result<bool, Abort> {
    let flag = take::<1>(rest)?[0];
    require(flag <= 1, Abort::IllegalParameter)?;
    Ok(flag == 1)
}

/// A vector's content.
pub fn take_vector<'a, const W: usize>(rest: &mut &'a [u8]) -> Result<&'a [u8], Abort> {
    let length = parse_number(take::<W>(rest)?);
    let (content, after) = rest.split_at_checked(length).ok_or(Abort::Malformed)?;
    *rest = after;
    Ok(content)
}

/// The inverse of [`vector`]: nothing may follow.
pub fn parse_vector<const W: usize>(bytes: &[u8]) -> Result<&[u8], Abort> {
    let mut rest = bytes;
    let content = take_vector::<W>(&mut rest)?;
    require(rest.is_empty(), Abort::Malformed)?;
    Ok(content)
}
