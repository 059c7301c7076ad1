//! What a client or a server brings to each of its connections.

use super::{CipherSuite, Error, PrivateKey, PublicKey};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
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

/// A client's settings. Make them once, and use them for any number of connections.
#[derive(Clone)]
pub struct ClientConfig(pub(super) spec::ClientConfig);

impl ClientConfig {
    /// An anonymous client of the server that holds this key. It offers both cipher suites.
    ///
    /// The key must come by a route that you trust. Its KEM is also that of the ephemeral key.
    pub fn new(server_key: PublicKey) -> Self {
        Self(spec::ClientConfig {
            server_key: server_key.0,
            identity: None,
            suites: SUITES.to_vec(),
        })
    }

    /// Authenticates the client by this key, at no extra round trip.
    ///
    /// Its public key travels encrypted, but whoever later gets the server's key can read it.
    #[must_use]
    pub fn with_identity(mut self, key: PrivateKey) -> Self {
        self.0.identity = Some(key.0);
        self
    }

    /// Offers only these suites. It fails on an empty list.
    pub fn with_cipher_suites(mut self, suites: &[CipherSuite]) -> Result<Self, Error> {
        self.0.suites = distinct(suites)?;
        Ok(self)
    }
}

impl fmt::Debug for ClientConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientConfig")
            .field("server_key", PublicKey::of(&self.0.server_key))
            .field("identity", &self.0.identity.clone().map(PrivateKey))
            .field("suites", &self.0.suites)
            .finish()
    }
}

#[derive(Clone)]
pub(super) struct ClientCheck(Arc<dyn Fn(&PublicKey) -> bool + Send + Sync>);

impl spec::Admission for ClientCheck {
    fn admits(&self, key: &Arc<spec::PublicKey>) -> bool {
        self.0(PublicKey::of(key))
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
    pub(super) admits: ClientCheck,
}

impl ServerConfig {
    /// A server for anonymous clients. It refuses a client that offers a key, and prefers AES-GCM.
    pub fn new(key: PrivateKey) -> Self {
        Self {
            spec: spec::ServerConfig {
                keys: vec![key.0],
                suites: SUITES.to_vec(),
                admits_anonymous: true,
            },
            admits: ClientCheck(Arc::new(|_| false)),
        }
    }

    /// Also answers clients that hold this key's public half, as while a key is being replaced.
    #[must_use]
    pub fn with_additional_key(mut self, key: PrivateKey) -> Self {
        self.spec.keys.push(key.0);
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
        self.spec.admits_anonymous = false;
        self.admits = ClientCheck(Arc::new(admits));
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
        let keys: Vec<_> = self.spec.keys.iter().cloned().map(PrivateKey).collect();
        f.debug_struct("ServerConfig")
            .field("keys", &keys)
            .field("suites", &self.spec.suites)
            .field("admits_anonymous", &self.spec.admits_anonymous)
            .finish_non_exhaustive()
    }
}
