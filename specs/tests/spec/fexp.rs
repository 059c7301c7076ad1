//! How FExp's functions relate to each other and to ButterKnife.

use crate::support::seeded;
use skye_specs::block::block_at;
use skye_specs::butterknife::butterknife;
use skye_specs::fexp::{fexp, fexp_seed, fexp_step, fexp_stream, fexp_stream_xor, fexp_xor};

#[test]
fn a_shorter_output_is_a_prefix_of_a_longer_one() {
    let (key, gamma) = (seeded("key", 0), seeded("gamma", 0));
    let long = fexp(key, gamma, 400);
    for n in [0, 1, 16, 95, 96, 97, 223, 224, 225, 352, 353, 400] {
        assert_eq!(fexp(key, gamma, n), long[..n], "{n} bytes");
    }
    assert_eq!(fexp_step(key, gamma), long[..96]);
    assert_eq!(fexp_stream(key, fexp_seed(key, gamma), 1, 176), long[224..]);
}

#[test]
fn the_seed_is_not_output() {
    let (key, gamma) = (seeded("key", 1), seeded("gamma", 1));
    let (seed, out) = (fexp_seed(key, gamma), fexp(key, gamma, 352));
    for half in seed.chunks(16) {
        assert!(out.windows(16).all(|window| window != half));
    }
}

#[test]
fn the_counter_carries_past_64_bits() {
    let (key, seed) = (seeded("key", 2), seeded("seed", 2));
    let mut block = block_at(&seed, 16);
    block[7] ^= 1;
    let expected = butterknife(key, block_at(&seed, 0), block);
    assert_eq!(fexp_stream(key, seed, u64::MAX, 256)[128..], expected);
}

#[test]
fn the_xor_forms_add_the_output_to_the_data() {
    let (key, gamma) = (seeded("key", 3), seeded("gamma", 3));
    for n in [0, 1, 97, 225] {
        let data: Vec<u8> = (1..=n).collect();
        let masked = |pad: Vec<u8>| Vec::from_iter(pad.iter().zip(&data).map(|(p, d)| p ^ d));
        assert_eq!(
            fexp_xor(key, gamma, &data),
            masked(fexp(key, gamma, n.into()))
        );
        let pad = fexp_stream(key, gamma, 5, n.into());
        assert_eq!(fexp_stream_xor(key, gamma, 5, &data), masked(pad));
    }
}
