//! What a client or a server brings to each of its connections.

use super::{CipherSuite, Error, Kem, PrivateKey, PublicKey};
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::panic::AssertUnwindSafe;
use skye_specs::kemtls::{self as spec, SUITES};

/// The same suites in the same order, each once.
fn distinct(suites: &[CipherSuite]) -> Result<Vec<CipherSuite>, Error> {
    let mut distinct = Vec::new();
    for suite in suites {
        if !distinct.contains(suite) {
            distinct.push(*suite);
        }
    }
    if distinct.is_empty() {
        return Err(Error::NoCipherSuite);
    }
    Ok(distinct)
}

/// The most bytes in a list of protocols, with one for each name's length. CH has room for it with any KEMs.
const MAX_PROTOCOL_LIST: usize = 512;

fn protocols(names: &[impl AsRef<[u8]>]) -> Result<Vec<Vec<u8>>, Error> {
    let lengths = || names.iter().map(|name| name.as_ref().len());
    if lengths().any(|length| !(1..=255).contains(&length))
        || names.len() + lengths().sum::<usize>() > MAX_PROTOCOL_LIST
    {
        return Err(Error::InvalidProtocols);
    }
    Ok(names.iter().map(|name| name.as_ref().to_vec()).collect())
}

/// The user's judgement of a key that a peer claims.
#[derive(Clone)]
pub(super) struct KeyCheck(Arc<AssertUnwindSafe<Box<Accepts>>>);

type Accepts = dyn Fn(&PublicKey) -> bool + Send + Sync;

impl KeyCheck {
    pub(super) fn new(accepts: impl Fn(&PublicKey) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(AssertUnwindSafe(Box::new(accepts))))
    }

    pub(super) fn accepts(&self, key: &PublicKey) -> bool {
        self.0.0(key)
    }
}

/// A client's settings. Make them once, and use them for any number of connections.
#[derive(Clone)]
pub struct ClientConfig {
    pub(super) spec: spec::ClientConfig,
    pub(super) trusts: KeyCheck,
    pub(super) limits_updates: bool,
}

impl ClientConfig {
    /// An anonymous client of the server that holds this key. It offers both cipher suites.
    ///
    /// The key must come by a route that you trust. By default its KEM is also that of the ephemeral key.
    pub fn new(server_key: PublicKey) -> Self {
        Self {
            spec: spec::ClientConfig {
                ephemeral: server_key.kem(),
                server_key: server_key.0,
                identity: None,
                suites: SUITES.to_vec(),
                protocols: Vec::new(),
                falls_back: false,
            },
            trusts: KeyCheck::new(|_| false),
            limits_updates: true,
        }
    }

    /// Authenticates the client by this key, at no extra round trip.
    ///
    /// Its public key travels encrypted, but whoever later gets the server's key can read it.
    #[must_use]
    pub fn with_identity(mut self, key: PrivateKey) -> Self {
        self.spec.identity = Some(key.pair);
        self
    }

    /// Offers only these suites. It fails on an empty list.
    pub fn with_cipher_suites(mut self, suites: &[CipherSuite]) -> Result<Self, Error> {
        self.spec.suites = distinct(suites)?;
        Ok(self)
    }

    /// Uses this KEM for ephemeral keys, whichever the server's key has.
    ///
    /// If the two differ, the hello is of version 2, which an older server refuses.
    #[must_use]
    pub fn with_ephemeral_kem(mut self, kem: Kem) -> Self {
        self.spec.ephemeral = kem;
        self
    }

    /// Offers these application protocols (ALPN), such as `h2`. A server that has none chooses none.
    ///
    /// A name has 1 to 255 bytes, and the list at most 512, counting one more for each name. The
    /// hello is then of version 2, which an older server refuses.
    pub fn with_alpn_protocols(mut self, names: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        self.spec.protocols = protocols(names)?;
        Ok(self)
    }

    /// Sends and takes any number of key updates without data, as for a heartbeat.
    ///
    /// The peer can then hold a reader for ever. It needs this setting too, unless it is older than the limit.
    #[must_use]
    pub fn with_unlimited_key_updates(mut self) -> Self {
        self.limits_updates = false;
        self
    }

    /// Goes on if the server no longer holds the key, provided that `trusts` accepts the one it shows.
    ///
    /// **Anyone can show a key**, so the client is only as safe as the weakest that `trusts` would
    /// accept. Store a key only when [`Connection::new_server_key`](super::Connection::new_server_key)
    /// gives it. The fallback takes one more round trip, or two with an identity.
    ///
    /// The server must [allow it](ServerConfig::with_fallback) too. The ephemeral key keeps its KEM, by
    /// default the outdated key's.
    #[must_use]
    pub fn with_fallback(
        mut self,
        trusts: impl Fn(&PublicKey) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.spec.falls_back = true;
        self.trusts = KeyCheck::new(trusts);
        self
    }

    /// [`with_fallback`](Self::with_fallback) to the keys with these [fingerprints](PublicKey::fingerprint).
    #[must_use]
    pub fn with_pinned_fallback(self, fingerprints: impl IntoIterator<Item = [u8; 32]>) -> Self {
        let pins: Vec<_> = fingerprints.into_iter().collect();
        self.with_fallback(move |key| pins.contains(key.fingerprint()))
    }
}

