//! HyperSC: signcryption on P-256 for one or many receivers, after Zheng's scheme.
//!
//! This is our own repair of the scheme in `papers::hypersc`. The sender is `(x_a, Y_a, id_a)` and a
//! receiver `(x_b, Y_b, id_b)`, with `Y = x·P`. `H` is SHA-256, `00` to `0c` are single bytes, and
//! `seed` is fresh and random.
//!
//! Read `scheme`, `seal` and then `open`; for streams, `stream`, `link`, `stream_seal` and `stream_open`.

mod error;
#[cfg(feature = "hypersc-stream")]
mod link;
mod open;
mod scheme;
mod seal;
#[cfg(feature = "hypersc-stream")]
mod stream;
#[cfg(feature = "hypersc-stream")]
mod stream_open;
#[cfg(feature = "hypersc-stream")]
mod stream_seal;

pub use error::*;
#[cfg(feature = "hypersc-stream")]
pub use link::*;
pub use open::*;
pub use scheme::*;
pub use seal::*;
#[cfg(feature = "hypersc-stream")]
pub use stream::*;
#[cfg(feature = "hypersc-stream")]
pub use stream_open::*;
#[cfg(feature = "hypersc-stream")]
pub use stream_seal::*;
