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
}

/// Decides which clients may connect.
pub trait Admission {
    /// Whether a client may go on with this key, which it has only claimed so far.
    fn admits(&self, key: &Arc<PublicKey>) -> bool;
}

/// What the server has taken from CH for its answer.
#[allow(missing_docs)]
pub struct Offer {
    pub suite: CipherSuite,
    pub kem: Kem,
    pub pk_e: EncapsulationKey,
}

/// The message that the server waits for, and what only that step needs.
#[allow(missing_docs)]
pub enum ServerStep {
    ClientHello,
    Certificate(Offer),
    /// With the key that the client claims.
    Finished(CipherSuite, Option<Arc<PublicKey>>),
    /// The handshake has completed or aborted.
    Over,
}

/// A server's state.
#[allow(missing_docs)]
pub struct Server {
    pub config: ServerConfig,
    /// The nonce, and the coins of `ct_e` and of `ct_C`.
    pub seed: Secret<96>,
    pub schedule: Schedule,
    pub step: ServerStep,
}

/// A server that waits for CH.
pub fn server_start(config: &ServerConfig, seed: &[u8; 96]) -> Server {
    Server {
        config: config.clone(),
        seed: Secret(*seed),
        schedule: new_schedule(),
        step: ServerStep::ClientHello,
    }
}

/// The type of the one message that may come next.
pub fn server_expects(server: &Server) -> u8 {
    match &server.step {
        ServerStep::ClientHello => CLIENT_HELLO,
        ServerStep::Certificate(_) => CERTIFICATE,
        ServerStep::Finished(_, _) => FINISHED,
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
    /// The client is authenticated, by this key if it has one. Read under CATS.
    Established {
        suite: CipherSuite,
        client_key: Option<Arc<PublicKey>>,
        cats: Secret<32>,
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
        ServerStep::Certificate(offer) => on_certificate(server, &offer, policy, message),
        ServerStep::Finished(suite, claimed) => on_client_finished(server, suite, claimed, message),
        ServerStep::Over => Err(Abort::UnexpectedMessage),
    }
}

fn named_key(keys: &[Arc<PrivateKey>], fingerprint: &[u8; 32]) -> Option<Arc<PrivateKey>> {
    let found = keys
        .iter()
        .find(|key| key.public.fingerprint == *fingerprint);
    found.cloned()
}

/// The first of the server's suites that the client offers.
fn negotiate(own: &[CipherSuite], offer: &[[u8; 2]]) -> Option<CipherSuite> {
    let found = own
        .iter()
        .find(|suite| offer.contains(&suite_code(**suite)));
    found.copied()
}

fn on_client_hello(server: &mut Server, ch: &[u8]) -> Result<ServerEvent, Abort> {
    let hello = parse_client_hello(ch)?;
    let sk_s = named_key(&server.config.keys, hello.fingerprint).ok_or(Abort::UnknownServerKey)?;
    require(hello.kem == sk_s.public.kem, Abort::IllegalParameter)?;
    let is_welcome = hello.mutual || server.config.admits_anonymous;
    require(is_welcome, Abort::ClientKeyRequired)?;
    let offer = Offer {
        suite: negotiate(&server.config.suites, hello.suites).ok_or(Abort::NoCipherSuite)?,
        kem: hello.kem,
        pk_e: unpack(hello.kem, hello.pk_e)?,
    };
    let ss_s = decapsulate(&sk_s.unpacked, hello.ct_s)?;
    start(&mut server.schedule, &ss_s);
    absorb(&mut server.schedule, ch);
    if !hello.mutual {
        return Ok(answer(server, &offer, None));
    }
    server.step = ServerStep::Certificate(offer);
    let ets = traffic_secret(&server.schedule, EARLY_DATA);
    Ok(ServerEvent::EarlyKey(ets))
}

fn on_certificate(
    server: &mut Server,
    offer: &Offer,
    policy: &impl Admission,
    ccrt: &[u8],
) -> Result<ServerEvent, Abort> {
    let (kem, bytes) = parse_certificate(ccrt)?;
    let pk_c = public_key(kem, bytes)?;
    require(policy.admits(&pk_c), Abort::ClientKeyRejected)?;
    absorb(&mut server.schedule, ccrt);
    Ok(answer(server, offer, Some(pk_c)))
}

/// The second flight.
fn answer(server: &mut Server, offer: &Offer, claimed: Option<Arc<PublicKey>>) -> ServerEvent {
    let seed = mem::replace(&mut server.seed, Secret([0; 96]));
    let (ct_e, ss_e) = offer.pk_e.encapsulate(seed.0.part::<32, 32>());
    let sh = server_hello(&ServerHello {
        nonce: seed.0.part::<0, 32>(),
        suite: suite_code(offer.suite),
        kem: offer.kem,
        ct_e: &ct_e,
        mutual: claimed.is_some(),
    });
    absorb(&mut server.schedule, &sh);
    advance(&mut server.schedule, &ss_e);
    let chts = traffic_secret(&server.schedule, C_HS_TRAFFIC);
    let shts = traffic_secret(&server.schedule, S_HS_TRAFFIC);

    let ee = encrypted_extensions();
    absorb(&mut server.schedule, &ee);
    let mut skc: Vec<u8> = Vec::new();
    if let Some(pk_c) = &claimed {
        let (ct_c, ss_c) = pk_c.unpacked.encapsulate(seed.0.part::<64, 32>());
        skc = kem_ciphertext(&ct_c);
        absorb(&mut server.schedule, &skc);
        advance(&mut server.schedule, &ss_c);
    } else {
        advance(&mut server.schedule, &Secret([0; 32]));
    }
    let sf = finished(&finished_mac(&server.schedule, S_FINISHED).0);
    absorb(&mut server.schedule, &sf);
    server.step = ServerStep::Finished(offer.suite, claimed);
    ServerEvent::Flight {
        suite: offer.suite,
        sh,
        chts,
        shts,
        messages: concat(&[&ee, &skc, &sf]),
        sats: traffic_secret(&server.schedule, S_AP_TRAFFIC),
    }
}

fn on_client_finished(
    server: &mut Server,
    suite: CipherSuite,
    claimed: Option<Arc<PublicKey>>,
    cf: &[u8],
) -> Result<ServerEvent, Abort> {
    check_finished(&server.schedule, C_FINISHED, cf)?;
    absorb(&mut server.schedule, cf);
    Ok(ServerEvent::Established {
        suite,
        client_key: claimed,
        cats: traffic_secret(&server.schedule, C_AP_TRAFFIC),
    })
}
