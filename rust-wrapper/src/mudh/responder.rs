//! The responder's side of the handshake, and the prekeys that it keeps.

use super::{Bundle, Error, FirstMessage, Identity, Protocol, PublicKey, SharedKey, stored, wiped};
use crate::random::with_seed;
use alloc::vec::Vec;
use core::fmt;
use rand_core::TryCryptoRng;
use skye_primitives::wipe;
use skye_specs::mudh as spec;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// A copy of an identity, with the secrets of its prekeys. They are wiped on drop.
///
/// [`save`](Self::save) it after each call that takes `&mut self` and succeeds: before a new prekey
/// is published, and before a shared key is used. An older state would accept a replay.
///
/// A `seed` must be secret, uniform and used once.
pub struct Responder(pub(crate) spec::Responder);

impl Responder {
    /// A responder with one signed prekey and no one-time prekeys.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn new(
        identity: &Identity,
        protocol: Protocol,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self, Error> {
        with_seed(rng, Error::Random, |seed| {
            Self::from_seed(identity, protocol, seed)
        })
    }

    /// [`new`](Self::new) with its random bytes given.
    pub fn from_seed(identity: &Identity, protocol: Protocol, seed: &[u8; 32]) -> Self {
        let copy = Identity::from_seed(&identity.0.secret.0).0;
        Self(wiped(protocol, || {
            spec::new_responder(copy, protocol, seed)
        }))
    }

    /// The identity that it answers for.
    pub const fn identity(&self) -> &Identity {
        Identity::of(&self.0.identity)
    }

    /// The bundle of the newest signed prekey. See [`Bundle::with_one_time_prekey`].
    pub fn bundle(&self) -> Bundle {
        Bundle(spec::bundle_of(&self.0.identity, &self.0.current))
    }

    /// Makes a one-time prekey, which should be handed to one initiator only.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn add_one_time_prekey(
        &mut self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<PublicKey, Error> {
        with_seed(rng, Error::Random, |seed| {
            self.add_one_time_prekey_from_seed(seed)
        })
    }

    /// [`add_one_time_prekey`](Self::add_one_time_prekey) with its X25519 secret key given.
    pub fn add_one_time_prekey_from_seed(&mut self, seed: &[u8; 32]) -> PublicKey {
        *PublicKey::of(&wipe::after_curve25519(|| {
            spec::add_one_time_prekey(&mut self.0, seed)
        }))
    }

    /// Makes a new signed prekey, and in pqMuDH a new KEM prekey.
    ///
    /// Earlier ones go on working, for messages under way, until they are
    /// [removed](Self::remove_prekey). Forward secrecy depends on that removal.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn rotate(&mut self, rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<(), Error> {
        with_seed(rng, Error::Random, |seed| self.rotate_from_seed(seed))
    }

    /// [`rotate`](Self::rotate) with its random bytes given.
    pub fn rotate_from_seed(&mut self, seed: &[u8; 32]) {
        wiped(self.0.protocol, || spec::rotate(&mut self.0, seed));
    }

    /// The signed prekeys before the newest, the oldest first.
    pub fn previous_signed_prekeys(&self) -> impl ExactSizeIterator<Item = &PublicKey> {
        let pairs = self.0.previous.iter().map(|(_, prekey)| &prekey.pair);
        pairs.map(|pair| PublicKey::of(&pair.public))
    }

    /// The unused one-time prekeys, the oldest first.
    pub fn one_time_prekeys(&self) -> impl ExactSizeIterator<Item = &PublicKey> {
        let pairs = self.0.one_time.iter();
        pairs.map(|(_, pair)| PublicKey::of(&pair.public))
    }

    /// Wipes a one-time prekey or a previous signed prekey, and says whether there was one.
    pub fn remove_prekey(&mut self, prekey: &PublicKey) -> bool {
        wiped(self.0.protocol, || {
            spec::remove_prekey(&mut self.0, prekey.as_bytes())
        })
    }

    /// The key that the sender of `first` has. Only success uses up the one-time prekey.
    ///
    /// **A first message without a one-time prekey is accepted, with the same key, each time it
    /// comes**, and whoever relays a bundle can leave that prekey out. Mix in fresh randomness before
    /// you encrypt under the key, as sessions do, or a replay makes you use a key and nonce twice.
    ///
    /// # Errors
    ///
    /// [`Error::MissingKem`], [`Error::UnexpectedKem`], [`Error::UnknownSignedPrekey`],
    /// [`Error::UnknownOneTimePrekey`], [`Error::NeutralSum`] or [`Error::BadConfirmation`].
    pub fn respond(&mut self, first: &FirstMessage, info: &[u8]) -> Result<SharedKey, Error> {
        let protocol = self.0.protocol;
        wiped(protocol, || spec::respond(&mut self.0, &first.0, info)).map(SharedKey)
    }

    /// The stored form, with a checksum. It holds secret keys: see [`StorageKey`](super::StorageKey).
    pub fn save(&self) -> Zeroizing<Vec<u8>> {
        wipe::after_hash(|| stored::save_responder(&self.0))
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], or [`Error::BadSignature`] for some damage to a state of version 1.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        wipe::after_kem(|| stored::restore_responder(bytes)).map(Self)
    }
}

impl fmt::Debug for Responder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Responder")
            .field("identity", self.identity().public_key())
            .field("protocol", &self.0.protocol)
            .field("one_time_prekeys", &self.0.one_time.len())
            .finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Responder {}
