//! What is left of Skye's 128-bit key in X3DH when some of the secret keys leak.
//!
//! DExt is linear over GF(2). Given the leaked samples, the key keeps as many bits as the map from the
//! other samples has rank, at best. With HKDF, one secret sample is enough for a full key.

use crate::support::{samples, seeded};
use skye_specs::dext::{Sample, dext3, dext4};
use skye_specs::primitives::curve25519::{x25519, x25519_base};
use skye_specs::skye::{Refusal, skye};

const IK_A: u8 = 1;
const EK_A: u8 = 2;
const IK_B: u8 = 4;
const SPK_B: u8 = 8;
const OPK_B: u8 = 16;

/// The keys behind DH1 to DH4.
const PAIRS: [u8; 4] = [IK_A | SPK_B, EK_A | IK_B, EK_A | SPK_B, EK_A | OPK_B];

fn key(d: &[Sample]) -> u128 {
    u128::from_be_bytes(match *d {
        [d1, d2, d3] => dext3(d1, d2, d3),
        [d1, d2, d3, d4] => dext4(d1, d2, d3, d4),
        _ => unreachable!(),
    })
}

/// The numbers, from 1, of the samples that stay secret.
fn secret_samples(count: usize, leaked: u8) -> Vec<usize> {
    (1..=count).filter(|n| PAIRS[n - 1] & leaked == 0).collect()
}

fn bits_kept(count: usize, leaked: u8) -> usize {
    let (d, mut basis) = (samples(count, leaked.into()), Vec::<u128>::new());
    for n in secret_samples(count, leaked) {
        for bit in 0..256 {
            let mut changed = d.clone();
            changed[n - 1][bit / 8] ^= 1 << (bit % 8);
            let reduced = basis
                .iter()
                .fold(key(&changed) ^ key(&d), |v, b| v.min(v ^ b));
            basis.extend((reduced != 0).then_some(reduced));
        }
    }
    basis.len()
}

#[test]
fn the_bits_that_skye_keeps_under_every_pattern_of_leaked_keys() {
    for leaked in 0..32 {
        let of_three = [0, 64, 128, 128][secret_samples(3, leaked).len()];
        let of_four = match secret_samples(4, leaked)[..] {
            [] => 0,
            [4] => 42,
            [_] => 43,
            [_, 4] => 85,
            [_, _] => 86,
            _ => 128,
        };
        assert_eq!(
            [3, 4].map(|count| bits_kept(count, leaked)),
            [of_three, of_four],
            "{leaked:05b}"
        );
    }
    assert_eq!([3, 4].map(|count| bits_kept(count, IK_A | IK_B)), [64, 85]);
    assert_eq!([3, 4].map(|count| bits_kept(count, EK_A)), [64, 43]);
    assert_eq!([3, 4].map(|count| bits_kept(count, SPK_B)), [64, 85]);
}

#[test]
fn the_signed_prekey_sent_as_the_one_time_prekey_zeroes_42_bits() {
    let mut ever_set = 0;
    for case in 0..24 {
        let [ik_a, ek_a] = ["ik_a", "ek_a"].map(|name| seeded(name, case));
        let [ik_b, spk_b] = ["ik_b", "spk_b"].map(|name| x25519_base(&seeded(name, case)));
        let d = [(ik_a, spk_b), (ek_a, ik_b), (ek_a, spk_b), (ek_a, spk_b)]
            .map(|(k, u)| x25519(&k, &u).0);
        ever_set |= key(&d);
        assert_eq!(skye(&d, [0; 32], 16), Err(Refusal::RepeatedSample));
    }
    assert_eq!(ever_set, u128::MAX << 42);
}
