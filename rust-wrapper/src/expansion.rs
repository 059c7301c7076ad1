//! The FExp that the protocols' specifications run on.

use crate::low;
use skye_specs::expansion::FExp;

/// The active back end.
pub(crate) struct Active;

impl FExp for Active {
    #[inline]
    fn fexp_xor(data: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]) {
        low::fexp_xor(data, key, gamma);
    }

    #[inline]
    fn chain_step(chain: &mut [u8; 32], i: u64, message_key: &mut [u8; 80]) {
        let (halves, _) = chain.as_chunks_mut();
        let id = halves[1];
        low::chain_step(&mut halves[0], message_key, &id, i);
    }
}
