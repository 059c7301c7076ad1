//! MuDH and pqMuDH (Benedikt, Clermont, Fischlin and Schmalz, ePrint 2025/1843).
//!
//! We lack the paper. The weights and the sum are reconstructed from its authors' benchmark
//! (`choreutes/MuDH_Benchmark`, commit 5cb65e8). Signs, refusals, labels, formats and the
//! confirmation tag are our own, and we claim no conformance.
//!
//! Read `keys`, `agreement`, `xeddsa`, `format`, `messages`, `initiator` and then `responder`.
//! `identity` and `storage` stand apart from the handshake.

mod agreement;
mod error;
mod format;
mod identity;
mod initiator;
mod keys;
mod messages;
mod responder;
mod storage;
mod xeddsa;

pub use agreement::*;
pub use error::*;
pub use format::*;
pub use identity::*;
pub use initiator::*;
pub use keys::*;
pub use messages::*;
pub use responder::*;
pub use storage::*;
pub use xeddsa::*;
