//! Sealing a stream into a writer.

use super::{Block, Error, HEAD_LEN, LINK_LEN, Peer, Sender};
use crate::expansion::Active;
use crate::random::with_seed;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use rand_core::TryCryptoRng;
use skye_primitives::{Secret, wipe};
use skye_specs::hypersc::{self as spec, Next, Receiver as _};
use std::io::{self, Write};

/// A segment has as many chunks as fit in this. A shorter one would spend more time on heads.
const SEGMENT_LEN: usize = 4 << 20;

/// Seals what is written to it, holding up to 4 MiB.
///
/// **Call [`finish`](Self::finish)**, or receivers refuse the stream as cut short. `flush` sends what
/// is held, at the cost of a head. After an error in sending, every call fails.
pub struct StreamWriter<'a, W> {
    output: W,
    sealer: Box<Sealer<'a>>,
    broken: bool,
}

/// On the heap, so that moving the writer leaves no copy of its keys.
struct Sealer<'a> {
    sender: spec::Own<'a>,
    seed: Secret<32>,
    k: Secret<32>,
    before: spec::Digest,
    /// Of a whole chunk with its link.
    piece_len: usize,
    /// Plaintext, with gaps for the head and the links. It never outgrows its first allocation.
    segment: Vec<u8>,
}

impl<'a> Sender<'a> {
    /// Seals a stream of any length for one receiver or many: a block for each, in their order, and a
    /// writer that sends the body to `body`. A receiver needs its own block and the body.
    ///
    /// Receivers hold one chunk of `chunk_len` bytes at a time, and each chunk adds [`LINK_LEN`] bytes.
    /// 64 KiB is fast; take less for a small device.
    ///
    /// ```
    /// # use skye_crypto::hypersc::{Peer, Receiver, SecretKey, Sender};
    /// # use std::io::{Read, Write};
    /// # let rng = &mut getrandom::SysRng;
    /// # let [alice, bob, carol] = [(); 3].map(|()| SecretKey::generate(rng).unwrap());
    /// let to = [Peer::new(bob.public_key(), b"bob"), Peer::new(carol.public_key(), b"carol")];
    /// let (blocks, mut writer) = Sender::new(&alice, b"alice").seal_stream(&to, 64 << 10, Vec::new(), rng)?;
    /// writer.write_all(b"firmware")?;
    /// let body = writer.finish()?;
    ///
    /// let from = Peer::new(alice.public_key(), b"alice");
    /// let mut opened = Vec::new();
    /// Receiver::new(&carol, b"carol").open_stream(from, &blocks[1], &body[..])?.read_to_end(&mut opened)?;
    /// assert_eq!(opened, b"firmware");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::ChunkLength`], [`Error::NoReceivers`], [`Error::Randomness`] or [`Error::UnusableSeed`].
    pub fn seal_stream<W: Write>(
        &self,
        to: &[Peer],
        chunk_len: usize,
        body: W,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<Block>, StreamWriter<'a, W>), Error> {
        with_seed(rng, Error::Randomness, |seed| {
            self.seal_stream_with_seed(to, chunk_len, body, seed)
        })?
    }

    /// [`seal_stream`](Self::seal_stream) with a seed of yours, which should be fresh, random and secret.
    ///
    /// Using one twice for the same receivers leaks no key, but shows which chunks were repeated.
    ///
    /// # Errors
    ///
    /// [`Error::ChunkLength`], [`Error::NoReceivers`] or [`Error::UnusableSeed`].
    pub fn seal_stream_with_seed<W: Write>(
        &self,
        to: &[Peer],
        chunk_len: usize,
        body: W,
        seed: &[u8; 32],
    ) -> Result<(Vec<Block>, StreamWriter<'a, W>), Error> {
        if !spec::is_chunk_length(chunk_len as u64) {
            return Err(Error::ChunkLength);
        }
        let mut sealer = Box::new(Sealer {
            sender: self.0,
            seed: Secret::ZERO,
            k: Secret::ZERO,
            before: spec::START,
            piece_len: LINK_LEN + chunk_len,
            segment: Vec::with_capacity(SEGMENT_LEN),
        });
        let blocks = wipe::after_p256(|| sealer.start(to, seed))?;
        let writer = StreamWriter {
            output: body,
            sealer,
            broken: false,
        };
        Ok((blocks, writer))
    }
}

