//! Runs a handshake over an asynchronous transport.

use super::polled::Polled;
use super::{HandshakeError, Stream};
use crate::kemtls::stream::sending;
use crate::kemtls::{ClientConfig, Connection, PublicKey, ServerConfig};
use alloc::sync::Arc;
use core::future::poll_fn;
use core::task::{Context, Poll, ready};
use getrandom::SysRng;
use std::io;
use tokio::io::{AsyncRead, AsyncWrite};

/// The length of a protected record with an alert.
const ALERT_RECORD: usize = 24;

/// Makes a client's streams. Clones share their settings.
#[derive(Clone, Debug)]
pub struct Connector(Arc<ClientConfig>);

impl Connector {
    /// A connector with these settings.
    pub fn new(config: ClientConfig) -> Self {
        Self(Arc::new(config))
    }

    /// Runs the handshake over `transport`. Dropping the future drops the transport.
    pub fn connect<T: AsyncRead + AsyncWrite + Unpin>(
        &self,
        transport: T,
    ) -> impl Future<Output = Result<Stream<T>, HandshakeError>> + use<T> {
        let config = self.0.clone();
        async move {
            let mut stream = Stream::new(Connection::client(&config, &mut SysRng)?, transport);
            stream.advance().await?;
            Ok(stream)
        }
    }
}

/// Makes a server's streams. Clones share their settings.
#[derive(Clone, Debug)]
pub struct Acceptor(Arc<ServerConfig>);

impl Acceptor {
    /// An acceptor with these settings.
    pub fn new(config: ServerConfig) -> Self {
        Self(Arc::new(config))
    }

    /// Runs the handshake over `transport`, up to the client's Finished. Dropping the future drops the
    /// transport.
    pub fn accept<T: AsyncRead + AsyncWrite + Unpin>(
        &self,
        transport: T,
    ) -> impl Future<Output = Result<Stream<T>, HandshakeError>> + use<T> {
        let config = self.0.clone();
        async move {
            let mut stream = Stream::new(Connection::server(&config, &mut SysRng)?, transport);
            stream.advance().await?;
            Ok(stream)
        }
    }

    /// [`accept`](Self::accept), which also awaits `admits` on a client's key before it answers that key.
    ///
    /// The settings decide first, and alone say whether a client may come without a key. To leave every
    /// key to `admits`, use [`with_required_client_key(|_| true)`](ServerConfig::with_required_client_key).
    ///
    /// The client has proved nothing yet: anyone can offer any public key, and so make `admits` run.
    /// Only the stream's [`client_key`](Connection::client_key) says who has connected.
    pub fn accept_with<T, F, A>(
        &self,
        transport: T,
        admits: F,
    ) -> impl Future<Output = Result<Stream<T>, HandshakeError>> + use<T, F, A>
    where
        T: AsyncRead + AsyncWrite + Unpin,
        F: FnOnce(PublicKey) -> A,
        A: Future<Output = bool>,
    {
        let config = self.0.clone();
        async move {
            let mut stream = Stream::new(Connection::server(&config, &mut SysRng)?, transport);
            stream.connection.defer_admission();
            stream.advance().await?;
            if let Some(key) = stream.connection.claim().cloned() {
                let is_admitted = admits(key).await;
                stream.connection.decide(is_admitted);
                stream.inbox.resume(&mut stream.connection);
                stream.advance().await?;
            }
            Ok(stream)
        }
    }
}

impl<T: AsyncRead + AsyncWrite + Unpin> Stream<T> {
    /// Runs the handshake until it is complete and flushed, or a claim waits for its verdict.
    async fn advance(&mut self) -> Result<(), HandshakeError> {
        let mut is_flushed = true;
        let result = poll_fn(|context| self.poll_advance(context, &mut is_flushed)).await;
        self.forget_wakers();
        let result = match self.connection.status() {
            Ok(()) => result,
            // The data before the fault is still to be read, and the error then follows.
            Err(_) if !self.connection.is_handshaking() => Ok(()),
            Err(error) => {
                poll_fn(|context| self.poll_alert(context, is_flushed)).await;
                Err(error.into())
            }
        };
        result.map_err(|cause| HandshakeError {
            cause,
            refused_key: self.connection.refused_key().cloned(),
        })
    }

    /// Reads while its flight waits, since the peer may be writing too.
    fn poll_advance(
        &mut self,
        context: &mut Context<'_>,
        is_flushed: &mut bool,
    ) -> Poll<io::Result<()>> {
        while self.connection.status().is_ok() && self.connection.claim().is_none() {
            let flushed = self.poll_writing(context, |it, to| sending::flush(it, to))?;
            *is_flushed = flushed.is_ready();
            if !self.connection.is_handshaking() || self.is_looking_for_alert() {
                return flushed.map(Ok);
            }
            ready!(self.poll_fill(context))?;
        }
        Poll::Ready(Ok(()))
    }

    /// Sends the alert. It waits for the transport unless the peer has left earlier bytes unread.
    fn poll_alert(&mut self, context: &mut Context<'_>, was_flushed: bool) -> Poll<()> {
        let mut polled = Polled::new(&mut self.transport, context.waker());
        let has_alert = self
            .connection
            .status()
            .is_err_and(|it| it.alert().is_some());
        if has_alert {
            let _ = sending::flush(&mut self.connection, &mut polled);
        }
        if polled.is_pending && was_flushed && self.connection.outgoing().len() <= ALERT_RECORD {
            return Poll::Pending;
        }
        Poll::Ready(())
    }
}
