//! The server's side of the handshake.

use super::*;
use alloc::{sync::Arc, vec::Vec};
use core::mem;
use skye_primitives::Secret;
use skye_primitives::bytes::{Part, concat};
use skye_primitives::ml_kem::EncapsulationKey;

/// What a server brings to each connection.
#[derive(Clone)]
pub struct ServerConfig {
    /// The keys that it answers for.
    pub keys: Vec<Arc<PrivateKey>>,
    /// Its suites, the preferred one first.
    pub suites: Vec<CipherSuite>,
    /// Whether a client may come without a key.
    pub admits_anonymous: bool,
    /// Its application protocols, the preferred one first.
    pub protocols: Vec<Vec<u8>>,
    /// The key that it shows to a client that falls back.
    pub fallback_key: Option<Arc<PrivateKey>>,
}

/// What the server has taken from CH for its answer.
#[allow(missing_docs)]
pub struct Offer {
    pub terms: Terms,
    pub kem: Kem,
    pub pk_e: EncapsulationKey,
}

/// The message that the server waits for, and what only that step needs.
#[allow(missing_docs)]
pub enum ServerStep {
    ClientHello,
    Certificate(Offer),
    Finished(Terms),
    /// With SCRT's key, and whether the mode is mutual.
    FallbackCiphertext(Terms, Arc<PrivateKey>, bool),
    FallbackCertificate(Terms),
    FallbackFinished(Terms),
    /// The handshake has completed or aborted.
    Over,
}

/// A server's state.
#[allow(missing_docs)]
pub struct Server {
    pub config: ServerConfig,
    /// The nonce, and the coins of `ct_e`.
    pub seed: Secret<64>,
    /// Those of `ct_C`.
    pub coins: Secret<32>,
    pub schedule: Schedule,
    pub step: ServerStep,
}

/// A server that waits for CH. `seed` is the nonce, and the coins of `ct_e` and of `ct_C`.
pub fn server_start(config: &ServerConfig, seed: &[u8; 96]) -> Server {
    Server {
        config: config.clone(),
        seed: Secret(*seed.part::<0, 64>()),
        coins: Secret(*seed.part::<64, 32>()),
        schedule: new_schedule(),
        step: ServerStep::ClientHello,
    }
}

/// The type of the one message that may come next.
pub fn server_expects(server: &Server) -> u8 {
    match &server.step {
        ServerStep::ClientHello => CLIENT_HELLO,
        ServerStep::Certificate(_) => CERTIFICATE,
        ServerStep::Finished(_) => FINISHED,
        ServerStep::FallbackCiphertext(_, _, _) => CLIENT_CIPHERTEXT,
        ServerStep::FallbackCertificate(_) => CERTIFICATE,
        ServerStep::FallbackFinished(_) => FINISHED,
        ServerStep::Over => KEY_UPDATE,
    }
}

/// What the record layer must do after a message.
#[allow(missing_docs)]
pub enum ServerEvent {
    /// Read CCRT under ETS.
    EarlyKey(Secret<32>),
    /// Send SH in the clear, then EE, SKC and SF under SHTS. Write under SATS, and read under CHTS.
    Flight {
        suite: CipherSuite,
        sh: Vec<u8>,
        chts: Secret<32>,
        shts: Secret<32>,
        messages: Vec<u8>,
        sats: Secret<32>,
    },
    /// The client is authenticated, if it has a key. Read under CATS.
    Established {
        terms: Terms,
        cats: Secret<32>,
        ems: Secret<32>,
    },
    /// Send SH in the clear, then EE, CR and SCRT under SHTS. Read under CHTS, after discarding one
    /// protected record if the mode is mutual: the CCRT for a key that the server lacks.
    FallbackFlight {
        suite: CipherSuite,
        mutual: bool,
        sh: Vec<u8>,
        chts: Secret<32>,
        shts: Secret<32>,
        messages: Vec<u8>,
    },
    /// Read under CAHTS, and write under SAHTS.
    FallbackKeys {
        suite: CipherSuite,
        cahts: Secret<32>,
        sahts: Secret<32>,
    },
    /// Send SKC.
    FallbackChallenge(Vec<u8>),
    /// The client is authenticated, if it has a key. Read under CATS; send SF, and then write under SATS.
    FallbackEstablished {
        terms: Terms,
        cats: Secret<32>,
        sf: Vec<u8>,
        sats: Secret<32>,
        ems: Secret<32>,
    },
}

/// Takes the client's next message. After an abort it takes no more.
pub fn server_receive(
    server: &mut Server,
    policy: &impl Admission,
    message: &[u8],
) -> Result<ServerEvent, Abort> {
    match mem::replace(&mut server.step, ServerStep::Over) {
        ServerStep::ClientHello => on_client_hello(server, message),
        ServerStep::Certificate(offer) => on_certificate(server, offer, policy, message),
        ServerStep::Finished(terms) => on_client_finished(server, terms, message),
        ServerStep::FallbackCiphertext(terms, sk_s, mutual) => {
            on_client_ciphertext(server, terms, &sk_s, mutual, message)
        }
        ServerStep::FallbackCertificate(terms) => on_client_key(server, terms, policy, message),
        ServerStep::FallbackFinished(terms) => on_first_finished(server, terms, message),
        ServerStep::Over => Err(Abort::UnexpectedMessage),
    }
}

