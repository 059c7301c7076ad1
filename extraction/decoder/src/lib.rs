//! Turns the object code in skye-crypto's rlib into terms of `proofs/lean/X86/Syntax.lean`.
//!
//! The theorems on machine code trust this crate, so it refuses whatever the model does not cover.
//! [`exports`] finds the bytes, [`decode`] matches each instruction with one of the [`FORMS`], and
//! [`lean_module`] prints the result.

mod decode;
mod error;
mod forms;
#[path = "../../../rust-wrapper/src/asm/manifest.rs"]
mod manifest;
mod print;
mod rlib;

pub use decode::{Function, Line, decode};
pub use error::{Error, Refusal};
pub use forms::{FORMS, Form, Slot};
pub use manifest::{BACKENDS, EXPORTS};
pub use print::{lean_module, write_if_changed};
pub use rlib::exports;
