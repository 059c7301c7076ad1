//! The client's side of the handshake.

use super::*;
use alloc::{sync::Arc, vec::Vec};
use core::mem;
use skye_primitives::Secret;
use skye_primitives::bytes::Part;
use skye_primitives::hash::Sha256;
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
    /// The KEM of its ephemeral keys.
    pub ephemeral: Kem,
    /// The application protocols that it offers.
    pub protocols: Vec<Vec<u8>>,
    /// Whether it goes on if the server does not hold `pk_S`.
    pub falls_back: bool,
}

/// The message that the client waits for, and what only that step needs.
#[allow(missing_docs)]
pub enum ClientStep {
    ServerHello(DecapsulationKey),
    EncryptedExtensions(CipherSuite),
    KemCiphertext(Terms, Arc<PrivateKey>),
    Finished(Terms),
    FallbackExtensions(CipherSuite),
    /// With the application protocol.
    FallbackRequest(CipherSuite, Vec<u8>),
    FallbackCertificate(CipherSuite, Vec<u8>),
    FallbackCiphertext(Terms, Arc<PrivateKey>),
    FallbackFinished(Terms),
    /// The handshake has completed or aborted.
    Over,
}

/// A client's state.
#[allow(missing_docs)]
pub struct Client {
    pub config: ClientConfig,
    pub schedule: Schedule,
    /// The transcript of CH alone, from which the fallback starts again.
    pub after_hello: Sha256,
    /// Those of CKC.
    pub coins: Secret<32>,
    pub step: ClientStep,
}

/// The first flight.
pub struct ClientFlight {
    /// CH, to send in the clear.
    pub hello: Vec<u8>,
    /// ETS and CCRT, to send under it in one record, if the mode is mutual.
    pub certificate: Option<(Secret<32>, Vec<u8>)>,
}

/// Starts a handshake. `seed` is the nonce (32), the ephemeral key's seed (64) and `ct_S`'s coins.
///
/// Only the fallback uses `coins`. They must be new: whoever has the retired key learns `ct_S`'s.
pub fn client_start(
    config: &ClientConfig,
    seed: &[u8; 128],
    coins: &[u8; 32],
) -> (Client, ClientFlight) {
    let pk_s = &config.server_key;
    let sk_e = DecapsulationKey::from_seed(parameters(config.ephemeral), seed.part::<32, 64>());
    let (ct_s, ss_s) = pk_s.unpacked.encapsulate(seed.part::<96, 32>());
    let list = protocol_list(&config.protocols);
    let hello = client_hello(&ClientHello {
        nonce: seed.part::<0, 32>(),
        suites: &offer(&config.suites, config.falls_back),
        kem: config.ephemeral,
        pk_e: &sk_e.public_bytes(),
        mutual: config.identity.is_some(),
        fingerprint: &pk_s.fingerprint,
        ct_s: &ct_s,
        protocols: version_two(config, &list),
    });
    let mut schedule = new_schedule();
    start(&mut schedule, &ss_s);
    absorb(&mut schedule, &hello);
    let after_hello = schedule.transcript.clone();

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
        after_hello,
        coins: Secret(*coins),
        step: ClientStep::ServerHello(sk_e),
    };
    (client, flight)
}

/// CH is of version 2 only if version 1 cannot say what the client wants.
fn version_two<'a>(config: &ClientConfig, list: &'a [u8]) -> Option<&'a [u8]> {
    if list.is_empty() && config.ephemeral == config.server_key.kem {
        None
    } else {
        Some(list)
    }
}

/// The type of the one message that may come next.
pub fn client_expects(client: &Client) -> u8 {
    match &client.step {
        ClientStep::ServerHello(_) => SERVER_HELLO,
        ClientStep::EncryptedExtensions(_) => ENCRYPTED_EXTENSIONS,
        ClientStep::KemCiphertext(_, _) => KEM_CIPHERTEXT,
        ClientStep::Finished(_) => FINISHED,
        ClientStep::FallbackExtensions(_) => ENCRYPTED_EXTENSIONS,
        ClientStep::FallbackRequest(_, _) => CERTIFICATE_REQUEST,
        ClientStep::FallbackCertificate(_, _) => CERTIFICATE,
        ClientStep::FallbackCiphertext(_, _) => KEM_CIPHERTEXT,
        ClientStep::FallbackFinished(_) => FINISHED,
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
        terms: Terms,
        sats: Secret<32>,
        cf: Vec<u8>,
        cats: Secret<32>,
        ems: Secret<32>,
    },
    /// Send CKC. Read under SAHTS, and under CAHTS send `next`: CCRT, or CF with CATS to write under.
    FallbackKeys {
        suite: CipherSuite,
        ckc: Vec<u8>,
        cahts: Secret<32>,
        sahts: Secret<32>,
        next: Vec<u8>,
        cats: Option<Secret<32>>,
    },
    /// Send CF, and then write under CATS. Data must wait for SF, which shows that no suite was forced.
    FallbackFinished {
        suite: CipherSuite,
        cf: Vec<u8>,
        cats: Secret<32>,
    },
    /// The server is authenticated. Read under SATS.
    FallbackEstablished {
        terms: Terms,
        sats: Secret<32>,
        ems: Secret<32>,
    },
}

