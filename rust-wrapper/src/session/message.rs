//! What a message says before it is opened, and what it brings.

use super::Error;
use crate::mudh::FirstMessage;
use alloc::vec::Vec;
use skye_specs::session::{self as spec, parse_message};

/// Names a session, alike on both sides: SHA-256 of the handshake's first message. It is public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId(pub(super) [u8; 32]);

impl SessionId {
    /// The session that `message` would open, if it carries a handshake.
    ///
    /// An initiator's messages carry one until it has had a reply. A [`Record`](super::Record)
    /// routes them for you.
    ///
    /// # Errors
    ///
    /// [`Error::Format`].
    pub fn opened_by(message: &[u8]) -> Result<Option<Self>, Error> {
        let handshake = parse_message(message)?.header.handshake;
        Ok(handshake.map(spec::session_id).map(Self))
    }

    /// The inverse of [`as_bytes`](Self::as_bytes).
    pub const fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(*bytes)
    }

    /// The digest.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

/// The handshake that `message` carries, if any, with its sender and prekeys.
///
/// **Anybody can claim these.** They are true once the message has been accepted.
///
/// # Errors
///
/// [`Error::Format`] or [`Error::Handshake`].
pub fn handshake_in(message: &[u8]) -> Result<Option<FirstMessage>, Error> {
    let handshake = parse_message(message)?.header.handshake;
    Ok(handshake.map(FirstMessage::from_bytes).transpose()?)
}

/// What a message brought. The session has changed, and must be saved.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Received {
    /// The text. It is `None` if the message begins a turn from beyond [the largest gap](super::Limits::max_gap).
    ///
    /// Then only the turn is known to be the peer's, and `ad` is not checked. Our next message makes the
    /// peer begin another, which can be read again. **An attacker can cause this**, by altering an index.
    pub plaintext: Option<Vec<u8>>,
    /// How many missing messages can no longer be opened, because their keys were dropped just now.
    pub dropped_keys: u64,
}

impl Received {
    pub(super) fn new(delivery: spec::Delivery) -> Self {
        Self {
            plaintext: delivery.plaintext,
            dropped_keys: delivery.dropped,
        }
    }
}
