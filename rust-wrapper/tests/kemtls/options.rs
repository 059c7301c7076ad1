//! Parties with the options that version 1 lacks, in the crate and in the specification.

use crate::dialogue::Dialogue;
use crate::setup::*;
use skye_crypto::kemtls::*;
use skye_specs::kemtls as spec;

pub const CLIENT_SEED: [u8; 128] = [4; 128];
pub const SERVER_SEED: [u8; 96] = [5; 96];

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The KEMs of the key that the client has stored, and of the one that has replaced it, if any.
    pub stored: Kem,
    pub current: Option<Kem>,
    pub identity: Option<Kem>,
    pub ephemeral: Kem,
    pub falls_back: bool,
    pub protocols: &'static [&'static str],
}

impl Options {
    pub const DIRECT: Self = Self {
        stored: Kem::MlKem512,
        current: None,
        identity: None,
        ephemeral: Kem::MlKem512,
        falls_back: false,
        protocols: &[],
    };

    /// The client's key is outdated, and it has pinned the new one.
    pub fn fallbacks() -> [Self; 2] {
        [None, Some(Kem::MlKem512)].map(|identity| Self {
            current: Some(Kem::MlKem512),
            identity,
            falls_back: true,
            protocols: &["h2"],
            ..Self::DIRECT
        })
    }

    fn server_seed(self) -> (Kem, [u8; 64]) {
        self.current
            .map_or((self.stored, [1; 64]), |kem| (kem, [2; 64]))
    }

    pub fn stored_key(self) -> PrivateKey {
        PrivateKey::from_seed(self.stored, &[1; 64])
    }

    pub fn server_key(self) -> PrivateKey {
        let (kem, seed) = self.server_seed();
        PrivateKey::from_seed(kem, &seed)
    }

    pub fn client_key(self) -> Option<PrivateKey> {
        self.identity
            .map(|kem| PrivateKey::from_seed(kem, &[3; 64]))
    }

    pub fn configs(self) -> (ClientConfig, ServerConfig) {
        let mut client = ClientConfig::new(self.stored_key().public_key().clone())
            .with_ephemeral_kem(self.ephemeral)
            .with_alpn_protocols(self.protocols)
            .unwrap();
        if let Some(key) = self.client_key() {
            client = client.with_identity(key);
        }
        if self.falls_back {
            client = client
                .with_pinned_fallback([[0; 32], *self.server_key().public_key().fingerprint()]);
        }
        let server = ServerConfig::new(self.server_key())
            .with_fallback()
            .with_optional_client_key(|_| true);
        (client, server.with_alpn_protocols(self.protocols).unwrap())
    }

    pub fn sides(self) -> [Connection; 2] {
        let (client, server) = self.configs();
        sides(&client, &server)
    }

    pub fn dialogue(self) -> Dialogue {
        let protocols: Vec<_> = self
            .protocols
            .iter()
            .map(|name| name.as_bytes().to_vec())
            .collect();
        let identity = self.identity.map(|kem| spec::private_key(kem, &[3; 64]));
        let client = spec::ClientConfig {
            ephemeral: self.ephemeral,
            protocols: protocols.clone(),
            falls_back: self.falls_back,
            ..plain_client(&spec::private_key(self.stored, &[1; 64]), identity)
        };
        let (kem, seed) = self.server_seed();
        let server = spec::ServerConfig {
            protocols,
            ..plain_server(spec::private_key(kem, &seed), &SUITES, true)
        };
        Dialogue::new((&client, &CLIENT_SEED), (&server, &SERVER_SEED))
    }
}

pub fn sides(client: &ClientConfig, server: &ServerConfig) -> [Connection; 2] {
    [
        Connection::client_from_seed(client, &CLIENT_SEED),
        Connection::server_from_seed(server, &SERVER_SEED),
    ]
}

/// Carries flights in turn until there is none. It gives them, and each side's error.
pub fn talk(sides: &mut [Connection; 2]) -> (Vec<Vec<u8>>, [Option<Error>; 2]) {
    let (mut flights, mut errors) = (Vec::new(), [None; 2]);
    loop {
        let (from, to) = (flights.len() % 2, 1 - flights.len() % 2);
        let flight = take(&mut sides[from]);
        if flight.is_empty() {
            return (flights, errors);
        }
        errors[to] = feed(&mut sides[to], &flight).err();
        flights.push(flight);
    }
}

/// The client and the server, after a handshake that must work.
pub fn connected(client: &ClientConfig, server: &ServerConfig) -> [Connection; 2] {
    let mut sides = sides(client, server);
    assert_eq!(talk(&mut sides).1, [None; 2]);
    assert!(sides.iter().all(|side| !side.is_handshaking()));
    sides
}
