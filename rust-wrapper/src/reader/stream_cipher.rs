//! A reader as a stream cipher.

use super::Reader;
use cipher::consts::{U16, U32};
use cipher::{InOutBuf, Iv, IvSizeUser, KeyIvInit, KeySizeUser};
use cipher::{OverflowError, SeekNum, StreamCipher, StreamCipherError, StreamCipherSeek};
use skye_primitives::wipe;

impl KeySizeUser for Reader {
    type KeySize = U16;
}

impl IvSizeUser for Reader {
    type IvSize = U32;
}

/// The same as `Key::from_bytes(key).reader(&Context::from_bytes(iv))`. The key must be uniformly random.
impl KeyIvInit for Reader {
    #[inline]
    fn new(key: &cipher::Key<Self>, iv: &Iv<Self>) -> Self {
        let _clear = wipe::RegistersOnDrop;
        Self::at_start(&key.0, &iv.0)
    }
}

/// It authenticates nothing, and a context must never serve two messages.
///
/// At the end of the stream the `try_` methods fail and change nothing, and the trait's own shorthands
/// for them panic. The `unchecked_` methods repeat the stream; from then until the next seek, the others
/// find the reader at its end.
impl StreamCipher for Reader {
    fn check_remaining(&self, len: usize) -> Result<(), StreamCipherError> {
        self.ensure_left(len).map_err(|_| StreamCipherError)
    }

    fn unchecked_apply_keystream_inout(&mut self, data: InOutBuf<'_, '_, u8>) {
        self.xor_next(data.into_out_with_copied_in());
    }

    fn unchecked_write_keystream(&mut self, out: &mut [u8]) {
        self.write_next(out);
    }
}

// `SeekNum` converts through blocks. With blocks of one byte it converts exactly, and refuses a
// negative number where it would otherwise panic.
impl StreamCipherSeek for Reader {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        T::from_block_byte(self.position(), 1, 1)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (position, _) = position.into_block_byte(1)?;
        self.set_position(position).map_err(|_| StreamCipherError)
    }
}
