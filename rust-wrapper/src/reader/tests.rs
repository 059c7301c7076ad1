//! The end of the stream, and the carries of its counter.

extern crate std;

use super::{BLOCK, BLOCKS, Reader};
use crate::{Backend, Error};
use skye_specs::fexp::{fexp_seed, fexp_stream};
use std::vec;

const KEY: [u8; 16] = *b"0123456789abcdef";
const GAMMA: [u8; 32] = *b"a context of exactly 32 bytes..!";

type Read = fn(&mut Reader, &mut [u8]) -> Result<(), Error>;

fn reader_at(block: u128) -> Reader {
    let mut reader = Reader::at_start(&KEY, &GAMMA);
    reader.set_position(96 + block * BLOCK as u128).unwrap();
    reader
}

fn on_every_path(test: impl Fn(Read)) {
    for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        backend.force().unwrap();
        test(Reader::fill);
        test(Reader::xor_keystream);
    }
}

fn stream_ends_exactly_at_its_limit(read: Read) {
    for blocks_left in [1, 7, 8, 9, 16, 19] {
        let (first, len) = (BLOCKS - blocks_left as u128, blocks_left * BLOCK);
        let expected = fexp_stream(KEY, fexp_seed(KEY, GAMMA), first as u64, len);
        for split in [0, 1, len / 2, len - 1, len] {
            let mut reader = reader_at(first);
            let mut out = vec![0; len + 1];
            read(&mut reader, &mut out[..split]).unwrap();

            assert_eq!(
                read(&mut reader, &mut out[split..]),
                Err(Error::ReaderExhausted)
            );
            assert!(out[split..].iter().all(|&byte| byte == 0));

            read(&mut reader, &mut out[split..len]).unwrap();
            assert_eq!(out[..len], expected);
            for _ in 0..2 {
                assert_eq!(read(&mut reader, &mut [0]), Err(Error::ReaderExhausted));
                assert_eq!(read(&mut reader, &mut []), Ok(()));
            }
        }
    }
}

fn counter_carries(read: Read) {
    for bits in [8, 16, 31, 32, 63] {
        let first = (1 << bits) - 3;
        let mut out = [0; 2500];
        read(&mut reader_at(first.into()), &mut out).unwrap();
        assert_eq!(
            out[..],
            fexp_stream(KEY, fexp_seed(KEY, GAMMA), first, out.len())
        );
    }
}

/// One test, because the choice of back end is shared by all threads.
#[test]
fn far_into_the_stream() {
    on_every_path(stream_ends_exactly_at_its_limit);
    on_every_path(counter_carries);
}
