//! HKDF.

use hkdf::Hkdf;
use sha2::Sha256;

/// 48 bytes of HKDF-SHA-256 (RFC 5869).
pub fn hkdf_sha256_48(salt: &[u8], ikm: &[u8], info: &[u8]) -> [u8; 48] {
    let mut out = [0; 48];
    Hkdf::<Sha256>::new(Some(salt), ikm)
        .expand(info, &mut out)
        .expect("48 bytes are within HKDF's limit");
    out
}
