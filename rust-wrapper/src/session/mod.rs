//! End-to-end encrypted messaging: the Double Ratchet, started by [`mudh`](crate::mudh).
//!
//! Each message has its own AES-256-GCM key from a [`Chain`], and each change of speaker mixes in a
//! new X25519 secret. Messages may be lost, late or out of order, within [`MAX_GAP`] and
//! [`MAX_SKIPPED_KEYS`]. The key schedule and the formats are our own, and are not Signal's.
//!
//! ```
//! use skye_crypto::mudh::{Identity, Protocol, Responder};
//! use skye_crypto::session::{Error, Session};
//!
//! let rng = &mut getrandom::SysRng;
//! let (alice, bob) = (Identity::generate(rng)?, Identity::generate(rng)?);
//! let mut responder = Responder::new(&bob, Protocol::PqMudh, rng)?;
//! let one_time = responder.add_one_time_prekey(rng)?;
//! let bundle = responder.bundle().with_one_time_prekey(one_time);
//!
//! assert_eq!(bundle.identity(), bob.public_key());
//! let mut to_bob = Session::initiate(&alice, &bundle, Protocol::PqMudh, b"chat v1", rng)?;
//! let late = to_bob.encrypt(b"hello", rng)?;
//! let early = to_bob.encrypt(b"anyone there?", rng)?;
//!
//! let (mut to_alice, text) = Session::accept(&mut responder, &early, b"chat v1")?;
//! assert_eq!(to_alice.peer(), alice.public_key());
//! assert_eq!(text, b"anyone there?");
//! assert_eq!(to_alice.decrypt(&late)?, b"hello");
//! assert_eq!(to_alice.decrypt(&late), Err(Error::Decryption));
//!
//! let mut to_bob = Session::restore(&to_bob.save())?;
//! assert_eq!(to_bob.decrypt(&to_alice.encrypt(b"yes", rng)?)?, b"yes");
//! # Ok::<(), Error>(())
//! ```
//!
//! # When to save
//!
//! | After | Store durably | Before | Or else, after a crash |
//! |---|---|---|---|
//! | [`Session::encrypt`] | The session | The message leaves | **A key and nonce are used twice**, which exposes both texts and allows forgery |
//! | [`Session::decrypt`] | The session, with the text | Acting on the text | The message opens again |
//! | [`Session::accept`] | The responder, the session and the text, at once | Acting on the text | The one-time prekey works again |
//!
//! Keep only the newest state, and never run two copies of it. After restoring a backup, start a new
//! session.

mod error;
mod message;
mod ratchet;
mod schedule;
mod skipped;
mod stored;

pub use error::Error;

/// The parts of a session, for this project's benchmark and oracle. Not a stable API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use super::ratchet::Ratchet;
    pub use super::schedule::MessageChain;

    /// rk′ ‖ ck_0 ‖ id. Nothing is wiped.
    pub fn root_step(
        rk: &[u8; 32],
        secret: &[u8; 32],
        theirs: &[u8; 32],
    ) -> Result<alloc::vec::Vec<u8>, super::Error> {
        let (root, chain) = super::schedule::root_step::<crate::Chain>(rk, secret, theirs)?;
        Ok([&root.0[..], chain.key().as_bytes(), &chain.id()].concat())
    }
}

use crate::Chain;
use crate::mudh::{Bundle, Identity, Protocol, PublicKey, Responder};
use crate::random::with_seed;
use alloc::{boxed::Box, vec::Vec};
use core::fmt;
use message::Message;
use rand_core::TryCryptoRng;
use ratchet::Ratchet;
use skye_primitives::hash::sha256;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// How many messages in a row may be missing from one of the peer's turns.
pub const MAX_GAP: u64 = 10_000;

/// How many keys of missing messages a session keeps. Beyond that, it wipes the oldest.
pub const MAX_SKIPPED_KEYS: usize = 1_000;

/// Names a session, alike on both sides: SHA-256 of the handshake's first message. It is public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId([u8; 32]);

impl SessionId {
    /// The session that `message` would open, if it carries a handshake.
    ///
    /// An initiator's messages carry one until it has had a reply. Give such a message to
    /// [`Session::decrypt`] if you have that session, and otherwise to [`Session::accept`].
    ///
    /// # Errors
    ///
    /// [`Error::Format`].
    pub fn opened_by(message: &[u8]) -> Result<Option<Self>, Error> {
        Ok(Message::parse(message)?.handshake.map(Self::of))
    }

