//! One side of a connection, as a state machine that does no I/O.

use super::channel::{Channel, Stage};
use super::handshake::Handshake;
use super::incoming::Incoming;
use super::{Alert, CipherSuite, ClientConfig, Error, PublicKey, ServerConfig};
use crate::random::with_seed;
use alloc::vec::Vec;
use core::fmt;
use rand_core::TryCryptoRng;
use skye_primitives::wipe;
use skye_specs::kemtls::{self as spec, Terms};

/// A client's or a server's side of one connection. It does no I/O.
///
/// Give [`receive`](Self::receive) whatever the transport delivers. After any call, **also one that
/// failed**, write [`outgoing`](Self::outgoing) to the transport: it then holds the alert.
///
/// An error from `receive` or [`receive_eof`](Self::receive_eof) ends the connection and wipes its
/// keys, and every later call returns the same error. Other calls change nothing when they fail.
pub struct Connection {
    incoming: Incoming,
    channel: Channel,
    closed: bool,
    failure: Option<Error>,
}

impl Connection {
    /// A client, with its first flight waiting in [`outgoing`](Self::outgoing).
    pub fn client(
        config: &ClientConfig,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self, Error> {
        with_seed(rng, Error::Random, |seed| {
            Self::client_from_seed(config, seed)
        })
    }

    /// A server that waits for a client's first flight.
    pub fn server(
        config: &ServerConfig,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self, Error> {
        with_seed(rng, Error::Random, |seed| {
            Self::server_from_seed(config, seed)
        })
    }

    /// [`client`](Self::client), from secret and uniformly random bytes that are **never used again**.
    pub fn client_from_seed(config: &ClientConfig, seed: &[u8; 128]) -> Self {
        let mut channel = Channel::default();
        let handshake = Handshake::client(config, seed, &mut channel);
        Self::new(handshake, channel, config.limits_updates)
    }

    /// [`server`](Self::server), from secret and uniformly random bytes that are **never used again**.
    pub fn server_from_seed(config: &ServerConfig, seed: &[u8; 96]) -> Self {
        let mut server = Self::new(
            Handshake::server(config, seed),
            Channel::default(),
            config.limits_updates,
        );
        server.incoming.ephemeral_kems = config.ephemeral_kems.clone();
        server
    }

    fn new(handshake: Handshake, mut channel: Channel, limits_updates: bool) -> Self {
        if !limits_updates {
            channel.allowance.lift_update_limit();
        }
        Self {
            incoming: Incoming::new(handshake),
            channel,
            closed: false,
            failure: None,
        }
    }

    /// Takes bytes from the transport, in pieces of any size, and appends the peer's data to `data`.
    ///
    /// Only authenticated data is appended. On an error, what came before the fault stays in `data`.
    /// Bytes after the peer's close are ignored.
    pub fn receive(&mut self, mut input: &[u8], data: &mut Vec<u8>) -> Result<(), Error> {
        self.receive_some(&mut input, data)
    }

    /// [`receive`](Self::receive), which leaves in `input` what follows a close or a deferred claim.
    pub(super) fn receive_some(
        &mut self,
        input: &mut &[u8],
        data: &mut Vec<u8>,
    ) -> Result<(), Error> {
        self.status()?;
        wipe::after_aead(|| self.incoming.receive(input, data, &mut self.channel))
            .map_err(|error| self.fail(error))
    }

    /// Takes the end of the transport. It is [`Error::Truncated`] unless the peer has closed.
    pub fn receive_eof(&mut self) -> Result<(), Error> {
        self.status()?;
        if !self.is_closed_by_peer() {
            return Err(self.fail(Error::Truncated));
        }
        Ok(())
    }

    /// Protects data of any length, and adds it to [`outgoing`](Self::outgoing).
    ///
    /// It needs a completed handshake. Keys are updated before they reach their limit.
    pub fn send(&mut self, data: &[u8]) -> Result<(), Error> {
        self.status()?;
        if self.is_handshaking() {
            return Err(Error::HandshakeIncomplete);
        }
        self.send_early(data)
    }

    /// [`send`](Self::send), which a server may call as soon as it has its first flight ready,
    /// unless that flight falls back.
    ///
    /// The client is then not authenticated, and its flight may be a replay. If it claimed a key, only
    /// that key's holder can read the data, but so can an active attacker who steals the key later.
    /// An attacker can also make the data go under any of the server's suites.
    pub fn send_early(&mut self, data: &[u8]) -> Result<(), Error> {
        self.check_sending()?;
        let records = wipe::after_aead(|| self.channel.outgoing.push_data(data));
        self.channel.allowance.on_own_data(records);
        Ok(())
    }

    /// Replaces this side's key now, and asks the peer to replace its own before it next sends.
    ///
    /// What this side has sent then stays secret even if the new keys leak. What the peer has sent
    /// is safe only once its own update has arrived.
    ///
    /// Call it as often as you like. After 31 calls with no data sent, and one more for each record of
    /// data received, it sends nothing: there is nothing left to protect, and the peer might refuse.
    /// [`ClientConfig::with_unlimited_key_updates`] lifts that.
    pub fn update_keys(&mut self) -> Result<(), Error> {
        self.check_sending()?;
        if self.channel.allowance.admit_own_update() {
            wipe::after_aead(|| self.channel.outgoing.push_key_update(true));
        }
        Ok(())
    }

    /// Tells the peer that this side has sent everything. It can still receive.
    ///
    /// A second call does nothing. Without this call, the peer sees [`Error::Truncated`].
    pub fn close(&mut self) -> Result<(), Error> {
        match self.check_sending() {
            Ok(()) => self.stop_sending(Some(Alert::CLOSE_NOTIFY)),
            Err(Error::Closed) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The bytes that wait to be written to the transport.
    pub fn outgoing(&self) -> &[u8] {
        self.channel.outgoing.bytes.waiting()
    }

    /// Drops the first `count` bytes of [`outgoing`](Self::outgoing), or all if it has fewer.
    pub fn consume_outgoing(&mut self, count: usize) {
        self.channel.outgoing.bytes.consume(count);
    }

    /// True until the peer's Finished has been checked, and so for ever if the handshake fails.
    pub fn is_handshaking(&self) -> bool {
        self.cipher_suite().is_none()
    }

    /// Whether the peer has closed cleanly, so that all its data has arrived.
    pub fn is_closed_by_peer(&self) -> bool {
        self.channel.closed_by_peer
    }

    /// The negotiated suite, once the handshake is complete.
    pub fn cipher_suite(&self) -> Option<CipherSuite> {
        self.terms().map(|terms| terms.suite)
    }

    /// The negotiated application protocol, once the handshake is complete and if there is one.
    pub fn alpn_protocol(&self) -> Option<&[u8]> {
        let name = &self.terms()?.protocol;
        (!name.is_empty()).then_some(name)
    }

    /// The server's key that authenticated it, once the handshake is complete.
    ///
    /// A server learns from it which of its keys are still in use.
    pub fn server_key(&self) -> Option<&PublicKey> {
        self.terms().map(|terms| PublicKey::of(&terms.server_key))
    }

    /// [`server_key`](Self::server_key), if the handshake fell back to it. A client should store it
    /// in the place of the outdated one.
    pub fn new_server_key(&self) -> Option<&PublicKey> {
        self.server_key()
            .filter(|_| self.terms().is_some_and(|terms| terms.fell_back))
    }

    /// The key behind [`Error::ClientKeyRejected`] or [`Error::UntrustedServerKey`].
    ///
    /// The peer only claimed it: anyone can show any public key.
    pub fn refused_key(&self) -> Option<&PublicKey> {
        self.channel.refused_key.as_ref()
    }

    /// Fills `output` with a key that only the two sides of this connection can derive, as in
    /// RFC 8446, section 7.5. Each label, context and length gives an independent one.
    ///
    /// It needs a completed handshake. A label may have 249 bytes, and the output 8,160. For channel
    /// binding as in RFC 9266, take 32 bytes with the label `EXPORTER-Channel-Binding` and no context.
    pub fn export_key(&self, label: &[u8], context: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.status()?;
        let ems = self
            .channel
            .exporter
            .as_deref()
            .ok_or(Error::HandshakeIncomplete)?;
        wipe::after_hash(|| spec::export_key(ems, label, context, output))
            .ok_or(Error::ExportTooLong)
    }

    fn terms(&self) -> Option<&Terms> {
        match &self.channel.stage {
            Stage::Established(terms) => Some(terms),
            _ => None,
        }
    }

    /// On a server, the key that the client has proved to hold.
    ///
    /// It is `None` before the client's Finished, for an anonymous client, and on a client.
    pub fn client_key(&self) -> Option<&PublicKey> {
        self.terms()?.client_key.as_ref().map(PublicKey::of)
    }

    /// The error that ended the connection, if one has.
    pub(super) fn status(&self) -> Result<(), Error> {
        self.failure.map_or(Ok(()), Err)
    }

    pub(super) fn check_sending(&self) -> Result<(), Error> {
        self.status()?;
        match self.channel.stage {
            _ if self.closed => Err(Error::Closed),
            Stage::Handshaking => Err(Error::HandshakeIncomplete),
            Stage::ServerMaySend | Stage::Established(_) => Ok(()),
        }
    }

    fn stop_sending(&mut self, alert: Option<Alert>) {
        if let Some(alert) = alert.filter(|_| !self.closed) {
            wipe::after_aead(|| self.channel.outgoing.push_alert(alert));
        }
        self.closed = true;
        self.channel.outgoing.protection = None;
    }

    fn fail(&mut self, error: Error) -> Error {
        self.stop_sending(error.alert());
        self.incoming = Incoming::default();
        self.channel.read_protection = None;
        self.channel.exporter = None;
        self.failure = Some(error);
        error
    }
}

impl zeroize::ZeroizeOnDrop for Connection {}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection")
            .field("suite", &self.cipher_suite())
            .field("server_key", &self.server_key())
            .field("client_key", &self.client_key())
            .field("closed", &self.closed)
            .field("closed_by_peer", &self.is_closed_by_peer())
            .field("failure", &self.failure)
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "tokio")]
mod admission;
#[cfg(feature = "std")]
mod carrier;
#[cfg(test)]
mod tests;
