//! What becomes of each incoming record: data, an alert, or part of a handshake message.

use super::buffer::{Plaintext, Wire};
use super::channel::{Channel, Stage};
use super::handshake::Handshake;
use super::record::{self, HEADER};
use super::{Alert, Error, Kem, OtherProtocol, PublicKey};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use skye_primitives::wipe;
use skye_specs::kemtls::{self as spec, Abort, Content};

#[derive(Default)]
pub(super) struct Incoming {
    /// `None` once the handshake is over.
    pub(super) handshake: Option<Handshake>,
    /// The start of a record.
    pub(super) record: Wire,
    /// The start of a handshake message.
    message: Plaintext,
    has_had_record: bool,
    /// Until CH has come, the only KEMs that a server takes in it.
    pub(super) ephemeral_kems: Option<Arc<[Kem]>>,
    /// The server is to stop at CCRT, and wait for a verdict on its key.
    pub(super) defers_admission: bool,
    /// The key that waits for a verdict. Until then CCRT stays in `message`, and no input is taken.
    pub(super) claim: Option<PublicKey>,
}

impl Incoming {
    pub(super) fn new(handshake: Handshake) -> Self {
        Self {
            handshake: Some(handshake),
            ..Self::default()
        }
    }

    /// Leaves in `input` what follows the peer's close, or a claim.
    pub(super) fn receive(
        &mut self,
        input: &mut &[u8],
        data: &mut Vec<u8>,
        channel: &mut Channel,
    ) -> Result<(), Error> {
        while !input.is_empty() && !channel.closed_by_peer && self.claim.is_none() {
            if self.record.is_empty()
                && let Ok(length) = record::length(input)
                && let Some(record) = input.split_off(..length)
            {
                self.on_record(record, data, channel)?;
            } else if record::gather(&mut self.record, input).map_err(|it| self.bad_header(it))? {
                let mut record = mem::take(&mut self.record);
                self.on_record(record.waiting(), data, channel)?;
                record.clear();
                self.record = record;
            }
        }
        Ok(())
    }

    fn bad_header(&self, abort: Abort) -> Error {
        let header = self.record.waiting().first_chunk();
        let first = header.filter(|_| !self.has_had_record);
        let other = first.and_then(OtherProtocol::of_header);
        other.map_or(Error::of(abort), Error::OtherProtocol)
    }

    fn on_record(
        &mut self,
        record: &[u8],
        data: &mut Vec<u8>,
        channel: &mut Channel,
    ) -> Result<(), Error> {
        self.has_had_record = true;
        let (header, fragment) = record.split_first_chunk().ok_or(Error::Malformed)?;
        if mem::take(&mut channel.discards_record) {
            let is_protected = header[0] == spec::APPLICATION_DATA;
            return is_protected.then_some(()).ok_or(Error::UnexpectedMessage);
        }
        let (start, room) = (data.len(), data.capacity() - data.len());
        if self.handshake.is_none() && fragment.len() <= room {
            // Data that is decrypted where it will stay needs no second copy, and no wipe.
            data.extend_from_slice(fragment);
            let length = self.open(header, &mut data[start..], channel);
            let end = start + length.unwrap_or(0);
            wipe::bytes(&mut data[end..]);
            data.truncate(end);
            return length.map(drop);
        }
        // The caller's vector moves only if the data itself does not fit, since a move leaves a copy.
        let mut scratch = Plaintext::default();
        let opened = scratch.room(fragment.len());
        opened.extend_from_slice(fragment);
        let length = self.open(header, opened, channel)?;
        if length > room {
            data.reserve(fragment.len());
        }
        data.extend_from_slice(&opened[..length]);
        Ok(())
    }

    /// Decrypts a fragment in place and acts on it. Returns the length of the data at its start.
    fn open(
        &mut self,
        header: &[u8; HEADER],
        fragment: &mut [u8],
        channel: &mut Channel,
    ) -> Result<usize, Error> {
        let is_waiting_server = matches!(self.handshake, Some(Handshake::Server(..)));
        let key = channel.read_protection.as_deref_mut();
        let (content_type, content) =
            record::open(key, is_waiting_server, header, fragment).map_err(Error::of)?;
        let (is_established, is_within) = (self.handshake.is_none(), !self.message.is_empty());
        match spec::classify(content_type, content, is_established, is_within).map_err(Error::of)? {
            Content::Fragment => self.on_fragment(content, channel)?,
            Content::Alert(code) => self.on_alert(Alert(code), channel)?,
            Content::Data => {
                channel.allowance.on_peer_data(content.len())?;
                return Ok(content.len());
            }
        }
        Ok(0)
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

    /// Adds to the stream of handshake messages, and acts on each that is whole.
    pub(super) fn on_fragment(
        &mut self,
        fragment: &[u8],
        channel: &mut Channel,
    ) -> Result<(), Error> {
        self.message.push(fragment);
        while let Some(header) = self.message.waiting().first_chunk() {
            let length = spec::message_length(header, self.expected()).map_err(Error::of)?;
            let Some((message, rest)) = self.message.waiting().split_at_checked(length) else {
                break;
            };
            let refusal = |abort| {
                OtherProtocol::of_hello(message).map_or(Error::of(abort), Error::OtherProtocol)
            };
            spec::check_rest(header[0], rest).map_err(refusal)?;
            if let Some(kems) = self.ephemeral_kems.take()
                && spec::parse_client_hello(message).is_ok_and(|hello| !kems.contains(&hello.kem))
            {
                return Err(Error::EphemeralKemRefused);
            }
            if let Some(handshake) = &mut self.handshake {
                if self.defers_admission {
                    self.claim = handshake.claim(message);
                    if self.claim.is_some() {
                        break;
                    }
                }
                handshake.receive(message, channel).map_err(refusal)?;
            } else {
                channel.outgoing.update_owed |= spec::parse_key_update(message).map_err(refusal)?;
                channel.allowance.on_peer_update()?;
                channel.read_protection = channel.read_protection.as_deref().map(spec::updated);
            }
            self.message.consume(length);
            if matches!(channel.stage, Stage::Established(_)) {
                self.handshake = None;
            }
        }
        Ok(())
    }
}
