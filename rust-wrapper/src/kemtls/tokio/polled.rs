//! Lets the streams' shared code drive an asynchronous transport.

use crate::kemtls::stream::inbox::Source;
use core::mem::MaybeUninit;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use std::io::{self, ErrorKind, Write};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// A transport during one poll. Where it is not ready, its calls give an error.
pub(super) struct Polled<'a, T> {
    transport: &'a mut T,
    waker: &'a Waker,
    /// The last call registered the waker. A transport's own `WouldBlock` promises no wake-up.
    pub(super) is_pending: bool,
}

impl<'a, T: Unpin> Polled<'a, T> {
    pub(super) fn new(transport: &'a mut T, waker: &'a Waker) -> Self {
        Self {
            transport,
            waker,
            is_pending: false,
        }
    }

    /// The result of work on this transport, as that of a poll.
    pub(super) fn finish<R>(self, result: io::Result<R>) -> Poll<io::Result<R>> {
        match result {
            Err(_) if self.is_pending => Poll::Pending,
            result => Poll::Ready(result),
        }
    }

    fn call<R>(
        &mut self,
        poll: impl FnOnce(Pin<&mut T>, &mut Context<'_>) -> Poll<io::Result<R>>,
    ) -> io::Result<R> {
        let context = &mut Context::from_waker(self.waker);
        let polled = poll(Pin::new(self.transport), context);
        self.is_pending = polled.is_pending();
        match polled {
            Poll::Ready(result) => result,
            Poll::Pending => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

impl<T: AsyncRead + Unpin> Source for Polled<'_, T> {
    const ZEROES_ROOM: bool = false;

    #[inline(never)]
    fn read<const N: usize>(&mut self, take: impl FnOnce(&[u8])) -> io::Result<usize> {
        let mut room = [MaybeUninit::uninit(); N];
        let mut input = ReadBuf::uninit(&mut room);
        self.call(|transport, context| transport.poll_read(context, &mut input))?;
        take(input.filled());
        Ok(input.filled().len())
    }
}

impl<T: AsyncWrite + Unpin> Write for Polled<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.call(|transport, context| transport.poll_write(context, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(AsyncWrite::poll_flush)
    }
}
