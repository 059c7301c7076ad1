//! How each side starts a session from the handshake.

use super::*;
use crate::expansion::FExp;
use crate::mudh::{self, Bundle, FirstMessage, KeyPair, Protocol, Responder};
use alloc::vec::Vec;
use skye_primitives::Secret;
use skye_primitives::hash::sha256;

/// What an application settles before a session starts.
pub struct Terms<'a> {
    /// What both sides must agree on.
    pub info: &'a [u8],
    /// This side's limits.
    pub limits: Limits,
}

/// The name of the session that this encoded first message starts.
pub fn session_id(handshake: &[u8]) -> [u8; 32] {
    sha256(&[handshake])
}

/// The handshake's `info`, which binds version 2 to its key and its confirmation tag.
pub fn bound_info(version: Version, info: &[u8]) -> Vec<u8> {
    if version == Version::Two {
        return mudh::statement(b"skye-crypto session v2", info);
    }
    info.to_vec()
}

/// A peer that began in version 1 may not have kept the handshake's key, so then neither side does.
fn exporter_of(version: Version, key: &[u8; 32]) -> Option<Secret<32>> {
    if version == Version::Two {
        return Some(exporter_secret(key));
    }
    None
}

/// Starts a session with the owner of `bundle`.
pub fn initiate(
    identity: &KeyPair,
    bundle: &Bundle,
    protocol: Protocol,
    version: Version,
    terms: &Terms,
    seed: &[u8; 32],
) -> Result<Ratchet, Error> {
    let info = bound_info(version, terms.info);
    let (key, first) =
        mudh::initiate(identity, bundle, protocol, &info, seed).map_err(from_handshake)?;
    let handshake = mudh::encode_first_message(&first);
    Ok(Ratchet {
        id: session_id(&handshake),
        peer: bundle.identity,
        version,
        exporter: exporter_of(version, &key.0),
        root: Secret(key.0),
        theirs: bundle.signed.bytes,
        previous: 0,
        sending: None,
        receiving: Receiving::Unanswered(handshake),
        skipped: nothing_skipped(terms.limits),
    })
}

/// The session that a header would start, once its turn has proved to be the initiator's.
pub fn answer(
    responder: &Responder,
    header: &Header,
    terms: &Terms,
) -> Result<(Ratchet, FirstMessage), Error> {
    let handshake = header.handshake.ok_or(Error::NoHandshake)?;
    let first = mudh::parse_first_message(handshake).map_err(from_handshake)?;
    let info = bound_info(header.version, terms.info);
    let (key, spk_b) = mudh::confirm(responder, &first, &info).map_err(from_handshake)?;
    let (root, chain) = root_step(&key.0, &spk_b.secret.0, header.key)?;
    let mut skipped = nothing_skipped(terms.limits);
    note_turn(&mut skipped, header.key);
    let ratchet = Ratchet {
        id: session_id(handshake),
        peer: first.identity,
        version: header.version,
        exporter: exporter_of(header.version, &key.0),
        root,
        theirs: *header.key,
        previous: 0,
        sending: None,
        receiving: Receiving::Chain(chain),
        skipped,
    };
    Ok((ratchet, first))
}

/// Starts a session from any message of an initiator's first turn, and opens it.
pub fn accept<F: FExp>(
    responder: &mut Responder,
    message: &Message,
    ad: &[u8],
    terms: &Terms,
) -> Result<(Ratchet, Vec<u8>), Error> {
    message.header.handshake.ok_or(Error::NoHandshake)?;
    check_gap(&terms.limits, 0, message.header.index)?;
    let (mut ratchet, first) = answer(responder, &message.header, terms)?;
    let plaintext = decrypt::<F>(&mut ratchet, message, ad)?;
    mudh::use_up(responder, &first);
    Ok((ratchet, plaintext))
}

/// [`accept`], but a message that is out of reach starts the session on its voucher, with no text.
pub fn welcome<F: FExp>(
    responder: &mut Responder,
    message: &Message,
    ad: &[u8],
    terms: &Terms,
) -> Result<(Ratchet, Option<Vec<u8>>), Error> {
    let header = &message.header;
    if header.index <= terms.limits.gap || header.version == Version::One {
        let (ratchet, plaintext) = accept::<F>(responder, message, ad, terms)?;
        return Ok((ratchet, Some(plaintext)));
    }
    let (vouched, first) = answer(responder, header, terms)?;
    if !is_vouched(&vouched.root.0, header) {
        return Err(Error::Decryption);
    }
    mudh::use_up(responder, &first);
    Ok((vouched, None))
}
