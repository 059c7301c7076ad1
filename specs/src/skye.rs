//! Skye: DExt, then FExp.
//!
//! Its analysis needs samples that are secret and independent. The refusals below catch slips; they
//! cannot establish either property.

use crate::block::Block;
use crate::dext::{Sample, dext3, dext4};
use crate::fexp::{Gamma, fexp};

/// Why Skye refuses its samples. The first cause that applies is the one given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// There are not three or four.
    SampleCount,
    /// One is all zero.
    ZeroSample,
    /// Two are equal in all 32 bytes.
    RepeatedSample,
}

/// Whether a sample is all zero.
pub fn has_zero(samples: &[Sample]) -> bool {
    (0..samples.len()).any(|i| samples[i] == [0; 32])
}

/// Whether two samples are equal.
pub fn has_repeat(samples: &[Sample]) -> bool {
    (0..samples.len()).any(|i| (0..i).any(|j| samples[j] == samples[i]))
}

/// DExt with Skye's refusals.
pub fn extract(samples: &[Sample]) -> Result<Block, Refusal> {
    if samples.len() != 3 && samples.len() != 4 {
        Err(Refusal::SampleCount)
    } else if has_zero(samples) {
        Err(Refusal::ZeroSample)
    } else if has_repeat(samples) {
        Err(Refusal::RepeatedSample)
    } else if samples.len() == 3 {
        Ok(dext3(samples[0], samples[1], samples[2]))
    } else {
        Ok(dext4(samples[0], samples[1], samples[2], samples[3]))
    }
}

/// `Skye(d_1 … d_v, γ, n) = FExp(DExt(d_1 … d_v), γ, n)`.
pub fn skye(samples: &[Sample], gamma: Gamma, n: usize) -> Result<Vec<u8>, Refusal> {
    let key = extract(samples)?;
    Ok(fexp(key, gamma, n))
}
