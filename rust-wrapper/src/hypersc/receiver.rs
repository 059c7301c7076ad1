//! Opening.

use super::keys::Compressed;
use super::scheme::{self, Binding, Digest, Mode};
use super::{Block, COMMITMENT_LEN, Error, HEADER_LEN, Peer, SecretKey};
use alloc::vec::Vec;
use core::fmt;
use skye_primitives::Verdict;
use skye_primitives::hash::sha256;
use skye_primitives::nist_p256::{self, Scalar, decode_scalar, encode_scalar};
use skye_primitives::wipe;

/// Opens messages under one key and identity.
///
/// The keys, identities, context key and associated data must all be those that the sender used.
#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    key: &'a SecretKey,
    id: &'a [u8],
    binding: Binding<'a>,
}

/// What is left to check once a payload is unmasked.
struct Unwrapped {
    t: Scalar,
    z: Compressed,
    z_is_finite: Verdict,
    ctx: Digest,
}

impl Unwrapped {
    fn signs(&self, d: &Digest) -> Verdict {
        let tag = scheme::tag(&self.z, &self.ctx, d);
        self.z_is_finite & Verdict::equal(&encode_scalar(&self.t), &encode_scalar(&tag))
    }
}

/// Lets `decrypt` work on `buffer`, and wipes the buffer unless it finds the message authentic.
fn release(
    buffer: &mut [u8],
    decrypt: impl FnOnce(&mut [u8]) -> Option<Verdict>,
) -> Result<(), Error> {
    if wipe::after_p256(|| decrypt(buffer).is_some_and(Verdict::declassify)) {
        return Ok(());
    }
    wipe::bytes(buffer);
    Err(Error::Open)
}

impl<'a> Receiver<'a> {
    /// A receiver with no context key and no associated data. `id` is what senders know it by.
    pub fn new(key: &'a SecretKey, id: &'a [u8]) -> Self {
        let binding = Binding::default();
        Self { key, id, binding }
    }

    /// Matches [`Sender::with_context_key`](super::Sender::with_context_key).
    #[must_use]
    pub const fn with_context_key(mut self, context_key: &'a [u8]) -> Self {
        self.binding.k_ctx = context_key;
        self
    }

    /// Matches [`Sender::with_associated_data`](super::Sender::with_associated_data).
    #[must_use]
    pub const fn with_associated_data(mut self, data: &'a [u8]) -> Self {
        self.binding.ad = data;
        self
    }

    /// Opens a message to one receiver.
    ///
    /// # Errors
    ///
    /// [`Error::Open`].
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
        release(buffer, |buffer| {
            let unwrapped = self.unwrap(Mode::One, from, header, buffer)?;
            Some(unwrapped.signs(&sha256(&[buffer])))
        })
    }

    /// Opens a message to many receivers, given this receiver's block.
    ///
    /// # Errors
    ///
    /// [`Error::Open`].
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
        release(buffer, |buffer| {
            let mut k_m = *block.last_chunk()?;
            let unwrapped = self.unwrap(Mode::Many, from, block.first_chunk()?, &mut k_m)?;
            scheme::mask_body(&k_m, buffer);
            // Both checks always run: to stop after the first would answer guesses about `k_m`.
            let committed = Verdict::equal(&scheme::commitment(&k_m), commitment);
            Some(committed & unwrapped.signs(&scheme::block_digest(&k_m, &sha256(&[buffer]))))
        })
    }

    /// Unmasks `payload`, unless `t` or `s`, which are public, is not below `q`.
    fn unwrap(
        &self,
        mode: Mode,
        from: Peer,
        header: &[u8; HEADER_LEN],
        payload: &mut [u8],
    ) -> Option<Unwrapped> {
        let (t, s) = (decode_scalar(&header[..32])?, decode_scalar(&header[32..])?);
        // Z = u·(t·P + Y_a).
        let u = s * self.key.scalar();
        let point = nist_p256::sum_with_base(&(u * t), &u, &from.key.point);
        // Z is infinity just when s = 0 or t·P + Y_a is infinity, so this one check refuses both.
        let z_is_finite = !nist_p256::is_infinity(&point);
        let z = nist_p256::encode_point(&point);

        let to = Peer::new(self.key.public_key(), self.id);
        let ctx = self.binding.context(mode, from, to);
        scheme::mask(&z, &ctx, payload);
        Some(Unwrapped {
            t,
            z,
            z_is_finite,
            ctx,
        })
    }
}

impl fmt::Debug for Receiver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver")
            .field("id", &self.id)
            .finish_non_exhaustive()
    }
}
