//! The algorithms, their code points, and long-term keys.

use super::Abort;
use alloc::{sync::Arc, vec::Vec};
use skye_primitives::Secret;
use skye_primitives::hash::sha256;
use skye_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, MlKem};

/// A KEM: ML-KEM (FIPS 203), alone or with an elliptic curve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kem {
    /// ML-KEM-512.
    MlKem512,
    /// ML-KEM-768.
    #[default]
    MlKem768,
    /// ML-KEM-1024.
    MlKem1024,
    /// X-Wing: ML-KEM-768 with X25519. Its secrets are safe while either half is.
    XWing,
}

/// The primitive's name for it.
pub fn parameters(kem: Kem) -> MlKem {
    match kem {
        Kem::MlKem512 => MlKem::MlKem512,
        Kem::MlKem768 => MlKem::MlKem768,
        Kem::MlKem1024 => MlKem::MlKem1024,
        Kem::XWing => MlKem::XWing,
    }
}

/// A KEM's code point.
pub fn kem_code(kem: Kem) -> [u8; 2] {
    match kem {
        Kem::MlKem512 => [0xfe, 1],
        Kem::MlKem768 => [0xfe, 2],
        Kem::MlKem1024 => [0xfe, 3],
        Kem::XWing => [0xfe, 4],
    }
}

/// The inverse of [`kem_code`].
pub fn parse_kem(code: &[u8; 2]) -> Result<Kem, Abort> {
    let kems = [Kem::MlKem512, Kem::MlKem768, Kem::MlKem1024, Kem::XWing];
    let found = kems.iter().find(|kem| kem_code(**kem) == *code);
    found.copied().ok_or(Abort::UnsupportedVersion)
}

/// The AEAD that protects records. The hash is always SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CipherSuite {
    /// `TLS_AES_128_GCM_SHA256`.
    Aes128Gcm,
    /// `TLS_CHACHA20_POLY1305_SHA256`.
    ChaCha20Poly1305,
}

/// All suites, the preferred one first.
pub const SUITES: [CipherSuite; 2] = [CipherSuite::Aes128Gcm, CipherSuite::ChaCha20Poly1305];

/// The suite of CCRT, which is sent before negotiation.
pub const EARLY_SUITE: CipherSuite = CipherSuite::Aes128Gcm;

/// A suite's code point.
pub fn suite_code(suite: CipherSuite) -> [u8; 2] {
    match suite {
        CipherSuite::Aes128Gcm => [0x13, 1],
        CipherSuite::ChaCha20Poly1305 => [0x13, 3],
    }
}

/// An encapsulation key that has passed FIPS 203's checks.
pub struct PublicKey {
    /// Its parameter set.
    pub kem: Kem,
    /// The KEM's own encoding.
    pub bytes: Vec<u8>,
    /// `H(bytes)`, by which a client names the server's key.
    pub fingerprint: [u8; 32],
    /// To compute with.
    pub unpacked: EncapsulationKey,
}

/// Makes FIPS 203's checks of an encapsulation key.
pub fn unpack(kem: Kem, bytes: &[u8]) -> Result<EncapsulationKey, Abort> {
    EncapsulationKey::from_bytes(parameters(kem), bytes).ok_or(Abort::InvalidKey)
}

/// Checks a long-term key.
pub fn public_key(kem: Kem, bytes: &[u8]) -> Result<Arc<PublicKey>, Abort> {
    Ok(Arc::new(PublicKey {
        kem,
        unpacked: unpack(kem, bytes)?,
        bytes: bytes.to_vec(),
        fingerprint: sha256(&[bytes]),
    }))
}

/// Decides which keys a peer may have: a server's clients, or a client's server in the fallback.
pub trait Admission {
    /// Whether the peer may go on with this key, which it has only claimed so far.
    fn admits(&self, key: &Arc<PublicKey>) -> bool;
}

/// A long-term key pair.
pub struct PrivateKey {
    /// To compute with.
    pub unpacked: DecapsulationKey,
    /// The public half.
    pub public: Arc<PublicKey>,
}

/// The pair of a decapsulation key, if its public half is valid.
pub fn key_pair(kem: Kem, unpacked: DecapsulationKey) -> Result<Arc<PrivateKey>, Abort> {
    let public = public_key(kem, &unpacked.public_bytes())?;
    Ok(Arc::new(PrivateKey { unpacked, public }))
}

/// The pair for a seed.
pub fn private_key(kem: Kem, seed: &[u8; 64]) -> Arc<PrivateKey> {
    let pair = key_pair(kem, DecapsulationKey::from_seed(parameters(kem), seed)).ok();
    pair.expect("key generation gives a valid key")
}

/// The shared secret in a peer's ciphertext.
pub fn decapsulate(key: &DecapsulationKey, ciphertext: &[u8]) -> Result<Secret<32>, Abort> {
    key.decapsulate(ciphertext).ok_or(Abort::IllegalParameter)
}
