//! What a client or a server brings to each of its connections.

use super::{CipherSuite, Error, PrivateKey, PublicKey};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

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

/// A client's settings. Make them once, and use them for any number of connections.
#[derive(Clone, Debug)]
pub struct ClientConfig {
    pub(super) server_key: PublicKey,
    pub(super) identity: Option<PrivateKey>,
    pub(super) suites: Vec<CipherSuite>,
}

impl ClientConfig {
    /// An anonymous client of the server that holds this key. It offers both cipher suites.
    ///
    /// The key must come by a route that you trust. Its KEM is also that of the ephemeral key.
    pub fn new(server_key: PublicKey) -> Self {
        Self {
            server_key,
            identity: None,
            suites: CipherSuite::ALL.to_vec(),
        }
    }

    /// Authenticates the client by this key, at no extra round trip.
    ///
    /// Its public key travels encrypted, but whoever later gets the server's key can read it.
    #[must_use]
    pub fn with_identity(mut self, key: PrivateKey) -> Self {
        self.identity = Some(key);
        self
    }

    /// Offers only these suites. It fails on an empty list.
    pub fn with_cipher_suites(mut self, suites: &[CipherSuite]) -> Result<Self, Error> {
        self.suites = distinct(suites)?;
        Ok(self)
    }
}

type ClientCheck = dyn Fn(&PublicKey) -> bool + Send + Sync;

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
    pub(super) keys: Vec<PrivateKey>,
    pub(super) suites: Vec<CipherSuite>,
    pub(super) admits_anonymous: bool,
    pub(super) admits: Arc<ClientCheck>,
}

impl ServerConfig {
    /// A server for anonymous clients. It refuses a client that offers a key, and prefers AES-GCM.
    pub fn new(key: PrivateKey) -> Self {
        Self {
            keys: vec![key],
            suites: CipherSuite::ALL.to_vec(),
            admits_anonymous: true,
            admits: Arc::new(|_| false),
        }
    }

    /// Also answers clients that hold this key's public half, as while a key is being replaced.
    #[must_use]
    pub fn with_additional_key(mut self, key: PrivateKey) -> Self {
        self.keys.push(key);
        self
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
        self.admits_anonymous = false;
        self.admits = Arc::new(admits);
        self
    }

    /// As [`with_required_client_key`](Self::with_required_client_key), but it also admits
    /// anonymous clients.
    #[must_use]
    pub fn with_optional_client_key(
        self,
        admits: impl Fn(&PublicKey) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self {
            admits_anonymous: true,
            ..self.with_required_client_key(admits)
        }
    }

    /// Chooses the first of these suites that the client offers. It fails on an empty list.
    pub fn with_cipher_suites(mut self, suites: &[CipherSuite]) -> Result<Self, Error> {
        self.suites = distinct(suites)?;
        Ok(self)
    }
}

impl fmt::Debug for ServerConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerConfig")
            .field("keys", &self.keys)
            .field("suites", &self.suites)
            .field("admits_anonymous", &self.admits_anonymous)
            .finish_non_exhaustive()
    }
}
