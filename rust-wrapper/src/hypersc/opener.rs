//! Opening a stream in the caller's buffer.

use super::{Error, Peer, Receiver};
use crate::expansion::Active;
use core::fmt;
use skye_primitives::wipe;
use skye_specs::hypersc::{self as spec, Receiver as _};

/// Opens a stream piece by piece, with no allocator and no I/O.
///
/// Its input is the receiver's block and then the body. A piece has at most [`LINK_LEN`] bytes more than
/// the sender's chunks, or [`HEAD_LEN`] bytes if that is more. What it gives is always a start of what
/// the sender wrote, and is the whole only once [`wanted`](Self::wanted) gives `None`.
///
/// The first piece puts the stream's key in it, which is wiped on drop. A move after that may leave a copy.
///
/// ```
/// use skye_crypto::hypersc::{Error, LINK_LEN, Opener};
///
/// fn install(
///     opener: &mut Opener,
///     mut receive: impl FnMut(&mut [u8]) -> Result<(), Error>,
///     mut store: impl FnMut(&[u8]),
/// ) -> Result<(), Error> {
///     let mut buffer = [0; LINK_LEN + 4096];
///     while let Some(len) = opener.wanted()? {
///         let piece = buffer.get_mut(..len).ok_or(Error::ChunkLength)?;
///         receive(piece)?;
///         store(opener.open(piece)?);
///     }
///     Ok(())
/// }
/// ```
///
/// [`LINK_LEN`]: super::LINK_LEN
/// [`HEAD_LEN`]: super::HEAD_LEN
pub struct Opener<'a> {
    receiver: Receiver<'a>,
    from: Peer<'a>,
    state: spec::Opening,
}

impl<'a> Receiver<'a> {
    /// Starts to open a stream in a buffer of yours.
    pub fn opener(&self, from: Peer<'a>) -> Opener<'a> {
        Opener {
            receiver: *self,
            from,
            state: spec::start_opening(),
        }
    }
}

impl Opener<'_> {
    /// The length of the next piece, which is authenticated, or `None` at the end that the sender marked.
    /// If your input has fewer bytes left, it was cut short.
    ///
    /// # Errors
    ///
    /// [`Error::Open`], if a piece was refused.
    pub fn wanted(&self) -> Result<Option<usize>, Error> {
        let (front, text) = spec::due(self.state.stage);
        match spec::finish_opening(&self.state) {
            Ok(()) => Ok(None),
            // A chunk has at most 1 MiB.
            Err(Error::Truncated) => Ok(Some(front + text as usize)),
            Err(error) => Err(error),
        }
    }

    /// Checks the next piece and decrypts it in place. Gives its plaintext, which only chunks have.
    ///
    /// # Errors
    ///
    /// [`Error::Open`], [`Error::PieceLength`], or after the end [`Error::Trailing`]. The buffer then
    /// holds no plaintext, and every later call fails.
    pub fn open<'b>(&mut self, piece: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let (front, _) = spec::due(self.state.stage);
        let (front, text) = piece.split_at_mut(front.min(piece.len()));
        let (b, a) = (&self.receiver.0, self.from.peer());
        wipe::after_p256(|| spec::open_piece::<Active>(&mut self.state, b, a, front, text))?;
        Ok(text)
    }
}

impl fmt::Debug for Opener<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opener")
            .field("wanted", &self.wanted())
            .finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Opener<'_> {}
