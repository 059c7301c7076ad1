//! The root step and the chain step. `specs/src/session.rs` is the definition.

use super::Error;
use crate::{Chain, ChainKey, MessageKey, bytes};
use skye_primitives::Secret;
use skye_primitives::curve25519::x25519;
use skye_primitives::{Verdict, hkdf};

/// The keys of one turn. Sessions use [`Chain`]; the benchmark puts Signal's chain in its place.
pub trait MessageChain: Sized {
    /// A chain at index 0, from the second half of a root step's output.
    fn start(seed: &[u8; 32]) -> Self;
    /// A copy, on which to try a message.
    fn fork(&self) -> Self;
    /// The index of the next key.
    fn position(&self) -> u64;
    /// Writes the next key, or fails and stays as it is.
    fn next_key(&mut self, out: &mut MessageKey) -> Result<(), Error>;
}

impl MessageChain for Chain {
    fn start(seed: &[u8; 32]) -> Self {
        let (key, id) = bytes::halves(seed);
        Self::new(&ChainKey::from_bytes(key), *id)
    }

    #[inline]
    fn fork(&self) -> Self {
        Self::resume(self.key(), self.id(), self.index())
    }

    #[inline]
    fn position(&self) -> u64 {
        self.index()
    }

    #[inline]
    fn next_key(&mut self, out: &mut MessageKey) -> Result<(), Error> {
        self.step(out).map(drop).map_err(|_| Error::ChainExhausted)
    }
}

/// The next root key and a new chain. The caller scrubs the stack.
pub(super) fn root_step<C: MessageChain>(
    root: &[u8; 32],
    secret: &[u8; 32],
    theirs: &[u8; 32],
) -> Result<(Secret<32>, C), Error> {
    let shared = x25519(secret, theirs);
    if Verdict::equal(&shared.0, &[0; 32]).declassify() {
        return Err(Error::SmallOrderKey);
    }
    let out = hkdf::derive::<64>(root, &[&shared.0], &[b"skye-crypto ratchet v1"]);
    let (halves, _) = out.0.as_chunks();
    Ok((Secret(halves[0]), C::start(&halves[1])))
}
