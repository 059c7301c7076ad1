//! A reader gives the stream's bytes from any position, whatever it did before.

use crate::{array, bytes, on_every_backend};
use fastrand::Rng;
use skye_crypto::{Context, Error, Key, Prk, Reader};
use skye_specs::fexp::{fexp_seed, fexp_stream, xor_bytes};

pub const END: u128 = 96 + (1 << 71);
/// How much of the stream is known around each landmark.
const SPAN: usize = 8192;

/// Stretches of one stream: its start by `expand`, and far ones by the specification.
pub struct Stream {
    pub key: Key,
    pub context: Context,
    known: Vec<(u128, Vec<u8>)>,
}

impl Stream {
    pub fn new(rng: &mut Rng) -> Self {
        let (secret, gamma) = (array(rng), array(rng));
        let (key, context) = (Key::from_bytes(&secret), Context::from_bytes(&gamma));
        let mut start = vec![0; SPAN];
        key.expand(&context, &mut start);

        // Where a position outgrows 32 and 64 bits, where a block's number outgrows 32, and the end.
        let far = [
            (1 << 25) - 32,
            (1 << 57) - 32,
            (1 << 32) - 32,
            u64::MAX - 63,
        ]
        .map(|block| {
            let bytes = fexp_stream(secret, fexp_seed(secret, gamma), block, SPAN);
            (96 + 128 * u128::from(block), bytes)
        });
        let known = [(0, start)].into_iter().chain(far).collect();
        Self {
            key,
            context,
            known,
        }
    }

    pub fn reader_at(&self, position: u128) -> Reader {
        let mut reader = self.key.reader(&self.context);
        reader.set_position(position).unwrap();
        reader
    }

    /// The known bytes from `position` on.
    pub fn at(&self, position: u128) -> &[u8] {
        let holds = |(start, _): &&(u128, _)| (*start..=start + SPAN as u128).contains(&position);
        let (start, bytes) = self.known.iter().find(holds).unwrap();
        &bytes[(position - start) as usize..]
    }

    /// Mixes seeks and reads, each in any of the given ways, on one reader.
    pub fn walk(&self, rng: &mut Rng, seeks: &[Seek], reads: &[Read]) {
        const SIZES: [usize; 12] = [0, 1, 4, 8, 95, 96, 128, 1023, 1024, 1025, 2048, 3333];
        let (mut reader, mut position) = (self.key.reader(&self.context), 0);
        for _ in 0..1500 {
            if rng.bool() {
                let start = self.known[rng.usize(..self.known.len())].0;
                let block = if start == 0 { 96 } else { 0 } + 128 * rng.u128(..63);
                position = match rng.u8(..4) {
                    0 => start + rng.u128(..200),
                    1 => start + block,
                    2 => start + rng.u128(..=SPAN as u128),
                    // Back a little, which is often within the buffer.
                    _ => position - rng.u128(..=300.min(SPAN - self.at(position).len()) as u128),
                };
                seeks[rng.usize(..seeks.len())](&mut reader, position);
            }
            let expected = self.at(position);
            let len = SIZES[rng.usize(..SIZES.len())].min(expected.len());
            let way = rng.usize(..reads.len());
            let read = reads[way](&mut reader, bytes(rng, len));
            assert!(read == expected[..len], "way {way}: {len} at {position}");
            position += len as u128;
            assert_eq!(reader.position(), position);
        }
    }
}

pub type Seek = fn(&mut Reader, u128);
/// Takes a buffer of random bytes, and returns as many of the stream's.
pub type Read = fn(&mut Reader, Vec<u8>) -> Vec<u8>;

pub fn written(mut buffer: Vec<u8>, call: impl FnOnce(&mut [u8])) -> Vec<u8> {
    call(&mut buffer);
    buffer
}

pub fn xored(buffer: Vec<u8>, call: impl FnOnce(&mut [u8])) -> Vec<u8> {
    xor_bytes(&written(buffer.clone(), call), &buffer)
}

pub const SEEK: Seek = |reader, position| reader.set_position(position).unwrap();
pub const FILL: Read = |reader, buffer| written(buffer, |out| reader.fill(out).unwrap());
pub const XOR: Read = |reader, buffer| xored(buffer, |data| reader.xor_keystream(data).unwrap());

#[test]
fn every_offset_of_a_new_reader_and_of_a_used_one() {
    on_every_backend(|rng| {
        let stream = Stream::new(rng);
        let mut used = stream.reader_at(0);
        for position in (0..96 + 1024 + 130).chain(END - 1200..=END) {
            let expected = stream.at(position);
            let len = rng.usize(..=2300).min(expected.len());
            used.set_position(position).unwrap();
            assert!(XOR(&mut used, vec![7; len]) == expected[..len]);
            assert!(FILL(&mut stream.reader_at(position), vec![7; len]) == expected[..len]);
        }
    });
}

#[test]
fn random_seeks_and_reads() {
    on_every_backend(|rng| Stream::new(rng).walk(rng, &[SEEK], &[FILL, XOR]));
}

#[test]
fn the_general_kdf_seeks_too() {
    on_every_backend(|rng| {
        let (prk, context) = (Prk::from_bytes(&array(rng)), Context::new(b"seek", &[]));
        let whole = written(vec![0; 3000], |out| prk.expand(&context, out));
        let mut reader = prk.reader(&context);
        for position in [2000, 0, 95, 1500] {
            reader.set_position(position as u128).unwrap();
            assert!(FILL(&mut reader, vec![0; 1000]) == whole[position..][..1000]);
        }
    });
}

#[test]
fn a_refusal_changes_nothing() {
    let stream = Stream::new(&mut Rng::with_seed(1));
    let mut reader = stream.reader_at(END - 10);
    for position in [END + 1, 1 << 72, u128::MAX] {
        assert_eq!(
            reader.set_position(position),
            Err(Error::PositionOutOfRange)
        );
    }
    let mut out = [7; 11];
    assert_eq!(reader.fill(&mut out), Err(Error::ReaderExhausted));
    assert_eq!((out, reader.position()), ([7; 11], END - 10));
    assert_eq!(FILL(&mut reader, vec![0; 10]), stream.at(END - 10));

    assert_eq!(reader.fill(&mut [0]), Err(Error::ReaderExhausted));
    reader.set_position(0).unwrap();
    assert_eq!(FILL(&mut reader, vec![0; 200]), stream.at(0)[..200]);
}
