//! End-to-end encrypted messaging: the Double Ratchet, started by [`mudh`](crate::mudh).
//!
//! Each message has its own AES-256-GCM key from a [`Chain`](crate::Chain), and each change of speaker mixes in a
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

mod stored;

#[doc(inline)]
pub use skye_specs::session::{Error, MAX_GAP, MAX_SKIPPED_KEYS};

use crate::expansion::Active;
use crate::mudh::{Bundle, Identity, Protocol, PublicKey, Responder, wiped};
use crate::random::with_seed;
use alloc::{boxed::Box, vec::Vec};
use core::fmt;
use rand_core::TryCryptoRng;
use skye_primitives::wipe;
use skye_specs::session::{self as spec, Ratchet, parse_message};
use zeroize::{ZeroizeOnDrop, Zeroizing};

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
        let handshake = parse_message(message)?.header.handshake;
        Ok(handshake.map(spec::session_id).map(Self))
    }

    /// The digest.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

/// One side of a conversation. It is wiped on drop, and `Debug` shows no secret.
///
/// A call that fails leaves it exactly as it was. See [when to save](self#when-to-save).
pub struct Session(Box<Ratchet>);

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
        wiped(protocol, || {
            let ratchet = spec::initiate(&identity.0, &bundle.0, protocol, info, seed)?;
            Ok(Self(Box::new(ratchet)))
        })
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
        let message = parse_message(message)?;
        wiped(responder.0.protocol, || {
            let (ratchet, plaintext) = spec::accept::<Active>(&mut responder.0, &message, info)?;
            Ok((Self(Box::new(ratchet)), plaintext))
        })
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
        if self.0.sending.is_some() {
            return wipe::after_aead(|| spec::encrypt::<Active>(&mut self.0, plaintext, None));
        }
        with_seed(rng, Error::Random, |seed| {
            self.encrypt_from_seed(plaintext, seed)
        })?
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
        after_message(self.0.sending.is_none(), || {
            spec::encrypt::<Active>(&mut self.0, plaintext, Some(seed))
        })
    }

    /// The plaintext of one of the peer's messages. Each opens once.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], [`Error::GapTooLarge`], [`Error::SmallOrderKey`] or [`Error::Decryption`].
    pub fn decrypt(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let message = parse_message(message)?;
        after_message(*message.header.key != self.0.theirs, || {
            spec::decrypt::<Active>(&mut self.0, &message)
        })
    }

    /// The other party's identity key.
    pub fn peer(&self) -> &PublicKey {
        PublicKey::of(&self.0.peer)
    }

    /// This session's name.
    pub fn id(&self) -> SessionId {
        SessionId(self.0.id)
    }

    /// How many keys of missing messages are kept.
    pub fn skipped_keys(&self) -> usize {
        self.0.skipped.len()
    }

    /// Gives up on the missing messages. Until then, whoever steals the state can read them.
    pub fn forget_skipped_keys(&mut self) {
        spec::forget_skipped_keys(&mut self.0);
    }

    /// The stored form. It holds the session's keys, neither encrypted nor authenticated.
    pub fn save(&self) -> Zeroizing<Vec<u8>> {
        wipe::after_hash(|| stored::save(&self.0))
    }

    /// Reads what [`save`](Self::save) wrote. It must be the newest state of this session.
    ///
    /// # Errors
    ///
    /// [`Error::Format`].
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(wipe::after_curve25519(|| stored::restore(bytes))?))
    }
}

/// Runs `work` on one message, and wipes the stack. Only a new turn needs X25519's depth.
#[inline]
fn after_message<T>(may_begin_turn: bool, work: impl FnOnce() -> T) -> T {
    if may_begin_turn {
        wipe::after_curve25519(work)
    } else {
        wipe::after_aead(work)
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
