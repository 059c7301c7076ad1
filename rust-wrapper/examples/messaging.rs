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

fn file_of(peer: &PublicKey) -> String {
    hex::encode(peer.as_bytes())
}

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

    /// A new device, its identity key, and the bundle that it publishes.
    fn install() -> Result<(Self, PublicKey, Bundle)> {
        let mut secret = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *secret)?;
        let (folder, key) = (TempDir::new()?, StorageKey::from_bytes(&secret));
        let device = Self { folder, key };
        let identity = Identity::generate(&mut SysRng)?;
        let mut prekeys = Responder::new(&identity, Protocol::PqMudh, &mut SysRng)?;
        let one_time = prekeys.add_one_time_prekey(&mut SysRng)?;
        device.store("prekeys", &prekeys.save())?;
        let bundle = prekeys.bundle().with_one_time_prekey(one_time);
        Ok((device, *identity.public_key(), bundle))
    }

    fn add_contact(&self, peer: &PublicKey, bundle: &Bundle) -> Result<()> {
        let prekeys = Responder::restore(&self.load("prekeys")?)?;
        let (own, config) = (prekeys.identity(), Config::new(INFO));
        let session = Session::initiate_with(own, bundle, Protocol::PqMudh, &config, &mut SysRng)?;
        let mut record = Record::new(peer);
        record.add(session)?;
        self.store(&file_of(peer), &record.save())
    }

    fn say(&self, peer: &PublicKey, text: &str) -> Result<Vec<u8>> {
        let mut record = Record::restore(&self.load(&file_of(peer))?)?;
        let message = record.encrypt(text.as_bytes(), b"", &mut SysRng)?;
        // Save first. Otherwise a crash here would make the peer refuse our next message.
        self.store(&file_of(peer), &record.save())?;
        Ok(message)
    }

    fn hear(&self, peer: &PublicKey, message: &[u8]) -> Result<String> {
        let mut record = Record::restore(&self.load(&file_of(peer))?)?;
        let mut prekeys = Responder::restore(&self.load("prekeys")?)?;
        let received = match record.decrypt(&mut prekeys, message, b"", &Config::new(INFO)) {
            Ok(received) => received,
            Err(error) => return Ok(format!("({error})")),
        };
        // A database would take both, and the text, in one transaction. With files the record goes
        // first: it refuses a replay even if a crash revives the one-time prekey.
        self.store(&file_of(peer), &record.save())?;
        self.store("prekeys", &prekeys.save())?;
        let text = received
            .plaintext
            .unwrap_or("(a message is out of reach)".into());
        Ok(String::from_utf8(text)?)
    }
}

fn converse() -> Result<[String; 5]> {
    // The keys are learnt in some trusted way. The bundles may come from any server.
    let (alice, a, alices_bundle) = Device::install()?;
    let (bob, b, bobs_bundle) = Device::install()?;
    alice.add_contact(&b, &bobs_bundle)?;
    bob.add_contact(&a, &alices_bundle)?;

    let to_bob = alice.say(&b, "Hello, Bob.")?;
    let to_alice = bob.say(&a, "Hello, Alice.")?;
    Ok([
        bob.hear(&a, &to_bob)?,
        alice.hear(&b, &to_alice)?,
        bob.hear(&a, &alice.say(&b, "Lunch?")?)?,
        alice.hear(&b, &bob.say(&a, "At noon.")?)?,
        bob.hear(&a, &to_bob)?,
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
