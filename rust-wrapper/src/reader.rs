//! FExp's output in pieces.

#[cfg(feature = "std")]
mod io;
#[cfg(feature = "rand_core")]
mod rng;
#[cfg(feature = "cipher")]
mod stream_cipher;

use crate::{Error, bytes, low};
use core::fmt;
use core::ops::Range;
use skye_primitives::Secret;
use skye_primitives::wipe;

/// The bytes of one counter call.
const BLOCK: usize = 128;
/// The back ends make eight counter calls at a time.
const BATCH: usize = 8 * BLOCK;
/// What FExp's first call gives after the seed.
const HEAD: usize = 96;
/// The back ends count blocks in 64 bits.
const BLOCKS: u128 = 1 << 64;
/// The length of the stream.
const END: u128 = HEAD as u128 + BLOCKS * BLOCK as u128;

/// One FExp output, read in pieces of any size and in constant memory.
///
/// However the reads are split, and whichever of them XOR, they go through the bytes that one call of
/// `expand` gives. The stream ends after 96 + 2^71 bytes. A reader is wiped on drop.
///
/// ```
/// use skye_crypto::{Context, Key};
///
/// # let (mut secret, mut file_id) = ([0; 16], [0; 16]);
/// # getrandom::fill(&mut secret).unwrap();
/// # getrandom::fill(&mut file_id).unwrap();
/// let (key, context) = (Key::from_bytes(&secret), Context::new(b"example v1", &[&file_id]));
/// let (mut whole, mut pieces) = ([0; 5000], [0; 5000]);
/// key.expand(&context, &mut whole);
///
/// let mut reader = key.reader(&context);
/// for piece in pieces.chunks_mut(333) {
///     reader.fill(piece)?;
/// }
/// assert_eq!(pieces, whole);
/// # Ok::<(), skye_crypto::Error>(())
/// ```
///
/// # Traits
///
/// They all share one position, and go through the same bytes.
///
/// | Feature | Traits |
/// |---|---|
/// | `std` | `std::io::{Read, Seek}` |
/// | `cipher` | `cipher::{StreamCipher, StreamCipherSeek, KeyIvInit}`, version 0.5 |
/// | `digest` | `digest::XofReader`, version 0.11 |
/// | `rand_core` | [`rand_core::TryRng`] and [`rand_core::TryCryptoRng`] |
pub struct Reader {
    key: Secret<16>,
    /// Kept for a seek back to the head.
    gamma: Secret<32>,
    /// `K1 ‖ K2`, from the first read on. Starting late keeps it out of the copies that moving a new
    /// reader leaves behind.
    seed: Secret<32>,
    buffer: Secret<BATCH>,
    /// The part of the stream that `buffer` starts with. It is empty only until the first read.
    held: Range<u128>,
    /// Of the next byte. At most `END`.
    position: u128,
    /// Whether a call that cannot fail has run past the end. The other calls then stay at the end.
    wrapped: bool,
}

impl Reader {
    #[inline]
    pub(crate) fn at_start(key: &[u8; 16], gamma: &[u8; 32]) -> Self {
        Self {
            key: Secret(*key),
            gamma: Secret(*gamma),
            seed: Secret::ZERO,
            buffer: Secret::ZERO,
            held: 0..0,
            position: 0,
            wrapped: false,
        }
    }

