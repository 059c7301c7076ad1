//! A reader as a file.

use super::{END, Reader};
use crate::Error;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::string::String;
use std::vec::Vec;

/// A read is short only at the end of the stream. `read_exact` changes nothing if it fails.
///
/// `read_to_end` and `read_to_string` fail at once with [`ErrorKind::OutOfMemory`] unless the rest of
/// the stream fits in memory: call [`take`](Read::take) first. Adapters such as `BufReader` do not wipe
/// their buffers.
impl Read for Reader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.left().min(out.len() as u128) as usize;
        self.write_next(&mut out[..len]);
        Ok(len)
    }

    fn read_exact(&mut self, out: &mut [u8]) -> io::Result<()> {
        self.fill(out)
            .map_err(|error| io::Error::new(ErrorKind::UnexpectedEof, error))
    }

    fn read_to_end(&mut self, out: &mut Vec<u8>) -> io::Result<usize> {
        let (start, len) = (out.len(), len_of_rest(self)?);
        out.try_reserve_exact(len)?;
        out.resize(start + len, 0);
        self.read(&mut out[start..])
    }

    fn read_to_string(&mut self, out: &mut String) -> io::Result<usize> {
        let len = len_of_rest(self)?;
        out.try_reserve_exact(len)?;
        self.take(len as u64).read_to_string(out)
    }
}

fn len_of_rest(reader: &Reader) -> io::Result<usize> {
    usize::try_from(reader.left()).map_err(|_| ErrorKind::OutOfMemory.into())
}

/// This trait's positions have 64 bits. A seek to any other, and so every [`SeekFrom::End`], fails with
/// [`ErrorKind::InvalidInput`] and changes nothing. [`Reader::set_position`] reaches the whole stream.
impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position.into()),
            SeekFrom::Current(offset) => self.position().checked_add_signed(offset.into()),
            SeekFrom::End(offset) => END.checked_add_signed(offset.into()),
        };
        position
            .and_then(|position| u64::try_from(position).ok())
            .ok_or(Error::PositionOutOfRange)
            .and_then(|position| self.set_position(position.into()).map(|()| position))
            .map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))
    }
}
