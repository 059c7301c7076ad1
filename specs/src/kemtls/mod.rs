//! KEMTLS-PDK: a handshake without signatures, for a client that holds the server's KEM key.
//!
//! The flow and the labels are those of Schwabe, Stebila and Wiggers, *More efficient post-quantum
//! KEMTLS with pre-distributed public keys* (ePrint 2021/779), with its authors' later corrections.
//! The encodings are our own, after RFC 8446, and interoperate with no other implementation.
//!
//! ```text
//! client                                                  server
//! CH(pk_e, ct_S, H(pk_S), suites)    ──▶
//! {CCRT(pk_C)}ETS *                  ──▶
//!                                    ◀──  SH(ct_e, suite)
//!                                    ◀──  {EE, SKC(ct_C) *, SF}SHTS     then data under SATS
//! {CF}CHTS                           ──▶
//! then data under CATS                                                  * mutual mode only
//! ```
//!
//! Read `keys`, `schedule`, `client` and `server`. The bytes are in `encoding`, `messages` and
//! `record`, and `channel` says which records are taken.

mod abort;
mod channel;
mod client;
mod encoding;
mod keys;
mod messages;
mod record;
mod schedule;
mod server;

pub use abort::*;
pub use channel::*;
pub use client::*;
pub use encoding::*;
pub use keys::*;
pub use messages::*;
pub use record::*;
pub use schedule::*;
pub use server::*;
