//! What the handshake sets up, and the records then use.

use super::PublicKey;
use super::allowance::Allowance;
use super::record::Outgoing;
use alloc::boxed::Box;
use skye_primitives::Secret;
use skye_specs::kemtls::{Protection, Terms};

#[derive(Default)]
pub(super) enum Stage {
    #[default]
    Handshaking,
    /// The server has sent its Finished, and waits for the client's.
    ServerMaySend,
    /// The peer's Finished has been checked.
    Established(Terms),
}

#[derive(Default)]
pub(super) struct Channel {
    pub(super) stage: Stage,
    pub(super) read_protection: Option<Box<Protection>>,
    pub(super) outgoing: Outgoing,
    pub(super) allowance: Allowance,
    pub(super) closed_by_peer: bool,
    /// The next record is a CCRT for a key that this server does not hold.
    pub(super) discards_record: bool,
    /// EMS.
    pub(super) exporter: Option<Box<Secret<32>>>,
    pub(super) refused_key: Option<PublicKey>,
}

impl Channel {
    pub(super) fn establish(&mut self, terms: Terms, ems: Secret<32>) {
        self.stage = Stage::Established(terms);
        self.exporter = Some(Box::new(ems));
    }
}
