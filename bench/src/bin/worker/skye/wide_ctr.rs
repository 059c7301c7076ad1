//! AES-128-CTR on 512-bit vectors, as a yardstick: the libraries stay well short of what such a CPU can do.

use crate::run::Run;
use ctr::cipher::{KeyIvInit, StreamCipher};
use std::arch::x86_64::*;
use std::array::from_fn;
use std::hint::black_box;
use std::time::Duration;

/// Eight vectors are in flight at a time.
const STRIDE: usize = 8 * 64;

#[target_feature(enable = "aes")]
fn next_round_key<const RCON: i32>(key: &mut __m128i) -> __m128i {
    let word = _mm_shuffle_epi32::<0xff>(_mm_aeskeygenassist_si128::<RCON>(*key));
    let pairs = _mm_xor_si128(*key, _mm_slli_si128::<4>(*key));
    *key = _mm_xor_si128(_mm_xor_si128(pairs, _mm_slli_si128::<8>(pairs)), word);
    *key
}

/// The round keys of the key whose every byte is `byte`.
#[target_feature(enable = "aes,avx512f")]
fn round_keys(byte: u8) -> [__m512i; 11] {
    let key = &mut _mm_set1_epi8(byte as i8);
    macro_rules! schedule {
        ($($rcon:literal)*) => { [*key, $(next_round_key::<$rcon>(key)),*] };
    }
    schedule!(1 2 4 8 16 32 64 128 0x1b 0x36).map(|key| _mm512_broadcast_i32x4(key))
}

/// XORs in the keystream of a 32-bit big-endian counter from zero, over whole strides.
#[target_feature(enable = "avx512f,avx512bw,vaes")]
fn apply_keystream(keys: &[__m512i; 11], data: &mut [u8]) {
    let big_endian = _mm512_broadcast_i32x4(_mm_set_epi32(0x0001_0203, -1, -1, -1));
    let mut counters = _mm512_set_epi64(0, 3, 0, 2, 0, 1, 0, 0);
    for stride in data.as_chunks_mut::<STRIDE>().0 {
        let mut states: [__m512i; 8] = from_fn(|_| {
            let blocks = _mm512_shuffle_epi8(counters, big_endian);
            counters = _mm512_add_epi32(counters, _mm512_set1_epi32(4));
            _mm512_xor_si512(blocks, keys[0])
        });
        for &key in &keys[1..10] {
            for state in &mut states {
                *state = _mm512_aesenc_epi128(*state, key);
            }
        }
        for (bytes, state) in stride.as_chunks_mut::<64>().0.iter_mut().zip(states) {
            let (bytes, pad) = (
                bytes.as_mut_ptr().cast(),
                _mm512_aesenclast_epi128(state, keys[10]),
            );
            // SAFETY: these are 64 bytes that we borrow mutably, and neither access needs alignment.
            unsafe { _mm512_storeu_si512(bytes, _mm512_xor_si512(_mm512_loadu_si512(bytes), pad)) };
        }
    }
}

/// `None` without the instructions, or for a length that is not whole strides.
pub fn time(run: Run) -> Option<Duration> {
    let usable = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("vaes");
    if !usable || run.buffer.is_empty() || !run.buffer.len().is_multiple_of(STRIDE) {
        return None;
    }
    // SAFETY: the CPU has AVX512BW and VAES, which imply the other features.
    let keys = unsafe { round_keys(black_box(7)) };
    // SAFETY: likewise.
    let apply = |data: &mut [u8]| unsafe { apply_keystream(&keys, black_box(data)) };

    let mut check = [0; 2 * STRIDE];
    apply(&mut check);
    ctr::Ctr32BE::<aes::Aes128>::new(&[7; 16].into(), &[0; 16].into()).apply_keystream(&mut check);
    assert_eq!(
        check,
        [0; 2 * STRIDE],
        "the yardstick disagrees with the ctr crate"
    );

    let chunks = run.bytes / run.buffer.len();
    Some(run.time(|data| (0..chunks).for_each(|_| apply(data))))
}
