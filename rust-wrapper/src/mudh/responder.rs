//! The responder's side of the handshake, and the prekeys that it keeps.

use super::format::{Fields, Kind, SecretWriter};
use super::keys::KeyPair;
use super::prekey::SignedPrekey;
use super::{Bundle, Error, FirstMessage, FormatError, Identity, Protocol, PublicKey};
use super::{SharedKey, agreement};
use crate::random::with_seed;
use alloc::vec::Vec;
use core::{fmt, iter, mem};
use rand_core::TryCryptoRng;
use skye_primitives::Verdict;
use skye_primitives::wipe;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// A copy of an identity, with the secrets of its prekeys. They are wiped on drop.
///
/// [`save`](Self::save) it after each call that takes `&mut self` and succeeds: before a new prekey
/// is published, and before a shared key is used. An older state would accept a replay.
///
/// A `seed` must be secret, uniform and used once.
pub struct Responder {
    identity: Identity,
    protocol: Protocol,
    current: SignedPrekey,
    /// Both lists have the oldest first.
    previous: Vec<SignedPrekey>,
    one_time: Vec<KeyPair>,
}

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
        Self {
            identity: Identity::from_seed(identity.0.secret()),
            protocol,
            current: SignedPrekey::new(identity, protocol, seed),
            previous: Vec::new(),
            one_time: Vec::new(),
        }
    }

    /// The identity that it answers for.
    pub const fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The bundle of the newest signed prekey. See [`Bundle::with_one_time_prekey`].
    pub fn bundle(&self) -> Bundle {
        self.current.bundle(&self.identity)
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
        let pair = KeyPair::from_secret(seed);
        let public = *pair.public_key();
        self.one_time.push(pair);
        public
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
        let next = SignedPrekey::new(&self.identity, self.protocol, seed);
        self.previous.push(mem::replace(&mut self.current, next));
    }

    /// The signed prekeys before the newest, the oldest first.
    pub fn previous_signed_prekeys(&self) -> impl ExactSizeIterator<Item = &PublicKey> {
        self.previous.iter().map(|prekey| prekey.pair.public_key())
    }

    /// The unused one-time prekeys, the oldest first.
    pub fn one_time_prekeys(&self) -> impl ExactSizeIterator<Item = &PublicKey> {
        self.one_time.iter().map(KeyPair::public_key)
    }

    /// Wipes a one-time prekey or a previous signed prekey, and says whether there was one.
    pub fn remove_prekey(&mut self, prekey: &PublicKey) -> bool {
        let before = self.previous.len() + self.one_time.len();
        self.previous
            .retain(|held| held.pair.public_key() != prekey);
        self.one_time.retain(|held| held.public_key() != prekey);
        self.previous.len() + self.one_time.len() < before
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
        self.respond_then(first, info, |key, _| Ok(key))
    }

    /// Gives the key and the signed prekey to `accept`, which can still save the one-time prekey by
    /// failing.
    pub(crate) fn respond_then<T, E: From<Error>>(
        &mut self,
        first: &FirstMessage,
        info: &[u8],
        accept: impl FnOnce(SharedKey, &KeyPair) -> Result<T, E>,
    ) -> Result<T, E> {
        self.protocol.check(first.ciphertext.is_some())?;
        let named = |pair: &KeyPair, name| *pair.public_key().as_bytes() == name;
        let signed = self.signed().find(|held| named(&held.pair, first.signed));
        let signed = signed.ok_or(Error::UnknownSignedPrekey)?;
        let one_time = first.one_time.map(|name| {
            let held = self.one_time.iter().find(|held| named(held, name));
            held.ok_or(Error::UnknownOneTimePrekey)
        });
        let one_time = one_time.transpose()?;
        let kem = signed.kem.as_ref().zip(first.ciphertext.as_deref());
        let kem = kem.map(|((pair, _), ciphertext)| pair.decapsulate(ciphertext));

        let (key, confirmation) = agreement::respond(
            &self.identity.0,
            &signed.pair,
            one_time,
            &first.identity,
            &first.ephemeral,
            kem.as_ref(),
            info,
        )?;
        if !Verdict::equal(&confirmation, &first.confirmation).declassify() {
            return Err(Error::BadConfirmation.into());
        }
        let accepted = accept(key, &signed.pair)?;
        if let Some(name) = first.one_time {
            self.one_time.retain(|held| !named(held, name));
        }
        Ok(accepted)
    }

    fn signed(&self) -> impl Iterator<Item = &SignedPrekey> {
        iter::once(&self.current).chain(&self.previous)
    }

    /// The stored form. It holds the identity's and the prekeys' secrets, unencrypted.
    pub fn save(&self) -> Zeroizing<Vec<u8>> {
        wipe::after_curve25519(|| {
            let mut out = SecretWriter::new(Kind::Responder);
            out.put(&[u8::from(self.protocol == Protocol::PqMudh)]);
            out.put(self.identity.0.secret());
            out.put_number(self.previous.len() as u64);
            out.put_number(self.one_time.len() as u64);
            self.signed().for_each(|prekey| prekey.write(&mut out));
            self.one_time.iter().for_each(|pair| out.put(pair.secret()));
            out.0
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// [`Error::Format`], or [`Error::BadSignature`] if the identity or a signed prekey is damaged.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let mut fields = Fields::of(Kind::Responder, bytes)?;
        let has_kem = fields.flag()?;
        let identity = Identity::from_seed(fields.array()?);
        let (previous, one_time) = (fields.number()?, fields.number()?);
        let mut signed = || SignedPrekey::read(&mut fields, &identity, has_kem);
        let current = signed()?;
        let previous = (0..previous).map(|_| signed()).collect::<Result<_, _>>()?;
        let one_time = (0..one_time).map(|_| fields.array().map(KeyPair::from_secret));
        let one_time = one_time.collect::<Result<_, FormatError>>()?;
        fields.end()?;
        let protocol = if has_kem {
            Protocol::PqMudh
        } else {
            Protocol::Mudh
        };
        Ok(Self {
            identity,
            protocol,
            current,
            previous,
            one_time,
        })
    }
}

impl fmt::Debug for Responder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Responder")
            .field("identity", self.identity.public_key())
            .field("protocol", &self.protocol)
            .field("one_time_prekeys", &self.one_time.len())
            .finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Responder {}
