//! A session's state, and every change to it.
//!
//! A party's *turn* is the messages that it sends under one ratchet key. The key is drawn for the
//! turn's first message, as late as possible, and wiped as soon as the peer's next turn arrives.
//!
//! Nothing is written to the state until a message has been authenticated, and nothing fails after.

use super::*;
use crate::expansion::FExp;
use crate::mudh::{self, Bundle, KeyPair, Protocol, PublicKey, Responder};
use alloc::{collections::VecDeque, vec::Vec};
use skye_primitives::curve25519::x25519_base;
use skye_primitives::hash::sha256;
use skye_primitives::{Secret, aead};

/// One side of a conversation.
pub struct Ratchet {
    /// The session's name.
    pub id: [u8; 32],
    /// The other party's identity key.
    pub peer: PublicKey,
    /// rk.
    pub root: Secret<32>,
    /// The peer's newest ratchet key. A responder's first is its signed prekey.
    pub theirs: [u8; 32],
    /// How many messages our last finished turn had.
    pub previous: u64,
    /// Our turn. It is `None` from the arrival of the peer's turn until we next send.
    pub sending: Option<Sending>,
    /// The peer's newest turn.
    pub receiving: Receiving,
    /// The keys of its missing messages.
    pub skipped: Skipped,
}

/// A turn of ours.
pub struct Sending {
    /// The ratchet key's secret.
    pub secret: Secret<32>,
    /// The ratchet key.
    pub public: [u8; 32],
    /// The next message's place.
    pub chain: Chain,
}

/// The turn with this secret key.
pub fn our_turn(secret: &[u8; 32], chain: Chain) -> Sending {
    Sending {
        secret: Secret(*secret),
        public: x25519_base(secret),
        chain,
    }
}

/// A turn of the peer's.
pub enum Receiving {
    /// The initiator has had no reply, and sends this first message along with each of its own.
    Unanswered(Vec<u8>),
    /// The place after the newest message that has opened.
    Chain(Chain),
}

/// The name of the session that this encoded first message starts.
pub fn session_id(handshake: &[u8]) -> [u8; 32] {
    sha256(&[handshake])
}

/// Starts a session with the owner of `bundle`.
pub fn initiate(
    identity: &KeyPair,
    bundle: &Bundle,
    protocol: Protocol,
    info: &[u8],
    seed: &[u8; 32],
) -> Result<Ratchet, Error> {
    let (key, first) =
        mudh::initiate(identity, bundle, protocol, info, seed).map_err(from_handshake)?;
    let handshake = mudh::encode_first_message(&first);
    Ok(Ratchet {
        id: session_id(&handshake),
        peer: bundle.identity,
        root: Secret(key.0),
        theirs: bundle.signed.bytes,
        previous: 0,
        sending: None,
        receiving: Receiving::Unanswered(handshake),
        skipped: VecDeque::new(),
    })
}

/// Starts a session from any message of an initiator's first turn, and opens it.
pub fn accept<F: FExp>(
    responder: &mut Responder,
    message: &Message,
    info: &[u8],
) -> Result<(Ratchet, Vec<u8>), Error> {
    let header = &message.header;
    let handshake = header.handshake.ok_or(Error::NoHandshake)?;
    check_gap(0, header.index)?;
    let first = mudh::parse_first_message(handshake).map_err(from_handshake)?;
    let (key, spk_b) = mudh::confirm(responder, &first, info).map_err(from_handshake)?;
    let (root, chain) = root_step(&key.0, &spk_b.secret.0, header.key)?;
    let (after, plaintext) = open_ahead::<F>(&chain, message)?;

    mudh::use_up(responder, &first);
    let mut skipped: Skipped = VecDeque::new();
    keep::<F>(&mut skipped, header.key, &chain, header.index);
    let ratchet = Ratchet {
        id: session_id(handshake),
        peer: first.identity,
        root,
        theirs: *header.key,
        previous: 0,
        sending: None,
        receiving: Receiving::Chain(after),
        skipped,
    };
    Ok((ratchet, plaintext))
}

