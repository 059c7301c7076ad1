//! The KEMs, and their code points.

use super::Error;
use skye_primitives::Secret;
use skye_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, MlKem};

/// A parameter set of ML-KEM (FIPS 203).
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
}

impl Kem {
    fn parameters(self) -> MlKem {
        match self {
            Self::MlKem512 => MlKem::MlKem512,
            Self::MlKem768 => MlKem::MlKem768,
            Self::MlKem1024 => MlKem::MlKem1024,
        }
    }

    /// The key of FIPS 203's seed `d ‖ z`.
    pub(super) fn generate(self, seed: &[u8; 64]) -> DecapsulationKey {
        DecapsulationKey::from_seed(self.parameters(), seed)
    }

    /// Makes FIPS 203's checks of an encapsulation key, and unpacks it.
    pub(super) fn unpack(self, bytes: &[u8]) -> Result<EncapsulationKey, Error> {
        EncapsulationKey::from_bytes(self.parameters(), bytes).ok_or(Error::InvalidKey)
    }

    pub(super) fn code(self) -> [u8; 2] {
        match self {
            Self::MlKem512 => [0xfe, 1],
            Self::MlKem768 => [0xfe, 2],
            Self::MlKem1024 => [0xfe, 3],
        }
    }

    pub(super) fn from_code(code: [u8; 2]) -> Result<Self, Error> {
        [Self::MlKem512, Self::MlKem768, Self::MlKem1024]
            .into_iter()
            .find(|kem| kem.code() == code)
            .ok_or(Error::UnsupportedVersion)
    }
}

/// The shared secret in a peer's ciphertext.
pub(super) fn decapsulate(key: &DecapsulationKey, ciphertext: &[u8]) -> Result<Secret<32>, Error> {
    key.decapsulate(ciphertext).ok_or(Error::IllegalParameter)
}
