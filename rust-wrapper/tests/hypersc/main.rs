//! HyperSC through the public API.

mod agreement;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod constant_time;
mod key_files;
mod keys;
mod memory;
mod refusals;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod residue;
mod stored;

use fastrand::Rng;
use skye_crypto::hypersc::{Peer, Receiver, SecretKey, Sender};
use skye_crypto::rand_core::{TryCryptoRng, TryRng};
use skye_specs::hypersc as spec;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// All threads share the choice of back end. Only the holder of this may change it.
fn steady_backend() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn array<const N: usize>(rng: &mut Rng) -> [u8; N] {
    std::array::from_fn(|_| rng.u8(..))
}

fn bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.u8(..)).collect()
}

fn fixture(path: &str) -> Vec<u8> {
    let root = env!("CARGO_MANIFEST_DIR");
    std::fs::read(format!("{root}/tests/hypersc/fixtures/{path}")).unwrap()
}

struct Party {
    key: SecretKey,
    id: Vec<u8>,
}

impl Party {
    /// The owner of a key among the fixtures.
    fn named(name: &str) -> Self {
        let key = SecretKey::from_pem(fixture(&format!("keys/{name}.pem"))).unwrap();
        Self {
            key,
            id: name.into(),
        }
    }

    fn peer(&self) -> Peer<'_> {
        Peer::new(self.key.public_key(), &self.id)
    }

    fn sender(&self) -> Sender<'_> {
        Sender::new(&self.key, &self.id)
    }

    fn receiver(&self) -> Receiver<'_> {
        Receiver::new(&self.key, &self.id)
    }

    fn spec_own(&self) -> spec::Own {
        spec::own(*self.key.as_bytes(), &self.id).unwrap()
    }

    fn spec_peer(&self) -> spec::Peer {
        spec::public(&self.spec_own())
    }
}

fn parties() -> [Party; 3] {
    ["alice", "bob", "carol"].map(Party::named)
}

/// A generator that gives these bytes, and fails once they run out.
struct Script<'a>(&'a [u8]);

impl TryRng for Script<'_> {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), fmt::Error> {
        out.copy_from_slice(self.0.split_off(..out.len()).ok_or(fmt::Error)?);
        Ok(())
    }
}

impl TryCryptoRng for Script<'_> {}