    /// The digest.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    fn of(handshake: &[u8]) -> Self {
        Self(sha256(&[handshake]))
    }
}

/// One side of a conversation. It is wiped on drop, and `Debug` shows no secret.
///
/// A call that fails leaves it exactly as it was. See [when to save](self#when-to-save).
pub struct Session(Box<Ratchet<Chain>>);

impl Session {
    /// Starts a session with the owner of `bundle`, whose [identity](Bundle::identity) you must check.
    ///
    /// `info` names the application and anything else that both sides must agree on. It is not sent.
    ///
    /// # Errors
    ///
    /// [`Error::Random`] or [`Error::Handshake`].
    pub fn initiate(
        identity: &Identity,
        bundle: &Bundle,
        protocol: Protocol,
        info: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self, Error> {
        with_seed(rng, Error::Random, |seed| {
            Self::initiate_from_seed(identity, bundle, protocol, info, seed)
        })?
    }

    /// [`initiate`](Self::initiate) with its random bytes given: secret, uniform and used once.
    ///
    /// # Errors
    ///
    /// [`Error::Handshake`].
    pub fn initiate_from_seed(
        identity: &Identity,
        bundle: &Bundle,
        protocol: Protocol,
        info: &[u8],
        seed: &[u8; 32],
    ) -> Result<Self, Error> {
        Ratchet::initiate(identity, bundle, protocol, info, seed).map(Self)
    }

    /// Starts a session from whichever of an initiator's messages comes first, and decrypts it.
    ///
    /// Check the session's [`peer`](Self::peer) before you believe the text. Only success uses up
    /// the one-time prekey. If the initiator had none, a replay is accepted too: refuse a
    /// [`SessionId`] that you have seen before.
    ///
    /// # Errors
    ///
    /// [`Error::NoHandshake`], [`Error::Handshake`], or those of [`decrypt`](Self::decrypt).
    pub fn accept(
        responder: &mut Responder,
        message: &[u8],
        info: &[u8],
    ) -> Result<(Self, Vec<u8>), Error> {
        let (ratchet, plaintext) = Ratchet::accept(responder, message, info)?;
        Ok((Self(ratchet), plaintext))
    }

    /// The message for `plaintext`. **Save the session before sending it.**
    ///
    /// Only the first message of a turn draws on `rng`.
    ///
    /// # Errors
    ///
    /// [`Error::Random`], [`Error::TooLong`] or [`Error::ChainExhausted`]; [`Error::SmallOrderKey`]
    /// if the session was restored from a damaged state.
    pub fn encrypt(
        &mut self,
        plaintext: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        self.0.encrypt(plaintext, |seed| {
            rng.try_fill_bytes(seed).map_err(|_| Error::Random)
        })
    }

    /// [`encrypt`](Self::encrypt) with its random bytes given: secret, uniform and used once.
    ///
    /// If this message begins a turn, `seed` is the new X25519 ratchet key.
    ///
    /// # Errors
    ///
    /// Those of [`encrypt`](Self::encrypt), [`Error::Random`] apart.
    pub fn encrypt_from_seed(
        &mut self,
        plaintext: &[u8],
        seed: &[u8; 32],
    ) -> Result<Vec<u8>, Error> {
        self.0.encrypt(plaintext, |out| {
            *out = *seed;
            Ok(())
        })
    }

    /// The plaintext of one of the peer's messages. Each opens once.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], [`Error::GapTooLarge`], [`Error::SmallOrderKey`] or [`Error::Decryption`].
    pub fn decrypt(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.decrypt(message)
    }

    /// The other party's identity key.
    pub fn peer(&self) -> &PublicKey {
        &self.0.peer
    }

    /// This session's name.
    pub fn id(&self) -> SessionId {
        self.0.id
    }

    /// How many keys of missing messages are kept.
    pub fn skipped_keys(&self) -> usize {
        self.0.skipped.0.len()
    }

    /// Gives up on the missing messages. Until then, whoever steals the state can read them.
    pub fn forget_skipped_keys(&mut self) {
        self.0.skipped.0.clear();
    }

    /// The stored form. It holds the session's keys, neither encrypted nor authenticated.
    pub fn save(&self) -> Zeroizing<Vec<u8>> {
        stored::save(&self.0)
    }

    /// Reads what [`save`](Self::save) wrote. It must be the newest state of this session.
    ///
    /// # Errors
    ///
    /// [`Error::Format`].
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(stored::restore(bytes)?))
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("peer", self.peer())
            .field("skipped_keys", &self.skipped_keys())
            .finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Session {}
