//! What the source papers propose and the crate does not ship. Do not build on any of it.

pub mod hypersc;
pub mod messaging;
pub mod parties;
