//! Sessions: the Double Ratchet (Perrin and Marlinspike), started by [`crate::mudh`].
//!
//! The key schedule and the formats are our own. Read `schedule`, `message`, `skipped`, `ratchet`,
//! `start` and then `record`.

mod error;
mod message;
mod ratchet;
mod record;
mod schedule;
mod skipped;
mod start;

pub use error::*;
pub use message::*;
pub use ratchet::*;
pub use record::*;
pub use schedule::*;
pub use skipped::*;
pub use start::*;
