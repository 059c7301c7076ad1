//! Seeded parties, and the same handshake as the specification runs it.

use crate::support::random::array;
use fastrand::Rng;
use skye_crypto::kemtls::*;
use skye_specs::kemtls as spec;
use std::sync::Arc;

pub use crate::script::*;

pub const KEMS: [Kem; 3] = [Kem::MlKem512, Kem::MlKem768, Kem::MlKem1024];
pub const SUITES: [CipherSuite; 2] = [CipherSuite::Aes128Gcm, CipherSuite::ChaCha20Poly1305];

/// Everything that determines a handshake.
#[derive(Clone)]
pub struct Setup {
    pub server_key: PrivateKey,
    pub client_key: Option<PrivateKey>,
    /// The seeds of the server's key and of the client's.
    pub key_seeds: [[u8; 64]; 2],
    pub suite: CipherSuite,
    pub client_seed: [u8; 128],
    pub server_seed: [u8; 96],
    pub client_config: ClientConfig,
    pub server_config: ServerConfig,
}

impl Setup {
    /// The client offers both suites, and the server takes only `suite`.
    pub fn new(seed: u64, kem: Kem, client_kem: Option<Kem>, suite: CipherSuite) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let key_seeds = [array(rng), array(rng)];
        let server_key = PrivateKey::from_seed(kem, &key_seeds[0]);
        let client_key = client_kem.map(|kem| PrivateKey::from_seed(kem, &key_seeds[1]));
        let mut client_config = ClientConfig::new(server_key.public_key().clone());
        let server_config = ServerConfig::new(server_key.clone());
        let mut server_config = server_config.with_cipher_suites(&[suite]).unwrap();
        if let Some(key) = &client_key {
            client_config = client_config.with_identity(key.clone());
            let known = key.public_key().clone();
            server_config = server_config.with_required_client_key(move |key| *key == known);
        }
        Self {
            server_key,
            client_key,
            key_seeds,
            suite,
            client_seed: array(rng),
            server_seed: array(rng),
            client_config,
            server_config,
        }
    }

    pub fn anonymous() -> Self {
        Self::new(1, Kem::default(), None, SUITES[0])
    }

    pub fn mutual() -> Self {
        Self::new(2, Kem::default(), Some(Kem::default()), SUITES[1])
    }

    pub fn both_modes() -> [Self; 2] {
        [Self::anonymous(), Self::mutual()]
    }

    /// The same parties, but the client has another key for the server, and falls back to the right one.
    pub fn outdated(mut self) -> Self {
        let old = PrivateKey::from_seed(Kem::default(), &[9; 64]);
        let pin = *self.server_key.public_key().fingerprint();
        let config = ClientConfig::new(old.public_key().clone()).with_pinned_fallback([pin]);
        let identity = self.client_key.iter().cloned();
        self.client_config = identity.fold(config, ClientConfig::with_identity);
        self.server_config = self.server_config.with_fallback();
        self
    }

    /// Every KEM for the server, every KEM or none for the client, and every suite.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..24).map(|i| {
            let client_kem = KEMS.get(i / 6).copied();
            Self::new(i as u64, KEMS[i % 3], client_kem, SUITES[i % 2])
        })
    }

    pub fn client(&self) -> Connection {
        Connection::client_from_seed(&self.client_config, &self.client_seed)
    }

    pub fn server(&self) -> Connection {
        Connection::server_from_seed(&self.server_config, &self.server_seed)
    }

    /// A client and a server whose handshake is complete.
    pub fn connected(&self) -> (Connection, Connection) {
        let (mut client, mut server) = (self.client(), self.server());
        handshake(&mut client, &mut server).unwrap();
        (client, server)
    }

    /// The server's key and the client's.
    pub fn spec_keys(&self) -> (Arc<spec::PrivateKey>, Option<Arc<spec::PrivateKey>>) {
        let pair = |key: &PrivateKey, seed| spec::private_key(key.public_key().kem(), seed);
        let client = self.client_key.as_ref();
        (
            pair(&self.server_key, &self.key_seeds[0]),
            client.map(|key| pair(key, &self.key_seeds[1])),
        )
    }

    pub fn spec_configs(&self) -> (spec::ClientConfig, spec::ServerConfig) {
        let (key, identity) = self.spec_keys();
        let client = plain_client(&key, identity);
        let server = plain_server(key, &[self.suite], self.client_key.is_none());
        (client, server)
    }

    pub fn script(&self) -> Script {
        let (client, server) = self.spec_configs();
        Script::new((&client, &self.client_seed), (&server, &self.server_seed))
    }
}

