//! The two hellos.

use super::*;
use alloc::vec::Vec;
use skye_primitives::bytes::concat;

/// TLS 1.2's number, which TLS 1.3 keeps on the wire.
pub const LEGACY_VERSION: [u8; 2] = [3, 3];
/// The start of the extension `kemtls_version` (0xff50), which comes first in both hellos.
const VERSION: [u8; 4] = [0xff, 0x50, 0, 1];
const KEY_SHARE: [u8; 2] = [0, 51];
const STORED_KEY: [u8; 2] = [0xff, 0x51];
const PROTOCOLS: [u8; 2] = [0, 16];

/// A hello's version and nonce, and its empty session id.
fn take_nonce<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8; 32], Abort> {
    take_fixed::<2>(rest, LEGACY_VERSION, Abort::UnsupportedVersion)?;
    let nonce = take::<32>(rest)?;
    take_fixed::<1>(rest, [0], Abort::IllegalParameter)?;
    Ok(nonce)
}

/// ALPN's extension (RFC 7301), around a list of names.
pub fn protocols_extension(names: &[u8]) -> Vec<u8> {
    concat(&[&PROTOCOLS, &vector::<2>(&[&vector::<2>(&[names])])])
}

/// The inverse of [`protocols_extension`].
pub fn parse_protocols_extension(bytes: &[u8]) -> Result<&[u8], Abort> {
    let mut rest = bytes;
    take_fixed::<2>(&mut rest, PROTOCOLS, Abort::IllegalParameter)?;
    parse_vector::<2>(parse_vector::<2>(rest)?)
}

/// The contents of a hello's extensions. Version 2 is version 1 with a list of protocols.
struct Extensions<'a> {
    key_share: &'a [u8],
    stored_key: &'a [u8],
    protocols: Option<&'a [u8]>,
}

fn extensions(key_share: &[&[u8]], stored_key: &[&[u8]], protocols: Option<&[u8]>) -> Vec<u8> {
    let (first, second) = (vector::<2>(key_share), vector::<2>(stored_key));
    let both = concat(&[&KEY_SHARE, &first, &STORED_KEY, &second]);
    match protocols {
        None => vector::<2>(&[&VERSION, &[1], &both]),
        Some(names) => vector::<2>(&[&VERSION, &[2], &both, &protocols_extension(names)]),
    }
}

fn parse_extensions(bytes: &[u8], latest: u8) -> Result<Extensions<'_>, Abort> {
    let mut rest = parse_vector::<2>(bytes)?;
    take_fixed::<4>(&mut rest, VERSION, Abort::UnsupportedVersion)?;
    let version = take::<1>(&mut rest)?[0];
    require(1 <= version && version <= latest, Abort::UnsupportedVersion)?;
    take_fixed::<2>(&mut rest, KEY_SHARE, Abort::IllegalParameter)?;
    let key_share = take_vector::<2>(&mut rest)?;
    take_fixed::<2>(&mut rest, STORED_KEY, Abort::IllegalParameter)?;
    let stored_key = take_vector::<2>(&mut rest)?;
    let protocols = if version == 1 {
        require(rest.is_empty(), Abort::Malformed)?;
        None
    } else {
        Some(parse_protocols_extension(rest)?)
    };
    Ok(Extensions {
        key_share,
        stored_key,
        protocols,
    })
}

/// CH.
#[derive(Clone, Copy)]
pub struct ClientHello<'a> {
    /// Random.
    pub nonce: &'a [u8; 32],
    /// The offered suites' code points, and [`FALLBACK_SIGNAL`] if the client can fall back.
    pub suites: &'a [[u8; 2]],
    /// The KEM of `pk_e`, and in version 1 of `pk_S` too.
    pub kem: Kem,
    /// The ephemeral key.
    pub pk_e: &'a [u8],
    /// Whether CCRT follows.
    pub mutual: bool,
    /// `H(pk_S)`.
    pub fingerprint: &'a [u8; 32],
    /// The ciphertext for `pk_S`.
    pub ct_s: &'a [u8],
    /// In version 2, the offered application protocols, each after its length. There may be none.
    pub protocols: Option<&'a [u8]>,
}

