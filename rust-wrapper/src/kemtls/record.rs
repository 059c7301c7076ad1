//! TLS 1.3's record layer (RFC 8446, section 5): framing in both directions.

use super::protection::{Protection, RECORD_LIMIT};
use super::{Alert, Error, messages};
use alloc::boxed::Box;
use alloc::vec::Vec;
use skye_primitives::aead::TAG;

pub(super) const ALERT: u8 = 21;
pub(super) const HANDSHAKE: u8 = 22;
pub(super) const APPLICATION_DATA: u8 = 23;

pub(super) const HEADER: usize = 5;
pub(super) const MAX_CONTENT: usize = 1 << 14;
const MAX_PROTECTED: usize = MAX_CONTENT + 256;

/// The length of the record that starts with this header.
fn record_length(header: &[u8; HEADER]) -> Result<usize, Error> {
    let [content_type, major, minor, high, low] = *header;
    let limit = match content_type {
        ALERT | HANDSHAKE => MAX_CONTENT,
        APPLICATION_DATA => MAX_PROTECTED,
        _ => return Err(Error::UnexpectedMessage),
    };
    if [major, minor] != messages::LEGACY_VERSION {
        return Err(Error::UnsupportedVersion);
    }
    match usize::from(u16::from_be_bytes([high, low])) {
        length if length > limit => Err(Error::Oversized),
        length => Ok(HEADER + length),
    }
}

/// Moves bytes from `input` to `record`, and says whether that is now one whole record.
pub(super) fn gather(record: &mut Vec<u8>, input: &mut &[u8]) -> Result<bool, Error> {
    loop {
        let wanted = record.first_chunk().map_or(Ok(HEADER), record_length)?;
        if record.len() == wanted || input.is_empty() {
            return Ok(record.len() == wanted);
        }
        let (taken, rest) = input.split_at(input.len().min(wanted - record.len()));
        record.extend_from_slice(taken);
        *input = rest;
    }
}

/// The type and the content of a whole record, which is decrypted in place.
pub(super) fn open<'a>(
    protection: Option<&mut Protection>,
    record: &'a mut [u8],
) -> Result<(u8, &'a [u8]), Error> {
    let (header, fragment) = record.split_at_mut(HEADER);
    match (header[0], protection) {
        (APPLICATION_DATA, Some(protection)) => {
            let inner = protection.open(header, fragment)?;
            if inner.len() > MAX_CONTENT + 1 {
                return Err(Error::Oversized);
            }
            let end = inner.iter().rposition(|&byte| byte != 0);
            let end = end.ok_or(Error::UnexpectedMessage)?;
            Ok((inner[end], &inner[..end]))
        }
        (content_type @ (ALERT | HANDSHAKE), None) => Ok((content_type, fragment)),
        _ => Err(Error::UnexpectedMessage),
    }
}

/// The records that wait to be sent, and the key for the next.
#[derive(Default)]
pub(super) struct Outgoing {
    pub(super) protection: Option<Box<Protection>>,
    /// The peer has asked for a KeyUpdate. One is sent before our next data, however often it asks.
    pub(super) update_owed: bool,
    bytes: Vec<u8>,
    consumed: usize,
}

impl Outgoing {
    pub(super) fn waiting(&self) -> &[u8] {
        &self.bytes[self.consumed..]
    }

    pub(super) fn consume(&mut self, count: usize) {
        self.consumed += count.min(self.waiting().len());
        // Moving the rest only when it is the smaller part keeps the cost linear.
        if self.consumed >= self.waiting().len() {
            self.bytes.drain(..self.consumed);
            self.consumed = 0;
        }
    }

    /// Adds one record, of at most [`MAX_CONTENT`] bytes.
    pub(super) fn push(&mut self, content_type: u8, content: &[u8]) {
        let (outer_type, length) = match self.protection {
            Some(_) => (APPLICATION_DATA, content.len() + 1 + TAG),
            None => (content_type, content.len()),
        };
        let [high, low] = (length as u16).to_be_bytes();
        let [major, minor] = messages::LEGACY_VERSION;
        let header = [outer_type, major, minor, high, low];

        // The buffer must not move while it holds plaintext.
        self.bytes.reserve(HEADER + length);
        self.bytes.extend_from_slice(&header);
        let start = self.bytes.len();
        self.bytes.extend_from_slice(content);
        if let Some(protection) = &mut self.protection {
            self.bytes.push(content_type);
            let tag = protection.seal(&header, &mut self.bytes[start..]);
            self.bytes.extend_from_slice(&tag);
        }
    }

    pub(super) fn push_alert(&mut self, alert: Alert) {
        let level = if alert == Alert::CLOSE_NOTIFY { 1 } else { 2 };
        self.push(ALERT, &[level, alert.code()]);
    }

    /// Adds data, and leaves each key one record for its KeyUpdate or for an alert.
    pub(super) fn push_data(&mut self, data: &[u8]) {
        for fragment in data.chunks(MAX_CONTENT) {
            let is_spent = |key: &Protection| key.sequence + 1 >= RECORD_LIMIT;
            if self.update_owed || self.protection.as_deref().is_some_and(is_spent) {
                self.push_key_update(false);
            }
            self.push(APPLICATION_DATA, fragment);
        }
    }

    pub(super) fn push_key_update(&mut self, ask_peer: bool) {
        self.push(HANDSHAKE, &messages::key_update(ask_peer));
        self.protection = self.protection.as_deref().map(Protection::updated);
        self.update_owed = false;
    }
}
