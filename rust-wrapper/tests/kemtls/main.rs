//! Tests of KEMTLS-PDK through the public API.

mod agreement;
#[path = "../../../specs/tests/support/kemtls_dialogue.rs"]
mod dialogue;
mod duplex;
mod fallback;
mod heap;
mod idle;
mod key_files;
mod key_refusals;
mod keys;
mod limits;
mod negotiation;
mod options;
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
mod fallback_secrets;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod key_secrets;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod machine;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod memory;
