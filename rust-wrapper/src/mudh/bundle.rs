//! What a responder publishes.

use super::format::{Fields, Kind, Mode};
use super::kem::{self, KemBytes};
use super::xeddsa::{self, Signature};
use super::{Error, PublicKey};
use alloc::{boxed::Box, vec::Vec};
use core::fmt;

pub(super) const SIGNED_PREKEY_LABEL: &str = "skye-crypto spk v1";
pub(super) const KEM_PREKEY_LABEL: &str = "skye-crypto pqpk v1";

/// A responder's public keys. Every bundle has valid keys and signatures: there is no other way to
/// make one than [`from_bytes`](Self::from_bytes) or [`Responder::bundle`](super::Responder::bundle).
///
/// It carries no date, so an old one stays valid for initiators.
#[derive(Clone, PartialEq, Eq)]
pub struct Bundle {
    pub(super) identity: PublicKey,
    pub(super) signed: (PublicKey, Signature),
    pub(super) one_time: Option<PublicKey>,
    pub(super) kem: Option<Box<(KemBytes, Signature)>>,
}

impl Bundle {
    /// The responder's identity key. Check that it belongs to the party you mean.
    pub const fn identity(&self) -> &PublicKey {
        &self.identity
    }

    /// The signed prekey.
    pub const fn signed_prekey(&self) -> &PublicKey {
        &self.signed.0
    }

    /// The one-time prekey. Without one, the first message can be replayed.
    pub const fn one_time_prekey(&self) -> Option<&PublicKey> {
        self.one_time.as_ref()
    }

    /// This bundle with `prekey` as its one-time prekey.
    ///
    /// One-time prekeys are not signed, so a key server can do this for each initiator.
    #[must_use]
    pub fn with_one_time_prekey(mut self, prekey: PublicKey) -> Self {
        self.one_time = Some(prekey);
        self
    }

    /// The wire form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mode = Mode {
            one_time: self.one_time.is_some(),
            kem: self.kem.is_some(),
        };
        let parts: [&[u8]; _] = [
            &Kind::Bundle.prefix(),
            &[mode.byte()],
            self.identity.as_bytes(),
            self.signed.0.as_bytes(),
            &self.signed.1,
            self.one_time.as_ref().map_or(&[], |key| key.as_bytes()),
            self.kem.as_ref().map_or(&[], |kem| &kem.0),
            self.kem.as_ref().map_or(&[], |kem| &kem.1),
        ];
        parts.concat()
    }

    /// Reads the wire form, and checks every key and signature in it.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], those of [`PublicKey::from_bytes`], [`Error::InvalidKemKey`] or
    /// [`Error::BadSignature`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut fields = Fields::of(Kind::Bundle, bytes)?;
        let mode = fields.mode()?;
        let (identity, signed, signature) = (fields.array()?, fields.array()?, fields.array()?);
        let one_time = fields.array_if(mode.one_time)?;
        let kem = fields.array_if(mode.kem)?.zip(fields.array_if(mode.kem)?);
        fields.end()?;

        let bundle = Self {
            identity: PublicKey::from_bytes(identity)?,
            signed: (PublicKey::from_bytes(signed)?, *signature),
            one_time: one_time.map(PublicKey::from_bytes).transpose()?,
            kem: kem.map(|(key, signature)| Box::new((*key, *signature))),
        };
        bundle.verify()?;
        Ok(bundle)
    }

    pub(super) fn verify(&self) -> Result<(), Error> {
        let (key, signature) = &self.signed;
        xeddsa::verify(
            &self.identity,
            SIGNED_PREKEY_LABEL,
            key.as_bytes(),
            signature,
        )?;
        if let Some((key, signature)) = self.kem.as_deref() {
            kem::check_key(key)?;
            xeddsa::verify(&self.identity, KEM_PREKEY_LABEL, key, signature)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bundle")
            .field("identity", &self.identity)
            .field("signed_prekey", &self.signed.0)
            .field("one_time_prekey", &self.one_time)
            .field("has_kem_prekey", &self.kem.is_some())
            .finish()
    }
}