/// Seeded bytes, in which no stretch can stand in for another.
pub fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Rng::with_seed(0).fill(&mut bytes);
    bytes
}

pub fn split_records(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut records = Vec::new();
    while let [_, _, _, high, low, ..] = *bytes {
        let length = 5 + usize::from(u16::from_be_bytes([high, low]));
        records.push(bytes.split_off(..length).unwrap().to_vec());
    }
    records
}

pub fn take(from: &mut Connection) -> Vec<u8> {
    let bytes = from.outgoing().to_vec();
    from.consume_outgoing(bytes.len());
    bytes
}

/// The data that these bytes deliver.
pub fn feed(to: &mut Connection, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut data = Vec::new();
    to.receive(bytes, &mut data).map(|()| data)
}

pub fn carry(from: &mut Connection, to: &mut Connection) -> Result<Vec<u8>, Error> {
    feed(to, &take(from))
}

pub fn handshake(client: &mut Connection, server: &mut Connection) -> Result<(), Error> {
    carry(client, server)?;
    carry(server, client)?;
    carry(client, server)?;
    assert!(!client.is_handshaking() && !server.is_handshaking());
    Ok(())
}

/// Checks that a connection has ended for good with this error.
pub fn assert_ended(connection: &mut Connection, error: Error) {
    let waiting = connection.outgoing().to_vec();
    assert_eq!(feed(connection, b""), Err(error));
    assert_eq!(connection.receive_eof(), Err(error));
    assert_eq!(connection.send(b"x"), Err(error));
    assert_eq!(connection.send_early(b"x"), Err(error));
    assert_eq!(connection.update_keys(), Err(error));
    assert_eq!(connection.close(), Err(error));
    assert!(!connection.is_closed_by_peer());
    assert_eq!(connection.outgoing(), waiting);
}

/// Gives a connection all its input and then the end of the transport. That must end it, with an
/// alert as its last record unless the peer sent one. Returns the error and the data delivered.
pub fn refusal(mut connection: Connection, input: &[u8]) -> (Error, Vec<u8>) {
    let mut data = Vec::new();
    let result = connection.receive(input, &mut data);
    let error = result.and_then(|()| connection.receive_eof()).unwrap_err();
    assert_ended(&mut connection, error);
    if !matches!(error, Error::PeerAlert(_) | Error::OutdatedServerKey) {
        // Two bytes in the clear, or with a type and a tag.
        let last = split_records(connection.outgoing()).pop().unwrap();
        let is_alert = matches!(last[..], [21, 3, 3, 0, 2, 2, _] | [23, 3, 3, 0, 19, ..]);
        assert!(is_alert, "{error:?}");
    }
    (error, data)
}

/// Gives input to a connection in its handshake, which must fail without delivering anything.
pub fn handshake_refusal(mut connection: Connection, input: &[u8]) -> Error {
    let mut data = Vec::new();
    let _ = connection.receive(input, &mut data);
    assert!(connection.is_handshaking() && connection.client_key().is_none());
    assert_eq!(data, b"");
    refusal(connection, b"").0
}

pub fn vectors() -> Vec<serde_json::Value> {
    let lines = include_str!("../../../vectors/kemtls.jsonl").lines();
    let parse = |line| serde_json::from_str(line).unwrap();
    lines.map(parse).collect()
}
