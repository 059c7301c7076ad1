//! Tests of KEMTLS-PDK through the public API.

mod agreement;
#[path = "../../../specs/tests/support/kemtls_dialogue.rs"]
mod dialogue;
mod fallback;
mod key_files;
mod key_refusals;
mod keys;
mod negotiation;
mod options;
mod policy;
mod rogue_peer;
#[path = "../../../specs/tests/support/kemtls.rs"]
mod script;
mod setup;
mod stream;
#[path = "../support/mod.rs"]
mod support;
mod tampering;

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod key_secrets;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod machine;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod memory;
