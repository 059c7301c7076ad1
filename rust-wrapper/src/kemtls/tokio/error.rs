//! Why a handshake failed.

use crate::kemtls::{Error, PublicKey};
use core::fmt;
use std::io;

/// Why a [`Connector`](super::Connector) or an [`Acceptor`](super::Acceptor) gave no stream.
///
/// It converts to an [`io::Error`] that is as a stream's: [`io::Error::downcast`] gives the [`Error`].
#[derive(Debug)]
pub struct HandshakeError {
    pub(super) cause: io::Error,
    pub(super) refused_key: Option<PublicKey>,
}

impl HandshakeError {
    /// The protocol's error, or `None` if the transport gave one of its own.
    pub fn protocol_error(&self) -> Option<Error> {
        self.cause.get_ref()?.downcast_ref().copied()
    }

    /// As [`Connection::refused_key`](crate::kemtls::Connection::refused_key): the peer only claimed it.
    pub fn refused_key(&self) -> Option<&PublicKey> {
        self.refused_key.as_ref()
    }
}

impl From<Error> for HandshakeError {
    fn from(error: Error) -> Self {
        Self {
            cause: error.into(),
            refused_key: None,
        }
    }
}

impl From<HandshakeError> for io::Error {
    fn from(error: HandshakeError) -> Self {
        error.cause
    }
}

impl fmt::Display for HandshakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the KEMTLS-PDK handshake failed: {}", self.cause)
    }
}

impl core::error::Error for HandshakeError {}
