//! An honest run of the specification's handshake with any options, in either flow.
//!
//! Other packages take this file in by `#[path]`, beside `kemtls.rs` as `script`.

#![allow(dead_code, reason = "no program uses all of it")]

use super::script::{Anyone, Epoch, Sealer, split_messages};
use skye_specs::kemtls::*;
use skye_specs::primitives::bytes::Part;
use skye_specs::primitives::{Secret, hkdf};

/// All that one side sends.
struct Sender {
    /// A new one starts with each flight and each key.
    epochs: Vec<Epoch>,
    /// Under the current key.
    sealer: Sealer,
    flight: Vec<u8>,
    unread: Vec<Vec<u8>>,
    ems: Option<[u8; 32]>,
}

impl Sender {
    fn new() -> Self {
        Self {
            epochs: Vec::new(),
            sealer: Sealer::CLEAR,
            flight: Vec::new(),
            unread: Vec::new(),
            ems: None,
        }
    }

    fn under(&mut self, suite: CipherSuite, secret: &Secret<32>) -> &mut Self {
        self.sealer = Sealer::new(suite, secret.0);
        self
    }

    fn send(&mut self, messages: &[u8]) -> &mut Self {
        self.epochs.push((self.sealer, split_messages(messages)));
        self.flight.extend(self.sealer.record(HANDSHAKE, messages));
        self.unread.extend(split_messages(messages));
        self
    }

    fn finish(&mut self, ems: &Secret<32>) {
        self.ems = Some(ems.0);
    }

    fn as_client(&mut self, event: ClientEvent) {
        match event {
            ClientEvent::Nothing => {}
            ClientEvent::HandshakeKeys { suite, chts, .. } => _ = self.under(suite, &chts),
            ClientEvent::Established {
                terms,
                cf,
                cats,
                ems,
                ..
            } => self.send(&cf).under(terms.suite, &cats).finish(&ems),
            ClientEvent::FallbackKeys {
                suite,
                ckc,
                cahts,
                next,
                cats,
                ..
            } => {
                self.send(&ckc).under(suite, &cahts).send(&next);
                if let Some(cats) = cats {
                    self.under(suite, &cats);
                }
            }
            ClientEvent::FallbackFinished { suite, cf, cats } => {
                _ = self.send(&cf).under(suite, &cats)
            }
            ClientEvent::FallbackEstablished { ems, .. } => self.finish(&ems),
        }
    }

    fn as_server(&mut self, event: ServerEvent) {
        match event {
            ServerEvent::EarlyKey(_) => {}
            ServerEvent::Flight {
                suite,
                sh,
                shts,
                messages,
                sats,
                ..
            } => {
                self.send(&sh)
                    .under(suite, &shts)
                    .send(&messages)
                    .under(suite, &sats);
            }
            ServerEvent::Established { ems, .. } => self.finish(&ems),
            ServerEvent::FallbackFlight {
                suite,
                sh,
                shts,
                messages,
                ..
            } => {
                self.send(&sh).under(suite, &shts).send(&messages);
            }
            ServerEvent::FallbackKeys { suite, sahts, .. } => _ = self.under(suite, &sahts),
            ServerEvent::FallbackChallenge(skc) => _ = self.send(&skc),
            ServerEvent::FallbackEstablished {
                terms,
                sf,
                sats,
                ems,
                ..
            } => self.send(&sf).under(terms.suite, &sats).finish(&ems),
        }
    }
}

/// A completed handshake.
pub struct Dialogue {
    /// What the server receives, and what the client receives.
    pub epochs: [Vec<Epoch>; 2],
    /// In turn, the client's first.
    pub flights: Vec<Vec<u8>>,
    /// What the client sends data with, and the server.
    pub sealers: [Sealer; 2],
    pub ems: [u8; 32],
}

impl Dialogue {
    /// The seeds are those that the crate takes.
    pub fn new(
        (client_config, client_seed): (&ClientConfig, &[u8; 128]),
        (server_config, server_seed): (&ServerConfig, &[u8; 96]),
    ) -> Self {
        let longer = hkdf::derive::<160>(b"", &[client_seed], &[b"kemtls fallback"]).0;
        let seed = if client_config.falls_back {
            longer.part::<0, 128>()
        } else {
            client_seed
        };
        let (mut client, first) = client_start(client_config, seed, longer.part::<128, 32>());
        let mut server = server_start(server_config, server_seed);
        let (mut up, mut down, mut flights) = (Sender::new(), Sender::new(), Vec::new());
        up.send(&first.hello);
        if let Some((ets, ccrt)) = first.certificate {
            up.under(EARLY_SUITE, &ets).send(&ccrt);
        }
        while !up.unread.is_empty() {
            for message in up.unread.drain(..) {
                let event = server_receive(&mut server, &Anyone, &message).unwrap();
                let discards_rest = matches!(event, ServerEvent::FallbackFlight { .. });
                down.as_server(event);
                if discards_rest {
                    break;
                }
            }
            flights.extend([&mut up.flight, &mut down.flight].map(std::mem::take));
            for message in down.unread.drain(..) {
                up.as_client(client_receive(&mut client, &Anyone, &message).unwrap());
            }
        }
        flights.retain(|flight| !flight.is_empty());
        assert_eq!(up.ems, down.ems);
        Self {
            sealers: [up.sealer, down.sealer],
            ems: up.ems.unwrap(),
            epochs: [up.epochs, down.epochs],
            flights,
        }
    }
}
