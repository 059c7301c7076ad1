//! What becomes of each incoming record: data, an alert, or part of a handshake message.

use super::channel::{Channel, Stage};
use super::handshake::Handshake;
use super::{Alert, Error, record};
use alloc::vec::Vec;
use skye_primitives::wipe;
use skye_specs::kemtls::{self as spec, Abort, Content};

#[derive(Default)]
pub(super) struct Incoming {
    /// `None` once the handshake is over.
    handshake: Option<Handshake>,
    /// The start of a record.
    record: Vec<u8>,
    /// The start of a handshake message.
    message: Vec<u8>,
}

impl Incoming {
    pub(super) fn new(handshake: Handshake) -> Self {
        Self {
            handshake: Some(handshake),
            ..Self::default()
        }
    }

    pub(super) fn receive(
        &mut self,
        mut input: &[u8],
        data: &mut Vec<u8>,
        channel: &mut Channel,
    ) -> Result<(), Error> {
        while !channel.closed_by_peer
            && record::gather(&mut self.record, &mut input).map_err(Error::of)?
        {
            let mut record = core::mem::take(&mut self.record);
            let result = self.on_record(&mut record, data, channel);
            wipe::clear(&mut record);
            self.record = record;
            result?;
        }
        Ok(())
    }

    fn on_record(
        &mut self,
        record: &mut [u8],
        data: &mut Vec<u8>,
        channel: &mut Channel,
    ) -> Result<(), Error> {
        if core::mem::take(&mut channel.discards_record) {
            let is_protected = record.first() == Some(&spec::APPLICATION_DATA);
            return is_protected.then_some(()).ok_or(Error::UnexpectedMessage);
        }
        let is_waiting_server = matches!(self.handshake, Some(Handshake::Server(..)));
        let key = channel.read_protection.as_deref_mut();
        let (content_type, content) =
            record::open(key, is_waiting_server, record).map_err(Error::of)?;
        let (is_established, is_within) = (self.handshake.is_none(), !self.message.is_empty());
        match spec::classify(content_type, content, is_established, is_within).map_err(Error::of)? {
            Content::Fragment => self.on_fragment(content, channel).map_err(Error::of)?,
            Content::Alert(code) => self.on_alert(Alert(code), channel)?,
            Content::Data => data.extend_from_slice(content),
        }
        Ok(())
    }

    fn on_alert(&self, alert: Alert, channel: &mut Channel) -> Result<(), Error> {
        match (alert, self.expected()) {
            (Alert::CLOSE_NOTIFY, _) if self.handshake.is_none() => {
                channel.closed_by_peer = true;
                channel.read_protection = None;
                Ok(())
            }
            (Alert::UNKNOWN_PSK_IDENTITY, spec::SERVER_HELLO) => Err(Error::OutdatedServerKey),
            _ => Err(Error::PeerAlert(alert)),
        }
    }

    /// The one type of handshake message that may come next.
    fn expected(&self) -> u8 {
        let handshake = self.handshake.as_ref();
        handshake.map_or(spec::KEY_UPDATE, Handshake::expected)
    }

    fn on_fragment(&mut self, fragment: &[u8], channel: &mut Channel) -> Result<(), Abort> {
        self.message.extend_from_slice(fragment);
        while let Some(header) = self.message.first_chunk() {
            let length = spec::message_length(header, self.expected())?;
            let Some((message, rest)) = self.message.split_at_checked(length) else {
                break;
            };
            spec::check_rest(header[0], rest)?;
            match &mut self.handshake {
                Some(handshake) => handshake.receive(message, channel)?,
                None => {
                    channel.outgoing.update_owed |= spec::parse_key_update(message)?;
                    channel.read_protection = channel.read_protection.as_deref().map(spec::updated);
                }
            }
            self.message.drain(..length);
            if matches!(channel.stage, Stage::Established(_)) {
                self.handshake = None;
            }
        }
        Ok(())
    }
}
