//! The writing side of every stream. An asynchronous transport stands in as one that would block.

use super::{Access, CHUNK, uninterrupted};
use crate::kemtls::buffer::{Plaintext, Wire};
use std::io::{self, ErrorKind, IoSlice, Write};

/// Takes data once the transport has had all that went before, and starts to write it.
///
/// If it fails it has taken nothing. Otherwise it also gives the result of that start, whose error
/// must not reach the caller: it belongs to the next write or flush.
pub(in crate::kemtls) fn write(
    connection: &mut impl Access,
    transport: &mut impl Write,
    slices: &[IoSlice<'_>],
) -> io::Result<(usize, io::Result<()>)> {
    connection.with(|connection| connection.check_sending())?;
    drain(connection, transport)?;
    let taken = seal(connection, slices)?;
    Ok((taken, drain(connection, transport)))
}

/// Protects up to [`CHUNK`] bytes of the slices, as if they were one, and returns their number.
fn seal(connection: &mut impl Access, slices: &[IoSlice<'_>]) -> io::Result<usize> {
    let add = |sum: usize, slice: &IoSlice<'_>| CHUNK.min(sum + slice.len());
    let length = slices.iter().fold(0, add);
    let first = slices.iter().find(|slice| !slice.is_empty());
    let mut packed = Plaintext::default();
    let data = first.and_then(|it| it.get(..length)).unwrap_or_else(|| {
        let packed = packed.room(length);
        for slice in slices {
            packed.extend_from_slice(&slice[..slice.len().min(length - packed.len())]);
        }
        packed
    });
    connection.with(|connection| connection.send(data))?;
    Ok(length)
}

/// Writes the outgoing bytes. After an error, those that the transport has not taken still wait.
fn drain(connection: &mut impl Access, transport: &mut impl Write) -> io::Result<()> {
    let mut bytes = connection.with(|connection| connection.lend_outgoing());
    let result = write_all(&mut bytes, transport);
    connection.with(|connection| connection.return_outgoing(bytes));
    result
}

fn write_all(bytes: &mut Wire, transport: &mut impl Write) -> io::Result<()> {
    while !bytes.is_empty() {
        match uninterrupted(|| transport.write(bytes.waiting()))? {
            0 => return Err(ErrorKind::WriteZero.into()),
            count => bytes.consume(count),
        }
    }
    Ok(())
}

pub(in crate::kemtls) fn flush(
    connection: &mut impl Access,
    transport: &mut impl Write,
) -> io::Result<()> {
    drain(connection, transport)?;
    uninterrupted(|| transport.flush())
}

/// Gives the error that has ended the connection, if one has, after one try at sending its alert.
pub(in crate::kemtls) fn check(
    connection: &mut impl Access,
    transport: &mut impl Write,
) -> io::Result<()> {
    let Err(error) = connection.with(|connection| connection.status()) else {
        return Ok(());
    };
    let is_waiting = connection.with(|connection| !connection.outgoing().is_empty());
    if is_waiting && error.alert().is_some() {
        // The alert is a courtesy: failing to send it must not hide its cause.
        let _ = flush(connection, transport);
    }
    connection.with(|connection| connection.consume_outgoing(usize::MAX));
    Err(error.into())
}
