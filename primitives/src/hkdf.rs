//! HMAC (RFC 2104) and HKDF (RFC 5869), with SHA-256.

use crate::Secret;
use hkdf::Hkdf;
use hkdf::hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// HMAC of the parts, joined.
#[inline]
pub fn hmac(key: &[u8], parts: &[&[u8]]) -> Secret<32> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes any key");
    parts.iter().for_each(|part| mac.update(part));
    Secret(mac.finalize().into_bytes().into())
}

/// HKDF-Extract. An empty salt is the same as 32 zero bytes.
#[inline]
pub fn extract(salt: &[u8], ikm: &[&[u8]]) -> Secret<32> {
    hmac(salt, ikm)
}

/// HKDF-Expand.
#[inline]
pub fn expand<const N: usize>(prk: &[u8; 32], info: &[&[u8]]) -> Secret<N> {
    Expander::new(prk).expand(info)
}

/// HKDF-Extract, then HKDF-Expand.
#[inline]
pub fn derive<const N: usize>(salt: &[u8], ikm: &[&[u8]], info: &[&[u8]]) -> Secret<N> {
    expand(&extract(salt, ikm).0, info)
}

/// A pseudorandom key, prepared for several expansions.
pub struct Expander(Hkdf<Sha256>);

impl Expander {
    /// Hashes HMAC's two pads.
    #[inline]
    pub fn new(prk: &[u8; 32]) -> Self {
        Self(Hkdf::from_prk(prk).expect("a PRK of one hash length"))
    }

    /// HKDF-Expand.
    #[inline]
    pub fn expand<const N: usize>(&self, info: &[&[u8]]) -> Secret<N> {
        const { assert!(N <= 255 * 32, "HKDF's limit") };
        let mut output = Secret::ZERO;
        self.expand_into(info, &mut output.0);
        output
    }

    /// HKDF-Expand to a length chosen at run time. It panics beyond 8,160 bytes.
    #[inline]
    pub fn expand_into(&self, info: &[&[u8]], output: &mut [u8]) {
        self.0
            .expand_multi_info(info, output)
            .expect("a length within HKDF's limit");
    }
}
