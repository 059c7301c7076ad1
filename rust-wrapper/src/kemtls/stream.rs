//! A connection over a blocking transport.

use super::{Connection, Error};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use skye_primitives::wipe;
use skye_specs::kemtls::MAX_CONTENT;
use std::io::{self, ErrorKind, Read, Write};
use zeroize::Zeroizing;

/// The most that one call reads from the transport, or takes from the caller.
const CHUNK: usize = 2 * MAX_CONTENT;

/// A [`Connection`] that reads and writes a transport, such as a `TcpStream`.
///
/// The first read or write completes the handshake. A read gives 0 only after the peer's
/// [`close`](Self::close); a transport that merely ends gives [`ErrorKind::UnexpectedEof`]. Dropping a
/// stream does not close it, so the peer can tell a crash from an end.
///
/// The protocol's errors hold an [`Error`], which [`io::Error::downcast`] gives back. An error of the
/// transport's, such as a time-out, loses nothing, and the call can be repeated.
///
/// A write can succeed while its bytes still wait: only a flush or a close says that the transport
/// has taken them. A read tries to send them before it waits for the peer.
///
/// A read returns only with data, a close or an error, and a peer may send key updates or empty
/// records without end. To bound the wait, give the transport a deadline for the whole call.
///
/// ```
/// use skye_crypto::kemtls::{ClientConfig, Connection, Kem, PrivateKey, ServerConfig, Stream};
/// use std::io::{self, Read, Write};
/// use std::net::{TcpListener, TcpStream};
///
/// let key = PrivateKey::generate(Kem::default(), &mut getrandom::SysRng)?;
/// let client_config = ClientConfig::new(key.public_key().clone());
/// let listener = TcpListener::bind("127.0.0.1:0")?;
/// let address = listener.local_addr()?;
///
/// let server = std::thread::spawn(move || -> io::Result<()> {
///     let connection = Connection::server(&ServerConfig::new(key), &mut getrandom::SysRng)?;
///     let mut stream = Stream::new(connection, listener.accept()?.0);
///     stream.write_all(b"hello")?;
///     stream.close()
/// });
///
/// let connection = Connection::client(&client_config, &mut getrandom::SysRng)?;
/// let mut text = String::new();
/// Stream::new(connection, TcpStream::connect(address)?).read_to_string(&mut text)?;
/// assert_eq!(text, "hello");
/// # server.join().unwrap()?;
/// # Ok::<(), io::Error>(())
/// ```
pub struct Stream<T> {
    connection: Connection,
    transport: T,
    /// The handshake is complete, and the transport has taken this side's last flight.
    established: bool,
    input: Vec<u8>,
    /// The peer's data, of which the caller has had `delivered` bytes.
    data: Zeroizing<Vec<u8>>,
    delivered: usize,
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Truncated => ErrorKind::UnexpectedEof,
            Error::Closed => ErrorKind::BrokenPipe,
            Error::HandshakeIncomplete => ErrorKind::NotConnected,
            Error::Random => ErrorKind::Other,
            _ => ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

impl<T> Stream<T> {
    /// Joins a connection to its transport, without reading or writing yet.
    pub fn new(connection: Connection, transport: T) -> Self {
        Self {
            connection,
            transport,
            established: false,
            input: vec![0; CHUNK],
            // Room for a chunk and the record that it completes, so that no copy is left by a move.
            data: Zeroizing::new(Vec::with_capacity(CHUNK + MAX_CONTENT)),
            delivered: 0,
        }
    }

    /// The connection, which knows the suite and the client's key.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The transport.
    pub fn get_ref(&self) -> &T {
        &self.transport
    }

    /// The transport. Reading or writing it breaks the connection.
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.transport
    }
}

impl<T: Read + Write> Stream<T> {
    /// Completes the handshake, if it is not yet complete.
    pub fn handshake(&mut self) -> io::Result<()> {
        while !self.established {
            if self.connection.is_handshaking() {
                self.exchange()?;
            } else {
                self.flush_outgoing()?;
                self.established = true;
            }
        }
        Ok(())
    }

    /// On a server, queues all of `data` to go with the first flight, without waiting for the client's
    /// Finished. [`Connection::send_early`] says who may be reading. On a client it waits as usual.
    ///
    /// The data leaves with the next flush or write, or before a read waits.
    pub fn write_early(&mut self, data: &[u8]) -> io::Result<()> {
        while self.connection.check_sending() == Err(Error::HandshakeIncomplete) {
            self.exchange()?;
        }
        Ok(self.connection.send_early(data)?)
    }

    /// [`Connection::update_keys`], and a flush.
    pub fn update_keys(&mut self) -> io::Result<()> {
        self.handshake()?;
        self.connection.update_keys()?;
        self.flush_outgoing()
    }

    /// Tells the peer that this side has sent everything, and flushes. The stream can still be read.
    pub fn close(&mut self) -> io::Result<()> {
        self.handshake()?;
        self.connection.close()?;
        self.flush_outgoing()
    }

    fn write_outgoing(&mut self) -> io::Result<()> {
        while !self.connection.outgoing().is_empty() {
            match uninterrupted(|| self.transport.write(self.connection.outgoing()))? {
                0 => return Err(ErrorKind::WriteZero.into()),
                count => self.connection.consume_outgoing(count),
            }
        }
        Ok(())
    }

    fn flush_outgoing(&mut self) -> io::Result<()> {
        self.write_outgoing()?;
        uninterrupted(|| self.transport.flush())
    }

    /// Sends what is waiting, and then reads once.
    fn exchange(&mut self) -> io::Result<()> {
        self.connection.status()?;
        self.flush_outgoing()?;
        self.read_transport()
    }

    /// Reads once. The connection keeps a protocol error until the data before it has been delivered.
    fn read_transport(&mut self) -> io::Result<()> {
        let result = match uninterrupted(|| self.transport.read(&mut self.input))? {
            0 => self.connection.receive_eof(),
            count => self
                .connection
                .receive(&self.input[..count], &mut self.data),
        };
        if result.is_err() {
            // The alert is a courtesy: failing to send it must not hide its cause.
            let _ = self.flush_outgoing();
            self.established = !self.connection.is_handshaking();
        }
        Ok(())
    }
}

impl<T: Read + Write> Read for Stream<T> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.handshake()?;
        while self.data.is_empty() && !self.connection.is_closed_by_peer() && !out.is_empty() {
            self.connection.status()?;
            // The peer may be waiting for these bytes. It may also be unable to take them until
            // this side reads, so an error belongs to the next write or flush.
            let _ = self.flush_outgoing();
            self.read_transport()?;
        }
        let count = (&self.data[self.delivered..]).read(out)?;
        self.delivered += count;
        if self.delivered == self.data.len() {
            wipe::clear(&mut self.data);
            self.delivered = 0;
        }
        Ok(count)
    }
}

impl<T: Read + Write> Write for Stream<T> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.handshake()?;
        self.connection.check_sending()?;
        self.write_outgoing()?;
        let taken = &data[..data.len().min(CHUNK)];
        self.connection.send(taken)?;
        // The data has been taken, so an error now belongs to the next write or flush.
        let _ = self.write_outgoing();
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.connection.status()?;
        self.flush_outgoing()
    }
}

impl<T: fmt::Debug> fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("connection", &self.connection)
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}
