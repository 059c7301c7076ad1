//! The process-wide choice of back end. It holds only one that has given the known answer here.

use super::known_answer;
use super::runnable::Runnable;
use crate::backend::Backend;
use crate::error::Error;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const PROVED_ONLY: u8 = 0x80;

/// Zero until the first use; then the bit of one back end, and perhaps `PROVED_ONLY`.
static STATE: AtomicU8 = AtomicU8::new(0);

const fn bit(backend: Backend) -> u8 {
    1 << backend as u8
}

fn checked(backend: Backend) -> Option<Runnable> {
    Runnable::new(backend).filter(|&runnable| known_answer::passes(runnable))
}

fn fastest() -> Option<Runnable> {
    Backend::ALL.iter().copied().find_map(checked)
}

/// Replaces the state, unless `change` refuses.
fn update(change: impl Fn(u8) -> Option<u8>) -> Option<()> {
    #[cfg(target_has_atomic = "8")]
    return STATE.fetch_update(Relaxed, Relaxed, change).ok().map(drop);
    // Such a target has the portable back end alone, so all writers write the same.
    #[cfg(not(target_has_atomic = "8"))]
    change(STATE.load(Relaxed)).map(|state| STATE.store(state, Relaxed))
}

#[inline]
fn backend_in(state: u8) -> Option<Backend> {
    let mut all = Backend::ALL.iter().copied();
    all.find(|&backend| state & bit(backend) != 0)
}

#[inline]
#[allow(unsafe_code)]
pub(super) fn chosen() -> Option<Runnable> {
    // SAFETY: a back end's bit enters the state only after `checked` has accepted it.
    backend_in(STATE.load(Relaxed)).map(|backend| unsafe { Runnable::again(backend) })
}

pub(super) fn active() -> Runnable {
    chosen().unwrap_or_else(|| {
        let fastest = fastest().expect("this machine computes AES or SHA-256 wrongly");
        // Losing this race to another thread is fine: its choice stands.
        update(|state| (state == 0).then_some(bit(fastest.backend())));
        active()
    })
}

impl Backend {
    /// The back end in use.
    ///
    /// # Panics
    ///
    /// If no back end gives the known answer here. So does the first call that derives a key.
    pub fn active() -> Self {
        active().backend()
    }

    /// Whether this CPU, operating system and build can run it, and get the known answer from it.
    pub fn is_available(self) -> bool {
        checked(self).is_some()
    }

    /// Uses this back end from now on, in every thread. Keys, chains and readers carry on.
    ///
    /// # Errors
    ///
    /// [`Error::BackendUnavailable`] or [`Error::BackendForbidden`].
    pub fn force(self) -> Result<(), Error> {
        checked(self).ok_or(Error::BackendUnavailable(self))?;
        update(|state| {
            let latch = state & PROVED_ONLY;
            (latch == 0 || self.is_proved()).then_some(latch | bit(self))
        })
        .ok_or(Error::BackendForbidden(self))
    }

    /// Uses only proved back ends for the rest of the process, whatever is forced before or after.
    ///
    /// # Errors
    ///
    /// [`Error::NoProvedBackend`]. The crate then goes on working with the portable back end, so a
    /// program that must not use it has to stop. The Rust around a back end is never proved.
    pub fn require_proved() -> Result<(), Error> {
        let fastest = fastest().map(Runnable::backend);
        update(|state| {
            let mut candidates = backend_in(state).into_iter().chain(fastest);
            let proved = candidates.find(|backend| backend.is_proved())?;
            Some(PROVED_ONLY | bit(proved))
        })
        .ok_or(Error::NoProvedBackend)
    }
}
