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

/// HMAC-SHA-256 (RFC 2104), which is HKDF-Extract with the key as its salt.
pub fn hmac_sha256(key: &[u8], message: &[u8]) -> [u8; 32] {
    hkdf_extract(key, message)
}

/// HKDF-Extract with SHA-256.
pub fn hkdf_extract(salt: &[u8], ikm: &[u8]) -> [u8; 32] {
    Hkdf::<Sha256>::extract(Some(salt), ikm).0.into()
}

/// HKDF-Expand with SHA-256, to at most 8,160 bytes.
pub fn hkdf_expand(prk: [u8; 32], info: &[u8], length: usize) -> Vec<u8> {
    let mut out = vec![0; length];
    Hkdf::<Sha256>::from_prk(&prk)
        .expect("a PRK of one hash length")
        .expand(info, &mut out)
        .expect("a length within HKDF's limit");
    out
}
