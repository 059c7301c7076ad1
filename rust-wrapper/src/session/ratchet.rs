//! The Double Ratchet.
//!
//! A party's *turn* is the messages that it sends under one ratchet key. The key is drawn for the
//! turn's first message, as late as possible, and wiped as soon as the peer's next turn arrives.
//!
//! Nothing is written to the state until a message has been authenticated, and nothing fails after.

use super::message::{Header, Message, aead_key};
use super::schedule::{MessageChain, root_step};
use super::skipped::Skipped;
use super::{Error, MAX_GAP, SessionId};
use crate::MessageKey;
use crate::mudh::{self, Bundle, FirstMessage, Identity, Protocol, PublicKey, Responder};
use alloc::{boxed::Box, vec::Vec};
use skye_primitives::Secret;
use skye_primitives::wipe;
use skye_primitives::{aead, curve25519};

/// A session's state. [`Session`](super::Session) documents the functions.
#[allow(missing_debug_implementations)]
pub struct Ratchet<C> {
    pub(super) id: SessionId,
    pub(super) peer: PublicKey,
    pub(super) root: Secret<32>,
    /// The peer's newest ratchet key. A responder's first is its signed prekey.
    pub(super) theirs: [u8; 32],
    /// How many messages our last finished turn had.
    pub(super) previous: u64,
    /// `None` from the arrival of the peer's turn until we next send.
    pub(super) sending: Option<Sending<C>>,
    pub(super) receiving: Receiving<C>,
    pub(super) skipped: Skipped,
}

pub(super) struct Sending<C> {
    pub(super) secret: Secret<32>,
    public: [u8; 32],
    pub(super) chain: C,
}

impl<C> Sending<C> {
    pub(super) fn new(secret: &[u8; 32], chain: C) -> Self {
        let public = curve25519::x25519_base(secret);
        Self {
            secret: Secret(*secret),
            public,
            chain,
        }
    }
}

pub(super) enum Receiving<C> {
    /// The initiator has had no reply, and sends this first message along with each of its own.
    Unanswered(Vec<u8>),
    Chain(C),
}

impl<C: MessageChain> Ratchet<C> {
    /// See [`Session::initiate_from_seed`](super::Session::initiate_from_seed).
    pub fn initiate(
        identity: &Identity,
        bundle: &Bundle,
        protocol: Protocol,
        info: &[u8],
        seed: &[u8; 32],
    ) -> Result<Box<Self>, Error> {
        let (key, first) = mudh::initiate_from_seed(identity, bundle, protocol, info, seed)?;
        let handshake = first.to_bytes();
        Ok(wipe::after_curve25519(|| {
            Box::new(Self {
                id: SessionId::of(&handshake),
                peer: *bundle.identity(),
                root: Secret(*key.as_bytes()),
                theirs: *bundle.signed_prekey().as_bytes(),
                previous: 0,
                sending: None,
                receiving: Receiving::Unanswered(handshake),
                skipped: Skipped::default(),
            })
        }))
    }

    /// See [`Session::accept`](super::Session::accept).
    pub fn accept(
        responder: &mut Responder,
        message: &[u8],
        info: &[u8],
    ) -> Result<(Box<Self>, Vec<u8>), Error> {
        let message = Message::parse(message)?;
        let handshake = message.handshake.ok_or(Error::NoHandshake)?;
        check_gap(0, message.header.index)?;
        let first = FirstMessage::from_bytes(handshake)?;
        responder.respond_then(&first, info, |key, prekey| {
            wipe::after_curve25519(|| {
                let theirs = *message.header.key;
                let (root, mut chain) = root_step(key.as_bytes(), prekey.secret(), &theirs)?;
                let (after, plaintext) = open_ahead(&chain, &message)?;
                let mut skipped = Skipped::default();
                skipped.keep(&theirs, &mut chain, message.header.index);
                let ratchet = Box::new(Self {
                    id: SessionId::of(handshake),
                    peer: *first.identity(),
                    root,
                    theirs,
                    previous: 0,
                    sending: None,
                    receiving: Receiving::Chain(after),
                    skipped,
                });
                Ok((ratchet, plaintext))
            })
        })
    }

