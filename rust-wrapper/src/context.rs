//! FExp's second input.

use skye_primitives::hash::Sha256;
use skye_primitives::length_prefix;

/// What a derivation is for: the 32 bytes that the paper calls γ.
///
/// Under one key, different contexts give independent outputs. The length of the output is *not*
/// part of the context: a shorter output is a prefix of a longer one. A context is taken to be
/// public, so it is printed and never wiped.
///
/// Put something unique in it, such as a handshake's public keys or a random identifier. One guess at
/// a key tests all the keys that share a context: 2^30 of them leave 98 bits of security.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context([u8; 32]);

impl Context {
    /// Hashes a label, which names your application and the purpose, and any number of parts.
    ///
    /// Each is framed by its length, so no two lists of parts run together.
    ///
    /// ```
    /// use skye_crypto::Context;
    ///
    /// let mut backup_id = [0; 16];
    /// getrandom::fill(&mut backup_id)?;
    /// let context = |folder: &[u8], name: &[u8]| Context::new(b"example backup v1", &[&backup_id, folder, name]);
    /// assert_ne!(context(b"ab", b"c"), context(b"a", b"bc"));
    /// # Ok::<(), getrandom::Error>(())
    /// ```
    pub fn new(label: &[u8], parts: &[&[u8]]) -> Self {
        let mut hash = Sha256::default();
        for field in [b"skye-crypto context v1", label].iter().chain(parts) {
            hash.update(&[&length_prefix(field), field]);
        }
        Self(hash.finish())
    }

    /// Takes γ as it is, at no cost.
    #[inline]
    pub const fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(*bytes)
    }

    /// γ.
    #[inline]
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}
