//! The one error type.

use crate::manifest::{BACKENDS, EXPORTS};

/// Why the input was refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the back end must be one of {BACKENDS:?}, not {0:?}")]
    BackendName(String),
    #[error("line {line}: expected {expected}, found {found:?}")]
    Unexpected {
        line: usize,
        expected: &'static str,
        found: String,
    },
    #[error("the input ends where {0} should follow")]
    Truncated(&'static str),
    #[error("the exports must be {EXPORTS:?}, but are {0:?}")]
    Exports(Vec<String>),
    #[error(
        "{export}: no unwind information can describe {found:?}. An export must leave the callee-saved \
         registers alone, and keep its first stack pointer in a register"
    )]
    Unwind { export: String, found: String },
}
