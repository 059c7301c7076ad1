//! The check that a back end must pass before it is used.
//!
//! A proof says what code does on a CPU that keeps to its manual. An emulator may announce an
//! instruction and compute it wrongly, as qemu 7.2 does with VAES. So every export runs once, down
//! each of its paths, and the hash of all outputs must be the specification's.

use super::runnable::Runnable;
use crate::backend::Backend;
use core::array::from_fn;
use skye_primitives::hash::Sha256;
use skye_primitives::{SelfCheck, wipe};

const KNOWN_ANSWER: [u8; 32] = [
    0xc9, 0x41, 0x8a, 0xfc, 0x9b, 0x72, 0x27, 0x20, 0xc3, 0x98, 0x85, 0xc5, 0xce, 0x48, 0xbd, 0x47,
    0x5d, 0x5f, 0xe4, 0x79, 0x37, 0x85, 0x8f, 0x39, 0x38, 0x07, 0xc5, 0xdb, 0xad, 0x3e, 0x1a, 0x40,
];

/// FExp's first call, a whole batch of counter calls, some vectors and some single bytes.
const LONG: usize = 96 + 1024 + 64 + 23;
/// A pair of counter calls, and a part of one more.
const MIDDLE: usize = 96 + 256 + 39;
/// Less than a pair after the first call, with a piece of each size.
const SMALL: usize = 96 + 128 + 64 + 32 + 23;
/// Less than the first call gives.
const SHORT: usize = 39;
/// A counter whose successors carry into the upper half of the word.
const COUNTER: u64 = 0xf1e2_d3c4_ffff_fffb;

/// Bytes with no pattern that a wrong shuffle or shift could keep.
fn input<const N: usize>(seed: u32) -> [u8; N] {
    from_fn(|i| ((seed << 8 | i as u32).pow(2).wrapping_mul(0x9e37_79b9) >> 24) as u8)
}

/// Three and four samples that DExt accepts, then one case of each refusal.
fn sample_lists(mut each: impl FnMut(&[[u8; 32]])) {
    let [a, b, c, d] = [4, 5, 6, 7].map(input);
    each(&[a, b, c]);
    each(&[a, b, c, d]);
    each(&[a, b]);
    each(&[a, [0; 32], c]);
    each(&[a, b, c, b]);
}

fn answer(on: Runnable) -> [u8; 32] {
    let (mut key, id, gamma) = (input(1), input(2), input(3));
    let mut hash = Sha256::default();
    let out = &mut [0; LONG];

    on.butterknife(prefix(out), &key, &id, &input(8));
    hash.update(&[&out[..128]]);
    on.fexp_step(prefix(out), &key, &gamma);
    hash.update(&[&out[..96]]);
    on.chain_step(&mut key, prefix(out), &id, COUNTER);
    hash.update(&[&key, &out[..80]]);

    for length in [SHORT, SMALL, MIDDLE, LONG] {
        let out = &mut out[..length];
        on.fexp(out, &key, &gamma);
        // Under another key, so that the two do not cancel.
        on.fexp_xor(out, &id, &gamma);
        hash.update(&[out]);
        on.fexp_stream(out, &key, &gamma, COUNTER);
        on.fexp_stream_xor(out, &id, &gamma, COUNTER);
        hash.update(&[out]);
    }

    sample_lists(|samples| {
        let status = on.dext(&mut key, samples);
        hash.update(&[&key, &status.to_le_bytes()]);
    });
    hash.finish()
}

fn prefix<const N: usize>(buffer: &mut [u8; LONG]) -> &mut [u8; N] {
    &mut buffer.as_chunks_mut().0[0]
}

/// Whether this machine gives the known answer on the back end. It is asked only once.
pub(super) fn passes(on: Runnable) -> bool {
    static CHECKS: [SelfCheck; Backend::ALL.len()] = [const { SelfCheck::new() }; _];
    // The inputs are public, but these frames may save the registers of a caller with secrets.
    CHECKS[on.backend() as usize].passes(|| wipe::after_hash(|| answer(on) == KNOWN_ANSWER))
}
