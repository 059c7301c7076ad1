//! KEMTLS-PDK through the public API, with the operating system's randomness.

use super::side::{Side, handshake};
use anyhow::{Context, Result, bail};
use getrandom::SysRng;
use skye_crypto::kemtls::{ClientConfig, Connection, Kem, PrivateKey, ServerConfig};
use skye_specs::kemtls::{HANDSHAKE, parse_client_hello, parse_server_hello, take_vector};

impl Side for Connection {
    fn take_outgoing(&mut self, wire: &mut Vec<u8>) {
        wire.extend_from_slice(self.outgoing());
        self.consume_outgoing(self.outgoing().len());
    }

    fn receive(&mut self, wire: &[u8], data: &mut Vec<u8>) -> Result<()> {
        Ok(Connection::receive(self, wire, data)?)
    }

    fn send(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.send_early(data)?)
    }

    fn is_handshaking(&self) -> bool {
        Connection::is_handshaking(self)
    }
}

pub fn connector(
    kem: Kem,
    mutual: bool,
    is_outdated: bool,
) -> Result<impl Fn() -> Result<[Connection; 2]>> {
    let key = PrivateKey::generate(kem, &mut SysRng)?;
    let mut client = ClientConfig::new(key.public_key().clone());
    if is_outdated {
        let retired = PrivateKey::generate(kem, &mut SysRng)?.public_key().clone();
        client = ClientConfig::new(retired).with_pinned_fallback([*key.public_key().fingerprint()]);
    }
    let mut server = ServerConfig::new(key).with_fallback();
    if mutual {
        let identity = PrivateKey::generate(kem, &mut SysRng)?;
        let known = identity.public_key().clone();
        client = client.with_identity(identity);
        server = server.with_required_client_key(move |key| *key == known);
    }
    Ok(move || {
        let client = Connection::client(&client, &mut SysRng)?;
        Ok([client, Connection::server(&server, &mut SysRng)?])
    })
}

/// The bytes of `pk_e`, `ct_S` and `ct_e` in a real handshake, as the specification parses it.
pub fn kem_bytes(mut sides: [Connection; 2]) -> Result<usize> {
    let mut first_records = Vec::new();
    handshake(&mut sides, &mut Vec::new(), |flight| {
        if let [HANDSHAKE, _, _, rest @ ..] = flight {
            first_records.extend(take_vector::<2>(&mut &*rest).map(<[u8]>::to_vec));
        }
    })?;
    let [ch, sh] = &first_records[..] else {
        bail!("two flights should start with a hello");
    };
    let hello = parse_client_hello(ch).ok().context("a bad CH")?;
    let ct_e = parse_server_hello(sh).ok().context("a bad SH")?.ct_e;
    Ok(hello.pk_e.len() + hello.ct_s.len() + ct_e.len())
}
