//! Runs the specification's handshake, and does to the channel what each of its steps says.

use super::channel::{Channel, Stage};
use super::config::ClientCheck;
use super::{ClientConfig, PublicKey, ServerConfig};
use alloc::boxed::Box;
use skye_primitives::wipe;
use skye_specs::kemtls::{self as spec, Abort, Client, ClientEvent, Server, ServerEvent};
use skye_specs::kemtls::{EARLY_SUITE, HANDSHAKE, protection};

pub(super) enum Handshake {
    Client(Box<Client>),
    Server(Box<Server>, ClientCheck),
}

impl Handshake {
    /// Sends CH, and CCRT if the client has an identity.
    pub(super) fn client(config: &ClientConfig, seed: &[u8; 128], channel: &mut Channel) -> Self {
        Self::Client(wipe::after_kem(|| {
            let (client, flight) = spec::client_start(&config.0, seed);
            channel.outgoing.push(HANDSHAKE, &flight.hello);
            if let Some((ets, certificate)) = flight.certificate {
                channel.outgoing.protection = Some(protection(EARLY_SUITE, ets));
                channel.outgoing.push(HANDSHAKE, &certificate);
                // The server does not keep this key, so an alert before SH goes in the clear.
                channel.outgoing.protection = None;
            }
            Box::new(client)
        }))
    }

    pub(super) fn server(config: &ServerConfig, seed: &[u8; 96]) -> Self {
        let server = wipe::after_aead(|| Box::new(spec::server_start(&config.spec, seed)));
        Self::Server(server, config.admits.clone())
    }

    /// The one type of message that may come next.
    pub(super) fn expected(&self) -> u8 {
        match self {
            Self::Client(client) => spec::client_expects(client),
            Self::Server(server, _) => spec::server_expects(server),
        }
    }

    /// Takes a whole message. The caller wipes an AEAD's stack, which is not enough after a KEM.
    pub(super) fn receive(&mut self, message: &[u8], channel: &mut Channel) -> Result<(), Abort> {
        let has_no_kem = matches!(self.expected(), spec::ENCRYPTED_EXTENSIONS | spec::FINISHED);
        let mut work = || match self {
            Self::Client(client) => on_client(client, message, channel),
            Self::Server(server, admits) => on_server(server, admits, message, channel),
        };
        if has_no_kem {
            work()
        } else {
            wipe::after_kem(work)
        }
    }
}

fn on_client(client: &mut Client, message: &[u8], channel: &mut Channel) -> Result<(), Abort> {
    match spec::client_receive(client, message)? {
        ClientEvent::Nothing => {}
        ClientEvent::HandshakeKeys { suite, chts, shts } => {
            channel.outgoing.protection = Some(protection(suite, chts));
            channel.read_protection = Some(protection(suite, shts));
        }
        ClientEvent::Established {
            suite,
            sats,
            cf,
            cats,
        } => {
            channel.read_protection = Some(protection(suite, sats));
            channel.outgoing.push(HANDSHAKE, &cf);
            channel.outgoing.protection = Some(protection(suite, cats));
            let client_key = None;
            channel.stage = Stage::Established { suite, client_key };
        }
    }
    Ok(())
}

fn on_server(
    server: &mut Server,
    admits: &ClientCheck,
    message: &[u8],
    channel: &mut Channel,
) -> Result<(), Abort> {
    match spec::server_receive(server, admits, message)? {
        ServerEvent::EarlyKey(ets) => channel.read_protection = Some(protection(EARLY_SUITE, ets)),
        ServerEvent::Flight {
            suite,
            sh,
            chts,
            shts,
            messages,
            sats,
        } => {
            channel.outgoing.push(HANDSHAKE, &sh);
            channel.outgoing.protection = Some(protection(suite, shts));
            channel.outgoing.push(HANDSHAKE, &messages);
            channel.outgoing.protection = Some(protection(suite, sats));
            channel.read_protection = Some(protection(suite, chts));
            channel.stage = Stage::ServerMaySend;
        }
        ServerEvent::Established {
            suite,
            client_key,
            cats,
        } => {
            channel.read_protection = Some(protection(suite, cats));
            let client_key = client_key.map(PublicKey);
            channel.stage = Stage::Established { suite, client_key };
        }
    }
    Ok(())
}