/// CH's wire form. It offers no compression, and one key share.
pub fn client_hello(hello: &ClientHello) -> Vec<u8> {
    let suites = vector::<2>(&[hello.suites.as_flattened()]);
    let shares = vector::<2>(&[&kem_code(hello.kem), &vector::<2>(&[hello.pk_e])]);
    let (mutual, ct_s) = (u8::from(hello.mutual), vector::<2>(&[hello.ct_s]));
    let last = extensions(
        &[&shares],
        &[&[mutual], hello.fingerprint, &ct_s],
        hello.protocols,
    );
    message(
        CLIENT_HELLO,
        &[&LEGACY_VERSION, hello.nonce, &[0], &suites, &[1, 0], &last],
    )
}

/// The inverse of [`client_hello`].
pub fn parse_client_hello(bytes: &[u8]) -> Result<ClientHello<'_>, Abort> {
    let mut rest = body_of(CLIENT_HELLO, bytes)?;
    let nonce = take_nonce(&mut rest)?;
    let (suites, odd_byte) = take_vector::<2>(&mut rest)?.as_chunks::<2>();
    require(odd_byte.is_empty(), Abort::Malformed)?;
    take_fixed::<2>(&mut rest, [1, 0], Abort::IllegalParameter)?;
    let last = parse_extensions(rest, 2)?;
    let mut share = parse_vector::<2>(last.key_share)?;
    let mut stored_key = last.stored_key;
    Ok(ClientHello {
        nonce,
        suites,
        kem: parse_kem(take::<2>(&mut share)?)?,
        pk_e: parse_vector::<2>(share)?,
        mutual: take_flag(&mut stored_key)?,
        fingerprint: take::<32>(&mut stored_key)?,
        ct_s: parse_vector::<2>(stored_key)?,
        protocols: last.protocols,
    })
}

/// How the server goes on from CH.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// With the key that CH names, and an anonymous client.
    ServerOnly,
    /// With that key, and the client's.
    Mutual,
    /// It does not hold that key, and sends its own.
    Fallback,
}

/// The mode of a handshake that does not fall back.
pub fn direct_mode(mutual: bool) -> Mode {
    if mutual {
        Mode::Mutual
    } else {
        Mode::ServerOnly
    }
}

fn mode_code(mode: Mode) -> u8 {
    match mode {
        Mode::ServerOnly => 0,
        Mode::Mutual => 1,
        Mode::Fallback => 2,
    }
}

fn parse_mode(bytes: &[u8]) -> Result<Mode, Abort> {
    let mut rest = bytes;
    let code = take::<1>(&mut rest)?[0];
    let modes = [Mode::ServerOnly, Mode::Mutual, Mode::Fallback];
    let found = modes.iter().find(|mode| mode_code(**mode) == code);
    let mode = found.copied().ok_or(Abort::IllegalParameter)?;
    require(rest.is_empty(), Abort::Malformed)?;
    Ok(mode)
}

/// SH. It has one version.
#[derive(Clone, Copy)]
pub struct ServerHello<'a> {
    /// Random.
    pub nonce: &'a [u8; 32],
    /// The chosen suite's code point.
    pub suite: [u8; 2],
    /// CH's KEM.
    pub kem: Kem,
    /// The ciphertext for `pk_e`.
    pub ct_e: &'a [u8],
    /// CH's mode, or the fallback.
    pub mode: Mode,
}

/// SH's wire form. It chooses no compression.
pub fn server_hello(hello: &ServerHello) -> Vec<u8> {
    let (mode, ct_e) = (mode_code(hello.mode), vector::<2>(&[hello.ct_e]));
    let last = extensions(&[&kem_code(hello.kem), &ct_e], &[&[mode]], None);
    message(
        SERVER_HELLO,
        &[
            &LEGACY_VERSION,
            hello.nonce,
            &[0],
            &hello.suite,
            &[0],
            &last,
        ],
    )
}

/// The inverse of [`server_hello`].
pub fn parse_server_hello(bytes: &[u8]) -> Result<ServerHello<'_>, Abort> {
    let mut rest = body_of(SERVER_HELLO, bytes)?;
    let nonce = take_nonce(&mut rest)?;
    let suite = *take::<2>(&mut rest)?;
    take_fixed::<1>(&mut rest, [0], Abort::IllegalParameter)?;
    let last = parse_extensions(rest, 1)?;
    let mut share = last.key_share;
    Ok(ServerHello {
        nonce,
        suite,
        kem: parse_kem(take::<2>(&mut share)?)?,
        ct_e: parse_vector::<2>(share)?,
        mode: parse_mode(last.stored_key)?,
    })
}
