//! Tests of the specifications: against known answers, other libraries and their own definitions.

mod dext;
mod fexp;
mod findings;
mod kdf;
mod leaked_keys;
mod lean;
mod messaging;
mod mudh;
mod peers;
mod support;
#[path = "../support/mudh.rs"]
mod terms;
mod trace;
mod vectors;
