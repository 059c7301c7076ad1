//! The portable back end. No branch or address in it depends on a secret.

mod accelerated;
mod bitsliced;
mod butterknife;

use super::status::{ACCEPTED, REPEATED_SAMPLE, SAMPLE_COUNT, ZERO_SAMPLE};
use crate::bytes::{halves, xor_into};
use accelerated::Accelerated;
use bitsliced::Bitsliced;
use butterknife::ButterKnife;
use core::array::from_fn;
use core::ops::Range;
use ctutils::{Choice, CtEq, CtSelect};
use skye_primitives::wipe;

/// How output reaches the caller's buffer: copied, or XORed in.
trait Put: Fn(&mut [u8], &[u8]) + Copy {}
impl<F: Fn(&mut [u8], &[u8]) + Copy> Put for F {}

/// Bytes of `out` outside `needed` may be left zero.
fn one_call(
    out: &mut [u8; 128],
    needed: Range<usize>,
    key: &[u8; 16],
    tweak: &[u8; 16],
    block: &[u8; 16],
) {
    if aes::hardware_accelerated() {
        one_call_on::<Accelerated>(out, needed, key, tweak, block);
    } else {
        one_call_on::<Bitsliced>(out, needed, key, tweak, block);
    }
}

fn counter_calls(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64, put: impl Put) {
    if aes::hardware_accelerated() {
        counter_calls_on::<Accelerated>(out, key, seed, first, put);
    } else {
        counter_calls_on::<Bitsliced>(out, key, seed, first, put);
    }
}

#[inline(never)]
fn one_call_on<B: ButterKnife>(
    out: &mut [u8; 128],
    needed: Range<usize>,
    key: &[u8; 16],
    tweak: &[u8; 16],
    block: &[u8; 16],
) {
    B::with(key, tweak, |schedule| {
        *out = schedule.branch_out(&schedule.fork(block), needed)
    });
}

#[inline(never)]
fn counter_calls_on<B: ButterKnife>(
    out: &mut [u8],
    key: &[u8; 16],
    seed: &[u8; 32],
    first: u64,
    put: impl Put,
) {
    let (k1, k2) = halves(seed);
    let k2 = u128::from_be_bytes(*k2);
    B::with(key, k1, |schedule| {
        for (batch, counter) in out
            .chunks_mut(8 * 128)
            .zip((u128::from(first)..).step_by(8))
        {
            let forks = schedule.forks(from_fn(|i| (k2 ^ (counter + i as u128)).to_be_bytes()));
            let (blocks, tail) = batch.as_chunks_mut::<128>();
            for (block, fork) in blocks.iter_mut().zip(&forks) {
                put(block, &schedule.branch_out(fork, 0..128));
            }
            if !tail.is_empty() {
                put(
                    tail,
                    &schedule.branch_out(&forks[blocks.len()], 0..tail.len())[..tail.len()],
                );
            }
        }
    });
}

fn expand(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32], put: impl Put) {
    wipe::after_hash(|| {
        let mut y = [0; 128];
        let (tweak, block) = halves(gamma);
        let (head, rest) = out.split_at_mut(out.len().min(96));
        let first = if rest.is_empty() { 32 } else { 0 };
        one_call(&mut y, first..32 + head.len(), key, tweak, block);
        put(head, &y[32..][..head.len()]);
        if !rest.is_empty() {
            counter_calls(rest, key, &from_fn(|i| y[i]), 0, put);
        }
    });
}

#[inline(never)]
pub(crate) fn butterknife(out: &mut [u8; 128], key: &[u8; 16], tweak: &[u8; 16], block: &[u8; 16]) {
    wipe::after_hash(|| one_call(out, 0..128, key, tweak, block));
}

#[inline(never)]
pub(crate) fn fexp_step(out: &mut [u8; 96], key: &[u8; 16], gamma: &[u8; 32]) {
    fexp(out, key, gamma);
}

#[inline(never)]
pub(crate) fn chain_step(key: &mut [u8; 16], out: &mut [u8; 80], id: &[u8; 16], index: u64) {
    wipe::after_hash(|| {
        let mut y = [0; 128];
        one_call(&mut y, 32..128, key, id, &u128::from(index).to_be_bytes());
        key.copy_from_slice(&y[32..48]);
        out.copy_from_slice(&y[48..]);
    });
}

#[inline(never)]
pub(crate) fn fexp(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]) {
    expand(out, key, gamma, <[u8]>::copy_from_slice);
}

#[inline(never)]
pub(crate) fn fexp_xor(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]) {
    expand(out, key, gamma, xor_into);
}

#[inline(never)]
pub(crate) fn fexp_stream(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64) {
    wipe::after_hash(|| counter_calls(out, key, seed, first, <[u8]>::copy_from_slice));
}

#[inline(never)]
pub(crate) fn fexp_stream_xor(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64) {
    wipe::after_hash(|| counter_calls(out, key, seed, first, xor_into));
}

/// `lsb_width(A ⊕ B)`, where a sample is read little-endian without its lowest byte.
fn difference(a: &[u8; 32], b: &[u8; 32], width: u32) -> u128 {
    (u64::from_le_bytes(from_fn(|i| a[i + 1] ^ b[i + 1])) & u64::MAX >> (64 - width)).into()
}

fn check(samples: &[[u8; 32]]) -> u64 {
    let (mut zero, mut repeated) = (Choice::FALSE, Choice::FALSE);
    for (i, sample) in samples.iter().enumerate() {
        zero |= sample.ct_eq(&[0; 32]);
        for earlier in &samples[..i] {
            repeated |= sample.ct_eq(earlier);
        }
    }
    ACCEPTED
        .ct_select(&REPEATED_SAMPLE, repeated)
        .ct_select(&ZERO_SAMPLE, zero)
}

#[inline(never)]
pub(crate) fn dext(key: &mut [u8; 16], samples: &[[u8; 32]]) -> u64 {
    let mut status = SAMPLE_COUNT;
    *key = [0; 16];
    wipe::after_hash(|| {
        let bits = match samples {
            [a, b, c] => difference(a, b, 64) << 64 | difference(b, c, 64),
            [a, b, c, d] => {
                difference(a, b, 43) << 85 | difference(b, c, 43) << 42 | difference(c, d, 42)
            }
            _ => return,
        };
        status = check(samples);
        *key = 0.ct_select(&bits, status.ct_eq(&ACCEPTED)).to_be_bytes();
    });
    status
}

#[cfg(test)]
mod tests;
