//! What a responder publishes.

use super::{Error, PublicKey};
use alloc::vec::Vec;
use core::fmt;
use skye_specs::mudh as spec;

/// A responder's public keys. Every bundle has valid keys and signatures: there is no other way to
/// make one than [`from_bytes`](Self::from_bytes) or [`Responder::bundle`](super::Responder::bundle).
///
/// It carries no date, so an old one stays valid for initiators.
#[derive(Clone)]
pub struct Bundle(pub(crate) spec::Bundle);

impl Bundle {
    /// The responder's identity key. Check that it belongs to the party you mean.
    pub const fn identity(&self) -> &PublicKey {
        PublicKey::of(&self.0.identity)
    }

    /// The signed prekey.
    pub const fn signed_prekey(&self) -> &PublicKey {
        PublicKey::of(&self.0.signed)
    }

    /// The one-time prekey. Without one, the first message can be replayed.
    pub const fn one_time_prekey(&self) -> Option<&PublicKey> {
        match &self.0.one_time {
            Some(key) => Some(PublicKey::of(key)),
            None => None,
        }
    }

    /// This bundle with `prekey` as its one-time prekey.
    ///
    /// One-time prekeys are not signed, so a key server can do this for each initiator.
    #[must_use]
    pub fn with_one_time_prekey(mut self, prekey: PublicKey) -> Self {
        self.0.one_time = Some(prekey.lifted());
        self
    }

    /// The wire form.
    pub fn to_bytes(&self) -> Vec<u8> {
        spec::encode_bundle(&self.0)
    }

    /// Reads the wire form, and checks every key and signature in it.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], those of [`PublicKey::from_bytes`], [`Error::InvalidKemKey`] or
    /// [`Error::BadSignature`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        spec::parse_bundle(bytes).map(Self)
    }
}

impl PartialEq for Bundle {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl Eq for Bundle {}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bundle")
            .field("identity", self.identity())
            .field("signed_prekey", self.signed_prekey())
            .field("one_time_prekey", &self.one_time_prekey())
            .field("has_kem_prekey", &self.0.kem.is_some())
            .finish()
    }
}
