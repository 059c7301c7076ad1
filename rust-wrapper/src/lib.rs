#![doc = include_str!("../README.md")]
#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(any(feature = "hypersc", feature = "kemtls", feature = "mudh"))]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod backend;
mod chain;
mod context;
mod error;
mod fexp;
mod general_kdf;
pub mod hazmat;
#[cfg(feature = "hypersc")]
pub mod hypersc;
#[cfg(feature = "kemtls")]
pub mod kemtls;
mod low;
#[cfg(feature = "mudh")]
pub mod mudh;
mod reader;
mod secret;
#[cfg(feature = "session")]
pub mod session;
mod skye;

pub use backend::Backend;
pub use chain::{Chain, ChainKey, MessageKey};
pub use context::Context;
pub use error::Error;
pub use fexp::Key;
pub use general_kdf::{GeneralKdf, Prk};
pub use kdf;
pub use rand_core;
pub use reader::Reader;
pub use skye::skye;
