//! Standard primitives, taken from libraries: one file for each family.

mod hash;
mod key_derivation;

pub use hash::*;
pub use key_derivation::*;
