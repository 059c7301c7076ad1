//! Other crates' traits go through a reader's own bytes, and each meets the end as its contract asks.

use crate::on_every_backend;
use crate::seeking::{END, FILL, Read, SEEK, Seek, Stream, XOR, written, xored};
use cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use digest::XofReader;
use fastrand::Rng;
use skye_crypto::rand_core::{CryptoRng, TryRng, UnwrapErr};
use skye_crypto::{Error, Reader};
use std::io::{self, ErrorKind, Read as _, Seek as _, SeekFrom};

fn stream() -> Stream {
    Stream::new(&mut Rng::with_seed(1))
}

fn cause(error: io::Error) -> (ErrorKind, Error) {
    (error.kind(), error.downcast().unwrap())
}

fn seek_by_io(reader: &mut Reader, position: u128) {
    let offset = i64::try_from(position as i128 - reader.position() as i128);
    let (to, expected) = match (offset, u64::try_from(position)) {
        (Ok(offset), Ok(position)) => (SeekFrom::Current(offset), position),
        (_, Ok(position)) => (SeekFrom::Start(position), position),
        _ => return SEEK(reader, position),
    };
    assert_eq!(io::Seek::seek(reader, to).unwrap(), expected);
}

fn words(reader: &mut Reader, out: &mut [u8]) {
    for piece in out.chunks_mut(12) {
        if piece.len() == 12 {
            piece[..4].copy_from_slice(&reader.try_next_u32().unwrap().to_le_bytes());
            piece[4..].copy_from_slice(&reader.try_next_u64().unwrap().to_le_bytes());
        } else {
            reader.try_fill_bytes(piece).unwrap();
        }
    }
}

/// The calls that have no way to fail.
const UNCHECKED: [Read; 3] = [
    |r, buffer| written(buffer, |out| XofReader::read(r, out)),
    |r, buffer| written(buffer, |out| r.unchecked_write_keystream(out)),
    |r, buffer| xored(buffer, |data| r.unchecked_apply_keystream(data)),
];

#[test]
fn any_mix_of_traits_gives_the_stream() {
    let seeks: [Seek; 3] = [SEEK, seek_by_io, |r, to| r.try_seek(to).unwrap()];
    let checked: [Read; 9] = [
        FILL,
        XOR,
        |r, buffer| {
            written(buffer, |out| {
                assert_eq!(io::Read::read(r, out).unwrap(), out.len())
            })
        },
        |r, buffer| written(buffer, |out| r.read_exact(out).unwrap()),
        |r, buffer| written(buffer, |out| r.try_fill_bytes(out).unwrap()),
        |r, buffer| written(buffer, |out| words(r, out)),
        |r, buffer| written(buffer, |out| r.write_keystream(out)),
        |r, buffer| xored(buffer, |data| r.apply_keystream(data)),
        |r, buffer| {
            xored(buffer.clone(), |out| {
                out.fill(0xff);
                r.apply_keystream_b2b(&buffer, out);
            })
        },
    ];
    let reads = [&checked[..], &UNCHECKED].concat();
    on_every_backend(|rng| Stream::new(rng).walk(rng, &seeks, &reads));
}

#[test]
fn the_iv_is_the_context() {
    let stream = stream();
    let (key, iv) = (stream.key.as_bytes(), stream.context.as_bytes());
    let mut reader = Reader::new(key.into(), iv.into());
    assert_eq!(FILL(&mut reader, vec![0; 300]), stream.at(0)[..300]);
    assert!(Reader::new_from_slices(key, iv).is_ok());
    assert!(Reader::new_from_slices(iv, iv).is_err());
    assert!(Reader::new_from_slices(key, key).is_err());
}

#[test]
fn checked_calls_refuse_to_pass_the_end() {
    let stream = stream();
    let (mut reader, mut out) = (stream.reader_at(END - 3), [7; 4]);
    assert!(reader.check_remaining(3).is_ok());
    assert!(reader.check_remaining(usize::MAX).is_err());
    assert!(reader.try_apply_keystream(&mut out).is_err());
    assert!(reader.try_apply_keystream_b2b(&[1; 4], &mut out).is_err());
    assert!(reader.try_write_keystream(&mut out).is_err());
    assert_eq!(reader.try_fill_bytes(&mut out), Err(Error::ReaderExhausted));
    assert_eq!(reader.try_next_u32(), Err(Error::ReaderExhausted));
    assert_eq!(reader.try_next_u64(), Err(Error::ReaderExhausted));
    assert_eq!(
        cause(reader.read_exact(&mut out).unwrap_err()),
        (ErrorKind::UnexpectedEof, Error::ReaderExhausted)
    );
    assert_eq!((out, reader.position()), ([7; 4], END - 3));

    assert_eq!(io::Read::read(&mut reader, &mut out).unwrap(), 3);
    assert_eq!(io::Read::read(&mut reader, &mut out).unwrap(), 0);
    assert_eq!(out[..], [stream.at(END - 3), &[7]].concat());
}

