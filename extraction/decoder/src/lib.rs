//! Turns the object code in skye-crypto's rlib into terms of `proofs/lean/X86/Syntax.lean`.
//!
//! The theorems on machine code trust this crate, so it refuses whatever the model does not cover.
//! [`exports`] finds the bytes, [`decode`] matches each instruction with one of the [`FORMS`], and
//! [`lean_module`] prints the result. The modules `container` and `library` read the object files,
//! and know no instruction.

mod container;
mod error;
mod library;
#[path = "../../../rust-wrapper/src/asm/manifest.rs"]
mod manifest;
mod print;
mod programs;
mod x86;

pub use error::{Error, Refusal};
pub use manifest::{BACKENDS, EXPORTS};
pub use print::{lean_module, write_if_changed};
pub use programs::{Programs, programs, require_same};
pub use x86::{FORMS, Form, Function, Line, Slot, decode, exports};
