//! Standard primitives, taken from libraries: one file for each family.

mod aead;
mod curve25519;
mod hash;
mod key_derivation;
mod ml_kem;
pub mod nist_p256;

pub use aead::*;
pub use curve25519::*;
pub use hash::*;
pub use key_derivation::*;
pub use ml_kem::*;
