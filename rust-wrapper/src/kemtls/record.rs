//! The buffers of the record layer, in both directions.

use super::Alert;
use super::buffer::Wire;
use alloc::boxed::Box;
use skye_primitives::aead::TAG;
use skye_specs::kemtls::{self as spec, ALERT, APPLICATION_DATA, Abort, HANDSHAKE};
use skye_specs::kemtls::{MAX_CONTENT, Protection};

pub(super) const HEADER: usize = 5;

/// What protection adds to a record's content.
pub(super) const OVERHEAD: usize = HEADER + 1 + TAG;

/// The length of a record with a KeyUpdate, which may have to go before any record of data.
const KEY_UPDATE: usize = OVERHEAD + 5;

/// The length of the record that starts with these bytes, or of its header while that is incomplete.
pub(super) fn length(start: &[u8]) -> Result<usize, Abort> {
    Ok(HEADER + start.first_chunk().map_or(Ok(0), spec::fragment_length)?)
}

/// Moves bytes from `input` to `record`, and says whether that is now one whole record.
pub(super) fn gather(record: &mut Wire, input: &mut &[u8]) -> Result<bool, Abort> {
    loop {
        let missing = length(record.waiting())? - record.waiting().len();
        if missing == 0 || input.is_empty() {
            return Ok(missing == 0);
        }
        let (taken, rest) = input.split_at(input.len().min(missing));
        record.room(missing).extend_from_slice(taken);
        *input = rest;
    }
}

/// The type and the content of a record, whose fragment is decrypted in place.
pub(super) fn open<'a>(
    key: Option<&mut Protection>,
    is_waiting_server: bool,
    header: &[u8; HEADER],
    fragment: &'a mut [u8],
) -> Result<(u8, &'a [u8]), Abort> {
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
    pub(super) bytes: Wire,
}

impl Outgoing {
    /// Adds one record, of at most [`MAX_CONTENT`] bytes.
    pub(super) fn push(&mut self, content_type: u8, content: &[u8]) {
        let bytes = self.bytes.room(content.len() + OVERHEAD);
        if let Some(key) = &mut self.protection {
            spec::protect(key, content_type, content, bytes);
        } else {
            bytes.extend_from_slice(&spec::record_header(content_type, content.len()));
            bytes.extend_from_slice(content);
        }
    }

    pub(super) fn push_alert(&mut self, alert: Alert) {
        self.push(ALERT, &spec::alert(alert.code()));
    }

    /// Adds data, and leaves each key one record for its KeyUpdate or for an alert. Returns the number
    /// of records with data.
    pub(super) fn push_data(&mut self, data: &[u8]) -> usize {
        let fragments = data.chunks(MAX_CONTENT);
        let records = fragments.len();
        self.bytes
            .room(data.len() + records * (OVERHEAD + KEY_UPDATE));
        for fragment in fragments {
            if self.update_owed || self.protection.as_deref().is_some_and(spec::is_spent) {
                self.push_key_update(false);
            }
            self.push(APPLICATION_DATA, fragment);
        }
        records
    }

    pub(super) fn push_key_update(&mut self, ask_peer: bool) {
        self.push(HANDSHAKE, &spec::key_update(ask_peer));
        self.protection = self.protection.as_deref().map(spec::updated);
        self.update_owed = false;
    }
}
