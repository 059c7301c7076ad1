//! Opening.

#[cfg(feature = "hypersc")]
use super::SecretKey;
use super::{Block, COMMITMENT_LEN, Error, HEADER_LEN, Peer};
use crate::expansion::Active;
#[cfg(feature = "hypersc")]
use alloc::vec::Vec;
use core::fmt;
use skye_primitives::wipe;
use skye_specs::hypersc::{self as spec, Receiver as _};

/// Opens messages under one key and identity.
///
/// The keys, identities, context key and associated data must all be those that the sender used.
#[derive(Clone, Copy)]
pub struct Receiver<'a>(pub(super) spec::Own<'a>);

impl<'a> Receiver<'a> {
    /// A receiver with no context key and no associated data. `id` is what senders know it by.
    #[cfg(feature = "hypersc")]
    pub fn new(key: &'a SecretKey, id: &'a [u8]) -> Self {
        Self(key.owner(id))
    }

    /// Matches the sender's `with_context_key`.
    #[must_use]
    pub const fn with_context_key(mut self, context_key: &'a [u8]) -> Self {
        self.0.k_ctx = context_key;
        self
    }

    /// Matches the sender's `with_associated_data`.
    #[must_use]
    pub const fn with_associated_data(mut self, data: &'a [u8]) -> Self {
        self.0.ad = data;
        self
    }

    /// Opens a message to one receiver.
    ///
    /// # Errors
    ///
    /// [`Error::Open`].
    #[cfg(feature = "hypersc")]
    pub fn open(&self, from: Peer, sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let (header, ciphertext) = sealed.split_first_chunk().ok_or(Error::Open)?;
        let mut message = ciphertext.to_vec();
        self.open_in_place(from, header, &mut message)?;
        Ok(message)
    }

    /// Decrypts `buffer`, which is what follows the header, without allocating.
    ///
    /// # Errors
    ///
    /// [`Error::Open`], and then the buffer is all zero.
    pub fn open_in_place(
        &self,
        from: Peer,
        header: &[u8; HEADER_LEN],
        buffer: &mut [u8],
    ) -> Result<(), Error> {
        wipe::after_p256(|| spec::open::<Active>(&self.0, from.peer(), header, buffer))
    }

    /// Opens a message to many receivers, given this receiver's block.
    ///
    /// # Errors
    ///
    /// [`Error::Open`].
    #[cfg(feature = "hypersc")]
    pub fn open_multi(&self, from: Peer, block: &[u8], body: &[u8]) -> Result<Vec<u8>, Error> {
        let block = block.try_into().map_err(|_| Error::Open)?;
        let (commitment, ciphertext) = body.split_first_chunk().ok_or(Error::Open)?;
        let mut message = ciphertext.to_vec();
        self.open_multi_in_place(from, block, commitment, &mut message)?;
        Ok(message)
    }

    /// Decrypts `buffer`, which is what follows the body's commitment, without allocating.
    ///
    /// # Errors
    ///
    /// [`Error::Open`], and then the buffer is all zero.
    pub fn open_multi_in_place(
        &self,
        from: Peer,
        block: &Block,
        commitment: &[u8; COMMITMENT_LEN],
        buffer: &mut [u8],
    ) -> Result<(), Error> {
        let from = from.peer();
        wipe::after_p256(|| spec::open_multi::<Active>(&self.0, from, block, commitment, buffer))
    }
}

impl fmt::Debug for Receiver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver")
            .field("id", &self.0.public.id)
            .finish_non_exhaustive()
    }
}
