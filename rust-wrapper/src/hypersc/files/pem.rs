//! Keys in PEM.

use crate::hypersc::key_error::KeyError;
use crate::hypersc::{PublicKey, SecretKey};
use crate::key_file::{Kind, find, pem};
use alloc::string::String;
use skye_primitives::wipe;
use zeroize::Zeroizing;

impl PublicKey {
    /// Reads the one SPKI key in `text`, as [`SecretKey::from_pem`] reads a private key.
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, KeyError> {
        find::key(text.as_ref(), Kind::Public, Self::from_der)
    }

    /// [`to_spki_der`](Self::to_spki_der) as a `PUBLIC KEY` block.
    pub fn to_spki_pem(&self) -> String {
        pem("PUBLIC KEY", &self.to_spki_der())
    }
}

impl SecretKey {
    /// Reads the one PKCS#8 or SEC1 key in a file of up to 1 MiB: PEM, DER, or the hex or Base64 of
    /// either. Layout, UTF-16, quotes, JSON's escapes and what surrounds a PEM key make no
    /// difference. `text` is yours to wipe.
    ///
    /// ```
    /// # use skye_crypto::hypersc::SecretKey;
    /// let key = SecretKey::generate(&mut getrandom::SysRng)?;
    /// let file = key.to_pkcs8_pem(); // Wiped on drop.
    /// assert_eq!(SecretKey::from_pem(&file)?.public_key(), key.public_key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, KeyError> {
        wipe::after_p256(|| find::key(text.as_ref(), Kind::Secret, Self::from_der))
    }

    /// [`to_pkcs8_der`](Self::to_pkcs8_der) as a `PRIVATE KEY` block.
    pub fn to_pkcs8_pem(&self) -> Zeroizing<String> {
        wipe::after_p256(|| pem("PRIVATE KEY", &self.to_pkcs8_der()).into())
    }

    /// [`to_sec1_der`](Self::to_sec1_der) as an `EC PRIVATE KEY` block.
    pub fn to_sec1_pem(&self) -> Zeroizing<String> {
        wipe::after_p256(|| pem("EC PRIVATE KEY", &self.to_sec1_der()).into())
    }
}
