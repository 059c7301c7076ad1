//! What the handshake sets up, and the records then use.

use super::record::Outgoing;
use super::{CipherSuite, PublicKey};
use alloc::boxed::Box;
use skye_specs::kemtls::Protection;

#[derive(Debug, Default)]
pub(super) enum Stage {
    #[default]
    Handshaking,
    /// The server has sent its Finished, and waits for the client's.
    ServerMaySend,
    /// The peer's Finished has been checked.
    Established {
        suite: CipherSuite,
        client_key: Option<PublicKey>,
    },
}

#[derive(Default)]
pub(super) struct Channel {
    pub(super) stage: Stage,
    pub(super) read_protection: Option<Box<Protection>>,
    pub(super) outgoing: Outgoing,
    pub(super) closed_by_peer: bool,
}
