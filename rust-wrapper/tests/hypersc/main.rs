//! HyperSC through the public API.

mod agreement;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod constant_time;
mod key_files;
mod keys;
mod memory;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod older_cpus;
mod other_files;
mod pasted_keys;
mod points;
mod refusals;
#[path = "../../../specs/tests/support/hypersc.rs"]
mod repaired;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod residue;
mod stored;
#[cfg(feature = "std")]
mod stream;
#[cfg(feature = "std")]
#[path = "../../../specs/tests/support/hypersc_stream.rs"]
mod streamed;
#[path = "../support/mod.rs"]
mod support;

use skye_crypto::hypersc::{Peer, Receiver, SecretKey, Sender};
use skye_specs::papers::parties as spec;
use support::backends::on_every_backend;
use support::random::{Tape, array, bytes};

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