fn named_key(keys: &[Arc<PrivateKey>], fingerprint: &[u8; 32]) -> Option<Arc<PrivateKey>> {
    let found = keys
        .iter()
        .find(|key| key.public.fingerprint == *fingerprint);
    found.cloned()
}

/// Checks CH against the server's settings.
pub fn take_offer(
    config: &ServerConfig,
    hello: &ClientHello,
    sk_s: &PrivateKey,
    fell_back: bool,
) -> Result<Offer, Abort> {
    let is_welcome = hello.mutual || config.admits_anonymous;
    require(is_welcome, Abort::ClientKeyRequired)?;
    let terms = Terms {
        suite: negotiate(&config.suites, hello.suites).ok_or(Abort::NoCipherSuite)?,
        protocol: choose_protocol(&config.protocols, hello.protocols)?,
        server_key: sk_s.public.clone(),
        client_key: None,
        fell_back,
    };
    Ok(Offer {
        terms,
        kem: hello.kem,
        pk_e: unpack(hello.kem, hello.pk_e)?,
    })
}

fn on_client_hello(server: &mut Server, ch: &[u8]) -> Result<ServerEvent, Abort> {
    let hello = parse_client_hello(ch)?;
    let Some(sk_s) = named_key(&server.config.keys, hello.fingerprint) else {
        return fall_back(server, &hello, ch);
    };
    let is_allowed = hello.protocols.is_some() || hello.kem == sk_s.public.kem;
    require(is_allowed, Abort::IllegalParameter)?;
    let offer = take_offer(&server.config, &hello, &sk_s, false)?;
    let ss_s = decapsulate(&sk_s.unpacked, hello.ct_s)?;
    start(&mut server.schedule, &ss_s);
    absorb(&mut server.schedule, ch);
    if !hello.mutual {
        return Ok(answer(server, offer, None));
    }
    server.step = ServerStep::Certificate(offer);
    let ets = traffic_secret(&server.schedule, EARLY_DATA);
    Ok(ServerEvent::EarlyKey(ets))
}

/// Takes CCRT, and gives the key that it claims.
pub fn take_claim(
    server: &mut Server,
    policy: &impl Admission,
    ccrt: &[u8],
) -> Result<Arc<PublicKey>, Abort> {
    let (kem, bytes) = parse_certificate(ccrt)?;
    let pk_c = public_key(kem, bytes)?;
    require(policy.admits(&pk_c), Abort::ClientKeyRejected)?;
    absorb(&mut server.schedule, ccrt);
    Ok(pk_c)
}

fn on_certificate(
    server: &mut Server,
    offer: Offer,
    policy: &impl Admission,
    ccrt: &[u8],
) -> Result<ServerEvent, Abort> {
    let pk_c = take_claim(server, policy, ccrt)?;
    Ok(answer(server, offer, Some(pk_c)))
}

/// Gives SH, and moves on to HS.
pub fn greet(server: &mut Server, offer: &Offer, mode: Mode) -> Vec<u8> {
    let seed = mem::replace(&mut server.seed, Secret([0; 64]));
    let (ct_e, ss_e) = offer.pk_e.encapsulate(seed.0.part::<32, 32>());
    let sh = server_hello(&ServerHello {
        nonce: seed.0.part::<0, 32>(),
        suite: suite_code(offer.terms.suite),
        kem: offer.kem,
        ct_e: &ct_e,
        mode,
    });
    absorb(&mut server.schedule, &sh);
    advance(&mut server.schedule, &ss_e);
    sh
}

/// Gives SKC, and moves on to MS.
pub fn challenge(server: &mut Server, pk_c: &PublicKey) -> Vec<u8> {
    let coins = mem::replace(&mut server.coins, Secret([0; 32]));
    let (ct_c, ss_c) = pk_c.unpacked.encapsulate(&coins.0);
    let skc = kem_ciphertext(&ct_c);
    absorb(&mut server.schedule, &skc);
    advance(&mut server.schedule, &ss_c);
    skc
}

/// The second flight.
fn answer(server: &mut Server, offer: Offer, claimed: Option<Arc<PublicKey>>) -> ServerEvent {
    let sh = greet(server, &offer, direct_mode(claimed.is_some()));
    let chts = traffic_secret(&server.schedule, C_HS_TRAFFIC);
    let shts = traffic_secret(&server.schedule, S_HS_TRAFFIC);

    let mut terms = offer.terms;
    let ee = encrypted_extensions(&terms.protocol);
    absorb(&mut server.schedule, &ee);
    let mut skc: Vec<u8> = Vec::new();
    if let Some(pk_c) = &claimed {
        skc = challenge(server, pk_c);
    } else {
        advance(&mut server.schedule, &Secret([0; 32]));
    }
    let sf = own_finished(&mut server.schedule, S_FINISHED);
    let suite = terms.suite;
    terms.client_key = claimed;
    server.step = ServerStep::Finished(terms);
    ServerEvent::Flight {
        suite,
        sh,
        chts,
        shts,
        messages: concat(&[&ee, &skc, &sf]),
        sats: traffic_secret(&server.schedule, S_AP_TRAFFIC),
    }
}

fn on_client_finished(server: &mut Server, terms: Terms, cf: &[u8]) -> Result<ServerEvent, Abort> {
    check_finished(&server.schedule, C_FINISHED, cf)?;
    absorb(&mut server.schedule, cf);
    Ok(ServerEvent::Established {
        terms,
        cats: traffic_secret(&server.schedule, C_AP_TRAFFIC),
        ems: traffic_secret(&server.schedule, EXP_MASTER),
    })
}
