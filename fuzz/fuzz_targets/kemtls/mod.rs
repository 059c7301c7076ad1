//! Fixed KEMTLS-PDK parties. The specification runs the same handshake, which gives a target its
//! messages and its keys.

// Each target uses a part.
#![allow(dead_code)]

#[path = "../../../specs/tests/support/kemtls.rs"]
pub mod script;

use script::{CATS, SATS, Script, Sealer};
use skye_crypto::kemtls::{ClientConfig, Connection, Kem, PrivateKey, ServerConfig};
use skye_specs::kemtls as spec;
use std::sync::LazyLock;

const KEY_SEEDS: [[u8; 64]; 2] = [[1; 64], [2; 64]];
const CLIENT_SEED: [u8; 128] = [3; 128];
const SERVER_SEED: [u8; 96] = [4; 96];

pub struct Parties {
    client: ClientConfig,
    server: ServerConfig,
    pub script: Script,
}

impl Parties {
    fn new(mutual: bool) -> Self {
        let [key, identity] = KEY_SEEDS.map(|seed| PrivateKey::from_seed(Kem::MlKem512, &seed));
        let mut client = ClientConfig::new(key.public_key().clone());
        if mutual {
            client = client.with_identity(identity);
        }
        let server = ServerConfig::new(key).with_optional_client_key(|_| true);

        let [key, identity] = KEY_SEEDS.map(|seed| spec::private_key(Kem::MlKem512, &seed));
        let spec_client = spec::ClientConfig {
            server_key: key.public.clone(),
            identity: mutual.then_some(identity),
            suites: spec::SUITES.into(),
        };
        let spec_server = spec::ServerConfig {
            keys: vec![key],
            suites: spec::SUITES.into(),
            admits_anonymous: true,
        };
        let script = Script::new((&spec_client, &CLIENT_SEED), (&spec_server, &SERVER_SEED));
        Self {
            client,
            server,
            script,
        }
    }

    pub fn get(mutual: bool) -> &'static Self {
        static BOTH: LazyLock<[Parties; 2]> = LazyLock::new(|| [false, true].map(Parties::new));
        &BOTH[usize::from(mutual)]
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
        script::seal(&self.script.epochs[usize::from(!is_server)])
    }

    /// Makes the records that this side receives after the handshake.
    pub fn sealer(&self, is_server: bool) -> Sealer {
        self.script.sealer(if is_server { CATS } else { SATS })
    }
}
