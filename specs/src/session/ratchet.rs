//! A session's state, and every change to it.
//!
//! A party's *turn* is the messages that it sends under one ratchet key. The key is drawn for the
//! turn's first message, as late as possible, and wiped as soon as the peer's next turn arrives.
//!
//! Nothing is written to the state until a message or its voucher has been authenticated, and nothing
//! fails after.

use super::*;
use crate::expansion::FExp;
use crate::mudh::{PublicKey, fits_cipher};
use alloc::vec::Vec;
use skye_primitives::bytes::or_empty;
use skye_primitives::curve25519::x25519_base;
use skye_primitives::{Secret, Verdict};

/// One side of a conversation.
pub struct Ratchet {
    /// The session's name.
    pub id: [u8; 32],
    /// The other party's identity key.
    pub peer: PublicKey,
    /// The version of our messages. The peer's open in any version.
    pub version: Version,
    /// What exported keys come from, if the session began in version 2.
    pub exporter: Option<Secret<32>>,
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
    /// Its missing messages.
    pub skipped: Skipped,
}

/// A turn of ours.
pub struct Sending {
    /// The ratchet key's secret.
    pub secret: Secret<32>,
    /// The ratchet key.
    pub public: [u8; 32],
    /// Its voucher.
    pub voucher: [u8; 16],
    /// The next message's place.
    pub chain: Chain,
}

