//! The server's side of the handshake.

use super::channel::{Channel, Stage};
use super::kem::decapsulate;
use super::messages::{self, ClientHello, ServerHello};
use super::protection::Protection;
use super::record::HANDSHAKE;
use super::schedule::Schedule;
use super::{CipherSuite, Error, Kem, PublicKey, ServerConfig};
use skye_primitives::Secret;
use skye_primitives::ml_kem::EncapsulationKey;
use skye_primitives::wipe;

/// What the server has taken from CH for its answer.
struct Offer {
    suite: CipherSuite,
    kem: Kem,
    ephemeral_key: EncapsulationKey,
}

/// The message that the server waits for, and what only that step needs.
enum Step {
    ClientHello,
    Certificate(Offer),
    /// With the key that the client claims.
    Finished(CipherSuite, Option<PublicKey>),
}

pub(super) struct Server {
    config: ServerConfig,
    /// The nonce, and the coins of `ct_e` and of `ct_C`.
    seed: Secret<96>,
    schedule: Schedule,
    step: Step,
}

impl Server {
    pub(super) fn new(config: &ServerConfig, seed: &[u8; 96]) -> Self {
        Self {
            config: config.clone(),
            seed: Secret(*seed),
            schedule: Schedule::new(),
            step: Step::ClientHello,
        }
    }

    pub(super) fn expected(&self) -> u8 {
        match self.step {
            Step::ClientHello => messages::CLIENT_HELLO,
            Step::Certificate(_) => messages::CERTIFICATE,
            Step::Finished(..) => messages::FINISHED,
        }
    }

    /// Takes a whole message of the expected type.
    pub(super) fn handle(&mut self, message: &[u8], channel: &mut Channel) -> Result<(), Error> {
        let body = &message[messages::HEADER..];
        match core::mem::replace(&mut self.step, Step::ClientHello) {
            Step::ClientHello => wipe::after_kem(|| self.on_hello(message, channel)),
            Step::Certificate(offer) => {
                let claimed_key = wipe::after_kem(|| messages::parse_certificate(body))?;
                if !(self.config.admits)(&claimed_key) {
                    return Err(Error::ClientKeyRejected);
                }
                self.schedule.add_message(message);
                wipe::after_kem(|| self.respond(&offer, Some(claimed_key), channel));
                Ok(())
            }
            Step::Finished(suite, client_key) => {
                self.schedule.check_finished("c finished", body)?;
                self.schedule.add_message(message);
                let [cats] = self.schedule.traffic_secrets(["c ap traffic"]);
                channel.read_protection = Some(Protection::new(suite, cats));
                channel.stage = Stage::Established { suite, client_key };
                Ok(())
            }
        }
    }

    fn on_hello(&mut self, message: &[u8], channel: &mut Channel) -> Result<(), Error> {
        let hello = ClientHello::parse(&message[messages::HEADER..])?;
        let (mut keys, mut suites) = (self.config.keys.iter(), self.config.suites.iter());
        let key = keys.find(|key| key.public_key().fingerprint() == hello.fingerprint);
        let key = key.ok_or(Error::UnknownServerKey)?;
        if hello.kem != key.public_key().kem() {
            return Err(Error::IllegalParameter);
        }
        if !hello.mutual && !self.config.admits_anonymous {
            return Err(Error::ClientKeyRequired);
        }
        let suite = suites.find(|suite| hello.suites.contains(&suite.code()));
        let offer = Offer {
            suite: *suite.ok_or(Error::NoCipherSuite)?,
            kem: hello.kem,
            ephemeral_key: hello.kem.unpack(hello.ephemeral_key)?,
        };
        let shared = decapsulate(key.unpacked(), hello.ciphertext)?;
        self.schedule.start(&shared);
        self.schedule.add_message(message);

        if hello.mutual {
            let [ets] = self.schedule.traffic_secrets(["early data"]);
            channel.read_protection = Some(Protection::new(CipherSuite::EARLY, ets));
            self.step = Step::Certificate(offer);
        } else {
            self.respond(&offer, None, channel);
        }
        Ok(())
    }

    /// Sends SH, EE, SKC if the client claims a key, and SF.
    fn respond(&mut self, offer: &Offer, claimed_key: Option<PublicKey>, channel: &mut Channel) {
        let (seed, _) = self.seed.0.as_chunks::<32>();
        let (schedule, suite) = (&mut self.schedule, offer.suite);
        let (ciphertext, shared) = offer.ephemeral_key.encapsulate(&seed[1]);
        let hello = ServerHello {
            nonce: &seed[0],
            suite,
            kem: offer.kem,
            ciphertext: &ciphertext,
            mutual: claimed_key.is_some(),
        }
        .encode();
        channel.outgoing.push(HANDSHAKE, &hello);
        schedule.add_message(&hello);
        schedule.advance(&shared);
        let [chts, shts] = schedule.traffic_secrets(["c hs traffic", "s hs traffic"]);
        channel.read_protection = Some(Protection::new(suite, chts));
        channel.outgoing.protection = Some(Protection::new(suite, shts));

        let mut flight = messages::NO_ENCRYPTED_EXTENSIONS.to_vec();
        let mut shared = Secret::ZERO;
        if let Some(key) = &claimed_key {
            let ciphertext;
            (ciphertext, shared) = key.unpacked().encapsulate(&seed[2]);
            flight.extend(messages::kem_ciphertext(&ciphertext));
        }
        schedule.add_message(&flight);
        schedule.advance(&shared);
        let finished = messages::finished(&schedule.finished("s finished").0);
        schedule.add_message(&finished);
        flight.extend(finished);
        channel.outgoing.push(HANDSHAKE, &flight);

        let [sats] = schedule.traffic_secrets(["s ap traffic"]);
        channel.outgoing.protection = Some(Protection::new(suite, sats));
        channel.stage = Stage::ServerMaySend;
        self.seed = Secret::ZERO;
        self.step = Step::Finished(suite, claimed_key);
    }
}
