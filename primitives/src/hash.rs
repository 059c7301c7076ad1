//! SHA-2 (FIPS 180-4) and BLAKE3.

use sha2::Digest;

/// SHA-256 of the parts, joined.
#[inline]
pub fn sha256(parts: &[&[u8]]) -> [u8; 32] {
    let mut hash = Sha256::default();
    hash.update(parts);
    hash.finish()
}

/// SHA-512 of the parts, joined.
pub fn sha512(parts: &[&[u8]]) -> [u8; 64] {
    let mut hash = sha2::Sha512::new();
    parts.iter().for_each(|part| hash.update(part));
    hash.finalize().into()
}

/// BLAKE3, with no key. It is for long inputs, and fastest on a power of two of bytes.
#[cfg(feature = "blake3")]
#[inline]
pub fn blake3(bytes: &[u8]) -> [u8; 32] {
    blake3::hash(bytes).into()
}

/// SHA-256 of an input that arrives bit by bit, or whose start several inputs share.
#[derive(Clone, Default)]
pub struct Sha256(sha2::Sha256);

impl Sha256 {
    /// Appends the parts.
    #[inline]
    pub fn update(&mut self, parts: &[&[u8]]) {
        parts.iter().for_each(|part| self.0.update(part));
    }

    /// The digest.
    #[inline]
    pub fn finish(self) -> [u8; 32] {
        self.0.finalize().into()
    }
}
