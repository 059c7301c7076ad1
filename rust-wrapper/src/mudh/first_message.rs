//! What an initiator sends.

use super::{Error, PublicKey};
use alloc::vec::Vec;
use core::fmt;
use skye_specs::mudh as spec;

/// The initiator's public keys, the prekeys that it used, and a tag that confirms the shared key.
#[derive(Clone)]
pub struct FirstMessage(pub(super) spec::FirstMessage);

impl FirstMessage {
    /// The initiator's identity key: a mere claim until the responder has accepted the message.
    pub const fn identity(&self) -> &PublicKey {
        PublicKey::of(&self.0.identity)
    }

    /// The signed prekey that it names.
    pub const fn signed_prekey(&self) -> &[u8; 32] {
        &self.0.signed
    }

    /// The one-time prekey that it names. Without one, it can be replayed.
    pub const fn one_time_prekey(&self) -> Option<&[u8; 32]> {
        self.0.one_time.as_ref()
    }

    /// The wire form.
    pub fn to_bytes(&self) -> Vec<u8> {
        spec::encode_first_message(&self.0)
    }

    /// Reads the wire form, and checks the initiator's keys.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], or those of [`PublicKey::from_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        spec::parse_first_message(bytes).map(Self)
    }
}

impl PartialEq for FirstMessage {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl Eq for FirstMessage {}

impl fmt::Debug for FirstMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FirstMessage")
            .field("identity", self.identity())
            .field("ephemeral", PublicKey::of(&self.0.ephemeral))
            .finish_non_exhaustive()
    }
}
