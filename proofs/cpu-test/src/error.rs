//! Why a test fails, or cannot run.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("usage: skye-cpu-test x86|avx512|arm RLIB LEAN_PROJECT")]
    Usage,
    #[error("not tested: this machine lacks {0}")]
    Lacks(String),
    #[error(transparent)]
    Decoder(#[from] skye_decoder::Error),
    #[error("no sample has the shape of {0}")]
    Uncovered(String),
    #[error("on `{0}` the processor {1}")]
    Unexpected(String, &'static str),
    #[error("cannot set up the memory and signals for the test: {0}")]
    System(#[from] io::Error),
    #[error("the runner under qemu-aarch64 does not answer: {0}")]
    Emulator(io::Error),
    #[error("cannot run lake: {0}")]
    Lake(io::Error),
    #[error("`lake {0}` failed")]
    Lean(String),
}
