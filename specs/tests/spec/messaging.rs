//! The key schedules are the stated slices of FExp and Skye.

use crate::support::{samples, seeded};
use skye_specs::chain::{CHAIN_END, chain_next};
use skye_specs::fexp::fexp;
use skye_specs::papers::messaging::{kdf1, kdf2, kdf3, prf_prng_init, prf_prng_update};
use skye_specs::skye::{Refusal, skye};

fn joined((state, out): ([u8; 16], impl AsRef<[u8]>)) -> Vec<u8> {
    [&state, out.as_ref()].concat()
}

#[test]
fn the_first_steps_are_skye_with_its_refusals() {
    let gamma = seeded("gamma", 0);
    for count in [3, 4] {
        let dh = samples(count, 0);
        let expected = skye(&dh, gamma, 116).unwrap();
        assert_eq!(kdf1(&dh, gamma, 116).unwrap(), expected);
        assert_eq!(joined(prf_prng_init(&dh, gamma, 100).unwrap()), expected);
    }
    assert_eq!(kdf1(&[], gamma, 1), Err(Refusal::SampleCount));
    let repeated = prf_prng_init(&[[1; 32]; 3], gamma, 1);
    assert_eq!(repeated, Err(Refusal::RepeatedSample));
}

#[test]
fn the_later_steps_are_fexp_with_the_new_state_first() {
    let (key, input) = (seeded("key", 0), seeded("input", 0));
    let (root, chain, header) = kdf2(key, input);
    assert_eq!([root, chain, header].concat(), fexp(key, input, 48));
    for n in [0, 80, 81] {
        assert_eq!(joined(kdf3(key, n)), fexp(key, [0; 32], 16 + n));
        let update = prf_prng_update(key, input, n);
        assert_eq!(joined(update), fexp(key, input, 16 + n));
    }
}

#[test]
fn a_chain_step_has_its_id_and_index_as_context() {
    let (key, id) = (seeded("key", 1), seeded("id", 1));
    for i in [0, 0x0102_0304_0506_0708, CHAIN_END - 1] {
        let gamma = [&id[..], &[0; 8], &i.to_be_bytes()].concat();
        let expected = fexp(key, gamma.try_into().unwrap(), 96);
        assert_eq!(chain_next(key, id, i).map(joined), Some(expected), "{i}");
    }
}

#[test]
fn a_chain_ends_at_the_last_index() {
    assert_eq!(chain_next([1; 16], [2; 16], u64::MAX), None);
}
