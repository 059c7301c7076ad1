//! Tests of the KEMTLS-PDK specification.

mod handshake;
mod rfc8448;
