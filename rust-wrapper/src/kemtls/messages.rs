//! The bytes of the handshake messages. Parsers take a message's body, without its header.

use super::{CipherSuite, Error, Kem, PublicKey};
use alloc::vec::Vec;

pub(super) const CLIENT_HELLO: u8 = 1;
pub(super) const SERVER_HELLO: u8 = 2;
pub(super) const ENCRYPTED_EXTENSIONS: u8 = 8;
pub(super) const CERTIFICATE: u8 = 11;
pub(super) const FINISHED: u8 = 20;
pub(super) const KEY_UPDATE: u8 = 24;
pub(super) const KEM_CIPHERTEXT: u8 = 224;

/// A message starts with its type, and the length of its body in three bytes.
pub(super) const HEADER: usize = 4;
pub(super) const MAX_BODY: usize = 4096;

pub(super) const LEGACY_VERSION: [u8; 2] = [3, 3];
/// The extension `kemtls_version` (0xff50) with version 1. It comes first in both hellos.
const VERSION_EXTENSION: [u8; 5] = [0xff, 0x50, 0, 1, 1];
const KEY_SHARE: [u8; 2] = [0, 51];
const STORED_KEY: [u8; 2] = [0xff, 0x51];

/// Appends what `write` appends, after its length in `WIDTH` bytes.
fn nested<const WIDTH: usize>(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    out.extend([0; WIDTH]);
    let start = out.len();
    write(out);
    let length = ((out.len() - start) as u32).to_be_bytes();
    out[start - WIDTH..start].copy_from_slice(&length[4 - WIDTH..]);
}

fn vector(out: &mut Vec<u8>, bytes: &[u8]) {
    nested::<2>(out, |out| out.extend_from_slice(bytes));
}

fn message(message_type: u8, write_body: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut out = Vec::with_capacity(HEADER + MAX_BODY);
    out.push(message_type);
    nested::<3>(&mut out, write_body);
    out
}

struct Parser<'a>(&'a [u8]);

impl<'a> Parser<'a> {
    fn array<const N: usize>(&mut self) -> Result<&'a [u8; N], Error> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Error::Malformed)?;
        self.0 = rest;
        Ok(array)
    }

    fn vector<const WIDTH: usize>(&mut self) -> Result<Self, Error> {
        let length = self.array::<WIDTH>()?.iter();
        let length = length.fold(0, |length, &byte| length << 8 | usize::from(byte));
        let (content, rest) = self.0.split_at_checked(length).ok_or(Error::Malformed)?;
        self.0 = rest;
        Ok(Self(content))
    }

    /// A vector that nothing may follow.
    fn last_vector<const WIDTH: usize>(mut self) -> Result<Self, Error> {
        let content = self.vector::<WIDTH>()?;
        self.end().map(|()| content)
    }

    fn fixed<const N: usize>(&mut self, value: [u8; N], otherwise: Error) -> Result<(), Error> {
        (*self.array()? == value).then_some(()).ok_or(otherwise)
    }

    fn flag(&mut self) -> Result<bool, Error> {
        match self.array()? {
            [0] => Ok(false),
            [1] => Ok(true),
            _ => Err(Error::IllegalParameter),
        }
    }

    fn end(self) -> Result<(), Error> {
        self.0.is_empty().then_some(()).ok_or(Error::Malformed)
    }

    /// The data of a hello's `key_share` and `stored_key`, which follow its version.
    fn hello_extensions(self) -> Result<(Self, Self), Error> {
        let mut extensions = self.last_vector::<2>()?;
        extensions.fixed(VERSION_EXTENSION, Error::UnsupportedVersion)?;
        extensions.fixed(KEY_SHARE, Error::IllegalParameter)?;
        let key_share = extensions.vector::<2>()?;
        extensions.fixed(STORED_KEY, Error::IllegalParameter)?;
        Ok((key_share, extensions.last_vector::<2>()?))
    }
}

fn hello_extensions(
    out: &mut Vec<u8>,
    key_share: impl FnOnce(&mut Vec<u8>),
    stored_key: impl FnOnce(&mut Vec<u8>),
) {
    nested::<2>(out, |out| {
        out.extend(VERSION_EXTENSION);
        out.extend(KEY_SHARE);
        nested::<2>(out, key_share);
        out.extend(STORED_KEY);
        nested::<2>(out, stored_key);
    });
}

pub(super) struct ClientHello<'a> {
    pub(super) nonce: &'a [u8; 32],
    pub(super) suites: &'a [[u8; 2]],
    pub(super) kem: Kem,
    pub(super) ephemeral_key: &'a [u8],
    pub(super) mutual: bool,
    pub(super) fingerprint: &'a [u8; 32],
    pub(super) ciphertext: &'a [u8],
}

