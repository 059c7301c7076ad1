//! A connection over an asynchronous transport.

use super::polled::Polled;
use crate::kemtls::stream::{inbox::Inbox, sending};
use crate::kemtls::{Connection, Error, Parts};
use core::fmt;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker, ready};
use std::io::{self, ErrorKind, IoSlice};
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// How often a failed write yields in search of an alert. A socket gives only the input that the
/// runtime has noticed, and the runtime looks for more only between tasks.
const YIELDS: u8 = 4;

/// How long it goes on yielding if the peer has gone, since another thread may be the one to notice.
/// Only a pipe whose other direction stays open takes all of this time.
const PATIENCE: Duration = Duration::from_millis(100);

/// An error in writing that an alert may yet explain.
struct Unexplained {
    error: io::Error,
    yields: u8,
    since: Instant,
}

impl Unexplained {
    fn may_wait(&self) -> bool {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};
        let has_gone = matches!(
            self.error.kind(),
            BrokenPipe | ConnectionAborted | ConnectionReset
        );
        self.yields < YIELDS || (has_gone && self.since.elapsed() < PATIENCE)
    }
}

/// A connection whose handshake is complete, with [`AsyncRead`] and [`AsyncWrite`].
///
/// **Splitting.** Two tasks can use it through `tokio::io::split`. A read never writes to the
/// transport, and a write never takes the place of a waiting read.
///
/// **Cancelling.** A read or a write that is dropped before it completes has taken nothing.
///
/// **Flushing.** A write can succeed while its bytes still wait, and only the next write, flush or
/// shutdown sends them. So flush before you wait for an answer.
///
/// **Ending.** A shutdown sends the close, and then shuts the transport's writing side down. A read
/// gives nothing only after the peer's close; a transport that merely ends gives
/// [`ErrorKind::UnexpectedEof`]. Dropping a stream does not close it.
///
/// **Errors** of the protocol hold an [`Error`], which [`io::Error::downcast`] gives back. After a read
/// has met one, the next write, flush or shutdown sends the alert. If a write fails and the peer's alert
/// has arrived, the error is that alert.
pub struct Stream<T> {
    pub(super) connection: Connection,
    pub(super) transport: T,
    pub(super) inbox: Inbox,
    /// The last tasks that waited for the transport.
    reader: Option<Waker>,
    writer: Option<Waker>,
    unexplained: Option<Unexplained>,
}

fn remember(slot: &mut Option<Waker>, waker: &Waker) {
    if !slot.as_ref().is_some_and(|known| known.will_wake(waker)) {
        *slot = Some(waker.clone());
    }
}

impl<T> Stream<T> {
    pub(super) fn new(connection: Connection, transport: T) -> Self {
        Self {
            connection,
            transport,
            inbox: Inbox::default(),
            reader: None,
            writer: None,
            unexplained: None,
        }
    }

    /// The connection, which knows the peer's key and the protocol, and exports keys.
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

    /// [`Connection::update_keys`]. The update leaves with the next write or flush.
    pub fn update_keys(&mut self) -> Result<(), Error> {
        self.connection.update_keys()
    }

    /// Gives the transport back, without reading, writing or closing.
    pub fn into_parts(self) -> Parts<T> {
        self.inbox.into_parts(self.connection, self.transport)
    }

    pub(super) fn forget_wakers(&mut self) {
        (self.reader, self.writer) = (None, None);
    }

    pub(super) fn is_looking_for_alert(&self) -> bool {
        self.unexplained.is_some()
    }
}

impl<T: AsyncRead + Unpin> Stream<T> {
    /// Reads the transport once.
    pub(super) fn poll_fill(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut polled = Polled::new(&mut self.transport, context.waker());
        let result = self.inbox.fill(&mut self.connection, &mut polled);
        if polled.is_pending {
            remember(&mut self.reader, context.waker());
        } else if self.connection.status().is_err()
            && let Some(writer) = self.writer.take()
        {
            // It may be waiting for a peer that will never read again.
            writer.wake();
        }
        polled.finish(result)
    }

    /// Reads what has arrived, on the reader's behalf. Returns whether more may come.
    fn look_for_alert(&mut self) -> bool {
        let reader = self.reader.as_ref().unwrap_or(Waker::noop());
        let mut polled = Polled::new(&mut self.transport, reader);
        if self.inbox.look_for_alert(&mut self.connection, &mut polled) || !polled.is_pending {
            // What it waits for may now be in the inbox.
            reader.wake_by_ref();
        }
        polled.is_pending
    }
}

impl<T: AsyncRead + AsyncWrite + Unpin> Stream<T> {
    /// Runs a step that writes to the transport. If that fails, the peer may have said why.
    pub(super) fn poll_writing<R>(
        &mut self,
        context: &mut Context<'_>,
        step: impl FnOnce(&mut Connection, &mut Polled<'_, T>) -> io::Result<R>,
    ) -> Poll<io::Result<R>> {
        let mut polled = Polled::new(&mut self.transport, context.waker());
        sending::check(&mut self.connection, &mut polled)?;
        let mut unexplained = match self.unexplained.take() {
            Some(unexplained) => unexplained,
            None => {
                let result = step(&mut self.connection, &mut polled);
                match polled.finish(result) {
                    Poll::Ready(Err(error)) if !is_closed(&error) => Unexplained {
                        error,
                        yields: 0,
                        since: Instant::now(),
                    },
                    Poll::Ready(result) => return Poll::Ready(result),
                    Poll::Pending => {
                        remember(&mut self.writer, context.waker());
                        return Poll::Pending;
                    }
                }
            }
        };
        if self.look_for_alert() && unexplained.may_wait() {
            unexplained.yields = unexplained.yields.saturating_add(1);
            self.unexplained = Some(unexplained);
            // Its first poll arranges the wake-up.
            let _ = pin!(tokio::task::yield_now()).poll(context);
            return Poll::Pending;
        }
        let mut polled = Polled::new(&mut self.transport, context.waker());
        sending::check(&mut self.connection, &mut polled)?;
        Poll::Ready(Err(unexplained.error))
    }
}

/// Whether this side had closed, so that the transport is not at fault.
fn is_closed(error: &io::Error) -> bool {
    error.get_ref().and_then(|inner| inner.downcast_ref()) == Some(&Error::Closed)
}

impl<T: AsyncRead + Unpin> AsyncRead for Stream<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (this, room) = (&mut *self, out.remaining());
        while room > 0 && this.inbox.needs_input(&mut this.connection)? {
            ready!(this.poll_fill(context))?;
        }
        this.inbox.deliver(room, |data| out.put_slice(data));
        Poll::Ready(Ok(()))
    }
}

impl<T: AsyncRead + AsyncWrite + Unpin> AsyncWrite for Stream<T> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(data)])
    }

    /// Packs the slices into as few records as they fit in.
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.poll_writing(context, |connection, transport| {
            Ok(sending::write(connection, transport, slices)?.0)
        })
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_writing(context, |connection, transport| {
            sending::flush(connection, transport)
        })
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let closed = ready!(self.poll_writing(context, |connection, transport| {
            connection.close()?;
            sending::flush(connection, transport)
        }));
        if closed.is_err() && self.connection.status().is_ok() {
            return Poll::Ready(closed);
        }
        let shut = Pin::new(&mut self.transport).poll_shutdown(context);
        closed?;
        Poll::Ready(match ready!(shut) {
            // A peer that has had the close may be gone already.
            Err(error) if error.kind() == ErrorKind::NotConnected => Ok(()),
            result => result,
        })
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
