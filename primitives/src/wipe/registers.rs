//! Targets for which we have no assembly. The others get their own module in its place.

/// Does nothing, since Rust alone cannot name a register.
#[inline]
pub fn registers() {}
