//! The four steps of a handshake. Each takes the peer's last flight and gives its own, or aborts.
//!
//! A flight is taken whole, in the records in which these steps send it. The crate also accepts any
//! other fragmentation, and tells the peer why it aborts.

use super::encoding::{take_vector, vector};
use super::messages::*;
use super::record::{HANDSHAKE, Suite, protect, record, take_record, unprotect};
use super::schedule::*;
use core::array::from_fn;
use skye_primitives::hash::sha256;
use skye_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, MlKem};

/// The suite of CCRT, which is sent before negotiation.
pub const EARLY_SUITE: Suite = Suite::Aes128Gcm;

/// A KEM and an encapsulation key.
pub type PublicKey = (MlKem, Vec<u8>);

/// A long-term or an ephemeral key.
#[derive(Clone, Debug)]
pub struct KeyPair {
    /// The KEM.
    pub kem: MlKem,
    /// The encapsulation key.
    pub pk: Vec<u8>,
    /// The seed, which stands for the decapsulation key.
    pub seed: [u8; 64],
}

/// The key pair of FIPS 203's seed `d ‖ z`.
pub fn key_pair(kem: MlKem, seed: [u8; 64]) -> KeyPair {
    let pk = DecapsulationKey::from_seed(kem, &seed).public_bytes();
    KeyPair { kem, pk, seed }
}

/// A ciphertext and its shared secret, unless the key is invalid.
pub fn encaps(kem: MlKem, pk: &[u8], coins: [u8; 32]) -> Option<(Vec<u8>, Secret)> {
    let (ciphertext, shared) = EncapsulationKey::from_bytes(kem, pk)?.encapsulate(&coins);
    Some((ciphertext, shared.0))
}

/// The shared secret, unless the ciphertext has the wrong length.
pub fn decaps(key: &KeyPair, ciphertext: &[u8]) -> Option<Secret> {
    Some(
        DecapsulationKey::from_seed(key.kem, &key.seed)
            .decapsulate(ciphertext)?
            .0,
    )
}

/// What a completed handshake agrees on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    /// The negotiated suite.
    pub suite: Suite,
    /// The client's key, if the mode is mutual.
    pub client_key: Option<PublicKey>,
    /// The secrets of stages 1 to 5: ETS, CHTS, SHTS, SATS and CATS.
    pub stages: [Secret; 5],
    /// CH..CF.
    pub transcript: Vec<u8>,
}

/// A client that waits for the second flight.
#[derive(Clone, Debug)]
pub struct Client {
    hello: ClientHello,
    ephemeral: KeyPair,
    identity: Option<KeyPair>,
    es: Secret,
    /// Stage 1.
    pub ets: Secret,
    transcript: Vec<u8>,
}

/// A server that waits for the third flight. It may already send under `sats`.
#[derive(Clone, Debug)]
pub struct Server {
    suite: Suite,
    claimed_key: Option<PublicKey>,
    ms: Secret,
    ets: Secret,
    chts: Secret,
    shts: Secret,
    /// Stage 4.
    pub sats: Secret,
    transcript: Vec<u8>,
}

fn offers(hello: &ClientHello, suite: Suite) -> bool {
    (0..hello.suites.len() / 2).any(|i| hello.suites[2 * i..2 * i + 2] == suite_code(suite))
}

/// The handshake messages in the first record under a secret.
fn open_messages(suite: Suite, secret: Secret, record: &[u8]) -> Option<Vec<u8>> {
    let (content_type, content) = unprotect(suite, secret, 0, record)?;
    if content_type != HANDSHAKE {
        return None;
    }
    Some(content)
}

/// Flight 1: CH, and CCRT if the client has an identity.
///
/// `random` is the nonce (32), the seed of the ephemeral key (64) and the coins of `ct_S` (32).
pub fn client_start(
    server_key: &PublicKey,
    identity: Option<KeyPair>,
    suites: &[Suite],
    random: [u8; 128],
) -> Option<(Client, Vec<u8>)> {
    let (kem, pk_s) = server_key.clone();
    let ephemeral = key_pair(kem, from_fn(|i| random[32 + i]));
    let (ct_s, ss_s) = encaps(kem, &pk_s, from_fn(|i| random[96 + i]))?;
    let hello = ClientHello {
        nonce: random[..32].to_vec(),
        suites: (0..2 * suites.len())
            .map(|i| suite_code(suites[i / 2])[i % 2])
            .collect(),
        kem,
        pk_e: ephemeral.pk.clone(),
        mutual: identity.is_some(),
        key_id: sha256(&[&pk_s]).to_vec(),
        ct_s,
    };
    let ch = client_hello(&hello);
    let mut flight = record(HANDSHAKE, &ch);
    let mut transcript = ch;
    let es = early_secret(ss_s);
    let ets = early_traffic_secret(es, &transcript);

    if let Some(key) = &identity {
        let ccrt = client_certificate(key.kem, &key.pk);
        flight.extend(protect(EARLY_SUITE, ets, 0, HANDSHAKE, &ccrt));
        transcript.extend(ccrt);
    }
    let client = Client {
        hello,
        ephemeral,
        identity,
        es,
        ets,
        transcript,
    };
    Some((client, flight))
}

/// The key that CH names.
fn find_key(keys: &[KeyPair], hello: &ClientHello) -> Option<KeyPair> {
    for key in keys {
        if key.kem == hello.kem && hello.key_id == sha256(&[&key.pk]) {
            return Some(key.clone());
        }
    }
    None
}

