//! Keeping the fields of a hash's input apart.

/// What comes before `field` in `LP(field)`: its length, as 8 big-endian bytes.
#[inline]
pub const fn length_prefix(field: &[u8]) -> [u8; 8] {
    (field.len() as u64).to_be_bytes()
}
