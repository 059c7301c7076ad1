//! All threads share the choice of back end, so the tests that change it, or need it steady, take turns.

use fastrand::Rng;
use skye_crypto::Backend;
use std::sync::{Mutex, PoisonError};

/// Runs `test` once on each back end, with the same random numbers. The fastest comes last, and stays.
pub fn on_every_backend(mut test: impl FnMut(&mut Rng)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    assert!(Backend::Portable.is_available(), "a wrong known answer");
    for &backend in Backend::ALL.iter().rev().filter(|b| b.is_available()) {
        println!("on {backend}");
        backend.force().unwrap();
        assert_eq!(Backend::active(), backend);
        test(&mut Rng::with_seed(0x5c1e));
    }
}
