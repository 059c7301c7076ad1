//! A connection over a blocking transport.

pub(super) mod inbox;
pub(super) mod sending;
pub(super) mod split;

use super::{Connection, Error};
use alloc::vec::Vec;
use core::fmt;
use inbox::Inbox;
use skye_specs::kemtls::MAX_CONTENT;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::net::TcpStream;
use zeroize::Zeroizing;

/// The most that one write takes from the caller.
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
/// has taken them. A read tries to send them before it waits for the peer. To read in one thread
/// while another writes, [`split`](Self::split) the stream.
///
/// If a write fails because the peer has gone, the error is the peer's alert, if one came first. The
/// exception is [`ErrorKind::BrokenPipe`] after the handshake: the other direction may be open and
/// silent, so the stream does not wait for it. A read then gives the alert.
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
    inbox: Inbox,
}

/// A stream's transport, and every byte that was on its way through the stream.
#[non_exhaustive]
pub struct Parts<T> {
    /// The transport.
    pub transport: T,
    /// The connection, which can go on. Its [`outgoing`](Connection::outgoing) has what the transport
    /// has yet to take, and it keeps the start of a record that has not arrived whole.
    pub connection: Connection,
    /// The peer's data that has been decrypted and not read.
    pub unread: Zeroizing<Vec<u8>>,
    /// What was read from the transport beyond the peer's close. It is **not authenticated**.
    pub trailing: Vec<u8>,
}

impl<T: fmt::Debug> fmt::Debug for Parts<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parts")
            .field("transport", &self.transport)
            .field("connection", &self.connection)
            .finish_non_exhaustive()
    }
}

/// A way to a connection that may be shared. It is never held during I/O.
pub(super) trait Access {
    fn with<R>(&mut self, work: impl FnOnce(&mut Connection) -> R) -> R;
}

impl Access for Connection {
    fn with<R>(&mut self, work: impl FnOnce(&mut Connection) -> R) -> R {
        work(self)
    }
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
            inbox: Inbox::default(),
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

    /// Gives the transport back, without reading, writing or closing.
    pub fn into_parts(self) -> Parts<T> {
        self.inbox.into_parts(self.connection, self.transport)
    }
}

impl<T: Read + Write> Stream<T> {
    /// Completes the handshake, if it is not yet complete.
    pub fn handshake(&mut self) -> io::Result<()> {
        self.note_failure();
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

    fn flush_outgoing(&mut self) -> io::Result<()> {
        sending::flush(&mut self.connection, &mut self.transport).map_err(|it| self.cause(it))
    }

    /// The cause of an error in writing. If the transport has ended, the peer may have said why.
    fn cause(&mut self, error: io::Error) -> io::Error {
        // The other direction of a pipe may still be open, so that a read would wait. TCP's is not.
        let sockets = [
            typeid::of::<TcpStream>(),
            typeid::of::<&TcpStream>(),
            typeid::of::<&mut TcpStream>(),
        ];
        self.cause_reading_if(error, sockets.contains(&typeid::of::<T>()))
    }

    /// The same, where a read is harmless even if only the writing direction has ended.
    fn cause_reading_if(&mut self, error: io::Error, is_harmless: bool) -> io::Error {
        let may_read = match error.kind() {
            ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted => true,
            ErrorKind::BrokenPipe | ErrorKind::NotConnected | ErrorKind::WriteZero => is_harmless,
            _ => false,
        };
        if may_read && self.connection.status().is_ok() {
            let source = &mut inbox::Blocking(&mut self.transport);
            self.inbox.look_for_alert(&mut self.connection, source);
            self.note_failure();
        }
        self.connection.status().err().map_or(error, Into::into)
    }

    /// Sends what is waiting, and then reads once.
    fn exchange(&mut self) -> io::Result<()> {
        self.connection.status()?;
        if !self.connection.is_within_peers_flight() {
            // A read was due next anyway.
            sending::flush(&mut self.connection, &mut self.transport)
                .map_err(|error| self.cause_reading_if(error, true))?;
        }
        self.read_transport()
    }

    /// Reads once. The connection keeps a protocol error until the data before it has been delivered.
    fn read_transport(&mut self) -> io::Result<()> {
        let source = &mut inbox::Blocking(&mut self.transport);
        self.inbox.fill(&mut self.connection, source)?;
        self.note_failure();
        Ok(())
    }

    /// If the connection has failed, sends its alert, and lets reads reach the data before the fault.
    fn note_failure(&mut self) {
        if sending::check(&mut self.connection, &mut self.transport).is_err() {
            self.established = !self.connection.is_handshaking();
        }
    }
}

impl<T: Read + Write> Read for Stream<T> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.handshake()?;
        while !out.is_empty() && self.inbox.needs_input(&mut self.connection)? {
            // The peer may be waiting for these bytes. It may also be unable to take them until
            // this side reads, so an error belongs to the next write or flush.
            let _ = sending::flush(&mut self.connection, &mut self.transport);
            self.read_transport()?;
        }
        Ok(self.inbox.read(out))
    }
}

impl<T: Read + Write> Write for Stream<T> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(data)])
    }

    /// Packs the slices into as few records as they fit in.
    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.handshake()?;
        let result = sending::write(&mut self.connection, &mut self.transport, slices);
        let (taken, started) = result.map_err(|error| self.cause(error))?;
        // A transport may report its reset only once, so the alert is looked for now.
        let _ = started.map_err(|error| self.cause(error));
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.note_failure();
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
