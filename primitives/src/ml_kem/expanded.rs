//! Checking FIPS 203's expanded decapsulation key, `ŝ ‖ ek ‖ H(ek) ‖ z`.

use super::{DecapsulationKey, EncapsulationKey, MlKem, implementation};
use crate::Verdict;
use libcrux_sha3::sha256 as sha3_256;

const Q: u32 = 3329;

/// Why an expanded key was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The parameter set has no expanded key of this length.
    Length,
    /// A coefficient is not below the modulus.
    OutOfRange,
    /// The hash, or the secret vector, does not belong to the encapsulation key.
    Mismatch,
}

/// Whether all the 12-bit coefficients are below the modulus. libcrux's arithmetic assumes so of `ŝ`,
/// and its own check is for public vectors only.
fn is_reduced(vector: &[u8]) -> Verdict {
    let borrows = vector.as_chunks().0.iter().fold(0, |borrows, &[a, b, c]| {
        let two = u32::from_le_bytes([a, b, c, 0]);
        borrows | (Q - 1).wrapping_sub(two & 0xfff) | (Q - 1).wrapping_sub(two >> 12)
    });
    Verdict::same((borrows >> 31).into(), 0)
}

impl DecapsulationKey {
    /// Makes the checks of sections 7.2 and 7.3, and the pairwise check of section 7.1 with `H(ek)`
    /// as its message. Nothing can check `z`.
    pub fn from_expanded(kem: MlKem, bytes: &[u8]) -> Result<Self, Flaw> {
        if Some(bytes.len()) != kem.expanded_len() {
            return Err(Flaw::Length);
        }
        let (s, rest) = bytes.split_at(kem.public_len() - 32);
        let (ek, rest) = rest.split_at(kem.public_len());
        let hash = sha3_256(ek);
        if !Verdict::equal(&hash, &rest[..32]).declassify() {
            return Err(Flaw::Mismatch);
        }
        let public = EncapsulationKey::from_bytes(kem, ek).ok_or(Flaw::OutOfRange)?;
        if !is_reduced(s).declassify() {
            return Err(Flaw::OutOfRange);
        }
        let key = Self((implementation(kem).unpack_expanded)(bytes).ok_or(Flaw::Length)?);
        let (ciphertext, sent) = public.encapsulate(&hash);
        match key.decapsulate(&ciphertext) {
            Some(received) if Verdict::equal(&sent.0, &received.0).declassify() => Ok(key),
            _ => Err(Flaw::Mismatch),
        }
    }
}
