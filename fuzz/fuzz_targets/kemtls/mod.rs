//! Fixed KEMTLS-PDK parties. The specification runs the same handshake, which gives a target its
//! messages and its keys.

// Each target uses a part.
#![allow(dead_code)]

use skye_crypto::kemtls::{ClientConfig, Connection, Kem, PrivateKey, ServerConfig};
use skye_specs::kemtls::handshake::{self as spec, Session};
use skye_specs::kemtls::record::Suite;
use skye_specs::primitives::ml_kem::MlKem;
use std::sync::LazyLock;

const KEY_SEEDS: [[u8; 64]; 2] = [[1; 64], [2; 64]];
const CLIENT_SEED: [u8; 128] = [3; 128];
const SERVER_SEED: [u8; 96] = [4; 96];

pub struct Parties {
    client: ClientConfig,
    server: ServerConfig,
    pub flights: [Vec<u8>; 3],
    pub session: Session,
}

impl Parties {
    fn new(mutual: bool) -> Option<Self> {
        let [key, identity] = KEY_SEEDS.map(|seed| PrivateKey::from_seed(Kem::MlKem512, &seed));
        let mut client = ClientConfig::new(key.public_key().clone());
        if mutual {
            client = client.with_identity(identity);
        }
        let server = ServerConfig::new(key).with_optional_client_key(|_| true);

        let [key, identity] = KEY_SEEDS.map(|seed| spec::key_pair(MlKem::MlKem512, seed));
        let suites = [Suite::Aes128Gcm, Suite::ChaCha20Poly1305];
        let admitted = [None, Some((identity.kem, identity.pk.clone()))];
        let (public, identity) = ((key.kem, key.pk.clone()), mutual.then_some(identity));
        let (state, first) = spec::client_start(&public, identity, &suites, CLIENT_SEED)?;
        let (_, second) = spec::server_respond(&[key], &admitted, &suites, SERVER_SEED, &first)?;
        let (session, third) = spec::client_finish(state, &second)?;
        Some(Self {
            client,
            server,
            flights: [first, second, third],
            session,
        })
    }

    pub fn get(mutual: bool) -> &'static Self {
        static BOTH: LazyLock<[Parties; 2]> =
            LazyLock::new(|| [false, true].map(|mutual| Parties::new(mutual).unwrap()));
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
        let flights = self.flights.iter().skip(usize::from(!is_server));
        flights.step_by(2).flatten().copied().collect()
    }
}
