//! Remembering whether this machine computes something rightly.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const UNKNOWN: u8 = 0;
const PASSED: u8 = 1;
const FAILED: u8 = 2;

/// The outcome of a known-answer check, for a `static`.
#[derive(Debug, Default)]
pub struct SelfCheck(AtomicU8);

impl SelfCheck {
    /// A check that has not run.
    pub const fn new() -> Self {
        Self(AtomicU8::new(UNKNOWN))
    }

    /// What `check` said when it first ran. Threads that arrive meanwhile run it too, and never wait.
    #[inline]
    pub fn passes(&self, check: impl FnOnce() -> bool) -> bool {
        match self.0.load(Relaxed) {
            UNKNOWN => self.run(check),
            known => known == PASSED,
        }
    }

    #[cold]
    #[inline(never)]
    fn run(&self, check: impl FnOnce() -> bool) -> bool {
        let passed = check();
        self.0.store(if passed { PASSED } else { FAILED }, Relaxed);
        passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_outcome_stands() {
        for outcome in [false, true] {
            let check = SelfCheck::new();
            assert_eq!(check.passes(|| outcome), outcome);
            assert_eq!(check.passes(|| unreachable!()), outcome);
        }
    }
}
