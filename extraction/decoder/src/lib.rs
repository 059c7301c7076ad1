//! Turns the object code in skye-crypto's rlib into terms of `proofs/lean/Cpu/Program.lean`.
//!
//! The theorems on machine code trust this crate, so it refuses whatever the model does not cover.
//! [`exports`] finds the bytes, [`decode`] matches each instruction with one of the [`FORMS`], and
//! [`lean_module`] prints the result. [`arm`] does the same for AArch64. The modules `container` and `library` read the object files,
//! and know no instruction.

pub mod arm;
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
pub use print::{arm_module, lean_module, write_if_changed};
pub use programs::{Programs, programs, require_same};
pub use x86::{FORMS, Form, Function, Line, Slot, decode, exports};
