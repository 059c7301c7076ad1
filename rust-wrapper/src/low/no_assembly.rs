//! Targets without the assembly, where the portable back end is the only choice.

use crate::{Backend, Error};

pub(crate) fn active() -> Backend {
    Backend::Portable
}

pub(crate) fn is_available(backend: Backend) -> bool {
    backend == Backend::Portable
}

pub(crate) fn force(backend: Backend) -> Result<(), Error> {
    is_available(backend)
        .then_some(())
        .ok_or(Error::BackendUnavailable(backend))
}

pub(crate) fn require_proved() -> Result<(), Error> {
    Err(Error::NoProvedBackend)
}

/// Rust alone cannot name a register.
pub(crate) fn clear_registers() {}
