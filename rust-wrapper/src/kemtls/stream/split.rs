//! A blocking stream in two halves, for two threads.

use super::inbox::{Blocking, Inbox};
use super::{Access, Stream, sending, uninterrupted};
use crate::kemtls::{Connection, Error};
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use std::io::{self, IoSlice, Read, Write};
use std::sync::{Mutex, PoisonError};

type Shared = Arc<Mutex<Connection>>;

impl Access for Shared {
    fn with<R>(&mut self, work: impl FnOnce(&mut Connection) -> R) -> R {
        // After the handshake, none of the caller's code runs under this lock.
        work(&mut self.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The half of a [`Stream`] that reads. It never writes, and never waits for the other half's I/O.
///
/// When it meets an error, the other half's next call sends the alert and gives the same error.
pub struct ReadHalf<T> {
    connection: Shared,
    transport: T,
    inbox: Inbox,
}

/// The half of a [`Stream`] that writes. It never reads, and never waits for the other half's I/O.
///
/// Flush it before you wait for an answer. When the transport fails, it gives the peer's alert only
/// if the other half has read that.
pub struct WriteHalf<W> {
    connection: Shared,
    transport: W,
}

impl<T: Read + Write> Stream<T> {
    /// Splits the stream for full duplex. `writer` is a second handle on the same transport, such as
    /// `TcpStream::try_clone` gives.
    ///
    /// It first completes the handshake and flushes the transport, and drops the stream if that
    /// fails. To keep it, call [`handshake`](Self::handshake) yourself.
    ///
    /// ```no_run
    /// # use std::io::{self, Write};
    /// # fn upload(stream: skye_crypto::kemtls::Stream<std::net::TcpStream>) -> io::Result<()> {
    /// let second = stream.get_ref().try_clone()?;
    /// let (mut reader, mut writer) = stream.split(second)?;
    /// let reading = std::thread::spawn(move || io::copy(&mut reader, &mut io::stdout()));
    /// writer.write_all(&vec![0; 32 << 20])?;
    /// writer.close()?;
    /// reading.join().unwrap()?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn split<W: Write>(mut self, writer: W) -> io::Result<(ReadHalf<T>, WriteHalf<W>)> {
        self.handshake()?;
        uninterrupted(|| self.transport.flush())?;
        let connection = Arc::new(Mutex::new(self.connection));
        let reader = ReadHalf {
            connection: connection.clone(),
            transport: self.transport,
            inbox: self.inbox,
        };
        let writer = WriteHalf {
            connection,
            transport: writer,
        };
        Ok((reader, writer))
    }
}

impl<T> ReadHalf<T> {
    /// The transport.
    pub fn get_ref(&self) -> &T {
        &self.transport
    }

    /// Joins the halves, and gives the second handle back. Flush it, if it has a buffer of its own.
    ///
    /// Halves of different streams come back as the error.
    #[allow(clippy::type_complexity, reason = "an alias would only hide the pairs")]
    pub fn unsplit<W>(
        self,
        writer: WriteHalf<W>,
    ) -> Result<(Stream<T>, W), Box<(Self, WriteHalf<W>)>> {
        if !Arc::ptr_eq(&self.connection, &writer.connection) {
            return Err(Box::new((self, writer)));
        }
        drop(writer.connection);
        let connection = Arc::into_inner(self.connection).expect("only the two halves share it");
        let stream = Stream {
            connection: connection
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
            transport: self.transport,
            established: true,
            inbox: self.inbox,
        };
        Ok((stream, writer.transport))
    }
}

impl<T: Read> Read for ReadHalf<T> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while !out.is_empty() && self.inbox.needs_input(&mut self.connection)? {
            let source = &mut Blocking(&mut self.transport);
            self.inbox.fill(&mut self.connection, source)?;
        }
        Ok(self.inbox.read(out))
    }
}

impl<W> WriteHalf<W> {
    /// The second handle on the transport.
    pub fn get_ref(&self) -> &W {
        &self.transport
    }
}

impl<W: Write> WriteHalf<W> {
    /// [`Connection::update_keys`], and a flush.
    pub fn update_keys(&mut self) -> io::Result<()> {
        self.flush_after(Connection::update_keys)
    }

    /// Tells the peer that this side has sent everything, and flushes. The other half can still read.
    pub fn close(&mut self) -> io::Result<()> {
        self.flush_after(Connection::close)
    }

    fn flush_after(&mut self, call: fn(&mut Connection) -> Result<(), Error>) -> io::Result<()> {
        self.writing(|connection, transport| {
            connection.with(call)?;
            sending::flush(connection, transport)
        })
    }

    /// Runs a step. If it fails and the other half has found a fault, that is the cause.
    fn writing<R>(
        &mut self,
        step: impl FnOnce(&mut Shared, &mut W) -> io::Result<R>,
    ) -> io::Result<R> {
        step(&mut self.connection, &mut self.transport).or_else(|error| {
            sending::check(&mut self.connection, &mut self.transport)?;
            Err(error)
        })
    }
}

impl<W: Write> Write for WriteHalf<W> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(data)])
    }

    /// Packs the slices into as few records as they fit in.
    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.writing(|connection, transport| Ok(sending::write(connection, transport, slices)?.0))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush_after(|connection| connection.status())
    }
}

impl<T: fmt::Debug> fmt::Debug for ReadHalf<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadHalf")
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}

impl<W: fmt::Debug> fmt::Debug for WriteHalf<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WriteHalf")
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}
