//! FExp's output in pieces.

use crate::{Error, bytes, low};
use core::fmt;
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
pub struct Reader {
    key: Secret<16>,
    /// γ until the first read, then `K1 ‖ K2`. Starting late keeps the seed out of the copies that
    /// moving a new reader leaves behind.
    seed: Secret<32>,
    started: bool,
    /// Its last `buffered` bytes come next in the stream, and block `next_block` follows them.
    buffer: Secret<BATCH>,
    buffered: usize,
    next_block: u128,
}

impl Reader {
    #[inline]
    pub(crate) fn new(key: &[u8; 16], gamma: &[u8; 32]) -> Self {
        Self {
            key: Secret(*key),
            seed: Secret(*gamma),
            started: false,
            buffer: Secret::ZERO,
            buffered: HEAD,
            next_block: 0,
        }
    }

    /// Writes the next `out.len()` bytes to `out`.
    ///
    /// # Errors
    ///
    /// [`Error::ReaderExhausted`] if fewer are left.
    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.read(out, <[u8]>::copy_from_slice, low::fexp_stream)
    }

    /// XORs the next `data.len()` bytes into `data`.
    ///
    /// # Errors
    ///
    /// [`Error::ReaderExhausted`] if fewer are left.
    pub fn xor_keystream(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.read(data, bytes::xor_into, low::fexp_stream_xor)
    }

    /// Whole batches go straight to `out` through `stream`; the rest is buffered and goes through `put`.
    fn read(
        &mut self,
        out: &mut [u8],
        put: impl Fn(&mut [u8], &[u8]),
        stream: impl Fn(&mut [u8], &[u8; 16], &[u8; 32], u64),
    ) -> Result<(), Error> {
        if out.len() as u128 > self.buffered as u128 + self.unbuffered() {
            return Err(Error::ReaderExhausted);
        }
        if !self.started {
            self.start();
        }

        let (front, rest) = out.split_at_mut(out.len().min(self.buffered));
        put(front, self.take(front.len()));
        let (batches, tail) = rest.split_at_mut(rest.len() / BATCH * BATCH);
        if !batches.is_empty() {
            let first = self.claim_blocks(batches.len());
            stream(batches, &self.key.0, &self.seed.0, first);
        }
        if !tail.is_empty() {
            self.refill();
            put(tail, self.take(tail.len()));
        }
        wipe::registers();
        Ok(())
    }

    /// FExp's first call: the seed, and the head of the stream.
    #[inline(never)]
    fn start(&mut self) {
        wipe::after_hash(|| {
            let mut y = [0; BLOCK];
            let (tweak, block) = bytes::halves(&self.seed.0);
            low::butterknife(&mut y, &self.key.0, tweak, block);
            let (seed, head) = y.split_at(BLOCK - HEAD);
            self.seed.0.copy_from_slice(seed);
            self.buffer.0[BATCH - HEAD..].copy_from_slice(head);
        });
        self.started = true;
    }

    /// The bytes of the stream that have not been computed yet.
    fn unbuffered(&self) -> u128 {
        (BLOCKS - self.next_block) * BLOCK as u128
    }

    /// Moves past `len` bytes of whole blocks, at least one, and returns the number of the first.
    fn claim_blocks(&mut self, len: usize) -> u64 {
        let first = self.next_block as u64;
        self.next_block += (len / BLOCK) as u128;
        first
    }

    fn refill(&mut self) {
        self.buffered = self.unbuffered().min(BATCH as u128) as usize;
        let first = self.claim_blocks(self.buffered);
        let room = &mut self.buffer.0[BATCH - self.buffered..];
        low::fexp_stream(room, &self.key.0, &self.seed.0, first);
    }

    fn take(&mut self, len: usize) -> &[u8] {
        let start = BATCH - self.buffered;
        self.buffered -= len;
        &self.buffer.0[start..start + len]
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
