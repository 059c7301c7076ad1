//! The client's side of the handshake.

use super::*;
use alloc::{sync::Arc, vec::Vec};
use core::mem;
use skye_primitives::Secret;
use skye_primitives::bytes::Part;
use skye_primitives::ml_kem::DecapsulationKey;

/// What a client brings to each connection.
#[derive(Clone)]
pub struct ClientConfig {
    /// `pk_S`.
    pub server_key: Arc<PublicKey>,
    /// The client's key, if the mode is mutual.
    pub identity: Option<Arc<PrivateKey>>,
    /// The suites that it offers.
    pub suites: Vec<CipherSuite>,
}

/// The message that the client waits for, and what only that step needs.
#[allow(missing_docs)]
pub enum ClientStep {
    ServerHello(DecapsulationKey),
    EncryptedExtensions(CipherSuite),
    KemCiphertext(CipherSuite, Arc<PrivateKey>),
    Finished(CipherSuite),
    /// The handshake has completed or aborted.
    Over,
}

/// A client's state.
#[allow(missing_docs)]
pub struct Client {
    pub config: ClientConfig,
    pub schedule: Schedule,
    pub step: ClientStep,
}

/// The first flight.
pub struct ClientFlight {
    /// CH, to send in the clear.
    pub hello: Vec<u8>,
    /// ETS and CCRT, to send under it, if the mode is mutual.
    pub certificate: Option<(Secret<32>, Vec<u8>)>,
}

/// Starts a handshake. `seed` is the nonce (32), the ephemeral key's seed (64) and `ct_S`'s coins.
pub fn client_start(config: &ClientConfig, seed: &[u8; 128]) -> (Client, ClientFlight) {
    let pk_s = &config.server_key;
    let sk_e = DecapsulationKey::from_seed(parameters(pk_s.kem), seed.part::<32, 64>());
    let (ct_s, ss_s) = pk_s.unpacked.encapsulate(seed.part::<96, 32>());
    let hello = client_hello(&ClientHello {
        nonce: seed.part::<0, 32>(),
        suites: &offer(&config.suites),
        kem: pk_s.kem,
        pk_e: &sk_e.public_bytes(),
        mutual: config.identity.is_some(),
        fingerprint: &pk_s.fingerprint,
        ct_s: &ct_s,
    });
    let mut schedule = new_schedule();
    start(&mut schedule, &ss_s);
    absorb(&mut schedule, &hello);

    let mut flight = ClientFlight {
        hello,
        certificate: None,
    };
    if let Some(identity) = &config.identity {
        let ets = traffic_secret(&schedule, EARLY_DATA);
        let ccrt = certificate(identity.public.kem, &identity.public.bytes);
        absorb(&mut schedule, &ccrt);
        flight.certificate = Some((ets, ccrt));
    }
    let client = Client {
        config: config.clone(),
        schedule,
        step: ClientStep::ServerHello(sk_e),
    };
    (client, flight)
}

fn offer(suites: &[CipherSuite]) -> Vec<[u8; 2]> {
    suites.iter().map(|suite| suite_code(*suite)).collect()
}

fn offered(suites: &[CipherSuite], code: [u8; 2]) -> Option<CipherSuite> {
    let found = suites.iter().find(|suite| suite_code(**suite) == code);
    found.copied()
}

/// The type of the one message that may come next.
pub fn client_expects(client: &Client) -> u8 {
    match &client.step {
        ClientStep::ServerHello(_) => SERVER_HELLO,
        ClientStep::EncryptedExtensions(_) => ENCRYPTED_EXTENSIONS,
        ClientStep::KemCiphertext(_, _) => KEM_CIPHERTEXT,
        ClientStep::Finished(_) => FINISHED,
        ClientStep::Over => KEY_UPDATE,
    }
}

/// What the record layer must do after a message.
#[allow(missing_docs)]
pub enum ClientEvent {
    Nothing,
    /// Write under CHTS, and read under SHTS.
    HandshakeKeys {
        suite: CipherSuite,
        chts: Secret<32>,
        shts: Secret<32>,
    },
    /// The server is authenticated. Read under SATS; send CF, and then write under CATS.
    Established {
        suite: CipherSuite,
        sats: Secret<32>,
        cf: Vec<u8>,
        cats: Secret<32>,
    },
}

/// Takes the server's next message. After an abort it takes no more.
pub fn client_receive(client: &mut Client, message: &[u8]) -> Result<ClientEvent, Abort> {
    match mem::replace(&mut client.step, ClientStep::Over) {
        ClientStep::ServerHello(sk_e) => on_server_hello(client, &sk_e, message),
        ClientStep::EncryptedExtensions(suite) => on_extensions(client, suite, message),
        ClientStep::KemCiphertext(suite, sk_c) => on_kem_ciphertext(client, suite, &sk_c, message),
        ClientStep::Finished(suite) => on_server_finished(client, suite, message),
        ClientStep::Over => Err(Abort::UnexpectedMessage),
    }
}

fn on_server_hello(
    client: &mut Client,
    sk_e: &DecapsulationKey,
    sh: &[u8],
) -> Result<ClientEvent, Abort> {
    let hello = parse_server_hello(sh)?;
    let suite = offered(&client.config.suites, hello.suite).ok_or(Abort::IllegalParameter)?;
    let same_kem = hello.kem == client.config.server_key.kem;
    let same_mode = hello.mutual == client.config.identity.is_some();
    require(same_kem && same_mode, Abort::IllegalParameter)?;
    let ss_e = decapsulate(sk_e, hello.ct_e)?;
    absorb(&mut client.schedule, sh);
    advance(&mut client.schedule, &ss_e);
    client.step = ClientStep::EncryptedExtensions(suite);
    Ok(ClientEvent::HandshakeKeys {
        suite,
        chts: traffic_secret(&client.schedule, C_HS_TRAFFIC),
        shts: traffic_secret(&client.schedule, S_HS_TRAFFIC),
    })
}

fn on_extensions(client: &mut Client, suite: CipherSuite, ee: &[u8]) -> Result<ClientEvent, Abort> {
    parse_encrypted_extensions(ee)?;
    absorb(&mut client.schedule, ee);
    if let Some(sk_c) = &client.config.identity {
        client.step = ClientStep::KemCiphertext(suite, sk_c.clone());
    } else {
        advance(&mut client.schedule, &Secret([0; 32]));
        client.step = ClientStep::Finished(suite);
    }
    Ok(ClientEvent::Nothing)
}

fn on_kem_ciphertext(
    client: &mut Client,
    suite: CipherSuite,
    sk_c: &PrivateKey,
    skc: &[u8],
) -> Result<ClientEvent, Abort> {
    let ss_c = decapsulate(&sk_c.unpacked, parse_kem_ciphertext(skc)?)?;
    absorb(&mut client.schedule, skc);
    advance(&mut client.schedule, &ss_c);
    client.step = ClientStep::Finished(suite);
    Ok(ClientEvent::Nothing)
}

fn on_server_finished(
    client: &mut Client,
    suite: CipherSuite,
    sf: &[u8],
) -> Result<ClientEvent, Abort> {
    check_finished(&client.schedule, S_FINISHED, sf)?;
    absorb(&mut client.schedule, sf);
    let sats = traffic_secret(&client.schedule, S_AP_TRAFFIC);
    let cf = finished(&finished_mac(&client.schedule, C_FINISHED).0);
    absorb(&mut client.schedule, &cf);
    Ok(ClientEvent::Established {
        suite,
        sats,
        cf,
        cats: traffic_secret(&client.schedule, C_AP_TRAFFIC),
    })
}
