//! Both implementations against the specification, since a CPU reaches only one through the public API.

extern crate std;

use super::{Accelerated, Bitsliced, ButterKnife, counter_calls_on, one_call_on};
use core::array::from_fn;
use fastrand::Rng;
use skye_specs as spec;
use std::vec;

fn array<const N: usize>(rng: &mut Rng) -> [u8; N] {
    from_fn(|_| rng.u8(..))
}

fn agrees<B: ButterKnife>() {
    let rng = &mut Rng::with_seed(1);
    for start in [0, 32] {
        for end in start..=128 {
            let (key, tweak, block, mut out) = (array(rng), array(rng), array(rng), [0; 128]);
            one_call_on::<B>(&mut out, start..end, &key, &tweak, &block);
            let expected = spec::butterknife::butterknife(key, tweak, block);
            assert_eq!(out[start..end], expected[start..end], "{start}..{end}");
        }
    }
    // The counter carries within a batch.
    let (key, seed, first) = (array(rng), array(rng), (1 << 32) - 3);
    let expected = spec::fexp::fexp_stream(key, seed, first, 2200);
    for len in (0..=130).chain((131..2200).step_by(61)) {
        let mut out = vec![0; len];
        counter_calls_on::<B>(&mut out, &key, &seed, first, <[u8]>::copy_from_slice);
        assert_eq!(out, expected[..len], "{len} bytes");
    }
}

#[test]
fn accelerated() {
    agrees::<Accelerated>();
}

#[test]
fn bitsliced() {
    agrees::<Bitsliced>();
}
