//! Turns the fuzzer's bytes into changes to an honest input.

/// Applies edits of four bytes each: a kind, a place in two bytes, and a value.
pub fn edit(bytes: &mut Vec<u8>, edits: &[u8]) {
    for &[kind, high, low, value] in edits.as_chunks().0 {
        let at = usize::from(u16::from_be_bytes([high, low])) % (bytes.len() + 1);
        match kind % 4 {
            0 if at < bytes.len() => bytes[at] ^= value,
            1 => bytes.insert(at, value),
            2 => drop(bytes.drain(at..bytes.len().min(at + usize::from(value)))),
            _ => bytes.truncate(at),
        }
    }
}
