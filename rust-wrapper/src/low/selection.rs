//! The process-wide choice of back end. It never holds one that the machine cannot run.

use crate::{Backend, Error};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

// These also ask whether the operating system saves the YMM registers.
cpufeatures::new!(cpu_aesni, "avx2", "aes");
cpufeatures::new!(cpu_vaes, "avx2", "aes", "vaes");

const VAES: u8 = 1;
const AESNI: u8 = 2;
const PORTABLE: u8 = 4;
const PROVED_ONLY: u8 = 8;

/// Zero until the first use; then the bit of one back end, and perhaps `PROVED_ONLY`.
static STATE: AtomicU8 = AtomicU8::new(0);

fn bit(backend: Backend) -> u8 {
    match backend {
        Backend::Vaes => VAES,
        Backend::Aesni => AESNI,
        Backend::Portable => PORTABLE,
    }
}

pub(crate) fn is_available(backend: Backend) -> bool {
    match backend {
        Backend::Vaes => cpu_vaes::get(),
        Backend::Aesni => cpu_aesni::get(),
        Backend::Portable => true,
    }
}

fn fastest() -> Backend {
    let available = Backend::ALL.iter().find(|&&backend| is_available(backend));
    *available.unwrap_or(&Backend::Portable)
}

#[inline]
pub(super) fn chosen() -> Option<Backend> {
    let state = STATE.load(Relaxed);
    Backend::ALL
        .iter()
        .copied()
        .find(|&backend| state & bit(backend) != 0)
}

#[inline]
pub(crate) fn active() -> Backend {
    chosen().unwrap_or_else(choose)
}

#[cold]
fn choose() -> Backend {
    // Losing this race to another thread is fine: its choice stands.
    let _ = STATE.compare_exchange(0, bit(fastest()), Relaxed, Relaxed);
    active()
}

pub(crate) fn force(backend: Backend) -> Result<(), Error> {
    if !is_available(backend) {
        return Err(Error::BackendUnavailable(backend));
    }
    let switch = |state| {
        let latch = state & PROVED_ONLY;
        (latch == 0 || backend.is_proved()).then_some(latch | bit(backend))
    };
    match STATE.fetch_update(Relaxed, Relaxed, switch) {
        Ok(_) => Ok(()),
        Err(_) => Err(Error::BackendForbidden(backend)),
    }
}

pub(crate) fn require_proved() -> Result<(), Error> {
    let fastest = fastest();
    let latch = |state| match state & (VAES | AESNI) {
        0 => fastest.is_proved().then_some(PROVED_ONLY | bit(fastest)),
        proved => Some(PROVED_ONLY | proved),
    };
    match STATE.fetch_update(Relaxed, Relaxed, latch) {
        Ok(_) => Ok(()),
        Err(_) => Err(Error::NoProvedBackend),
    }
}
