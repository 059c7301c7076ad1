//! Tests of the KEMTLS-PDK specification.

mod drift;
mod handshake;
mod rfc8448;
