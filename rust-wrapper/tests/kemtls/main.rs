//! Tests of KEMTLS-PDK through the public API.

mod agreement;
mod duplex;
mod heap;
mod idle;
mod keys;
mod limits;
mod policy;
mod rogue_peer;
#[path = "../../../specs/tests/support/kemtls.rs"]
mod script;
#[cfg(feature = "tokio")]
mod service;
mod setup;
mod strangers;
mod stream;
#[path = "../support/mod.rs"]
mod support;
mod tampering;

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod machine;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod memory;
