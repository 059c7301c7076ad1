//! Streams.

mod agreement;
mod io;
mod memory;
mod refusals;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(skye_no_asm)))]
mod residue;

use crate::Party;
use skye_crypto::hypersc::{Block, Error, Peer, Receiver};
use std::io::{Read, Write};

const SEED: &[u8; 32] = &[7; 32];

/// Seals with a flush between segments.
fn seal(from: &Party, to: &[Peer], chunk_len: usize, segments: &[&[u8]]) -> (Vec<Block>, Vec<u8>) {
    let (blocks, mut writer) = from
        .sender()
        .seal_stream_with_seed(to, chunk_len, Vec::new(), SEED)
        .unwrap();
    for segment in segments {
        writer.flush().unwrap();
        writer.write_all(segment).unwrap();
    }
    (blocks, writer.finish().unwrap())
}

fn cause(error: std::io::Error) -> Error {
    error.downcast().unwrap()
}

/// All the plaintext that comes out, and how the stream ends.
fn open(to: Receiver, from: Peer, block: &Block, body: &[u8]) -> (Vec<u8>, Result<(), Error>) {
    let mut text = Vec::new();
    let end = to.open_stream(from, block, body).and_then(|mut reader| {
        let end = reader.read_to_end(&mut text).map(drop).map_err(cause);
        let again = reader.read(&mut [0]).map_err(cause);
        assert_eq!(again, end.map(|()| 0), "the end is final");
        end
    });
    (text, end)
}
