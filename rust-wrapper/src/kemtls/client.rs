//! The client's side of the handshake.

use super::channel::{Channel, Stage};
use super::kem::decapsulate;
use super::messages::{self, ClientHello, ServerHello};
use super::protection::Protection;
use super::record::HANDSHAKE;
use super::schedule::Schedule;
use super::{CipherSuite, ClientConfig, Error, PrivateKey};
use alloc::vec::Vec;
use skye_primitives::Secret;
use skye_primitives::ml_kem::DecapsulationKey;
use skye_primitives::wipe;

/// The message that the client waits for, and what only that step needs.
enum Step {
    ServerHello(DecapsulationKey),
    EncryptedExtensions(CipherSuite),
    KemCiphertext(CipherSuite, PrivateKey),
    Finished(CipherSuite),
}

pub(super) struct Client {
    config: ClientConfig,
    schedule: Schedule,
    step: Step,
}

impl Client {
    /// Sends CH, and CCRT if the client has an identity.
    pub(super) fn start(config: &ClientConfig, seed: &[u8; 128], channel: &mut Channel) -> Self {
        let (parts, _) = seed.as_chunks::<32>();
        let ephemeral_seed = seed[32..96].try_into().expect("64 bytes");
        let server_key = &config.server_key;
        let ephemeral = server_key.kem().generate(ephemeral_seed);
        let (ciphertext, shared) = server_key.unpacked().encapsulate(&parts[3]);
        let suites: Vec<_> = config.suites.iter().map(|suite| suite.code()).collect();
        let hello = ClientHello {
            nonce: &parts[0],
            suites: &suites,
            kem: server_key.kem(),
            ephemeral_key: &ephemeral.public_bytes(),
            mutual: config.identity.is_some(),
            fingerprint: server_key.fingerprint(),
            ciphertext: &ciphertext,
        }
        .encode();

        let mut schedule = Schedule::new();
        schedule.start(&shared);
        schedule.add_message(&hello);
        channel.outgoing.push(HANDSHAKE, &hello);

        if let Some(identity) = &config.identity {
            let [ets] = schedule.traffic_secrets(["early data"]);
            let certificate = messages::certificate(identity.public_key());
            schedule.add_message(&certificate);
            channel.outgoing.protection = Some(Protection::new(CipherSuite::EARLY, ets));
            channel.outgoing.push(HANDSHAKE, &certificate);
            // The server does not keep this key, so an alert before SH goes in the clear.
            channel.outgoing.protection = None;
        }
        Self {
            config: config.clone(),
            schedule,
            step: Step::ServerHello(ephemeral),
        }
    }

    pub(super) fn expected(&self) -> u8 {
        match self.step {
            Step::ServerHello(_) => messages::SERVER_HELLO,
            Step::EncryptedExtensions(_) => messages::ENCRYPTED_EXTENSIONS,
            Step::KemCiphertext(..) => messages::KEM_CIPHERTEXT,
            Step::Finished(_) => messages::FINISHED,
        }
    }

    /// Takes a whole message of the expected type.
    pub(super) fn handle(&mut self, message: &[u8], channel: &mut Channel) -> Result<(), Error> {
        let body = &message[messages::HEADER..];
        let Self {
            config, schedule, ..
        } = self;
        self.step = match &self.step {
            Step::ServerHello(ephemeral) => wipe::after_kem(|| {
                let hello = ServerHello::parse(body, &config.suites)?;
                if hello.kem != config.server_key.kem() || hello.mutual != config.identity.is_some()
                {
                    return Err(Error::IllegalParameter);
                }
                schedule.add_message(message);
                schedule.advance(&decapsulate(ephemeral, hello.ciphertext)?);
                let [chts, shts] = schedule.traffic_secrets(["c hs traffic", "s hs traffic"]);
                channel.outgoing.protection = Some(Protection::new(hello.suite, chts));
                channel.read_protection = Some(Protection::new(hello.suite, shts));
                Ok(Step::EncryptedExtensions(hello.suite))
            })?,
            &Step::EncryptedExtensions(suite) => {
                messages::parse_no_extensions(body)?;
                schedule.add_message(message);
                if let Some(identity) = &config.identity {
                    Step::KemCiphertext(suite, identity.clone())
                } else {
                    schedule.advance(&Secret::ZERO);
                    Step::Finished(suite)
                }
            }
            Step::KemCiphertext(suite, identity) => wipe::after_kem(|| {
                let ciphertext = messages::parse_kem_ciphertext(body)?;
                schedule.add_message(message);
                schedule.advance(&decapsulate(identity.unpacked(), ciphertext)?);
                Ok(Step::Finished(*suite))
            })?,
            &Step::Finished(suite) => return self.finish(suite, message, channel),
        };
        Ok(())
    }

    /// Checks SF, and sends CF.
    fn finish(
        &mut self,
        suite: CipherSuite,
        message: &[u8],
        channel: &mut Channel,
    ) -> Result<(), Error> {
        let schedule = &mut self.schedule;
        schedule.check_finished("s finished", &message[messages::HEADER..])?;
        schedule.add_message(message);
        let [sats] = schedule.traffic_secrets(["s ap traffic"]);
        channel.read_protection = Some(Protection::new(suite, sats));

        let finished = messages::finished(&schedule.finished("c finished").0);
        schedule.add_message(&finished);
        channel.outgoing.push(HANDSHAKE, &finished);
        let [cats] = schedule.traffic_secrets(["c ap traffic"]);
        channel.outgoing.protection = Some(Protection::new(suite, cats));
        channel.stage = Stage::Established {
            suite,
            client_key: None,
        };
        Ok(())
    }
}
