//! The paper's key schedule for Signal, and its PRF-PRNG (Appendix D).
//!
//! They are here to be read beside the paper and to define the benchmark of its Table 2. Do not
//! build on them: KDF2 heals after a compromise only if ButterKnife is a dual PRF, which its
//! designers do not claim, and KDF3's constant context lets one guess test many chains at once.
//! [`crate::chain`] is the step to use.

use crate::block::{Block, block_at};
use crate::dext::Sample;
use crate::fexp::{Gamma, fexp};
use crate::skye::{Refusal, skye};

/// KDF3's context. The paper asks only that it be constant; the value is ours.
pub const KDF3_GAMMA: Gamma = [0; 32];

/// KDF1, on the handshake's outputs: Skye itself.
pub fn kdf1(samples: &[Sample], gamma: Gamma, n: usize) -> Result<Vec<u8>, Refusal> {
    skye(samples, gamma, n)
}

/// KDF2, on a ratchet's Diffie-Hellman output: the next root key, a chain key and a header key.
pub fn kdf2(root_key: Block, dh: Sample) -> (Block, Block, Block) {
    let out = fexp(root_key, dh, 48);
    (block_at(&out, 0), block_at(&out, 16), block_at(&out, 32))
}

/// A new 16-byte state, and the `n` bytes that follow it.
pub fn split_state(out: &[u8], n: usize) -> (Block, Vec<u8>) {
    (block_at(out, 0), (0..n).map(|i| out[16 + i]).collect())
}

/// KDF3, on every message: the next chain key and a message key of `n` bytes.
pub fn kdf3(chain_key: Block, n: usize) -> (Block, Vec<u8>) {
    split_state(&fexp(chain_key, KDF3_GAMMA, 16 + n), n)
}

/// The PRF-PRNG's first state and `n` bytes of output, from Skye.
pub fn prf_prng_init(
    samples: &[Sample],
    gamma: Gamma,
    n: usize,
) -> Result<(Block, Vec<u8>), Refusal> {
    let out = skye(samples, gamma, 16 + n)?;
    Ok(split_state(&out, n))
}

/// The PRF-PRNG's next state and `n` bytes of output, from FExp keyed by the state.
pub fn prf_prng_update(state: Block, input: Gamma, n: usize) -> (Block, Vec<u8>) {
    split_state(&fexp(state, input, 16 + n), n)
}
