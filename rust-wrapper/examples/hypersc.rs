//! Signcrypts a file to several receivers. Keys are PEM files, from `keygen` or from OpenSSL.
//!
//! ```text
//! cargo run --release --features hypersc --example hypersc -- ARGUMENTS
//! ```
//!
//! The output is `MAGIC ‖ count (4 bytes) ‖ the receivers' public keys ‖ their blocks ‖ body`. A hash of
//! what precedes the blocks is the associated data, so the list of receivers is authentic too.

use sha2::{Digest, Sha256};
use skye_crypto::hypersc::{BLOCK_LEN, Peer, PublicKey, Receiver, SecretKey, Sender};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fmt, fs};
use zeroize::Zeroizing;

const USAGE: &str = "usage: hypersc keygen SECRET.pem PUBLIC.pem
       hypersc seal INPUT OUTPUT MY-SECRET.pem RECEIVER-PUBLIC.pem...
       hypersc open INPUT OUTPUT MY-SECRET.pem SENDER-PUBLIC.pem";

const MAGIC: &[u8] = b"hypersc file v1\n";
const KEY_LEN: usize = 33;
/// Parties are known by their keys alone.
const NO_ID: &[u8] = b"";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn naming<T>(path: &Path, result: std::result::Result<T, impl fmt::Display>) -> Result<T> {
    Ok(result.map_err(|error| format!("{}: {error}", path.display()))?)
}

fn read(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    naming(path, fs::read(path)).map(Zeroizing::new)
}

/// Writes a file that only its owner can read, and never over another.
fn create(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = naming(path, options.write(true).create_new(true).open(path))?;
    naming(path, parts.iter().try_for_each(|part| file.write_all(part)))
}

fn secret_key(path: &Path) -> Result<SecretKey> {
    naming(path, SecretKey::from_pem(read(path)?))
}

fn public_key(path: &Path) -> Result<PublicKey> {
    naming(path, PublicKey::from_pem(read(path)?))
}

fn keygen(secret: &Path, public: &Path) -> Result<()> {
    let key = SecretKey::generate(&mut getrandom::SysRng)?;
    create(secret, &[key.to_pkcs8_pem().as_bytes()])?;
    create(public, &[key.public_key().to_spki_pem().as_bytes()])
}

fn seal(input: &Path, output: &Path, key: &SecretKey, receivers: &[PathBuf]) -> Result<()> {
    let keys = receivers
        .iter()
        .map(|path| public_key(path))
        .collect::<Result<Vec<_>>>()?;
    let mut list = [MAGIC, &u32::try_from(keys.len())?.to_be_bytes()].concat();
    list.extend(keys.iter().flat_map(PublicKey::as_bytes));
    let digest = Sha256::digest(&list);

    let to: Vec<_> = keys.iter().map(|key| Peer::new(key, NO_ID)).collect();
    let (mut blocks, mut data) = (vec![[0; BLOCK_LEN]; to.len()], read(input)?);
    let commitment = Sender::new(key, NO_ID)
        .with_associated_data(&digest)
        .seal_multi_in_place(&to, &mut blocks, &mut data, &mut getrandom::SysRng)?;
    create(output, &[&list, blocks.as_flattened(), &commitment, &data])
}

/// The public keys, the blocks and the body.
fn split(file: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (count, rest) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    let count = usize::try_from(u32::from_be_bytes(*count)).ok()?;
    let (keys, rest) = rest.split_at_checked(count.checked_mul(KEY_LEN)?)?;
    let (blocks, body) = rest.split_at_checked(count.checked_mul(BLOCK_LEN)?)?;
    Some((keys, blocks, body))
}

fn open(input: &Path, output: &Path, key: &SecretKey, sender: &PublicKey) -> Result<()> {
    let file = read(input)?;
    let (keys, blocks, body) = naming(input, split(&file).ok_or("not a sealed file of version 1"))?;
    let mut entries = keys.chunks(KEY_LEN).zip(blocks.chunks(BLOCK_LEN));
    let mine = entries.find(|(listed, _)| listed == key.public_key().as_bytes());
    let (_, block) = naming(input, mine.ok_or("not sealed to this key"))?;

    let digest = Sha256::digest(&file[..file.len() - blocks.len() - body.len()]);
    let opened = Receiver::new(key, NO_ID)
        .with_associated_data(&digest)
        .open_multi(Peer::new(sender, NO_ID), block, body);
    create(output, &[&Zeroizing::new(naming(input, opened)?)])
}

fn run() -> Result<()> {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    let paths: Vec<_> = arguments.map(PathBuf::from).collect();
    match (command.to_str(), &paths[..]) {
        (Some("keygen"), [secret, public]) => keygen(secret, public),
        (Some("seal"), [input, output, key, receivers @ ..]) => {
            seal(input, output, &secret_key(key)?, receivers)
        }
        (Some("open"), [input, output, key, sender]) => {
            open(input, output, &secret_key(key)?, &public_key(sender)?)
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

#[test]
fn a_file_reaches_its_receivers_and_nobody_else() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let at = |name: &str| directory.path().join(name);
    for name in ["alice", "bob", "carol"] {
        keygen(&at(name), &at(&format!("{name}.pub")))?;
    }
    fs::write(at("plain"), b"hello")?;
    let (alice, from) = (secret_key(&at("alice"))?, public_key(&at("alice.pub"))?);
    seal(
        &at("plain"),
        &at("sealed"),
        &alice,
        &[at("bob.pub"), at("carol.pub")],
    )?;

    let open_as =
        |name, input, output| open(&at(input), &at(output), &secret_key(&at(name))?, &from);
    for (name, output) in [("bob", "1"), ("carol", "2")] {
        open_as(name, "sealed", output)?;
        assert_eq!(fs::read(at(output))?, b"hello");
    }
    let mut relisted = fs::read(at("sealed"))?;
    relisted[MAGIC.len() + 4 + KEY_LEN] ^= 1;
    fs::write(at("relisted"), relisted)?;
    for (name, input, output, cause) in [
        ("alice", "sealed", "3", "not sealed to this key"),
        ("bob", "relisted", "3", "does not open"),
        ("bob", "plain", "3", "not a sealed file"),
        ("bob", "sealed", "plain", "exists"),
    ] {
        assert!(
            open_as(name, input, output)
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
    assert!(!at("3").exists());
    Ok(())
}
