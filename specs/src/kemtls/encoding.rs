//! RFC 8446's numbers and vectors (section 3).

/// `n` as `width` big-endian bytes.
pub fn number(width: usize, n: usize) -> Vec<u8> {
    (n as u64).to_be_bytes()[8 - width..].to_vec()
}

/// `bytes`, after their length in `width` bytes.
pub fn vector(width: usize, bytes: &[u8]) -> Vec<u8> {
    [&number(width, bytes.len()), bytes].concat()
}

/// The first `n` bytes, and the rest.
pub fn take(n: usize, bytes: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    if bytes.len() < n {
        return None;
    }
    Some((bytes[..n].to_vec(), bytes[n..].to_vec()))
}

/// The content of the [`vector`] that comes first, and the rest.
pub fn take_vector(width: usize, bytes: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (prefix, rest) = take(width, bytes)?;
    let mut length = 0;
    for byte in prefix {
        length = 256 * length + byte as usize;
    }
    take(length, &rest)
}
