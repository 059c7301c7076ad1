//! Sessions: the Double Ratchet (Perrin and Marlinspike), started by [`crate::mudh`].
//!
//! The key schedule and the formats are our own. Read `schedule`, `message`, `skipped` and then
//! `ratchet`.

mod error;
mod message;
mod ratchet;
mod schedule;
mod skipped;

pub use error::*;
pub use message::*;
pub use ratchet::*;
pub use schedule::*;
pub use skipped::*;
