//! Any split of the stream equals one shot. The end of the stream is tested in `src/reader/tests.rs`.

use crate::{array, bytes, on_every_backend};
use fastrand::Rng;
use skye_crypto::{Context, Key};
use skye_specs::fexp::xor_bytes;

/// Reads pieces of these lengths, each by `fill` or by XOR at random.
fn check_split(rng: &mut Rng, pieces: &[usize]) {
    let (key, context) = (
        Key::from_bytes(&array(rng)),
        Context::from_bytes(&array(rng)),
    );
    let mut whole = vec![0; pieces.iter().sum()];
    key.expand(&context, &mut whole);

    let (mut reader, mut read) = (key.reader(&context), Vec::new());
    for &len in pieces {
        let before = bytes(rng, len);
        let mut piece = before.clone();
        if rng.bool() {
            reader.fill(&mut piece).unwrap();
        } else {
            reader.xor_keystream(&mut piece).unwrap();
            piece = xor_bytes(&piece, &before);
        }
        read.extend(piece);
    }
    assert!(read == whole, "pieces {pieces:?}");
}

#[test]
fn every_cut_in_two() {
    const LEN: usize = 96 + 2 * 1024 + 130;
    on_every_backend(|rng| (0..=LEN).for_each(|cut| check_split(rng, &[cut, LEN - cut])));
}

#[test]
fn one_byte_at_a_time() {
    on_every_backend(|rng| check_split(rng, &[1; 3500]));
}

#[test]
fn random_pieces_around_the_boundaries() {
    const SIZES: [usize; 13] = [0, 1, 31, 95, 96, 97, 128, 928, 1023, 1024, 1025, 2048, 5000];
    on_every_backend(|rng| {
        for _ in 0..300 {
            let pieces = [(); 8].map(|()| SIZES[rng.usize(..SIZES.len())]);
            check_split(rng, &pieces);
        }
    });
}
