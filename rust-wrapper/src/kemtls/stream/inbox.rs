//! The reading side of every stream. It never writes to the transport.

use super::{Access, CHUNK, Parts, uninterrupted};
use crate::kemtls::buffer::{Plaintext, Wire};
use crate::kemtls::record::OVERHEAD;
use crate::kemtls::{Connection, Error};
use std::io::{self, ErrorKind, Read};
use zeroize::Zeroizing;

/// The sizes of reads. The long one takes the two records of a full write.
const SHORT_READ: usize = 4096;
const LONG_READ: usize = CHUNK + 2 * OVERHEAD;

/// The most that is read in search of an alert. The data before it is kept for the caller.
const MAX_SEARCH: usize = 8 * CHUNK;

/// A transport that has a buffer only during a read.
pub(in crate::kemtls) trait Source {
    /// Whether a read has to zero its room first, so that a long one costs more even for a short message.
    const ZEROES_ROOM: bool;

    /// Reads once, and gives `take` up to `N` bytes, or none at the end. Returns their number.
    fn read<const N: usize>(&mut self, take: impl FnOnce(&[u8])) -> io::Result<usize>;
}

pub(super) struct Blocking<'a, T>(pub(super) &'a mut T);

impl<T: Read> Source for Blocking<'_, T> {
    const ZEROES_ROOM: bool = true;

    fn read<const N: usize>(&mut self, take: impl FnOnce(&[u8])) -> io::Result<usize> {
        // A thread that only reads may have a small stack.
        let mut room = Wire::default();
        let input = room.room(N);
        input.resize(N, 0);
        let count = uninterrupted(|| self.0.read(input))?;
        take(input.get(..count).ok_or(ErrorKind::InvalidData)?);
        Ok(count)
    }
}

#[derive(Default)]
pub(in crate::kemtls) struct Inbox {
    /// The peer's data that the caller has not had.
    data: Plaintext,
    /// Input that the connection has not taken, since it follows a close or a deferred claim.
    held: Wire,
    /// The last read would have fitted in a short one, with room to spare.
    is_quiet: bool,
}

impl Inbox {
    /// Whether a read has to wait for the transport. An error comes after the data before it.
    pub(in crate::kemtls) fn needs_input(
        &self,
        connection: &mut impl Access,
    ) -> Result<bool, Error> {
        if !self.data.is_empty() {
            return Ok(false);
        }
        connection.with(|it| it.status().map(|()| !it.is_closed_by_peer()))
    }

    /// Gives `take` up to `room` bytes of data, and returns their number.
    pub(in crate::kemtls) fn deliver(&mut self, room: usize, take: impl FnOnce(&[u8])) -> usize {
        let count = self.data.waiting().len().min(room);
        take(&self.data.waiting()[..count]);
        self.data.consume(count);
        count
    }

    pub(super) fn read(&mut self, out: &mut [u8]) -> usize {
        self.deliver(out.len(), |data| out[..data.len()].copy_from_slice(data))
    }

    /// Reads once. The result is the transport's: the connection keeps the protocol's errors.
    pub(in crate::kemtls) fn fill(
        &mut self,
        connection: &mut impl Access,
        source: &mut impl Source,
    ) -> io::Result<()> {
        if self.read_once(connection, source)? == 0 {
            let _ = connection.with(Connection::receive_eof);
        }
        Ok(())
    }

    /// Reads until the connection or the transport ends, or the transport gives an error.
    ///
    /// The end of the transport is left for the next read to report. Returns whether any input came.
    pub(in crate::kemtls) fn look_for_alert(
        &mut self,
        connection: &mut Connection,
        source: &mut impl Source,
    ) -> bool {
        let room = MAX_SEARCH.saturating_sub(self.data.waiting().len() + self.held.waiting().len());
        let mut total = 0;
        while total < room
            && connection.status().is_ok()
            && !connection.is_closed_by_peer()
            && let Ok(count @ 1..) = self.read_once(connection, source)
        {
            total += count;
        }
        total > 0
    }

    /// Offers the connection again what it did not take.
    #[cfg(feature = "tokio")]
    pub(in crate::kemtls) fn resume(&mut self, connection: &mut Connection) {
        let held = core::mem::take(&mut self.held);
        self.take(connection, held.waiting());
    }

    pub(in crate::kemtls) fn into_parts<T>(self, connection: Connection, transport: T) -> Parts<T> {
        Parts {
            transport,
            connection,
            unread: Zeroizing::new(self.data.waiting().to_vec()),
            trailing: self.held.waiting().to_vec(),
        }
    }

    fn read_once<S: Source>(
        &mut self,
        connection: &mut impl Access,
        source: &mut S,
    ) -> io::Result<usize> {
        // In a handshake, the KEMs need the stack for themselves.
        let is_short =
            (S::ZEROES_ROOM && self.is_quiet) || connection.with(|it| it.is_handshaking());
        let take = |input: &[u8]| connection.with(|connection| self.take(connection, input));
        let count = if is_short {
            source.read::<SHORT_READ>(take)?
        } else {
            source.read::<LONG_READ>(take)?
        };
        self.is_quiet = count < SHORT_READ;
        Ok(count)
    }

    fn take(&mut self, connection: &mut Connection, mut input: &[u8]) {
        let data = self.data.room(connection.partial_record() + input.len());
        if connection.receive_some(&mut input, data).is_ok() {
            self.held.push(input);
        }
        // The room goes back if no data came.
        self.data.consume(0);
    }
}