/// The first of the server's suites that the client offers.
fn choose_suite(suites: &[Suite], hello: &ClientHello) -> Option<Suite> {
    for suite in suites {
        if offers(hello, *suite) {
            return Some(*suite);
        }
    }
    None
}

/// Flight 2: SH, then EE, SKC if the mode is mutual, and SF.
///
/// `clients` lists whom the server admits; `None` among them stands for a client without a key.
/// `random` is the nonce, the coins of `ct_e` and the coins of `ct_C`, 32 bytes each.
pub fn server_respond(
    keys: &[KeyPair],
    clients: &[Option<PublicKey>],
    suites: &[Suite],
    random: [u8; 96],
    client_flight: &[u8],
) -> Option<(Server, Vec<u8>)> {
    let (ch, rest) = take_record(HANDSHAKE, client_flight)?;
    let hello = parse_client_hello(&ch)?;
    let key = find_key(keys, &hello)?;
    let suite = choose_suite(suites, &hello)?;
    let mut transcript = ch;
    let es = early_secret(decaps(&key, &hello.ct_s)?);
    let ets = early_traffic_secret(es, &transcript);

    let mut claimed_key = None;
    if hello.mutual {
        let ccrt = open_messages(EARLY_SUITE, ets, &rest)?;
        claimed_key = Some(parse_client_certificate(&ccrt)?);
        transcript.extend(ccrt);
    }
    if !clients.contains(&claimed_key) || (!hello.mutual && !rest.is_empty()) {
        return None;
    }

    let (ct_e, ss_e) = encaps(hello.kem, &hello.pk_e, from_fn(|i| random[32 + i]))?;
    let sh = server_hello(&hello, &random[..32], suite, &ct_e);
    let mut flight = record(HANDSHAKE, &sh);
    transcript.extend(sh);
    let hs = handshake_secret(es, ss_e);
    let chts = client_handshake_traffic_secret(hs, &transcript);
    let shts = server_handshake_traffic_secret(hs, &transcript);

    let start = transcript.len();
    transcript.extend(encrypted_extensions());
    let mut ss_c = ZERO;
    if let Some((kem, pk_c)) = &claimed_key {
        let (ct_c, shared) = encaps(*kem, pk_c, from_fn(|i| random[64 + i]))?;
        transcript.extend(message(SKC, &vector(2, &ct_c)));
        ss_c = shared;
    }
    let ms = main_secret(hs, ss_c);
    transcript.extend(message(FINISHED, &server_finished_mac(ms, &transcript)));
    flight.extend(protect(suite, shts, 0, HANDSHAKE, &transcript[start..]));
    let sats = server_application_traffic_secret(ms, &transcript);

    let server = Server {
        suite,
        claimed_key,
        ms,
        ets,
        chts,
        shts,
        sats,
        transcript,
    };
    Some((server, flight))
}

/// Flight 3: CF, once SF has authenticated the server.
pub fn client_finish(client: Client, server_flight: &[u8]) -> Option<(Session, Vec<u8>)> {
    let (sh, rest) = take_record(HANDSHAKE, server_flight)?;
    let (suite, ct_e) = parse_server_hello(&client.hello, &sh)?;
    if !offers(&client.hello, suite) {
        return None;
    }
    let mut transcript = [client.transcript, sh].concat();
    let ss_e = decaps(&client.ephemeral, &ct_e)?;
    let hs = handshake_secret(client.es, ss_e);
    let chts = client_handshake_traffic_secret(hs, &transcript);
    let shts = server_handshake_traffic_secret(hs, &transcript);

    // The client builds the messages that it expects, and then compares them with those it got.
    let received = open_messages(suite, shts, &rest)?;
    let start = transcript.len();
    transcript.extend(encrypted_extensions());
    let (mut ss_c, mut client_key) = (ZERO, None);
    if let Some(key) = client.identity {
        let skc_body = take_message(SKC, &take_message(EE, &received)?.1)?.0;
        let ct_c = take_vector(2, &skc_body)?.0;
        transcript.extend(message(SKC, &vector(2, &ct_c)));
        ss_c = decaps(&key, &ct_c)?;
        client_key = Some((key.kem, key.pk));
    }
    let ms = main_secret(hs, ss_c);
    transcript.extend(message(FINISHED, &server_finished_mac(ms, &transcript)));
    if received != transcript[start..] {
        return None;
    }
    let sats = server_application_traffic_secret(ms, &transcript);

    let cf = message(FINISHED, &client_finished_mac(ms, &transcript));
    let flight = protect(suite, chts, 0, HANDSHAKE, &cf);
    transcript.extend(cf);
    let cats = client_application_traffic_secret(ms, &transcript);
    let session = Session {
        suite,
        client_key,
        stages: [client.ets, chts, shts, sats, cats],
        transcript,
    };
    Some((session, flight))
}

/// The server checks CF. Only now is the client's key authenticated.
pub fn server_finish(server: Server, client_flight: &[u8]) -> Option<Session> {
    let mac = client_finished_mac(server.ms, &server.transcript);
    let cf = message(FINISHED, &mac);
    if open_messages(server.suite, server.chts, client_flight)? != cf {
        return None;
    }
    let transcript = [server.transcript, cf].concat();
    let cats = client_application_traffic_secret(server.ms, &transcript);
    Some(Session {
        suite: server.suite,
        client_key: server.claimed_key,
        stages: [server.ets, server.chts, server.shts, server.sats, cats],
        transcript,
    })
}
