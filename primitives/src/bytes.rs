//! Cutting and joining strings of bytes.

use core::array::from_fn;

/// What comes before `field` in `LP(field)`: its length, as 8 big-endian bytes.
#[inline]
pub const fn length_prefix(field: &[u8]) -> [u8; 8] {
    (field.len() as u64).to_be_bytes()
}

/// Fixed parts of an array. One that does not fit is an error at compile time.
pub trait Part {
    /// The `N` bytes from `START` on.
    fn part<const START: usize, const N: usize>(&self) -> &[u8; N];
}

impl<const M: usize> Part for [u8; M] {
    #[inline]
    fn part<const START: usize, const N: usize>(&self) -> &[u8; N] {
        const { assert!(START + N <= M) };
        self[START..].first_chunk().expect("checked above")
    }
}

/// `a ‖ b`.
#[inline]
pub fn join<const A: usize, const B: usize, const N: usize>(a: &[u8; A], b: &[u8; B]) -> [u8; N] {
    const { assert!(A + B == N) };
    let mut joined = [0; N];
    joined[..A].copy_from_slice(a);
    joined[A..].copy_from_slice(b);
    joined
}

/// `a ⊕ b`.
#[inline]
pub fn xor<const N: usize>(a: &[u8; N], b: &[u8; N]) -> [u8; N] {
    from_fn(|i| a[i] ^ b[i])
}

/// The field, or no bytes if it is absent.
#[inline]
pub fn or_empty<const N: usize>(field: Option<&[u8; N]>) -> &[u8] {
    field.map_or(&[], |bytes| bytes)
}

/// The bytes as an array, if there are exactly `N`.
#[inline]
pub fn sized<const N: usize>(bytes: &[u8]) -> Option<&[u8; N]> {
    bytes.try_into().ok()
}

/// The parts, joined on the heap. None may be secret.
#[cfg(feature = "alloc")]
#[inline]
pub fn concat(parts: &[&[u8]]) -> alloc::vec::Vec<u8> {
    parts.concat()
}
