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
//! A client that allows it falls back to full KEMTLS if the server does not hold `pk_S`:
//!
//! ```text
//! CH, {CCRT}ETS *                    ──▶                                 CCRT is discarded
//!                                    ◀──  SH, {EE, CR *, SCRT(pk_S)}SHTS
//! {CKC(ct_S)}CHTS, {CCRT}CAHTS *     ──▶
//!                                    ◀──  {SKC(ct_C)}SAHTS *
//! {CF}CAHTS                          ──▶
//!                                    ◀──  {SF}SAHTS                      then data both ways
//! ```
//!
//! Read `keys`, `schedule`, `client` and `server`, and then their fallbacks. The bytes are in `encoding`,
//! `hellos`, `messages` and `record`, and `channel` says which records are taken.

mod abort;
mod channel;
mod client;
mod client_fallback;
mod encoding;
mod exporter;
mod hellos;
mod keys;
mod messages;
mod negotiation;
mod record;
mod schedule;
mod server;
mod server_fallback;

pub use abort::*;
pub use channel::*;
pub use client::*;
use client_fallback::*;
pub use encoding::*;
pub use exporter::*;
pub use hellos::*;
pub use keys::*;
pub use messages::*;
pub use negotiation::*;
pub use record::*;
pub use schedule::*;
pub use server::*;
use server_fallback::*;