    /// See [`Session::encrypt`](super::Session::encrypt). `fresh` writes a new ratchet key.
    pub fn encrypt(
        &mut self,
        plaintext: &[u8],
        fresh: impl FnOnce(&mut [u8; 32]) -> Result<(), Error>,
    ) -> Result<Vec<u8>, Error> {
        if plaintext.len() as u64 > aead::MAX_TEXT {
            return Err(Error::TooLong);
        }
        if self.sending.is_none() {
            wipe::after_curve25519(|| self.begin_turn(fresh))?;
        }
        wipe::after_aead(|| self.send(plaintext))
    }

    fn begin_turn(
        &mut self,
        fresh: impl FnOnce(&mut [u8; 32]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut secret = [0; 32];
        fresh(&mut secret)?;
        let (root, chain) = root_step(&self.root.0, &secret, &self.theirs)?;
        self.root = root;
        self.sending = Some(Sending::new(&secret, chain));
        Ok(())
    }

    fn send(&mut self, plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        let sending = self.sending.as_mut().expect("a turn that has begun");
        let header = Header {
            key: &sending.public,
            previous: self.previous,
            index: sending.chain.position(),
        };
        let mut key = MessageKey::zeroed();
        sending.chain.next_key(&mut key)?;
        let handshake = match &self.receiving {
            Receiving::Unanswered(handshake) => Some(handshake.as_slice()),
            Receiving::Chain(_) => None,
        };
        Ok(header.seal(handshake, aead_key(&key), plaintext))
    }

    /// See [`Session::decrypt`](super::Session::decrypt).
    pub fn decrypt(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let message = Message::parse(message)?;
        let header = &message.header;
        let same_turn = *header.key == self.theirs;
        if let Receiving::Chain(chain) = &mut self.receiving
            && same_turn
            && header.index >= chain.position()
        {
            check_gap(chain.position(), header.index)?;
            wipe::after_aead(|| {
                let (after, plaintext) = open_ahead(chain, &message)?;
                self.skipped.keep(header.key, chain, header.index);
                *chain = after;
                Ok(plaintext)
            })
        } else if let Some(at) = self.skipped.find(header) {
            let plaintext = wipe::after_aead(|| message.open(&self.skipped.0[at].key.0))?;
            self.skipped.0.remove(at);
            Ok(plaintext)
        } else if same_turn {
            Err(Error::Decryption)
        } else {
            wipe::after_curve25519(|| self.receive_turn(&message))
        }
    }

    fn receive_turn(&mut self, message: &Message<'_>) -> Result<Vec<u8>, Error> {
        let header = &message.header;
        check_gap(0, header.index)?;
        if let Receiving::Chain(old) = &self.receiving {
            check_gap(old.position(), header.previous)?;
        }
        // The peer begins a turn only in answer to one of ours.
        let sending = self.sending.as_ref().ok_or(Error::Decryption)?;
        let (root, mut chain) = root_step(&self.root.0, &sending.secret.0, header.key)?;
        let (after, plaintext) = open_ahead(&chain, message)?;

        if let Receiving::Chain(old) = &mut self.receiving {
            self.skipped.keep(&self.theirs, old, header.previous);
        }
        self.skipped.keep(header.key, &mut chain, header.index);
        self.previous = sending.chain.position();
        self.sending = None;
        self.receiving = Receiving::Chain(after);
        self.theirs = *header.key;
        self.root = root;
        Ok(plaintext)
    }
}

fn check_gap(next: u64, claimed: u64) -> Result<(), Error> {
    if claimed.saturating_sub(next) > MAX_GAP {
        return Err(Error::GapTooLarge);
    }
    Ok(())
}

/// Opens `message` with a copy of `chain`, and returns that copy as it stands afterwards.
///
/// The keys on the way are not kept, so a forgery that claims a gap costs no memory for it.
fn open_ahead<C: MessageChain>(chain: &C, message: &Message<'_>) -> Result<(C, Vec<u8>), Error> {
    let (mut after, mut key) = (chain.fork(), MessageKey::zeroed());
    for _ in chain.position()..=message.header.index {
        after.next_key(&mut key).map_err(|_| Error::Decryption)?;
    }
    Ok((after, message.open(aead_key(&key))?))
}