impl Sealer<'_> {
    fn start(&mut self, to: &[Peer], seed: &[u8; 32]) -> Result<Vec<Block>, Error> {
        let a = &self.sender;
        self.seed.0 = *seed;
        self.k.0 = spec::stream_key(a, seed, &spec::audience(a, to)?);
        self.segment.resize(HEAD_LEN, 0);
        let block = |b: &Peer| spec::seal_key::<Active>(a, b.peer(), seed, &self.k.0);
        to.iter().map(block).collect()
    }

    /// Takes a start of `text`, which is empty only if the segment is full.
    fn take(&mut self, text: &[u8]) -> usize {
        let mut used = (self.segment.len() - HEAD_LEN) % self.piece_len;
        if used == 0 {
            if self.segment.len() + self.piece_len > SEGMENT_LEN {
                return 0;
            }
            self.segment.extend_from_slice(&[0; LINK_LEN]);
            used = LINK_LEN;
        }
        let count = text.len().min(self.piece_len - used);
        self.segment.extend_from_slice(&text[..count]);
        wipe::registers();
        count
    }

    /// Seals the segment in place, for `next` to follow it.
    fn seal(&mut self, mut next: Next) -> Result<(), Error> {
        let (k, seed, before) = (&self.k.0, &self.seed.0, &mut self.before);
        let (head, pieces) = self.segment.split_at_mut(HEAD_LEN);
        for piece in pieces.chunks_mut(self.piece_len).rev() {
            let (link, text) = piece.split_at_mut(LINK_LEN);
            link.copy_from_slice(&spec::seal_chunk::<Active>(k, before, &mut next, text)?);
        }
        let sealed = spec::seal_head::<Active>(&self.sender, seed, k, before, next)?;
        head.copy_from_slice(&sealed);
        Ok(())
    }
}

impl Drop for Sealer<'_> {
    fn drop(&mut self) {
        // Beyond its length there is only ciphertext.
        wipe::bytes(&mut self.segment);
    }
}

impl<W: Write> StreamWriter<'_, W> {
    /// Sends the rest and the mark of the end, and flushes the output.
    ///
    /// # Errors
    ///
    /// The output's, or one around [`Error::UnusableSeed`].
    pub fn finish(mut self) -> io::Result<W> {
        self.check()?;
        self.send(Next::End)?;
        self.output.flush()?;
        Ok(self.output)
    }

    fn check(&self) -> io::Result<()> {
        if self.broken {
            return Err(io::Error::other("an earlier segment could not be sent"));
        }
        Ok(())
    }

    fn send(&mut self, next: Next) -> io::Result<()> {
        self.broken = true;
        wipe::after_p256(|| self.sealer.seal(next)).map_err(io::Error::other)?;
        self.output.write_all(&self.sealer.segment)?;
        self.sealer.segment.truncate(HEAD_LEN);
        self.broken = false;
        Ok(())
    }
}

impl<W: Write> Write for StreamWriter<'_, W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.check()?;
        if text.is_empty() {
            return Ok(0);
        }
        match self.sealer.take(text) {
            0 => self.send(Next::Segment).map(|()| self.sealer.take(text)),
            count => Ok(count),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.check()?;
        if self.sealer.segment.len() > HEAD_LEN {
            self.send(Next::Segment)?;
        }
        self.output.flush()
    }
}

impl<W> fmt::Debug for StreamWriter<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamWriter").finish_non_exhaustive()
    }
}