#[test]
fn unchecked_calls_repeat_the_stream_and_leave_it_exhausted() {
    on_every_backend(|rng| {
        let stream = Stream::new(rng);
        for read in UNCHECKED {
            for left in [0, 1, 128, 1024, 1152, 2500] {
                let expected = [stream.at(END - left), stream.at(0)].concat();
                let mut reader = stream.reader_at(END - left);
                assert!(read(&mut reader, vec![7; 3000]) == expected[..3000]);

                assert_eq!(reader.position(), END);
                assert_eq!(reader.fill(&mut [0]), Err(Error::ReaderExhausted));
                assert_eq!(io::Read::read(&mut reader, &mut [0]).unwrap(), 0);
                assert!(read(&mut reader, vec![7; 50]) == expected[3000..3050]);

                reader.rewind().unwrap();
                assert_eq!(FILL(&mut reader, vec![0; 50]), stream.at(0)[..50]);
            }
        }
    });
}

#[test]
fn reading_to_the_end_does_not_fill_the_memory() {
    let stream = stream();
    let mut out = vec![7];
    for position in [0, END - (1 << 63)] {
        let mut reader = stream.reader_at(position);
        let errors = [
            reader.read_to_end(&mut out),
            reader.read_to_string(&mut String::new()),
        ];
        assert_eq!(
            errors.map(|result| result.unwrap_err().kind()),
            [ErrorKind::OutOfMemory; 2]
        );
        assert_eq!(reader.position(), position);
    }
    let mut reader = stream.reader_at(END - 2000);
    assert_eq!(reader.read_to_end(&mut out).unwrap(), 2000);
    assert_eq!(reader.read_to_string(&mut String::new()).unwrap(), 0);
    stream.reader_at(0).take(50).read_to_end(&mut out).unwrap();
    assert!(out == [&[7], stream.at(END - 2000), &stream.at(0)[..50]].concat());
}

#[test]
fn io_refuses_a_position_that_it_cannot_report() {
    let (stream, last) = (stream(), u128::from(u64::MAX));
    for (position, to) in [
        (5, SeekFrom::Current(-6)),
        (5, SeekFrom::Current(i64::MIN)),
        (5, SeekFrom::End(0)),
        (5, SeekFrom::End(i64::MIN)),
        (5, SeekFrom::End(i64::MAX)),
        (last, SeekFrom::Current(1)),
        (last + 1, SeekFrom::Current(0)),
    ] {
        let mut reader = stream.reader_at(position);
        assert_eq!(
            cause(io::Seek::seek(&mut reader, to).unwrap_err()),
            (ErrorKind::InvalidInput, Error::PositionOutOfRange)
        );
        assert_eq!(reader.position(), position);
    }
    let mut reader = stream.reader_at(last + 1);
    reader.seek_relative(-1).unwrap();
    assert_eq!(reader.stream_position().unwrap(), u64::MAX);
}

#[test]
fn cipher_positions_convert_exactly() {
    let mut reader = stream().reader_at(0);
    assert_eq!(reader.current_pos::<i32>(), 0);
    macro_rules! up_to_the_maximum_of {
        ($($number:ty),*) => {$(
            reader.try_seek(<$number>::MAX).unwrap();
            assert_eq!(reader.position(), <$number>::MAX as u128);
            assert_eq!(reader.current_pos::<$number>(), <$number>::MAX);
            reader.fill(&mut [0]).unwrap();
            assert!(reader.try_current_pos::<$number>().is_err());
        )*};
    }
    up_to_the_maximum_of!(i32, u32, u64, usize);

    reader.try_seek(END).unwrap();
    for negative in [-1, -128, i32::MIN] {
        assert!(reader.try_seek(negative).is_err());
    }
    assert!(reader.try_seek(END + 1).is_err() && reader.try_seek(u128::MAX).is_err());
    assert_eq!(reader.current_pos::<u128>(), END);
}

#[test]
fn a_wrapped_reader_is_an_infallible_generator() {
    let stream = stream();
    let rng: &mut dyn CryptoRng = &mut UnwrapErr(stream.reader_at(0));
    assert_eq!(rng.next_u64().to_le_bytes(), stream.at(0)[..8]);
}

/// Every trait is in scope in this file, and a method of theirs would have another type.
#[test]
fn released_calls_keep_their_meaning() {
    /// As `rand` has it, for every infallible generator.
    #[expect(dead_code, reason = "it must not be chosen")]
    trait RngExt: skye_crypto::rand_core::Rng {
        fn fill(&mut self, _: &mut [u8]) {}
    }
    impl<R: skye_crypto::rand_core::Rng> RngExt for R {}

    let (stream, mut out) = (stream(), [0; 40]);
    let mut boxed = Box::new(stream.reader_at(0));
    assert_eq!(boxed.fill(&mut out[..10]), Ok(()));
    assert_eq!(boxed.xor_keystream(&mut out[10..20]), Ok(()));
    let borrowed = &mut &mut *boxed;
    assert_eq!(borrowed.fill(&mut out[20..30]), Ok(()));
    assert_eq!(borrowed.xor_keystream(&mut out[30..]), Ok(()));
    assert_eq!(out, stream.at(0)[..40]);
}
