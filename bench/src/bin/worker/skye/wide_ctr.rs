//! AES-128-CTR on 256-bit and 512-bit vectors, as yardsticks: the libraries stay well short of what such a CPU can do.

use crate::run::Run;
use ctr::cipher::{KeyIvInit, StreamCipher};
use std::arch::asm;
use std::arch::x86_64::*;
use std::array::from_fn;
use std::hint::black_box;
use std::time::Duration;

/// Lengths must be multiples of this.
const STRIDE: usize = 8 * 64;

#[target_feature(enable = "aes")]
fn next_round_key<const RCON: i32>(key: &mut __m128i) -> __m128i {
    let word = _mm_shuffle_epi32::<0xff>(_mm_aeskeygenassist_si128::<RCON>(*key));
    let pairs = _mm_xor_si128(*key, _mm_slli_si128::<4>(*key));
    *key = _mm_xor_si128(_mm_xor_si128(pairs, _mm_slli_si128::<8>(pairs)), word);
    *key
}

/// The round keys of the key whose every byte is `byte`.
#[target_feature(enable = "aes")]
fn round_keys(byte: u8) -> [__m128i; 11] {
    let key = &mut _mm_set1_epi8(byte as i8);
    macro_rules! schedule {
        ($($rcon:literal)*) => { [*key, $(next_round_key::<$rcon>(key)),*] };
    }
    schedule!(1 2 4 8 16 32 64 128 0x1b 0x36)
}

/// Defines a function that XORs in the keystream of a 32-bit big-endian counter from zero. Eight
/// vectors are in flight at a time.
macro_rules! keystream {
    ($name:ident $features:literal $vector:ty, $register:ident:
     $splat:ident $shuffle:ident $add:ident $xor:ident $last_round:ident) => {
        #[target_feature(enable = $features)]
        fn $name(keys: &[__m128i; 11], data: &mut [u8]) {
            const BYTES: usize = size_of::<$vector>();
            let load = |bytes: &[u8; BYTES]| {
                // SAFETY: a vector may hold any bytes, and this reads them at any alignment.
                unsafe { bytes.as_ptr().cast::<$vector>().read_unaligned() }
            };
            let big_endian = $splat(_mm_set_epi32(0x0001_0203, -1, -1, -1));
            let step = $splat(_mm_set_epi32(0, 0, 0, 8 * BYTES as i32 / 16));
            let mut counter = $splat(_mm_setzero_si128());
            let keys: [$vector; 11] = from_fn(|r| $splat(keys[r]));
            // The counter is a multiple of the step, so a block's distance from it can be XORed in.
            let first_keys: [$vector; 8] = from_fn(|v| {
                let distance = |i| if i % 16 == 15 { (v * BYTES + i) / 16 } else { 0 };
                $xor(keys[0], load(&from_fn(|i| distance(i) as u8)))
            });
            for vectors in data.as_chunks_mut::<BYTES>().0.as_chunks_mut::<8>().0 {
                let first = $shuffle(counter, big_endian);
                counter = $add(counter, step);
                let mut states = first_keys;
                for state in &mut states {
                    *state = $xor(*state, first);
                }
                for &key in &keys[1..10] {
                    for state in &mut states {
                        // SAFETY: it touches only its operands. Given the intrinsic, the compiler
                        // finishes one vector before it starts the next, which is slower.
                        unsafe {
                            asm!(
                                "vaesenc {0}, {0}, {1}",
                                inout($register) *state,
                                in($register) key,
                                options(nomem, nostack, preserves_flags),
                            );
                        }
                    }
                }
                for (bytes, state) in vectors.iter_mut().zip(states) {
                    let text = $last_round(state, $xor(keys[10], load(bytes)));
                    // SAFETY: these are a vector's bytes, which we borrow mutably.
                    unsafe { bytes.as_mut_ptr().cast::<$vector>().write_unaligned(text) };
                }
            }
        }
    };
}

keystream!(keystream_256 "avx2,vaes" __m256i, ymm_reg:
    _mm256_broadcastsi128_si256 _mm256_shuffle_epi8 _mm256_add_epi32 _mm256_xor_si256
    _mm256_aesenclast_epi128);
keystream!(keystream_512 "avx512f,avx512bw,vaes" __m512i, zmm_reg:
    _mm512_broadcast_i32x4 _mm512_shuffle_epi8 _mm512_add_epi32 _mm512_xor_si512
    _mm512_aesenclast_epi128);

/// `None` without the instructions, or for a length that is not whole strides.
pub fn time(run: Run) -> Option<Duration> {
    let (keystream, has_vectors): (unsafe fn(&_, &mut _), _) = match run.implementation {
        "ctr-512" => (keystream_512, is_x86_feature_detected!("avx512bw")),
        _ => (keystream_256, is_x86_feature_detected!("avx2")),
    };
    let usable = has_vectors && is_x86_feature_detected!("vaes");
    if !usable || run.buffer.is_empty() || !run.buffer.len().is_multiple_of(STRIDE) {
        return None;
    }
    // SAFETY: the CPU has those vectors and VAES, which imply the other features.
    let keys = unsafe { round_keys(black_box(7)) };
    // SAFETY: likewise.
    let apply = |data: &mut [u8]| unsafe { keystream(&keys, black_box(data)) };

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