/// Takes the server's next message. After an abort it takes no more. `trust` judges SCRT's key.
pub fn client_receive(
    client: &mut Client,
    trust: &impl Admission,
    message: &[u8],
) -> Result<ClientEvent, Abort> {
    match mem::replace(&mut client.step, ClientStep::Over) {
        ClientStep::ServerHello(sk_e) => on_server_hello(client, &sk_e, message),
        ClientStep::EncryptedExtensions(suite) => on_extensions(client, suite, message),
        ClientStep::KemCiphertext(terms, sk_c) => on_kem_ciphertext(client, terms, &sk_c, message),
        ClientStep::Finished(terms) => on_server_finished(client, terms, message),
        ClientStep::FallbackExtensions(suite) => on_fallback_extensions(client, suite, message),
        ClientStep::FallbackRequest(suite, protocol) => {
            on_request(client, suite, protocol, message)
        }
        ClientStep::FallbackCertificate(suite, protocol) => {
            on_server_key(client, suite, protocol, trust, message)
        }
        ClientStep::FallbackCiphertext(terms, sk_c) => on_challenge(client, terms, &sk_c, message),
        ClientStep::FallbackFinished(terms) => on_last_finished(client, terms, message),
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
    require(
        hello.kem == client.config.ephemeral,
        Abort::IllegalParameter,
    )?;
    let step = if hello.mode == Mode::Fallback {
        require(client.config.falls_back, Abort::IllegalParameter)?;
        client.schedule.transcript = client.after_hello.clone();
        start(&mut client.schedule, &Secret([0; 32]));
        ClientStep::FallbackExtensions(suite)
    } else {
        let own_mode = direct_mode(client.config.identity.is_some());
        require(hello.mode == own_mode, Abort::IllegalParameter)?;
        ClientStep::EncryptedExtensions(suite)
    };
    let ss_e = decapsulate(sk_e, hello.ct_e)?;
    absorb(&mut client.schedule, sh);
    advance(&mut client.schedule, &ss_e);
    client.step = step;
    Ok(ClientEvent::HandshakeKeys {
        suite,
        chts: traffic_secret(&client.schedule, C_HS_TRAFFIC),
        shts: traffic_secret(&client.schedule, S_HS_TRAFFIC),
    })
}

/// Takes EE, and gives its protocol.
pub fn take_extensions(client: &mut Client, ee: &[u8]) -> Result<Vec<u8>, Abort> {
    let protocol = offered_protocol(&client.config.protocols, parse_encrypted_extensions(ee)?)?;
    absorb(&mut client.schedule, ee);
    Ok(protocol)
}

/// Takes SKC, and moves on to MS.
pub fn take_challenge(client: &mut Client, sk_c: &PrivateKey, skc: &[u8]) -> Result<(), Abort> {
    let ss_c = decapsulate(&sk_c.unpacked, parse_kem_ciphertext(skc)?)?;
    absorb(&mut client.schedule, skc);
    advance(&mut client.schedule, &ss_c);
    Ok(())
}

fn on_extensions(client: &mut Client, suite: CipherSuite, ee: &[u8]) -> Result<ClientEvent, Abort> {
    let protocol = take_extensions(client, ee)?;
    let mut terms = Terms {
        suite,
        protocol,
        server_key: client.config.server_key.clone(),
        client_key: None,
        fell_back: false,
    };
    if let Some(sk_c) = &client.config.identity {
        terms.client_key = Some(sk_c.public.clone());
        client.step = ClientStep::KemCiphertext(terms, sk_c.clone());
    } else {
        advance(&mut client.schedule, &Secret([0; 32]));
        client.step = ClientStep::Finished(terms);
    }
    Ok(ClientEvent::Nothing)
}

fn on_kem_ciphertext(
    client: &mut Client,
    terms: Terms,
    sk_c: &PrivateKey,
    skc: &[u8],
) -> Result<ClientEvent, Abort> {
    take_challenge(client, sk_c, skc)?;
    client.step = ClientStep::Finished(terms);
    Ok(ClientEvent::Nothing)
}

fn on_server_finished(client: &mut Client, terms: Terms, sf: &[u8]) -> Result<ClientEvent, Abort> {
    check_finished(&client.schedule, S_FINISHED, sf)?;
    absorb(&mut client.schedule, sf);
    let sats = traffic_secret(&client.schedule, S_AP_TRAFFIC);
    let cf = own_finished(&mut client.schedule, C_FINISHED);
    Ok(ClientEvent::Established {
        terms,
        sats,
        cf,
        cats: traffic_secret(&client.schedule, C_AP_TRAFFIC),
        ems: traffic_secret(&client.schedule, EXP_MASTER),
    })
}
