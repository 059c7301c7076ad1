//! Sealing.

use super::{BLOCK_LEN, Block, COMMITMENT_LEN, Error, HEADER_LEN, Peer, SecretKey};
use crate::expansion::Active;
use crate::random::with_seed;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use rand_core::TryCryptoRng;
use skye_primitives::wipe;
use skye_specs::hypersc::{self as spec, Receiver as _};
use zeroize::Zeroize;

/// Seals messages under one key and identity.
///
/// A call that takes `rng` draws 32 bytes from it, as its seed. A call that fails leaves the message as
/// it was.
#[derive(Clone, Copy)]
pub struct Sender<'a>(pub(super) spec::Own<'a>);

/// Runs `work` on a fresh seed.
fn seeded<T>(
    rng: &mut (impl TryCryptoRng + ?Sized),
    work: impl FnOnce(&[u8; 32]) -> Result<T, Error>,
) -> Result<T, Error> {
    with_seed(rng, Error::Randomness, work)?
}

/// `N` bytes that `seal` returns, and then the copy of `message` that it has encrypted.
fn prefixed<const N: usize>(
    message: &[u8],
    seal: impl FnOnce(&mut [u8]) -> Result<[u8; N], Error>,
) -> Result<Vec<u8>, Error> {
    let mut out = wipe::after_p256(|| [&[0; N], message].concat());
    let prefix = seal(&mut out[N..]).inspect_err(|_| out.zeroize())?;
    out[..N].copy_from_slice(&prefix);
    Ok(out)
}

impl<'a> Sender<'a> {
    /// A sender with no context key and no associated data. `id` is what receivers know it by.
    pub fn new(key: &'a SecretKey, id: &'a [u8]) -> Self {
        Self(key.owner(id))
    }

    /// Also protects messages with a key that the receivers already share. Empty means none.
    ///
    /// It must be a key and not a password: whoever has either private key can test guesses.
    #[must_use]
    pub const fn with_context_key(mut self, context_key: &'a [u8]) -> Self {
        self.0.k_ctx = context_key;
        self
    }

    /// Authenticates `data` without sending it. It is hashed once for each receiver.
    #[must_use]
    pub const fn with_associated_data(mut self, data: &'a [u8]) -> Self {
        self.0.ad = data;
        self
    }

    /// Seals for one receiver. The result is [`HEADER_LEN`] bytes longer than the message.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`] or [`Error::UnusableSeed`].
    pub fn seal(
        &self,
        to: Peer,
        message: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        seeded(rng, |seed| self.seal_with_seed(to, message, seed))
    }

    /// [`seal`](Self::seal) with a seed of yours, which should be fresh, random and secret.
    ///
    /// Using one twice leaks no key, but shows whether a message was repeated.
    ///
    /// # Errors
    ///
    /// [`Error::UnusableSeed`].
    pub fn seal_with_seed(
        &self,
        to: Peer,
        message: &[u8],
        seed: &[u8; 32],
    ) -> Result<Vec<u8>, Error> {
        prefixed(message, |buffer| self.seal_one(to, buffer, seed))
    }

    /// Encrypts `buffer` without allocating. The returned header and then the buffer are what
    /// [`seal`](Self::seal) gives.
    ///
    /// ```
    /// # use skye_crypto::hypersc::{Peer, Receiver, SecretKey, Sender};
    /// # let rng = &mut getrandom::SysRng;
    /// # let (alice, bob) = (SecretKey::generate(rng)?, SecretKey::generate(rng)?);
    /// # let (to, from) = (Peer::new(bob.public_key(), b"bob"), Peer::new(alice.public_key(), b"alice"));
    /// let mut buffer = *b"hello";
    /// let header = Sender::new(&alice, b"alice").seal_in_place(to, &mut buffer, rng)?;
    /// Receiver::new(&bob, b"bob").open_in_place(from, &header, &mut buffer)?;
    /// assert_eq!(&buffer, b"hello");
    /// # Ok::<(), skye_crypto::hypersc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`] or [`Error::UnusableSeed`].
    pub fn seal_in_place(
        &self,
        to: Peer,
        buffer: &mut [u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<[u8; HEADER_LEN], Error> {
        seeded(rng, |seed| self.seal_one(to, buffer, seed))
    }

    /// Seals for many receivers: a block for each, in their order, and one body, which is
    /// [`COMMITMENT_LEN`] bytes longer than the message. A receiver needs its own block and the body.
    ///
    /// ```
    /// # use skye_crypto::hypersc::{Peer, Receiver, SecretKey, Sender};
    /// # let rng = &mut getrandom::SysRng;
    /// # let [alice, bob, carol] = [(); 3].map(|()| SecretKey::generate(rng).unwrap());
    /// let to = [Peer::new(bob.public_key(), b"bob"), Peer::new(carol.public_key(), b"carol")];
    /// let sender = Sender::new(&alice, b"alice").with_associated_data(b"message 7");
    /// let (blocks, body) = sender.seal_multi(&to, b"hello", rng)?;
    ///
    /// let from = Peer::new(alice.public_key(), b"alice");
    /// let receiver = Receiver::new(&carol, b"carol").with_associated_data(b"message 7");
    /// assert_eq!(receiver.open_multi(from, &blocks[1], &body)?, b"hello");
    /// # Ok::<(), skye_crypto::hypersc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoReceivers`], [`Error::Randomness`] or [`Error::UnusableSeed`].
    pub fn seal_multi(
        &self,
        to: &[Peer],
        message: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<Block>, Vec<u8>), Error> {
        seeded(rng, |seed| self.seal_multi_with_seed(to, message, seed))
    }

    /// [`seal_multi`](Self::seal_multi) with a seed as for [`seal_with_seed`](Self::seal_with_seed).
    ///
    /// # Errors
    ///
    /// [`Error::NoReceivers`] or [`Error::UnusableSeed`].
    pub fn seal_multi_with_seed(
        &self,
        to: &[Peer],
        message: &[u8],
        seed: &[u8; 32],
    ) -> Result<(Vec<Block>, Vec<u8>), Error> {
        let mut blocks = vec![[0; BLOCK_LEN]; to.len()];
        let body = prefixed(message, |buffer| {
            self.seal_many(to, &mut blocks, buffer, seed)
        })?;
        Ok((blocks, body))
    }

    /// Fills `blocks` and encrypts `buffer` without allocating. The returned commitment and then the
    /// buffer are the body that [`seal_multi`](Self::seal_multi) gives.
    ///
    /// # Errors
    ///
    /// Those of [`seal_multi`](Self::seal_multi), or [`Error::BlockCount`].
    pub fn seal_multi_in_place(
        &self,
        to: &[Peer],
        blocks: &mut [Block],
        buffer: &mut [u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<[u8; COMMITMENT_LEN], Error> {
        seeded(rng, |seed| self.seal_many(to, blocks, buffer, seed))
    }

    fn seal_one(
        &self,
        to: Peer,
        buffer: &mut [u8],
        seed: &[u8; 32],
    ) -> Result<[u8; HEADER_LEN], Error> {
        wipe::after_p256(|| spec::seal::<Active>(&self.0, to.peer(), seed, buffer))
    }

    fn seal_many(
        &self,
        to: &[Peer],
        blocks: &mut [Block],
        buffer: &mut [u8],
        seed: &[u8; 32],
    ) -> Result<[u8; COMMITMENT_LEN], Error> {
        wipe::after_p256(|| spec::seal_multi::<Active>(&self.0, to, seed, blocks, buffer))
    }
}

impl fmt::Debug for Sender<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender")
            .field("id", &self.0.public.id)
            .finish_non_exhaustive()
    }
}
