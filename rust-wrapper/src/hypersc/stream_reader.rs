//! Opening a stream from a reader.

use super::{Block, Error, Opener, Peer, Receiver};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use skye_primitives::wipe;
use std::io::{self, BufRead, ErrorKind, Read};

/// Reads a stream's plaintext, holding one chunk at a time.
///
/// What it gives is always a start of what the sender wrote, and is the whole only once a read gives 0
/// bytes. For that, the input must end where the stream does.
///
/// A refusal is an [`io::Error`] around [`Error::Truncated`], of kind `UnexpectedEof`, or around
/// [`Error::Open`] or [`Error::Trailing`], of kind `InvalidData`. It is final. After an error of the
/// input's own, a read goes on where it stopped.
pub struct StreamReader<'a, R> {
    input: R,
    /// On the heap, so that moving the reader leaves no copy of the key.
    opener: Box<Opener<'a>>,
    piece: Vec<u8>,
    /// How much of the next piece has arrived.
    filled: usize,
    /// Where the plaintext is that the caller has yet to take.
    unread: Range<usize>,
    refusal: Option<Error>,
}

impl<'a> Receiver<'a> {
    /// Opens a stream, given this receiver's block. It reads nothing of `body` yet.
    ///
    /// [`Sender::seal_stream`](super::Sender::seal_stream) has an example.
    ///
    /// # Errors
    ///
    /// [`Error::Open`].
    pub fn open_stream<R: Read>(
        &self,
        from: Peer<'a>,
        block: &Block,
        body: R,
    ) -> Result<StreamReader<'a, R>, Error> {
        let mut opener = Box::new(self.opener(from));
        opener.open(&mut { *block })?;
        Ok(StreamReader {
            input: body,
            opener,
            piece: Vec::new(),
            filled: 0,
            unread: 0..0,
            refusal: None,
        })
    }
}

fn refused(error: Error) -> io::Error {
    match error {
        Error::Truncated => io::Error::new(ErrorKind::UnexpectedEof, error),
        _ => io::Error::new(ErrorKind::InvalidData, error),
    }
}

impl<R: Read> StreamReader<'_, R> {
    fn refuse(&mut self, error: Error) -> io::Error {
        self.refusal = Some(error);
        refused(error)
    }

    /// Whether the input had enough for a piece of `len` bytes.
    fn receive(&mut self, len: usize) -> io::Result<bool> {
        if self.piece.len() < len {
            // Growing may move the last plaintext.
            wipe::bytes(&mut self.piece);
            self.piece.resize(len, 0);
        }
        while self.filled < len {
            match self.input.read(&mut self.piece[self.filled..len]) {
                Ok(0) => return Ok(false),
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.filled = 0;
        Ok(true)
    }
}

impl<R: Read> BufRead for StreamReader<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if let Some(error) = self.refusal {
            return Err(refused(error));
        }
        while self.unread.is_empty() {
            let Some(len) = self.opener.wanted().map_err(refused)? else {
                if self.receive(1)? {
                    return Err(self.refuse(Error::Trailing));
                }
                break;
            };
            if !self.receive(len)? {
                return Err(self.refuse(Error::Truncated));
            }
            let text = self.opener.open(&mut self.piece[..len]).map_err(refused)?;
            self.unread = len - text.len()..len;
        }
        Ok(&self.piece[self.unread.clone()])
    }

    fn consume(&mut self, count: usize) {
        self.unread.start += count.min(self.unread.len());
    }
}

impl<R: Read> Read for StreamReader<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if out.is_empty() {
            return Ok(0);
        }
        let _wipe = wipe::RegistersOnDrop;
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R> Drop for StreamReader<'_, R> {
    fn drop(&mut self) {
        wipe::bytes(&mut self.piece);
    }
}

impl<R> fmt::Debug for StreamReader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamReader").finish_non_exhaustive()
    }
}
