//! KEMTLS-PDK between two connections, and against an attacker on the wire.

use crate::random::Tape;
use crate::transcript::{Outcome, Transcript, seed};
use skye_crypto::kemtls::*;
use std::fmt::Display;

pub const KEMS: [Kem; 3] = [Kem::MlKem512, Kem::MlKem768, Kem::MlKem1024];
pub const SUITES: [CipherSuite; 2] = [CipherSuite::Aes128Gcm, CipherSuite::ChaCha20Poly1305];
const SIDES: [&str; 2] = ["client", "server"];

/// A call that takes no input.
type Call = fn(&mut Connection) -> Result<(), Error>;
const CALLS: [(&str, Call); 5] = [
    ("send", |side| side.send(b"data")),
    ("send_early", |side| side.send_early(b"early")),
    ("update_keys", Connection::update_keys),
    ("close", Connection::close),
    ("receive_eof", Connection::receive_eof),
];

pub struct Parties {
    pub client: (ClientConfig, [u8; 128]),
    pub server: (ServerConfig, [u8; 96]),
}

impl Parties {
    fn new(client: ClientConfig, server: ServerConfig) -> Self {
        let (client, server) = ((client, seed("client")), (server, seed("server")));
        Self { client, server }
    }

    /// The client offers both suites, and the server takes `suite`, and any client.
    pub fn of(key: PrivateKey, identity: Option<PrivateKey>, suite: CipherSuite) -> Self {
        let mut client = ClientConfig::new(key.public_key().clone());
        if let Some(identity) = identity {
            client = client.with_identity(identity);
        }
        let server = ServerConfig::new(key).with_optional_client_key(|_| true);
        Self::new(client, server.with_cipher_suites(&[suite]).unwrap())
    }

    /// The client for 0, and the server for 1.
    pub fn side(&self, side: usize) -> Connection {
        match side {
            0 => Connection::client_from_seed(&self.client.0, &self.client.1),
            _ => Connection::server_from_seed(&self.server.0, &self.server.1),
        }
    }

    /// Both sides, once this many flights have arrived.
    pub fn after(&self, flights: usize) -> [Connection; 2] {
        let mut sides = [self.side(0), self.side(1)];
        for turn in 0..flights {
            let flight = take(&mut sides[turn % 2]);
            let to = &mut sides[1 - turn % 2];
            to.receive(&flight, &mut Vec::new()).unwrap();
        }
        sides
    }
}

fn key(kem: Kem, name: &str) -> PrivateKey {
    PrivateKey::from_seed(kem, &seed(name))
}

fn take(side: &mut Connection) -> Vec<u8> {
    let bytes = side.outgoing().to_vec();
    side.consume_outgoing(bytes.len());
    bytes
}

pub fn records(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut records = Vec::new();
    while let [_, _, _, high, low, ..] = *bytes {
        let length = 5 + usize::from(u16::from_be_bytes([high, low]));
        records.push(bytes.split_off(..length).unwrap());
    }
    records
}

/// The result of `call`, what it made `side` send, and all that `side` then tells of itself.
fn watch(
    side: &mut Connection,
    call: impl FnOnce(&mut Connection) -> Result<(), Error>,
) -> Outcome {
    let before = side.outgoing().len();
    let mut outcome = Outcome::of(call(side).map(|()| b""));
    let sent = &side.outgoing()[before..];
    if let Some([21, 3, 3, 0, 2, 2, code]) = records(sent).last() {
        outcome = outcome.noting(format!("clear alert {code}"));
    }
    outcome = match (side.is_handshaking(), side.cipher_suite()) {
        (true, None) => outcome,
        (false, Some(suite)) => outcome.noting(format!("{suite:?}")),
        odd => outcome.noting(format!("{odd:?}")),
    };
    if side.is_closed_by_peer() {
        outcome = outcome.noting("closed by peer");
    }
    let client = side.client_key().map(|key| key.fingerprint().to_vec());
    outcome
        .with("sent", sent)
        .with("client", client.unwrap_or_default())
}

