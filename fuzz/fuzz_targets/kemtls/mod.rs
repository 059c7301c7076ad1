//! Fixed KEMTLS-PDK parties. The specification runs the same handshake, which gives a target its
//! messages and its keys.

// Each target uses a part.
#![allow(dead_code)]

#[path = "../../../specs/tests/support/kemtls_dialogue.rs"]
mod dialogue;
#[path = "../../../specs/tests/support/kemtls.rs"]
pub mod script;

use dialogue::Dialogue;
use script::{Sealer, plain_client, plain_server};
use skye_crypto::kemtls::{ClientConfig, Connection, Kem, PrivateKey, ServerConfig};
use skye_specs::kemtls as spec;
use std::sync::LazyLock;

/// The server's key, the client's, and the server's retired one.
const KEY_SEEDS: [[u8; 64]; 3] = [[1; 64], [2; 64], [5; 64]];
const CLIENT_SEED: [u8; 128] = [3; 128];
const SERVER_SEED: [u8; 96] = [4; 96];

pub struct Parties {
    client: ClientConfig,
    server: ServerConfig,
    pub dialogue: Dialogue,
}

impl Parties {
    /// The fallback comes with a hello of version 2.
    fn new(mutual: bool, falls_back: bool) -> Self {
        let protocols = Vec::from_iter(falls_back.then(|| b"h2".to_vec()));
        let [key, identity, retired] =
            KEY_SEEDS.map(|seed| PrivateKey::from_seed(Kem::MlKem512, &seed));
        let mut client = ClientConfig::new(key.public_key().clone());
        if falls_back {
            client = ClientConfig::new(retired.public_key().clone()).with_fallback(|_| true);
        }
        if mutual {
            client = client.with_identity(identity);
        }
        let server = ServerConfig::new(key)
            .with_fallback()
            .with_optional_client_key(|_| true);

        let [key, identity, retired] =
            KEY_SEEDS.map(|seed| spec::private_key(Kem::MlKem512, &seed));
        let spec_client = spec::ClientConfig {
            protocols: protocols.clone(),
            falls_back,
            ..plain_client(
                if falls_back { &retired } else { &key },
                mutual.then_some(identity),
            )
        };
        let spec_server = spec::ServerConfig {
            protocols: protocols.clone(),
            ..plain_server(key, &spec::SUITES, true)
        };
        Self {
            client: client.with_alpn_protocols(&protocols).unwrap(),
            server: server.with_alpn_protocols(&protocols).unwrap(),
            dialogue: Dialogue::new((&spec_client, &CLIENT_SEED), (&spec_server, &SERVER_SEED)),
        }
    }

    /// Whether the server is the target, and the parties, by bits 0, 1 and 7.
    ///
    /// A server is not the target of a mutual fallback, where it ignores a record.
    pub fn choose(choice: u8) -> (bool, &'static Self) {
        static ALL: LazyLock<[Parties; 4]> =
            LazyLock::new(|| [0, 1, 2, 3].map(|i| Parties::new(i & 1 == 1, i > 1)));
        let index = usize::from((choice >> 1 & 1) + 2 * (choice >> 7));
        (choice & 1 == 1 && index != 3, &ALL[index])
    }

    pub fn side(&self, is_server: bool) -> Connection {
        if is_server {
            Connection::server_from_seed(&self.server, &SERVER_SEED)
        } else {
            Connection::client_from_seed(&self.client, &CLIENT_SEED)
        }
    }

    /// The handshake's bytes that this side receives.
    pub fn input(&self, is_server: bool) -> Vec<u8> {
        script::seal(&self.dialogue.epochs[usize::from(!is_server)])
    }

    /// Makes the records that this side receives after the handshake.
    pub fn sealer(&self, is_server: bool) -> Sealer {
        self.dialogue.sealers[usize::from(!is_server)]
    }
}