impl fmt::Debug for ClientConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientConfig")
            .field("server_key", PublicKey::of(&self.spec.server_key))
            .field(
                "identity",
                &self
                    .spec
                    .identity
                    .as_ref()
                    .map(|key| PublicKey::of(&key.public)),
            )
            .field("suites", &self.spec.suites)
            .field("ephemeral", &self.spec.ephemeral)
            .field("protocols", &self.spec.protocols)
            .field("falls_back", &self.spec.falls_back)
            .finish_non_exhaustive()
    }
}

/// A server's settings. Make them once, and use them for any number of connections.
///
/// ```
/// use skye_crypto::kemtls::{Kem, PrivateKey, ServerConfig};
/// use std::collections::HashSet;
///
/// let new_key = || PrivateKey::generate(Kem::default(), &mut getrandom::SysRng);
/// let (current, previous, alice) = (new_key()?, new_key()?, new_key()?);
/// let clients = HashSet::from([*alice.public_key().fingerprint()]);
///
/// let config = ServerConfig::new(current)
///     .with_additional_key(previous)
///     .with_required_client_key(move |key| clients.contains(key.fingerprint()));
/// # Ok::<(), skye_crypto::kemtls::Error>(())
/// ```
#[derive(Clone)]
pub struct ServerConfig {
    pub(super) spec: spec::ServerConfig,
    pub(super) admits: KeyCheck,
    pub(super) limits_updates: bool,
    pub(super) ephemeral_kems: Option<Arc<[Kem]>>,
}

impl ServerConfig {
    /// A server for anonymous clients. It refuses a client that offers a key, and prefers AES-GCM.
    pub fn new(key: PrivateKey) -> Self {
        Self {
            spec: spec::ServerConfig {
                keys: vec![key.pair],
                fallback_key: None,
                protocols: Vec::new(),
                suites: SUITES.to_vec(),
                admits_anonymous: true,
            },
            admits: KeyCheck::new(|_| false),
            limits_updates: true,
            ephemeral_kems: None,
        }
    }

    /// Also answers clients that hold this key's public half, as while a key is being replaced.
    #[must_use]
    pub fn with_additional_key(mut self, key: PrivateKey) -> Self {
        self.spec.keys.push(key.pair);
        self
    }

    /// Lets a client with an outdated key fall back, by showing it the key given to [`new`](Self::new).
    ///
    /// Anyone can then learn that public key, so dropping a key no longer shuts anonymous clients out.
    /// In a fallback, [`send_early`](super::Connection::send_early) has to wait for the handshake's end.
    #[must_use]
    pub fn with_fallback(mut self) -> Self {
        self.spec.fallback_key = self.spec.keys.first().cloned();
        self
    }

    /// As [`ClientConfig::with_unlimited_key_updates`].
    #[must_use]
    pub fn with_unlimited_key_updates(mut self) -> Self {
        self.limits_updates = false;
        self
    }

    /// Refuses a client whose ephemeral key has none of these KEMs. By default any will do.
    ///
    /// Forward secrecy rests on that key, so name [`Kem::XWing`] alone to keep it hybrid.
    #[must_use]
    pub fn with_ephemeral_kems(mut self, kems: &[Kem]) -> Self {
        self.ephemeral_kems = Some(kems.into());
        self
    }

    /// Chooses the first of these application protocols (ALPN) that the client offers. It refuses a
    /// client that offers only others, and serves one that offers none.
    ///
    /// The limits are those of [`ClientConfig::with_alpn_protocols`].
    pub fn with_alpn_protocols(mut self, names: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        self.spec.protocols = protocols(names)?;
        Ok(self)
    }

    /// Admits only clients with a key for which `admits` returns true.
    ///
    /// It is called before the client has proved anything: anyone can offer any public key, or
    /// replay an offer. Only [`Connection::client_key`](super::Connection::client_key) says who has
    /// connected.
    #[must_use]
    pub fn with_required_client_key(
        mut self,
        admits: impl Fn(&PublicKey) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.spec.admits_anonymous = false;
        self.admits = KeyCheck::new(admits);
        self
    }

    /// As [`with_required_client_key`](Self::with_required_client_key), but it also admits
    /// anonymous clients.
    #[must_use]
    pub fn with_optional_client_key(
        self,
        admits: impl Fn(&PublicKey) -> bool + Send + Sync + 'static,
    ) -> Self {
        let mut config = self.with_required_client_key(admits);
        config.spec.admits_anonymous = true;
        config
    }

    /// Chooses the first of these suites that the client offers. It fails on an empty list.
    pub fn with_cipher_suites(mut self, suites: &[CipherSuite]) -> Result<Self, Error> {
        self.spec.suites = distinct(suites)?;
        Ok(self)
    }
}

impl fmt::Debug for ServerConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<_> = self
            .spec
            .keys
            .iter()
            .map(|key| PublicKey::of(&key.public))
            .collect();
        f.debug_struct("ServerConfig")
            .field("keys", &keys)
            .field("suites", &self.spec.suites)
            .field("admits_anonymous", &self.spec.admits_anonymous)
            .field("protocols", &self.spec.protocols)
            .field("ephemeral_kems", &self.ephemeral_kems)
            .field("falls_back", &self.spec.fallback_key.is_some())
            .finish_non_exhaustive()
    }
}
