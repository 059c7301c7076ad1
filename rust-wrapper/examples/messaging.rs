//! Two devices start a chat at the same moment. Each restarts before every message: only files last.
//!
//! ```sh
//! cargo run -p skye-crypto --features session --example messaging
//! ```

use getrandom::SysRng;
use skye_crypto::mudh::{Bundle, Identity, Protocol, PublicKey, Responder, StorageKey};
use skye_crypto::session::{Config, Record, Session};
use std::fs::{self, File};
use std::io::Write;
use tempfile::{NamedTempFile, TempDir};
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const INFO: &[u8] = b"skye-crypto example chat v1";

/// A folder, and a key from the system's keystore.
struct Device {
    folder: TempDir,
    key: StorageKey,
}

impl Device {
    /// Replaces a file, so that a crash leaves either the old state or the new one.
    fn store(&self, name: &str, state: &[u8]) -> Result<()> {
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&self.key.encrypt(name.as_bytes(), state, &mut SysRng)?)?;
        file.as_file().sync_all()?;
        file.persist(self.folder.path().join(name))?;
        if cfg!(unix) {
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(())
    }

    fn load(&self, name: &str) -> Result<Zeroizing<Vec<u8>>> {
        let file = fs::read(self.folder.path().join(name))?;
        Ok(self.key.decrypt(name.as_bytes(), &file)?)
    }

    /// A new device, and the bundle that it publishes.
    fn install() -> Result<(Self, Bundle)> {
        let mut secret = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *secret)?;
        let (folder, key) = (TempDir::new()?, StorageKey::from_bytes(&secret));
        let device = Self { folder, key };
        let identity = Identity::generate(&mut SysRng)?;
        let mut prekeys = Responder::new(&identity, Protocol::PqMudh, &mut SysRng)?;
        let one_time = prekeys.add_one_time_prekey(&mut SysRng)?;
        device.store("prekeys", &prekeys.save())?;
        Ok((device, prekeys.bundle().with_one_time_prekey(one_time)))
    }

    /// `trusted` is the peer's key, as learnt in some trusted way.
    fn add_contact(&self, peer: &str, trusted: &PublicKey, bundle: &Bundle) -> Result<()> {
        let prekeys = Responder::restore(&self.load("prekeys")?)?;
        let (own, config) = (prekeys.identity(), Config::new(INFO));
        let session = Session::initiate_with(own, bundle, Protocol::PqMudh, &config, &mut SysRng)?;
        let mut record = Record::new(trusted);
        record.add(session)?;
        self.store(peer, &record.save())
    }

    fn say(&self, peer: &str, text: &str) -> Result<Vec<u8>> {
        let mut record = Record::restore(&self.load(peer)?)?;
        let message = record.encrypt(text.as_bytes(), b"", &mut SysRng)?;
        // Save first. Otherwise a crash here would make the peer refuse our next message.
        self.store(peer, &record.save())?;
        Ok(message)
    }

    fn hear(&self, peer: &str, message: &[u8]) -> Result<String> {
        let mut record = Record::restore(&self.load(peer)?)?;
        let mut prekeys = Responder::restore(&self.load("prekeys")?)?;
        let received = match record.decrypt(&mut prekeys, message, b"", &Config::new(INFO)) {
            Ok(received) => received,
            Err(error) => return Ok(format!("({error})")),
        };
        // A database would take both, and the text, in one transaction. With files the record goes
        // first: it refuses a replay even if a crash revives the one-time prekey.
        self.store(peer, &record.save())?;
        self.store("prekeys", &prekeys.save())?;
        let text = received.plaintext.unwrap_or("(messages were lost)".into());
        Ok(String::from_utf8(text)?)
    }
}

fn converse() -> Result<[String; 5]> {
    let ((alice, of_alice), (bob, of_bob)) = (Device::install()?, Device::install()?);
    alice.add_contact("bob", of_bob.identity(), &of_bob)?;
    bob.add_contact("alice", of_alice.identity(), &of_alice)?;

    let to_bob = alice.say("bob", "Hello, Bob.")?;
    let to_alice = bob.say("alice", "Hello, Alice.")?;
    Ok([
        bob.hear("alice", &to_bob)?,
        alice.hear("bob", &to_alice)?,
        bob.hear("alice", &alice.say("bob", "Lunch?")?)?,
        alice.hear("bob", &bob.say("alice", "At noon.")?)?,
        bob.hear("alice", &to_bob)?,
    ])
}

fn main() -> Result<()> {
    for (reader, text) in ["Bob", "Alice"].iter().cycle().zip(converse()?) {
        println!("{reader} reads: {text}");
    }
    Ok(())
}

#[test]
fn both_read_everything_once() {
    let repeat = format!("({})", skye_crypto::session::Error::Duplicate);
    let expected = [
        "Hello, Bob.",
        "Hello, Alice.",
        "Lunch?",
        "At noon.",
        &repeat,
    ];
    assert_eq!(converse().unwrap(), expected);
}