/// The message for `plaintext`. If it begins a turn, `fresh` must be a new secret key.
#[inline]
pub fn encrypt<F: FExp>(
    ratchet: &mut Ratchet,
    plaintext: &[u8],
    fresh: Option<&[u8; 32]>,
) -> Result<Vec<u8>, Error> {
    if plaintext.len() as u64 > aead::MAX_TEXT {
        return Err(Error::TooLong);
    }
    let mut sending = match ratchet.sending.take() {
        Some(turn) => turn,
        None => begin_turn(ratchet, fresh.ok_or(Error::Random)?)?,
    };
    if sending.chain.index == CHAIN_END {
        ratchet.sending = Some(sending);
        return Err(Error::ChainExhausted);
    }
    let header = Header {
        handshake: match &ratchet.receiving {
            Receiving::Unanswered(first) => Some(first.as_slice()),
            Receiving::Chain(_) => None,
        },
        key: &sending.public,
        previous: ratchet.previous,
        index: sending.chain.index,
    };
    let message = seal(&next_key::<F>(&mut sending.chain), &header, plaintext);
    ratchet.sending = Some(sending);
    Ok(message)
}

fn begin_turn(ratchet: &mut Ratchet, secret: &[u8; 32]) -> Result<Sending, Error> {
    let (root, chain) = root_step(&ratchet.root.0, secret, &ratchet.theirs)?;
    ratchet.root = root;
    Ok(our_turn(secret, chain))
}

/// The plaintext of one of the peer's messages.
#[inline]
pub fn decrypt<F: FExp>(ratchet: &mut Ratchet, message: &Message) -> Result<Vec<u8>, Error> {
    let header = &message.header;
    let same_turn = *header.key == ratchet.theirs;
    if let Receiving::Chain(chain) = &ratchet.receiving {
        let is_ahead = header.index >= chain.index;
        if same_turn && is_ahead {
            check_gap(chain.index, header.index)?;
            let (after, plaintext) = open_ahead::<F>(chain, message)?;
            keep::<F>(&mut ratchet.skipped, header.key, chain, header.index);
            ratchet.receiving = Receiving::Chain(after);
            return Ok(plaintext);
        }
    }
    if let Some(at) = find_skipped(&ratchet.skipped, header) {
        let plaintext = open(&ratchet.skipped[at].key, message)?;
        ratchet.skipped.remove(at);
        return Ok(plaintext);
    }
    if same_turn {
        return Err(Error::Decryption);
    }
    receive_turn::<F>(ratchet, message)
}

#[inline(never)]
fn receive_turn<F: FExp>(ratchet: &mut Ratchet, message: &Message) -> Result<Vec<u8>, Error> {
    let header = &message.header;
    check_gap(0, header.index)?;
    if let Receiving::Chain(old) = &ratchet.receiving {
        check_gap(old.index, header.previous)?;
    }
    // The peer begins a turn only in answer to one of ours.
    let sending = ratchet.sending.as_ref().ok_or(Error::Decryption)?;
    let (root, chain) = root_step(&ratchet.root.0, &sending.secret.0, header.key)?;
    let (after, plaintext) = open_ahead::<F>(&chain, message)?;

    if let Receiving::Chain(old) = &ratchet.receiving {
        keep::<F>(&mut ratchet.skipped, &ratchet.theirs, old, header.previous);
    }
    keep::<F>(&mut ratchet.skipped, header.key, &chain, header.index);
    ratchet.previous = sending.chain.index;
    ratchet.sending = None;
    ratchet.receiving = Receiving::Chain(after);
    ratchet.theirs = *header.key;
    ratchet.root = root;
    Ok(plaintext)
}

/// Gives up on the missing messages.
pub fn forget_skipped_keys(ratchet: &mut Ratchet) {
    ratchet.skipped = VecDeque::new();
}

#[inline]
fn check_gap(next: u64, claimed: u64) -> Result<(), Error> {
    if claimed.saturating_sub(next) > MAX_GAP {
        return Err(Error::GapTooLarge);
    }
    Ok(())
}

/// Opens `message` with a copy of `chain`, and returns that copy as it stands afterwards.
///
/// The keys on the way are not kept, so a forgery that claims a gap costs no memory for it.
#[inline]
fn open_ahead<F: FExp>(chain: &Chain, message: &Message) -> Result<(Chain, Vec<u8>), Error> {
    if message.header.index == CHAIN_END {
        return Err(Error::Decryption);
    }
    let mut after = chain.clone();
    for _ in chain.index..message.header.index {
        next_key::<F>(&mut after);
    }
    let plaintext = open(&next_key::<F>(&mut after), message)?;
    Ok((after, plaintext))
}
