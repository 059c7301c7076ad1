//! What the client offers, what the server chooses, and the terms on which they end.

use super::*;
use alloc::{sync::Arc, vec::Vec};

/// Listed after the suites by a client that can fall back. A server without the fallback passes over
/// it as over any unknown suite, so the client still works there while its key is current.
pub const FALLBACK_SIGNAL: [u8; 2] = [0xff, 0x51];

/// What a handshake settles. None of it holds before the peer's Finished.
#[derive(Clone)]
pub struct Terms {
    /// The records' AEAD.
    pub suite: CipherSuite,
    /// The application protocol, or no bytes.
    pub protocol: Vec<u8>,
    /// The server's key that is in use.
    pub server_key: Arc<PublicKey>,
    /// The client's key, if the mode is mutual.
    pub client_key: Option<Arc<PublicKey>>,
    /// Whether the server's key came in SCRT.
    pub fell_back: bool,
}

/// CH's list of suites.
pub fn offer(suites: &[CipherSuite], falls_back: bool) -> Vec<[u8; 2]> {
    let mut codes: Vec<[u8; 2]> = suites.iter().map(|suite| suite_code(*suite)).collect();
    if falls_back {
        codes.push(FALLBACK_SIGNAL);
    }
    codes
}

/// Whether CH's list allows the fallback.
pub fn offers_fallback(codes: &[[u8; 2]]) -> bool {
    codes.contains(&FALLBACK_SIGNAL)
}

/// The first of the server's suites that the client offers.
pub fn negotiate(own: &[CipherSuite], codes: &[[u8; 2]]) -> Option<CipherSuite> {
    let found = own
        .iter()
        .find(|suite| codes.contains(&suite_code(**suite)));
    found.copied()
}

/// The client's suite with this code.
pub fn offered(suites: &[CipherSuite], code: [u8; 2]) -> Option<CipherSuite> {
    let found = suites.iter().find(|suite| suite_code(**suite) == code);
    found.copied()
}

/// CH's list of protocols. Each name has 1 to 255 bytes.
pub fn protocol_list(names: &[Vec<u8>]) -> Vec<u8> {
    let mut list: Vec<u8> = Vec::new();
    for name in names {
        list.extend_from_slice(&vector::<1>(&[name]));
    }
    list
}

/// The inverse of [`protocol_list`].
pub fn parse_protocol_list(list: &[u8]) -> Result<Vec<Vec<u8>>, Abort> {
    let mut names: Vec<Vec<u8>> = Vec::new();
    let mut rest = list;
    // There are fewer names than bytes.
    for _ in list {
        if !rest.is_empty() {
            let name = take_vector::<1>(&mut rest)?;
            require(!name.is_empty(), Abort::Malformed)?;
            names.push(name.to_vec());
        }
    }
    Ok(names)
}

/// The first of the server's protocols that the client offers, or none if either side names none.
pub fn choose_protocol(own: &[Vec<u8>], list: Option<&[u8]>) -> Result<Vec<u8>, Abort> {
    let Some(bytes) = list else {
        return Ok(Vec::new());
    };
    let names = parse_protocol_list(bytes)?;
    if own.is_empty() || names.is_empty() {
        return Ok(Vec::new());
    }
    let found = own.iter().find(|name| names.contains(name));
    found.cloned().ok_or(Abort::NoApplicationProtocol)
}

/// The server's choice, if it is none or one that the client offered.
pub fn offered_protocol(own: &[Vec<u8>], choice: &[u8]) -> Result<Vec<u8>, Abort> {
    let name = choice.to_vec();
    require(
        name.is_empty() || own.contains(&name),
        Abort::IllegalParameter,
    )?;
    Ok(name)
}
