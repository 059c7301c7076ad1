//! Undoing what editors, shells and configuration files do to a key's text.
//!
//! The text may be secret. Each test of a character comes out alike for all the digits of Base64 and
//! hex, and each buffer is wiped and never grows, which would leave a copy behind.

use alloc::vec;
use alloc::vec::Vec;
use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use core::ops::BitAnd;
use skye_primitives::Verdict;
use zeroize::Zeroizing;

pub(crate) type Bytes = Zeroizing<Vec<u8>>;

/// What comes before and after the first `marker`.
pub(super) fn split<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = text
        .windows(marker.len())
        .position(|window| window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

pub(crate) fn contains(text: &[u8], marker: &[u8]) -> bool {
    split(text, marker).is_some()
}

/// The character of an escape such as `\u002B`, from what follows the `u`.
fn code_point(bytes: &mut (impl Iterator<Item = u8> + Clone)) -> Option<u8> {
    let (mut ahead, mut code) = (bytes.clone(), [0; 2]);
    let digits = [(); 4].map(|()| ahead.next().unwrap_or(0));
    base16ct::mixed::decode(digits, &mut code).ok()?;
    *bytes = ahead;
    u8::try_from(u16::from_be_bytes(code)).ok()
}

/// The visible ASCII characters of `file`, with JSON's escapes undone. A key has no others, so this
/// is the same for any line endings, indentation and byte order mark, and for UTF-16.
pub(super) fn visible(file: &[u8]) -> Bytes {
    let mut text = Zeroizing::new(Vec::with_capacity(file.len()));
    let mut bytes = file.iter().copied().filter(|&byte| byte != 0).peekable();
    while let Some(byte) = bytes.next() {
        let character = match byte {
            b'\\' => match bytes.next_if(|next| b"nrtu".contains(next)) {
                Some(b'u') => code_point(&mut bytes),
                _ => None,
            },
            _ => Some(byte),
        };
        text.extend(character.filter(u8::is_ascii_graphic));
    }
    text
}

/// `text` without what quotes or separates digits.
fn digits(text: &[u8]) -> Bytes {
    // A `match` could become a search, which tells `+` from a letter.
    let is_digit = |byte: &&u8| {
        let differs = |mark: u8| !Verdict::same(mark.into(), (**byte).into());
        let marks = b"'`>,:".map(differs).into_iter();
        marks.fold(differs(b'"'), BitAnd::bitand).declassify()
    };
    let mut digits = Zeroizing::new(Vec::with_capacity(text.len()));
    digits.extend(text.iter().filter(is_digit));
    digits
}

fn decode(digits: &[u8], decoder: fn(&[u8], &mut [u8]) -> Option<usize>) -> Option<Bytes> {
    let mut data = Zeroizing::new(vec![0; digits.len()]);
    let len = decoder(digits, &mut data)?;
    data.truncate(len);
    Some(data)
}

fn unpadded<E: Encoding>(digits: &[u8], data: &mut [u8]) -> Option<usize> {
    let digits = digits.strip_suffix(b"=").unwrap_or(digits);
    let digits = digits.strip_suffix(b"=").unwrap_or(digits);
    Some(E::decode(digits, data).ok()?.len())
}

/// Decodes either alphabet, padded or not.
pub(crate) fn base64(text: &[u8]) -> Option<Bytes> {
    let digits = digits(text);
    decode(&digits, unpadded::<Base64Unpadded>)
        .or_else(|| decode(&digits, unpadded::<Base64UrlUnpadded>))
}

/// Decodes either case, with or without `0x`.
pub(super) fn hex(text: &[u8]) -> Option<Bytes> {
    let digits = digits(text);
    decode(
        digits.strip_prefix(b"0x").unwrap_or(&digits),
        |digits, data| Some(base16ct::mixed::decode(digits, data).ok()?.len()),
    )
}
