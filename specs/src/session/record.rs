//! All the sessions with one peer: which one a message is for, and which one to send on.
//!
//! A new session becomes the current one. After that we follow the peer to whichever session it
//! speaks on. If both did so at once, messages that cross would swap their sessions for ever. So one
//! of the two is *patient*: it follows only if the peer stays away after it has spoken itself.

use super::*;
use crate::expansion::FExp;
use crate::mudh::{self, PublicKey, Responder};
use alloc::{boxed::Box, vec::Vec};
use skye_primitives::bytes::Part;

/// How many sessions a record keeps. Beyond that, it wipes the oldest that is not current.
pub const MAX_SESSIONS: usize = 5;

/// How many handshakes a record remembers before it forgets those that can no longer be replayed.
pub const MAX_HANDSHAKES: usize = 1_000;

/// A handshake that has been accepted.
pub struct Seen {
    /// Its session's name.
    pub id: [u8; 32],
    /// A prekey that a replay would need, if one is known.
    pub prekey: Option<[u8; 32]>,
}

/// How long the peer has been speaking on another session than the current one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    /// It has not.
    Present,
    /// Since our last message.
    Noticed,
    /// Since before our last message.
    Lasting,
}

/// What is known of one peer.
pub struct Record {
    /// The identity that it must have.
    pub peer: PublicKey,
    /// The sessions with it, the oldest first.
    #[allow(clippy::vec_box, reason = "a session that moved would leave its keys")]
    pub sessions: Vec<Box<Ratchet>>,
    /// The name of the session to send on.
    pub current: [u8; 32],
    /// Whether the peer is on that one too.
    pub absence: Absence,
    /// The handshakes that it has made with us.
    pub seen: Vec<Seen>,
}

/// A record with no session.
pub fn new_record(peer: PublicKey) -> Record {
    Record {
        peer,
        sessions: Vec::new(),
        current: [0; 32],
        absence: Absence::Present,
        seen: Vec::new(),
    }
}

/// Takes `peer` for the peer's identity, and wipes any session with another.
pub fn trust(record: &mut Record, peer: PublicKey) {
    if peer.bytes != record.peer.bytes {
        record.peer = peer;
        forget_sessions(record);
    }
}

/// Wipes every session. Their handshakes are still remembered.
pub fn forget_sessions(record: &mut Record) {
    record.sessions = Vec::new();
}

/// Where the session of this name is.
pub fn find_session(record: &Record, id: &[u8; 32]) -> Option<usize> {
    record.sessions.iter().rposition(|held| held.id == *id)
}

fn check_unseen(record: &Record, id: &[u8; 32]) -> Result<(), Error> {
    let seen = record.seen.iter().rposition(|entry| entry.id == *id);
    if seen.is_some() || find_session(record, id).is_some() {
        return Err(Error::Replayed);
    }
    Ok(())
}

fn is_unanswered(ratchet: &Ratchet) -> bool {
    match &ratchet.receiving {
        Receiving::Unanswered(_) => true,
        Receiving::Chain(_) => false,
    }
}

/// Makes a session that was started elsewhere the current one.
pub fn add_session(record: &mut Record, ratchet: Box<Ratchet>) -> Result<(), Error> {
    if ratchet.peer.bytes != record.peer.bytes {
        return Err(Error::IdentityChanged);
    }
    let id = ratchet.id;
    check_unseen(record, &id)?;
    if !is_unanswered(&ratchet) {
        record.seen.push(Seen { id, prekey: None });
    }
    install(record, ratchet);
    Ok(())
}

/// The session that a new one would push out.
fn evicted(record: &Record) -> Option<usize> {
    if record.sessions.len() < MAX_SESSIONS {
        return None;
    }
    if record.sessions[0].id == record.current {
        return Some(1);
    }
    Some(0)
}

/// Gives the number of skipped keys that are lost to make room.
fn install(record: &mut Record, ratchet: Box<Ratchet>) -> u64 {
    let mut lost: u64 = 0;
    if let Some(at) = evicted(record) {
        lost = record.sessions[at].skipped.keys.len() as u64;
        record.sessions.remove(at);
    }
    record.current = ratchet.id;
    record.absence = Absence::Present;
    record.sessions.push(ratchet);
    lost
}

/// [`encrypt`] on the current session.
pub fn record_encrypt<F: FExp>(
    record: &mut Record,
    plaintext: &[u8],
    ad: &[u8],
    fresh: Option<&[u8; 32]>,
) -> Result<Vec<u8>, Error> {
    let at = find_session(record, &record.current).ok_or(Error::NoSession)?;
    let message = encrypt::<F>(&mut record.sessions[at], plaintext, ad, fresh)?;
    if record.absence == Absence::Noticed {
        record.absence = Absence::Lasting;
    }
    Ok(message)
}

/// What a message brought.
pub struct Delivery {
    /// Its text, unless it was out of reach.
    pub plaintext: Option<Vec<u8>>,
    /// How many keys of missing messages were dropped for it.
    pub dropped: u64,
}

/// [`receive`], with what it cost.
#[inline]
pub fn deliver<F: FExp>(
    ratchet: &mut Ratchet,
    message: &Message,
    ad: &[u8],
) -> Result<Delivery, Error> {
    let before = ratchet.skipped.dropped;
    let plaintext = receive::<F>(ratchet, message, ad)?;
    let dropped = ratchet.skipped.dropped.saturating_sub(before);
    Ok(Delivery { plaintext, dropped })
}

