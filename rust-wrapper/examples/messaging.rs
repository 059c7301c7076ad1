//! Alice and Bob talk over loopback TCP. Both then restart from their files, and carry on.
//!
//! ```sh
//! cargo run -p skye-crypto --features session --example messaging
//! ```

use getrandom::SysRng;
use skye_crypto::mudh::{Bundle, Identity, Protocol, PublicKey, Responder};
use skye_crypto::session::Session;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::thread;
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const INFO: &[u8] = b"skye-crypto example chat v1";

fn write_frame(stream: &mut TcpStream, bytes: &[u8]) -> Result<()> {
    let length = u16::try_from(bytes.len())?.to_be_bytes();
    Ok(stream.write_all(&[&length, bytes].concat())?)
}

fn read_frame(stream: &mut TcpStream) -> Result<Vec<u8>> {
    let mut length = [0; 2];
    stream.read_exact(&mut length)?;
    let mut bytes = vec![0; u16::from_be_bytes(length).into()];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Replaces a file, so that a crash leaves either the old state or the new one.
fn store(path: &Path, state: &[u8]) -> Result<()> {
    let directory = path.parent().ok_or("no directory")?;
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(state)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    if cfg!(unix) {
        File::open(directory)?.sync_all()?;
    }
    Ok(())
}

/// A session, with its connection and the file that it is kept in.
struct Chat<'a> {
    session: Session,
    stream: TcpStream,
    file: &'a Path,
}

impl<'a> Chat<'a> {
    fn resume(stream: TcpStream, file: &'a Path) -> Result<Self> {
        let session = Session::restore(&Zeroizing::new(fs::read(file)?))?;
        Ok(Self {
            session,
            stream,
            file,
        })
    }

    fn say(&mut self, text: &str) -> Result<()> {
        let message = self.session.encrypt(text.as_bytes(), &mut SysRng)?;
        // Save first. Otherwise a crash here would make us use this message's key again.
        store(self.file, &self.session.save())?;
        write_frame(&mut self.stream, &message)
    }

    fn hear(&mut self) -> Result<String> {
        let text = self.session.decrypt(&read_frame(&mut self.stream)?)?;
        store(self.file, &self.session.save())?;
        Ok(String::from_utf8(text)?)
    }
}

fn alice(
    identity: &Identity,
    bob: &PublicKey,
    mut stream: TcpStream,
    file: &Path,
) -> Result<String> {
    let bundle = Bundle::from_bytes(&read_frame(&mut stream)?)?;
    if bundle.identity() != bob {
        return Err("that is not Bob's bundle".into());
    }
    let session = Session::initiate(identity, &bundle, Protocol::PqMudh, INFO, &mut SysRng)?;
    let mut chat = Chat {
        session,
        stream,
        file,
    };
    chat.say("Hello, Bob.")?;
    chat.hear()
}

fn bob(
    identity: &Identity,
    alice: &PublicKey,
    mut stream: TcpStream,
    file: &Path,
) -> Result<String> {
    let prekeys = file.with_extension("prekeys");
    let mut responder = Responder::new(identity, Protocol::PqMudh, &mut SysRng)?;
    let one_time = responder.add_one_time_prekey(&mut SysRng)?;
    store(&prekeys, &responder.save())?;
    write_frame(
        &mut stream,
        &responder.bundle().with_one_time_prekey(one_time).to_bytes(),
    )?;

    let (session, text) = Session::accept(&mut responder, &read_frame(&mut stream)?, INFO)?;
    // Without a transaction over both files, the prekeys go first: a crash between the two then
    // loses the session, and does not revive the one-time prekey.
    store(&prekeys, &responder.save())?;
    if session.peer() != alice {
        return Err("that is not Alice".into());
    }
    Chat {
        session,
        stream,
        file,
    }
    .say("Hello, Alice.")?;
    Ok(String::from_utf8(text)?)
}

/// Runs the two ends of a new connection side by side, and returns what each heard.
fn connect(
    alice: impl FnOnce(TcpStream) -> Result<String>,
    bob: impl FnOnce(TcpStream) -> Result<String> + Send,
) -> Result<[String; 2]> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let client = TcpStream::connect(listener.local_addr()?)?;
    let (server, _) = listener.accept()?;
    thread::scope(|scope| {
        let bob = scope.spawn(|| bob(server));
        let reply = alice(client);
        Ok([bob.join().map_err(|_| "Bob panicked")??, reply?])
    })
}

fn converse() -> Result<[[String; 2]; 2]> {
    let directory = tempfile::tempdir()?;
    let [alice_file, bob_file] = ["alice", "bob"].map(|name| directory.path().join(name));
    // Each has learnt the other's public key in some trusted way.
    let (a, b) = (
        Identity::generate(&mut SysRng)?,
        Identity::generate(&mut SysRng)?,
    );
    let before = connect(
        |stream| alice(&a, b.public_key(), stream, &alice_file),
        |stream| bob(&b, a.public_key(), stream, &bob_file),
    )?;

    // The restart: nothing is left but the files.
    drop((a, b));
    let after = connect(
        |stream| {
            let mut chat = Chat::resume(stream, &alice_file)?;
            chat.say("Still there?")?;
            chat.hear()
        },
        |stream| {
            let mut chat = Chat::resume(stream, &bob_file)?;
            let heard = chat.hear()?;
            chat.say("Still here.")?;
            Ok(heard)
        },
    )?;
    Ok([before, after])
}

fn main() -> Result<()> {
    for (when, [bob, alice]) in ["Before", "After"].iter().zip(converse()?) {
        println!("{when} the restart, Bob reads {bob:?} and Alice reads {alice:?}");
    }
    Ok(())
}

#[test]
fn the_conversation_survives_the_restart() {
    let expected = [
        ["Hello, Bob.", "Hello, Alice."],
        ["Still there?", "Still here."],
    ];
    assert_eq!(converse().unwrap(), expected);
}
