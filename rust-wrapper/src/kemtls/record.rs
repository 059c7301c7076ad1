//! The buffers of the record layer, in both directions.

use super::Alert;
use alloc::boxed::Box;
use alloc::vec::Vec;
use skye_specs::kemtls::{self as spec, ALERT, APPLICATION_DATA, Abort, HANDSHAKE};
use skye_specs::kemtls::{MAX_CONTENT, Protection};

pub(super) const HEADER: usize = 5;

/// Moves bytes from `input` to `record`, and says whether that is now one whole record.
pub(super) fn gather(record: &mut Vec<u8>, input: &mut &[u8]) -> Result<bool, Abort> {
    loop {
        let wanted = HEADER + record.first_chunk().map_or(Ok(0), spec::fragment_length)?;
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
    key: Option<&mut Protection>,
    is_waiting_server: bool,
    record: &'a mut [u8],
) -> Result<(u8, &'a [u8]), Abort> {
    let (header, fragment) = record.split_first_chunk_mut().ok_or(Abort::Malformed)?;
    let is_protected = spec::is_protected(header[0], key.is_some(), is_waiting_server)?;
    let Some(key) = key.filter(|_| is_protected) else {
        return Ok((header[0], fragment));
    };
    let (content_type, length) = spec::unprotect(key, header, fragment)?;
    Ok((content_type, &fragment[..length]))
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
        if let Some(key) = &mut self.protection {
            spec::protect(key, content_type, content, &mut self.bytes);
        } else {
            let header = spec::record_header(content_type, content.len());
            self.bytes.extend_from_slice(&header);
            self.bytes.extend_from_slice(content);
        }
    }

    pub(super) fn push_alert(&mut self, alert: Alert) {
        self.push(ALERT, &spec::alert(alert.code()));
    }

    /// Adds data, and leaves each key one record for its KeyUpdate or for an alert.
    pub(super) fn push_data(&mut self, data: &[u8]) {
        for fragment in data.chunks(MAX_CONTENT) {
            if self.update_owed || self.protection.as_deref().is_some_and(spec::is_spent) {
                self.push_key_update(false);
            }
            self.push(APPLICATION_DATA, fragment);
        }
    }

    pub(super) fn push_key_update(&mut self, ask_peer: bool) {
        self.push(HANDSHAKE, &spec::key_update(ask_peer));
        self.protection = self.protection.as_deref().map(spec::updated);
        self.update_owed = false;
    }
}
