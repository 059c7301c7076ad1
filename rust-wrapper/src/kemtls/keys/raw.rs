//! Keys as FIPS 203 and X-Wing's draft define them, with nothing around them.

use super::{KEMS, Kem, KeyError, PrivateKey, PublicKey};
use alloc::vec::Vec;
use skye_primitives::ml_kem::{DecapsulationKey, Flaw};
use skye_primitives::{Secret, wipe};
use skye_specs::kemtls::{self as spec, parameters};
use zeroize::Zeroizing;

/// The KEM whose encapsulation keys are as long as `bytes`.
pub(super) fn kem_of_public(bytes: &[u8]) -> Option<Kem> {
    KEMS.into_iter()
        .find(|&kem| parameters(kem).public_len() == bytes.len())
}

/// The KEM whose expanded decapsulation keys are as long as `bytes`.
pub(super) fn kem_of_expanded(bytes: &[u8]) -> Option<Kem> {
    KEMS.into_iter()
        .find(|&kem| parameters(kem).expanded_len() == Some(bytes.len()))
}

impl PublicKey {
    /// Reads an encapsulation key, with FIPS 203's checks: 800, 1,184 or 1,568 bytes for ML-KEM, and
    /// 1,216 for X-Wing.
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_raw(kem: Kem, bytes: &[u8]) -> Result<Self, KeyError> {
        if kem_of_expanded(bytes).is_some() {
            return Err(KeyError::ExpectedPublicKey);
        }
        if kem_of_public(bytes) != Some(kem) {
            return Err(KeyError::Length);
        }
        spec::public_key(kem, bytes)
            .map(Self)
            .map_err(|_| KeyError::OutOfRange)
    }

    /// The encapsulation key.
    pub fn as_raw(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl PrivateKey {
    /// Reads a seed, of 64 bytes for ML-KEM and 32 for X-Wing, or ML-KEM's expanded decapsulation
    /// key, of 1,632, 2,400 or 3,168. `bytes` is yours to wipe.
    ///
    /// An expanded key must pass FIPS 203's checks, and open a secret encapsulated to it. No check
    /// sees damage to a seed, or to an expanded key's last 32 bytes.
    ///
    /// ```
    /// use skye_crypto::kemtls::{Kem, PrivateKey};
    ///
    /// let key = PrivateKey::generate(Kem::MlKem768, &mut getrandom::SysRng)?;
    /// let expanded = PrivateKey::from_raw(Kem::MlKem768, &key.to_raw())?;
    /// assert_eq!(expanded.public_key(), key.public_key());
    /// assert!(key.seed().is_some() && expanded.seed().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_raw(kem: Kem, bytes: &[u8]) -> Result<Self, KeyError> {
        wipe::after_kem(|| match bytes.len() {
            len if len == parameters(kem).seed_len() => Self::read_seed(kem, bytes),
            _ if kem_of_public(bytes).is_some() => Err(KeyError::ExpectedPrivateKey),
            _ => Self::read_expanded(kem, bytes),
        })
    }

    /// The caller wipes the stack.
    pub(super) fn read_seed(kem: Kem, bytes: &[u8]) -> Result<Self, KeyError> {
        if bytes.len() != parameters(kem).seed_len() {
            return Err(KeyError::Length);
        }
        let mut seed = Secret::ZERO;
        seed.0[..bytes.len()].copy_from_slice(bytes);
        Ok(Self::expand(kem, &seed.0))
    }

    /// The caller wipes the stack.
    pub(super) fn read_expanded(kem: Kem, bytes: &[u8]) -> Result<Self, KeyError> {
        let key = DecapsulationKey::from_expanded(parameters(kem), bytes);
        let key = key.map_err(|flaw| match flaw {
            Flaw::Length => KeyError::Length,
            Flaw::OutOfRange => KeyError::OutOfRange,
            Flaw::Mismatch => KeyError::Mismatch,
        })?;
        let pair = spec::key_pair(kem, key).map_err(|_| KeyError::OutOfRange)?;
        Ok(Self { pair, seed: None })
    }

    /// The seed, unless the key was read without it: 64 bytes for ML-KEM, and 32 for X-Wing.
    pub fn seed(&self) -> Option<&[u8]> {
        self.seed.as_deref().map(|seed| &seed[..])
    }

    /// The decapsulation key: FIPS 203's expanded one for ML-KEM, and the seed for X-Wing.
    pub fn to_raw(&self) -> Zeroizing<Vec<u8>> {
        wipe::after_kem(|| {
            let expanded = self.pair.unpacked.expanded_bytes();
            expanded
                .or_else(|| self.seed.as_deref().cloned())
                .expect("a key has one or the other")
        })
    }
}