/// The turn with this secret key, whose root step gave `rk`, after one of `previous` messages.
pub fn our_turn(secret: &[u8; 32], rk: &[u8; 32], previous: u64, chain: Chain) -> Sending {
    let public = x25519_base(secret);
    Sending {
        secret: Secret(*secret),
        public,
        voucher: voucher(rk, &public, previous),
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

/// The message for `plaintext`. If it begins a turn, `fresh` must be a new secret key.
#[inline]
pub fn encrypt<F: FExp>(
    ratchet: &mut Ratchet,
    plaintext: &[u8],
    ad: &[u8],
    fresh: Option<&[u8; 32]>,
) -> Result<Vec<u8>, Error> {
    if !fits_cipher(plaintext, ad) {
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
        version: ratchet.version,
        handshake: match &ratchet.receiving {
            Receiving::Unanswered(first) => Some(first.as_slice()),
            Receiving::Chain(_) => None,
        },
        key: &sending.public,
        previous: ratchet.previous,
        index: sending.chain.index,
        voucher: match ratchet.version {
            Version::One => None,
            _ => Some(&sending.voucher),
        },
    };
    let message = seal(&next_key::<F>(&mut sending.chain), &header, plaintext, ad);
    ratchet.sending = Some(sending);
    Ok(message)
}

fn begin_turn(ratchet: &mut Ratchet, secret: &[u8; 32]) -> Result<Sending, Error> {
    let (root, chain) = root_step(&ratchet.root.0, secret, &ratchet.theirs)?;
    ratchet.root = root;
    Ok(our_turn(secret, &ratchet.root.0, ratchet.previous, chain))
}

/// Sends in version 2 from now on.
#[inline]
pub fn upgrade(ratchet: &mut Ratchet) {
    if ratchet.version == Version::One {
        ratchet.version = Version::Upgraded;
    }
}

/// The plaintext of one of the peer's messages. A session follows its peer up to version 2.
#[inline]
pub fn decrypt<F: FExp>(
    ratchet: &mut Ratchet,
    message: &Message,
    ad: &[u8],
) -> Result<Vec<u8>, Error> {
    let plaintext = use_key::<F>(ratchet, message, ad)?;
    if message.header.version != Version::One {
        upgrade(ratchet);
    }
    Ok(plaintext)
}

#[inline]
fn use_key<F: FExp>(ratchet: &mut Ratchet, message: &Message, ad: &[u8]) -> Result<Vec<u8>, Error> {
    let header = &message.header;
    let same_turn = *header.key == ratchet.theirs;
    if let Receiving::Chain(chain) = &ratchet.receiving {
        let is_ahead = header.index >= chain.index;
        if same_turn && is_ahead {
            check_gap(&ratchet.skipped.limits, chain.index, header.index)?;
            let (after, plaintext) = open_ahead::<F>(chain, message, ad)?;
            keep::<F>(&mut ratchet.skipped, header.key, chain, header.index);
            ratchet.receiving = Receiving::Chain(after);
            return Ok(plaintext);
        }
    }
    let place = (*header.key, header.index);
    if let Some(key) = ratchet.skipped.keys.named(&place) {
        let plaintext = open(key, message, ad)?;
        ratchet.skipped.keys.discard(&place);
        return Ok(plaintext);
    }
    if let Some(turn) = ratchet.skipped.turns.named(header.key) {
        return Err(why_spent(turn, header.index));
    }
    if same_turn {
        return Err(Error::Decryption);
    }
    receive_turn::<F>(ratchet, message, ad)
}

#[inline(never)]
fn receive_turn<F: FExp>(
    ratchet: &mut Ratchet,
    message: &Message,
    ad: &[u8],
) -> Result<Vec<u8>, Error> {
    let header = &message.header;
    check_gap(&ratchet.skipped.limits, 0, header.index)?;
    let (root, chain) = their_turn(ratchet, header)?;
    let (after, plaintext) = open_ahead::<F>(&chain, message, ad)?;

    switch_turn::<F>(ratchet, header, root, after);
    keep::<F>(&mut ratchet.skipped, header.key, &chain, header.index);
    Ok(plaintext)
}

/// The peer begins a turn only in answer to one of ours.
fn their_turn(ratchet: &Ratchet, header: &Header) -> Result<(Secret<32>, Chain), Error> {
    let sending = ratchet.sending.as_ref().ok_or(Error::Decryption)?;
    root_step(&ratchet.root.0, &sending.secret.0, header.key)
}

/// Ends both parties' turns, and takes up the peer's new one at `chain`.
fn switch_turn<F: FExp>(ratchet: &mut Ratchet, header: &Header, root: Secret<32>, chain: Chain) {
    if let Receiving::Chain(old) = &ratchet.receiving {
        end_turn::<F>(&mut ratchet.skipped, &ratchet.theirs, old, header.previous);
    }
    note_turn(&mut ratchet.skipped, header.key);
    if let Some(sending) = &ratchet.sending {
        ratchet.previous = sending.chain.index;
    }
    ratchet.sending = None;
    ratchet.receiving = Receiving::Chain(chain);
    ratchet.theirs = *header.key;
    ratchet.root = root;
}

/// Whether the header has the voucher of the turn whose root step gave `rk`.
pub fn is_vouched(rk: &[u8; 32], header: &Header) -> bool {
    let expected = voucher(rk, header.key, header.previous);
    Verdict::equal(&expected, or_empty(header.voucher)).declassify()
}

/// [`decrypt`], but a new turn whose message is out of reach is taken up on its voucher, with no text.
///
/// Otherwise neither party could begin another turn, and the gap would last for ever.
#[inline]
pub fn receive<F: FExp>(
    ratchet: &mut Ratchet,
    message: &Message,
    ad: &[u8],
) -> Result<Option<Vec<u8>>, Error> {
    match decrypt::<F>(ratchet, message, ad) {
        Ok(plaintext) => Ok(Some(plaintext)),
        Err(Error::GapTooLarge) => {
            join_turn::<F>(ratchet, &message.header)?;
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

#[inline(never)]
fn join_turn<F: FExp>(ratchet: &mut Ratchet, header: &Header) -> Result<(), Error> {
    if *header.key == ratchet.theirs || header.version == Version::One {
        return Err(Error::GapTooLarge);
    }
    let (root, chain) = their_turn(ratchet, header)?;
    if !is_vouched(&root.0, header) {
        return Err(Error::Decryption);
    }
    switch_turn::<F>(ratchet, header, root, chain);
    Ok(())
}

/// Gives up on the missing messages.
pub fn forget_skipped_keys(ratchet: &mut Ratchet) {
    drop_beyond(&mut ratchet.skipped, 0);
}

/// Changes the limits, and drops the keys that exceed them.
pub fn set_limits(ratchet: &mut Ratchet, limits: Limits) {
    ratchet.skipped.limits = limits;
    drop_beyond(&mut ratchet.skipped, limits.keys);
}

/// The key that both sides have for `label`.
pub fn export(ratchet: &Ratchet, label: &[u8]) -> Result<Secret<32>, Error> {
    let exporter = ratchet.exporter.as_ref().ok_or(Error::NoExporter)?;
    Ok(exported_key(&exporter.0, label))
}

/// Holds the way from index `next` to index `claimed` to the limit.
#[inline]
pub fn check_gap(limits: &Limits, next: u64, claimed: u64) -> Result<(), Error> {
    if claimed.saturating_sub(next) > limits.gap {
        return Err(Error::GapTooLarge);
    }
    Ok(())
}

/// Opens `message` with a copy of `chain`, and returns that copy as it stands afterwards.
///
/// The keys on the way are not kept, so a forgery that claims a gap costs no memory for it.
#[inline]
fn open_ahead<F: FExp>(
    chain: &Chain,
    message: &Message,
    ad: &[u8],
) -> Result<(Chain, Vec<u8>), Error> {
    if message.header.index == CHAIN_END {
        return Err(Error::Decryption);
    }
    let mut after = chain.clone();
    for _ in chain.index..message.header.index {
        next_key::<F>(&mut after);
    }
    let plaintext = open(&next_key::<F>(&mut after), message, ad)?;
    Ok((after, plaintext))
}
