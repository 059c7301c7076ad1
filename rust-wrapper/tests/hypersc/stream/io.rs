//! Inputs and outputs that stall, break or are abandoned.

use super::{SEED, open, seal};
use crate::{bytes, parties};
use fastrand::Rng;
use skye_crypto::hypersc::Error;
use std::io::{self, ErrorKind, Read, Write};

/// Gives a few bytes at a time, or an error that passes.
struct Stalling<'a>(&'a [u8], Rng);

impl Read for Stalling<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.1.usize(..30) {
            0..5 => Err(ErrorKind::Interrupted.into()),
            5..10 => Err(ErrorKind::WouldBlock.into()),
            most => self.0.by_ref().take(most as u64 - 9).read(out),
        }
    }
}

#[test]
fn reading_goes_on_after_the_inputs_errors() {
    let ([alice, bob, _], rng) = (parties(), &mut Rng::with_seed(1));
    let text = bytes(rng, 2000);
    let (blocks, body) = seal(&alice, &[bob.peer()], 300, &[&text[..7], &text[7..]]);
    let input = Stalling(&body, rng.fork());
    let reader = bob.receiver().open_stream(alice.peer(), &blocks[0], input);
    let (mut reader, mut opened, mut stalls) = (reader.unwrap(), Vec::<u8>::new(), 0);
    loop {
        let mut out = vec![0; rng.usize(1..500)];
        match reader.read(&mut out) {
            Ok(0) => break,
            Ok(count) => opened.extend(&out[..count]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => stalls += 1,
            Err(error) => panic!("{error}"),
        }
    }
    assert!(opened == text && stalls > 10);
}

/// Fails its first write.
struct FailsOnce(bool);

impl Write for FailsOnce {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match std::mem::replace(&mut self.0, true) {
            true => Ok(bytes.len()),
            false => Err(ErrorKind::StorageFull.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A second try would seal the segment's ciphertext, and sign that.
#[test]
fn a_writer_whose_output_failed_never_finishes() {
    let [alice, bob, _] = parties();
    let (_, mut writer) = (alice.sender())
        .seal_stream_with_seed(&[bob.peer()], 4, FailsOnce(false), SEED)
        .unwrap();
    writer.write_all(b"firmware").unwrap();
    assert_eq!(writer.flush().unwrap_err().kind(), ErrorKind::StorageFull);
    assert!(writer.write(b"more").is_err() && writer.flush().is_err());
    assert!(writer.finish().is_err());
}

#[test]
fn a_stream_that_was_not_finished_is_cut_short() {
    let ([alice, bob, _], mut body) = (parties(), Vec::new());
    let (blocks, mut writer) = (alice.sender())
        .seal_stream_with_seed(&[bob.peer()], 4, &mut body, SEED)
        .unwrap();
    writer.write_all(b"flushed").unwrap();
    writer.flush().unwrap();
    writer.write_all(b"held").unwrap();
    drop(writer);
    let opened = open(bob.receiver(), alice.peer(), &blocks[0], &body);
    assert_eq!(opened, (b"flushed".into(), Err(Error::Truncated)));
}