impl<'a> ClientHello<'a> {
    pub(super) fn encode(&self) -> Vec<u8> {
        message(CLIENT_HELLO, |out| {
            out.extend(LEGACY_VERSION);
            out.extend(self.nonce);
            out.push(0); // No session id.
            vector(out, self.suites.as_flattened());
            out.extend([1, 0]); // No compression.
            let share = |out: &mut Vec<u8>| {
                out.extend(self.kem.code());
                vector(out, self.ephemeral_key);
            };
            let stored_key = |out: &mut Vec<u8>| {
                out.push(self.mutual.into());
                out.extend(self.fingerprint);
                vector(out, self.ciphertext);
            };
            hello_extensions(out, |out| nested::<2>(out, share), stored_key);
        })
    }

    pub(super) fn parse(body: &'a [u8]) -> Result<Self, Error> {
        let mut body = Parser(body);
        body.fixed(LEGACY_VERSION, Error::UnsupportedVersion)?;
        let nonce = body.array()?;
        body.fixed([0], Error::IllegalParameter)?;
        let (suites, odd_byte) = body.vector::<2>()?.0.as_chunks();
        Parser(odd_byte).end()?;
        body.fixed([1, 0], Error::IllegalParameter)?;
        let (shares, mut stored_key) = body.hello_extensions()?;
        let mut share = shares.last_vector::<2>()?;
        Ok(Self {
            nonce,
            suites,
            kem: Kem::from_code(*share.array()?)?,
            ephemeral_key: share.last_vector::<2>()?.0,
            mutual: stored_key.flag()?,
            fingerprint: stored_key.array()?,
            ciphertext: stored_key.last_vector::<2>()?.0,
        })
    }
}

pub(super) struct ServerHello<'a> {
    pub(super) nonce: &'a [u8; 32],
    pub(super) suite: CipherSuite,
    pub(super) kem: Kem,
    pub(super) ciphertext: &'a [u8],
    pub(super) mutual: bool,
}

impl<'a> ServerHello<'a> {
    pub(super) fn encode(&self) -> Vec<u8> {
        message(SERVER_HELLO, |out| {
            out.extend(LEGACY_VERSION);
            out.extend(self.nonce);
            out.push(0); // No session id.
            out.extend(self.suite.code());
            out.push(0); // No compression.
            let share = |out: &mut Vec<u8>| {
                out.extend(self.kem.code());
                vector(out, self.ciphertext);
            };
            hello_extensions(out, share, |out| out.push(self.mutual.into()));
        })
    }

    pub(super) fn parse(body: &'a [u8], offered: &[CipherSuite]) -> Result<Self, Error> {
        let mut body = Parser(body);
        body.fixed(LEGACY_VERSION, Error::UnsupportedVersion)?;
        let nonce = body.array()?;
        body.fixed([0], Error::IllegalParameter)?;
        let code = *body.array()?;
        let suite = offered.iter().find(|suite| suite.code() == code);
        body.fixed([0], Error::IllegalParameter)?;
        let (mut share, mut stored_key) = body.hello_extensions()?;
        let hello = Self {
            nonce,
            suite: *suite.ok_or(Error::IllegalParameter)?,
            kem: Kem::from_code(*share.array()?)?,
            ciphertext: share.last_vector::<2>()?.0,
            mutual: stored_key.flag()?,
        };
        stored_key.end().map(|()| hello)
    }
}

pub(super) fn certificate(key: &PublicKey) -> Vec<u8> {
    message(CERTIFICATE, |out| {
        out.push(0); // No request context.
        nested::<3>(out, |out| {
            nested::<3>(out, |out| {
                out.extend(key.kem().code());
                out.extend_from_slice(key.raw());
            });
            vector(out, &[]); // No extensions.
        });
    })
}

pub(super) fn parse_certificate(body: &[u8]) -> Result<PublicKey, Error> {
    let mut body = Parser(body);
    body.fixed([0], Error::IllegalParameter)?;
    let mut entry = body.last_vector::<3>()?;
    let mut key = entry.vector::<3>()?;
    parse_no_extensions(entry.0)?;
    PublicKey::from_raw(Kem::from_code(*key.array()?)?, key.0)
}

pub(super) const NO_ENCRYPTED_EXTENSIONS: [u8; 6] = [ENCRYPTED_EXTENSIONS, 0, 0, 2, 0, 0];

pub(super) fn parse_no_extensions(bytes: &[u8]) -> Result<(), Error> {
    let extensions = Parser(bytes).last_vector::<2>()?;
    extensions.end().map_err(|_| Error::IllegalParameter)
}

pub(super) fn kem_ciphertext(ciphertext: &[u8]) -> Vec<u8> {
    message(KEM_CIPHERTEXT, |out| vector(out, ciphertext))
}

pub(super) fn parse_kem_ciphertext(body: &[u8]) -> Result<&[u8], Error> {
    Ok(Parser(body).last_vector::<2>()?.0)
}

pub(super) fn finished(mac: &[u8; 32]) -> Vec<u8> {
    message(FINISHED, |out| out.extend(mac))
}

pub(super) fn key_update(ask_peer: bool) -> [u8; 5] {
    [KEY_UPDATE, 0, 0, 1, ask_peer.into()]
}

/// Whether the peer asks for an update in return.
pub(super) fn parse_key_update(body: &[u8]) -> Result<bool, Error> {
    let mut body = Parser(body);
    let asked = body.flag()?;
    body.end().map(|()| asked)
}