/// Gives a message to its session, or starts the session that it opens.
///
/// No message takes a record back to version 1, or holding one back would be a downgrade.
pub fn record_decrypt<F: FExp>(
    record: &mut Record,
    responder: &mut Responder,
    message: &Message,
    ad: &[u8],
    terms: &Terms,
) -> Result<Delivery, Error> {
    let was_safe = sends_version_2(record);
    let delivery = dispatch::<F>(record, responder, message, ad, terms)?;
    if let (true, Some(at)) = (was_safe, find_session(record, &record.current)) {
        upgrade(&mut record.sessions[at]);
    }
    Ok(delivery)
}

fn sends_version_2(record: &Record) -> bool {
    match find_session(record, &record.current) {
        Some(at) => record.sessions[at].version != Version::One,
        None => false,
    }
}

fn dispatch<F: FExp>(
    record: &mut Record,
    responder: &mut Responder,
    message: &Message,
    ad: &[u8],
    terms: &Terms,
) -> Result<Delivery, Error> {
    let own = responder.identity.public;
    if let Some(at) = route(record, &message.header) {
        return deliver_at::<F>(record, at, &own, message, ad);
    }
    if let Some(handshake) = message.header.handshake {
        return start_session::<F>(record, responder, handshake, message, ad, terms);
    }
    // A new turn names no session, so each is tried. The current one is the likeliest, and its
    // error is the one reported.
    let current = find_session(record, &record.current).ok_or(Error::NoSession)?;
    let error = match deliver_at::<F>(record, current, &own, message, ad) {
        Ok(delivery) => return Ok(delivery),
        Err(cause) => cause,
    };
    let (start, count): (usize, usize) = (0, record.sessions.len());
    for other in start..count {
        if other != current {
            let outcome = deliver_at::<F>(record, other, &own, message, ad);
            if let Ok(delivery) = outcome {
                return Ok(delivery);
            }
        }
    }
    Err(error)
}

/// The session that a header names, by its handshake or by a turn that is known.
fn route(record: &Record, header: &Header) -> Option<usize> {
    if let Some(handshake) = header.handshake {
        return find_session(record, &session_id(handshake));
    }
    let sessions = &record.sessions;
    sessions.iter().rposition(|held| knows_turn(held, header))
}

fn knows_turn(ratchet: &Ratchet, header: &Header) -> bool {
    ratchet.skipped.turns.named(header.key).is_some()
}

fn deliver_at<F: FExp>(
    record: &mut Record,
    at: usize,
    own: &PublicKey,
    message: &Message,
    ad: &[u8],
) -> Result<Delivery, Error> {
    let delivery = deliver::<F>(&mut record.sessions[at], message, ad)?;
    let id = record.sessions[at].id;
    let is_patient = is_patient_party(record, own);
    if id == record.current || !is_patient || record.absence == Absence::Lasting {
        record.current = id;
        record.absence = Absence::Present;
    } else {
        record.absence = Absence::Noticed;
    }
    Ok(delivery)
}

/// The party with the lower identity key is patient, and so is one that waits for its first reply.
fn is_patient_party(record: &Record, own: &PublicKey) -> bool {
    let waiting = record
        .sessions
        .iter()
        .rposition(|held| is_waiting(held, &record.current));
    rank(own) < rank(&record.peer) || waiting.is_some()
}

fn is_waiting(ratchet: &Ratchet, current: &[u8; 32]) -> bool {
    ratchet.id == *current && is_unanswered(ratchet)
}

fn rank(key: &PublicKey) -> u64 {
    u64::from_be_bytes(*key.bytes.part::<0, 8>())
}

fn start_session<F: FExp>(
    record: &mut Record,
    responder: &mut Responder,
    handshake: &[u8],
    message: &Message,
    ad: &[u8],
    terms: &Terms,
) -> Result<Delivery, Error> {
    let id = session_id(handshake);
    check_unseen(record, &id)?;
    let first = mudh::parse_first_message(handshake).map_err(from_handshake)?;
    if first.identity.bytes != record.peer.bytes {
        answer(responder, &message.header, terms)?;
        return Err(Error::IdentityChanged);
    }
    let is_full = record.seen.len() >= MAX_HANDSHAKES;
    if is_full && !has_stale(record, responder) {
        return Err(Error::TooManyHandshakes);
    }
    let (ratchet, plaintext) = welcome::<F>(responder, message, ad, terms)?;

    if is_full {
        record.seen.retain(|entry| !is_stale(entry, responder));
    }
    let prekey = match first.one_time {
        Some(name) => Some(name),
        None => Some(first.signed),
    };
    record.seen.push(Seen { id, prekey });
    let room = CHAIN_END.saturating_sub(ratchet.skipped.dropped);
    let lost = install(record, Box::new(ratchet));
    let dropped = CHAIN_END.saturating_sub(room.saturating_sub(lost));
    Ok(Delivery { plaintext, dropped })
}

fn has_stale(record: &Record, responder: &Responder) -> bool {
    let seen = &record.seen;
    seen.iter()
        .rposition(|entry| is_stale(entry, responder))
        .is_some()
}

/// Whether the responder would refuse this handshake by itself.
fn is_stale(entry: &Seen, responder: &Responder) -> bool {
    match &entry.prekey {
        Some(name) => !mudh::holds_prekey(responder, name),
        None => false,
    }
}
