//! What becomes of each incoming record: data, an alert, or part of a handshake message.

use super::channel::{Channel, Stage};
use super::client::Client;
use super::protection::Protection;
use super::record::{self, ALERT, APPLICATION_DATA, HANDSHAKE};
use super::server::Server;
use super::{Alert, Error, messages};
use alloc::boxed::Box;
use alloc::vec::Vec;
use skye_primitives::wipe;

pub(super) enum Handshake {
    Client(Box<Client>),
    Server(Box<Server>),
}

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
        while !channel.closed_by_peer && record::gather(&mut self.record, &mut input)? {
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
        // A client that could not use SH has no key to protect its alert with.
        let is_bare_alert =
            record[0] == ALERT && matches!(self.handshake, Some(Handshake::Server(_)));
        let protection = channel.read_protection.as_deref_mut();
        match record::open(protection.filter(|_| !is_bare_alert), record)? {
            (HANDSHAKE, []) => Err(Error::Malformed),
            (HANDSHAKE, fragment) => self.on_fragment(fragment, channel),
            _ if !self.message.is_empty() => Err(Error::UnexpectedMessage),
            (ALERT, &[_level, code]) => self.on_alert(Alert(code), channel),
            (ALERT, _) => Err(Error::Malformed),
            (APPLICATION_DATA, content) if self.handshake.is_none() => {
                data.extend_from_slice(content);
                Ok(())
            }
            _ => Err(Error::UnexpectedMessage),
        }
    }

    fn on_alert(&self, alert: Alert, channel: &mut Channel) -> Result<(), Error> {
        match (alert, self.expected()) {
            (Alert::CLOSE_NOTIFY, _) if self.handshake.is_none() => {
                channel.closed_by_peer = true;
                channel.read_protection = None;
                Ok(())
            }
            (Alert::UNKNOWN_PSK_IDENTITY, messages::SERVER_HELLO) => Err(Error::OutdatedServerKey),
            _ => Err(Error::PeerAlert(alert)),
        }
    }

    /// The one type of handshake message that may come next.
    fn expected(&self) -> u8 {
        match &self.handshake {
            Some(Handshake::Client(client)) => client.expected(),
            Some(Handshake::Server(server)) => server.expected(),
            None => messages::KEY_UPDATE,
        }
    }

    fn on_fragment(&mut self, fragment: &[u8], channel: &mut Channel) -> Result<(), Error> {
        self.message.extend_from_slice(fragment);
        while let Some(&[message_type, high, middle, low]) = self.message.first_chunk() {
            let length = u32::from_be_bytes([0, high, middle, low]) as usize;
            if message_type != self.expected() {
                return Err(Error::UnexpectedMessage);
            }
            if length > messages::MAX_BODY {
                return Err(Error::Oversized);
            }
            let Some((message, rest)) = self.message.split_at_checked(messages::HEADER + length)
            else {
                break;
            };
            // What was read under one key must not count as read under the next.
            let keeps_key = [messages::ENCRYPTED_EXTENSIONS, messages::KEM_CIPHERTEXT];
            if !rest.is_empty() && !keeps_key.contains(&message_type) {
                return Err(Error::UnexpectedMessage);
            }
            match &mut self.handshake {
                Some(Handshake::Client(client)) => client.handle(message, channel)?,
                Some(Handshake::Server(server)) => server.handle(message, channel)?,
                None => on_key_update(&message[messages::HEADER..], channel)?,
            }
            self.message.drain(..messages::HEADER + length);
            if matches!(channel.stage, Stage::Established { .. }) {
                self.handshake = None;
            }
        }
        Ok(())
    }
}

fn on_key_update(body: &[u8], channel: &mut Channel) -> Result<(), Error> {
    channel.outgoing.update_owed |= messages::parse_key_update(body)?;
    channel.read_protection = channel.read_protection.as_deref().map(Protection::updated);
    Ok(())
}
