//! Tests of the KEMTLS-PDK specification.

mod exporter;
mod handshake;
mod records;
mod rfc8448;
#[path = "../support/kemtls.rs"]
mod script;
