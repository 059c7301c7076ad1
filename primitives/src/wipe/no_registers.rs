//! Targets for which we have no assembly.

/// Does nothing, since Rust alone cannot name a register.
#[inline]
pub fn registers() {}
