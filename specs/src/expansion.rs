//! How the protocols reach FExp. The crate gives them its assembly, and the provers the definition.

/// An implementation of FExp. It must compute what `Definition` does.
pub trait FExp {
    /// `data ⊕= FExp(key, gamma, |data|)`.
    fn fexp_xor(data: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]);

    /// Takes `chain` from `ck_i ‖ id` to `ck_(i+1) ‖ id`, and writes message key `i`.
    fn chain_step(chain: &mut [u8; 32], i: u64, message_key: &mut [u8; 80]);
}

/// FExp as [`crate::fexp`] and [`crate::chain`] define it. It is slow, and not for real keys.
#[cfg(feature = "reference")]
#[derive(Debug)]
pub struct Definition;

#[cfg(feature = "reference")]
impl FExp for Definition {
    fn fexp_xor(data: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]) {
        let masked = crate::fexp::fexp_xor(*key, *gamma, data);
        data.copy_from_slice(&masked);
    }

    fn chain_step(chain: &mut [u8; 32], i: u64, message_key: &mut [u8; 80]) {
        use crate::block::{block_at, join};
        let id = block_at(chain, 16);
        let (next, key) = crate::chain::chain_step(block_at(chain, 0), id, i);
        *chain = join(next, id);
        *message_key = key;
    }
}
