//! HyperSC: signcryption on P-256 for one or many receivers, after Zheng's scheme.
//!
//! [`repaired`] is our own design, and is what the crate implements. The scheme that it repairs is in
//! [`crate::papers::hypersc`].

pub(crate) mod parties;
pub mod repaired;

#[doc(hidden)]
pub use crate::papers::hypersc as published;
pub use parties::{Own, Peer, own, peer, public};
