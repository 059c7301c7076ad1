//! The public API on every back end that this machine can run.

mod agreement;
#[cfg(unix)]
mod guard_pages;
mod keys;
mod reader;
mod refusals;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod residue;
mod vectors;

use fastrand::Rng;
use skye_crypto::Backend;
use std::sync::{Mutex, PoisonError};

/// Runs `test` once on each back end, with the same random numbers. Tests take turns, because all
/// threads share the choice.
fn on_every_backend(mut test: impl FnMut(&mut Rng)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        println!("on {backend}");
        backend.force().unwrap();
        assert_eq!(Backend::active(), backend);
        test(&mut Rng::with_seed(0x5c1e));
    }
}

fn array<const N: usize>(rng: &mut Rng) -> [u8; N] {
    std::array::from_fn(|_| rng.u8(..))
}

fn bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.u8(..)).collect()
}

/// Every length up to this one meets each tail after none, one, two and three batches.
const LONGEST: usize = 96 + 4 * 1024 + 1;