fn receive(side: &mut Connection, input: &[u8]) -> Outcome {
    let mut data = Vec::new();
    watch(side, |side| side.receive(input, &mut data)).with("data", data)
}

/// Gives `side` all its input, and then the end of the transport.
pub fn finish(mut side: Connection, input: &[u8]) -> Outcome {
    let mut data = Vec::new();
    let outcome = watch(&mut side, |side| {
        side.receive(input, &mut data)?;
        side.receive_eof()
    });
    outcome
        .noting(format!("{} bytes", data.len()))
        .with("data", data)
}

/// Carries what waits at either side to the other, until nothing does.
fn exchange(t: &mut Transcript, name: impl Display, sides: &mut [Connection; 2]) {
    while let Some(from) = sides.iter().position(|side| !side.outgoing().is_empty()) {
        let bytes = take(&mut sides[from]);
        let outcome = receive(&mut sides[1 - from], &bytes).with("in", bytes);
        t.step(format!("{name}, to the {}", SIDES[1 - from]), outcome);
    }
}

fn keys(t: &mut Transcript) {
    let public = |stored: &[u8]| Outcome::of(PublicKey::from_bytes(stored).map(|k| k.to_bytes()));
    let private = |stored: &[u8]| Outcome::of(PrivateKey::from_bytes(stored).map(|k| k.to_bytes()));
    for kem in KEMS {
        let key = key(kem, "server key");
        let stored = (key.public_key().to_bytes(), key.to_bytes());
        t.damage(format!("{kem:?}: a public key"), &stored.0, public);
        t.step("as a private one", private(&stored.0));
        t.damage(format!("{kem:?}: a private key"), &stored.1, private);
        t.step("as a public one", public(&stored.1));
    }
    for tape in [&seed::<128>("generator")[..], &[]] {
        t.section(format!("a generator of {} bytes", tape.len()));
        let key = PrivateKey::generate(Kem::default(), &mut Tape(tape));
        t.step("key", Outcome::of(key.map(|key| key.to_bytes())));
        let parties = Parties::of(self::key(KEMS[0], "server key"), None, SUITES[0]);
        let client = Connection::client(&parties.client.0, &mut Tape(tape));
        t.step("client", Outcome::of(client.map(|mut new| take(&mut new))));
        let server = Connection::server(&parties.server.0, &mut Tape(tape));
        let hello = take(&mut parties.side(0));
        let answer = server.map_or_else(Outcome::refused, |mut new| receive(&mut new, &hello));
        t.step("server", answer);
    }
}

fn conversations(t: &mut Transcript) {
    let long = seed::<{ (1 << 14) + 1 }>("data");
    for i in 0..24 {
        let (kem, client_kem, suite) = (KEMS[i % 3], KEMS.get(i / 6), SUITES[i % 2]);
        t.section(format!("{kem:?}, client {client_kem:?}, {suite:?}"));
        let identity = client_kem.map(|&kem| key(kem, "client key"));
        let mut sides = Parties::of(key(kem, "server key"), identity, suite).after(0);
        exchange(t, "handshake", &mut sides);
        let [client, server] = &mut sides;
        for data in [&long[..], b"", b"one"] {
            client.send(data).unwrap();
        }
        client.update_keys().unwrap();
        client.update_keys().unwrap();
        client.close().unwrap();
        server.send(&long[1..]).unwrap();
        exchange(t, "data", &mut sides);
        // The server owes one update.
        sides[1].send(b"two").unwrap();
        sides[1].send(b"three").unwrap();
        sides[1].close().unwrap();
        exchange(t, "close", &mut sides);
    }
}