    /// Writes the next `out.len()` bytes to `out`.
    ///
    /// # Errors
    ///
    /// [`Error::ReaderExhausted`] if fewer are left.
    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.ensure_left(out.len())?;
        self.write_next(out);
        Ok(())
    }

    /// XORs the next `data.len()` bytes into `data`.
    ///
    /// # Errors
    ///
    /// [`Error::ReaderExhausted`] if fewer are left.
    pub fn xor_keystream(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.ensure_left(data.len())?;
        self.xor_next(data);
        Ok(())
    }

    /// How many bytes of the stream come before the next one.
    pub fn position(&self) -> u128 {
        if self.wrapped { END } else { self.position }
    }

    /// Seeks to any byte of the stream, or to its end. The cost does not depend on the distance.
    ///
    /// Positions are taken to be public. Going back gives the same bytes again: never XOR them into
    /// different data.
    ///
    /// ```
    /// use skye_crypto::{Context, Key};
    ///
    /// # let (key, context) = (Key::from_bytes(&[1; 16]), Context::new(b"example v1", &[]));
    /// let (mut whole, mut last) = ([0; 5000], [0; 10]);
    /// key.expand(&context, &mut whole);
    ///
    /// let mut reader = key.reader(&context);
    /// reader.set_position(4990)?;
    /// reader.fill(&mut last)?;
    /// assert_eq!(last, whole[4990..]);
    /// assert_eq!(reader.position(), 5000);
    /// # Ok::<(), skye_crypto::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::PositionOutOfRange`] beyond 96 + 2^71.
    // Not `seek`, which would hide the methods of that name in `io::Seek` and `StreamCipherSeek`.
    pub fn set_position(&mut self, position: u128) -> Result<(), Error> {
        if position > END {
            return Err(Error::PositionOutOfRange);
        }
        (self.position, self.wrapped) = (position, false);
        Ok(())
    }

    fn left(&self) -> u128 {
        END - self.position()
    }

    fn ensure_left(&self, len: usize) -> Result<(), Error> {
        if len as u128 > self.left() {
            return Err(Error::ReaderExhausted);
        }
        Ok(())
    }

    fn write_next(&mut self, out: &mut [u8]) {
        self.advance(out, <[u8]>::copy_from_slice, low::fexp_stream);
    }

    fn xor_next(&mut self, data: &mut [u8]) {
        self.advance(data, bytes::xor_into, low::fexp_stream_xor);
    }

    /// Whole batches go straight to `out` through `stream`; the rest is buffered and goes through `put`.
    ///
    /// After its end the stream repeats, for the traits' methods that have no way to fail.
    fn advance(
        &mut self,
        mut out: &mut [u8],
        put: impl Fn(&mut [u8], &[u8]),
        stream: impl Fn(&mut [u8], &[u8; 16], &[u8; 32], u64),
    ) {
        if self.held.is_empty() {
            self.start();
        }
        while !out.is_empty() {
            if self.position == END {
                (self.position, self.wrapped) = (0, true);
            }
            let wanted = self.up_to(END, out.len());
            let done = if self.held.contains(&self.position) {
                let len = self.up_to(self.held.end, wanted);
                let skipped = (self.position - self.held.start) as usize;
                put(&mut out[..len], &self.buffer.0[skipped..][..len]);
                len
            } else {
                match self.block_and_offset() {
                    Some((block, 0)) if wanted >= BATCH => {
                        let len = wanted / BATCH * BATCH;
                        stream(&mut out[..len], &self.key.0, &self.seed.0, block);
                        len
                    }
                    Some((block, _)) => {
                        self.refill(block);
                        continue;
                    }
                    None => {
                        self.start();
                        continue;
                    }
                }
            };
            self.position += done as u128;
            out = &mut out[done..];
        }
        wipe::registers();
    }

    /// How many of the next `len` bytes come before `end`.
    fn up_to(&self, end: u128, len: usize) -> usize {
        (end - self.position).min(len as u128) as usize
    }

    /// Where the next byte is, unless it is in the head. There must be a next byte.
    fn block_and_offset(&self) -> Option<(u64, usize)> {
        let after_head = self.position.checked_sub(HEAD as u128)?;
        let (block, offset) = (after_head / BLOCK as u128, after_head % BLOCK as u128);
        Some((block as u64, offset as usize))
    }

    /// FExp's first call: the seed, and the head of the stream.
    #[inline(never)]
    fn start(&mut self) {
        wipe::after_hash(|| {
            let mut y = [0; BLOCK];
            let (tweak, block) = bytes::halves(&self.gamma.0);
            low::butterknife(&mut y, &self.key.0, tweak, block);
            let (seed, head) = y.split_at(BLOCK - HEAD);
            self.seed.0.copy_from_slice(seed);
            self.buffer.0[..HEAD].copy_from_slice(head);
        });
        self.held = 0..HEAD as u128;
    }

    /// Buffers the batch that starts with block `first`, or as much of it as there is.
    fn refill(&mut self, first: u64) {
        let start = HEAD as u128 + u128::from(first) * BLOCK as u128;
        self.held = start..END.min(start + BATCH as u128);
        let room = &mut self.buffer.0[..(self.held.end - start) as usize];
        low::fexp_stream(room, &self.key.0, &self.seed.0, first);
    }
}

/// `read` cannot fail, so after the end the stream repeats. Only a seek gets near there. From then
/// until the next seek, the calls that can fail find the reader at its end.
#[cfg(feature = "digest")]
impl digest::XofReader for Reader {
    fn read(&mut self, out: &mut [u8]) {
        self.write_next(out);
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Reader {}

#[cfg(test)]
mod tests;
