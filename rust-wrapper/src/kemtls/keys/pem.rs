//! Keys in PEM.

use super::{KeyError, Pkcs8Form, PrivateKey, PublicKey};
use crate::key_file::{Kind, find, pem};
use alloc::string::String;
use skye_primitives::wipe;
use zeroize::Zeroizing;

fn private_block(der: &[u8]) -> Zeroizing<String> {
    wipe::after_aead(|| pem("PRIVATE KEY", der).into())
}

impl PublicKey {
    /// Reads the one SPKI key in `text`, as [`PrivateKey::from_pem`] reads a private key.
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, KeyError> {
        // The text may hold a private key too.
        wipe::after_aead(|| find::key(text.as_ref(), Kind::Public, Self::from_der))
    }

    /// [`to_spki_der`](Self::to_spki_der) as a `PUBLIC KEY` block.
    pub fn to_spki_pem(&self) -> String {
        pem("PUBLIC KEY", &self.to_spki_der())
    }
}

impl PrivateKey {
    /// Reads the one PKCS#8 key in a file of up to 1 MiB: PEM, DER, or the hex or Base64 of either.
    /// Layout, UTF-16, quotes, JSON's escapes and what surrounds a PEM key make no difference. `text`
    /// is yours to wipe.
    ///
    /// ```
    /// use skye_crypto::kemtls::{Kem, PrivateKey};
    ///
    /// let key = PrivateKey::generate(Kem::XWing, &mut getrandom::SysRng)?;
    /// let file = key.to_pkcs8_pem(); // Wiped on drop.
    /// assert_eq!(PrivateKey::from_pem(&file)?.public_key(), key.public_key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, KeyError> {
        wipe::after_aead(|| find::key(text.as_ref(), Kind::Secret, Self::from_der))
    }

    /// [`to_pkcs8_der`](Self::to_pkcs8_der) as a `PRIVATE KEY` block.
    pub fn to_pkcs8_pem(&self) -> Zeroizing<String> {
        private_block(&self.to_pkcs8_der())
    }

    /// [`to_pkcs8_der_as`](Self::to_pkcs8_der_as) as a `PRIVATE KEY` block.
    pub fn to_pkcs8_pem_as(&self, form: Pkcs8Form) -> Option<Zeroizing<String>> {
        Some(private_block(&self.to_pkcs8_der_as(form)?))
    }
}