fn policies(t: &mut Transcript) {
    t.section("whom and what a server admits");
    let [current, previous, identity] = [0, 1, 2].map(|i| key(KEMS[i], "policy"));
    let anonymous = || ClientConfig::new(current.public_key().clone());
    let named = || anonymous().with_identity(identity.clone());
    let outdated = || ClientConfig::new(previous.public_key().clone());
    let server = || ServerConfig::new(current.clone());
    let mut run = |name: String, client, server| {
        exchange(t, name, &mut Parties::new(client, server).after(0));
    };
    for (who, client) in [("anonymous", anonymous()), ("named", named())] {
        for (policy, server) in [
            ("default", server()),
            ("required", server().with_required_client_key(|_| true)),
            (
                "required and refused",
                server().with_required_client_key(|_| false),
            ),
            (
                "optional and refused",
                server().with_optional_client_key(|_| false),
            ),
        ] {
            run(format!("{who}, {policy}"), client.clone(), server);
        }
    }
    run("outdated key".into(), outdated(), server());
    let both = server().with_additional_key(previous.clone());
    run("additional key".into(), outdated(), both);
    let [aes, chacha] = SUITES;
    let lists: [&[_]; _] = [&[aes], &[chacha], &[chacha, aes, chacha]];
    for (offer, choice) in (0..9).map(|i| (i / 3, i % 3)) {
        let client = anonymous().with_cipher_suites(lists[offer]).unwrap();
        let server = server().with_cipher_suites(lists[choice]).unwrap();
        run(format!("suites {offer} and {choice}"), client, server);
    }
    let client = anonymous().with_cipher_suites(&[]).map(|_| b"");
    t.step("a client without suites", Outcome::of(client));
    let server = server().with_cipher_suites(&[]).map(|_| b"");
    t.step("a server without suites", Outcome::of(server));
}

/// Every call, and every call after it, at each stage of the handshake.
fn calls(t: &mut Transcript, parties: &Parties) {
    for (flights, side) in (0..8).map(|i| (i / 2, i % 2)) {
        t.section(format!(
            "calls on the {} after {flights} flights",
            SIDES[side]
        ));
        for (name, call) in CALLS {
            let mut sides = parties.after(flights);
            t.step(name, watch(&mut sides[side], call));
            exchange(t, "then", &mut sides);
        }
        t.each("pair of calls", CALLS.len().pow(2), |i| {
            let side = &mut parties.after(flights)[side];
            let _ = CALLS[i / CALLS.len()].1(side);
            watch(side, CALLS[i % CALLS.len()].1)
        });
    }
}

fn wire(t: &mut Transcript, title: &str, parties: &Parties) {
    let mut sides = parties.after(0);
    let mut inputs: [Vec<u8>; 2] = Default::default();
    for turn in 0..4 {
        let (from, to) = (turn % 2, 1 - turn % 2);
        if turn >= 2 {
            for (_, call) in &CALLS[..3] {
                call(&mut sides[from]).unwrap();
            }
            sides[from].send(b"last").unwrap();
            sides[from].close().unwrap();
        }
        let bytes = take(&mut sides[from]);
        sides[to].receive(&bytes, &mut Vec::new()).unwrap();
        inputs[to].extend(bytes);
    }
    for (side, input) in inputs.iter().enumerate() {
        let attempt = |input: &[u8]| finish(parties.side(side), input);
        t.damage(
            format!("{title}: all that the {} gets", SIDES[side]),
            input,
            attempt,
        );
        let records = records(input);
        let spliced = |end: usize, extra: &[u8], resume: usize| {
            attempt(
                &[&records[..end], &[extra], &records[resume..]]
                    .concat()
                    .concat(),
            )
        };
        let count = records.len();
        t.each("dropped", count, |at| spliced(at, b"", at + 1));
        t.each("repeated", count, |at| spliced(at, records[at], at));
        for code in [0, 115] {
            let alert = [21, 3, 3, 0, 2, 2, code];
            t.each(format!("alert {code} before"), count, |at| {
                spliced(at, &alert, at)
            });
        }
    }
}

#[test]
fn kemtls_is_as_released() {
    let mut t = Transcript::default();
    keys(&mut t);
    conversations(&mut t);
    policies(&mut t);
    let (key, identity) = (key(KEMS[0], "server key"), key(KEMS[0], "client key"));
    let mutual = Parties::of(key.clone(), Some(identity), SUITES[1]);
    calls(&mut t, &mutual);
    wire(&mut t, "anonymous", &Parties::of(key, None, SUITES[0]));
    wire(&mut t, "mutual", &mutual);
    t.compare("kemtls");
}
