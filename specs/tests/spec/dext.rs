//! The generic extractor, its X25519 instance, and Skye's refusals.

use crate::support::samples;
use skye_specs::dext::dext;
use skye_specs::skye::{Refusal, extract};

fn bits(text: &str) -> Vec<bool> {
    text.chars().map(|digit| digit == '1').collect()
}

fn bit_samples(text: &str) -> Vec<Vec<bool>> {
    text.split(' ').map(bits).collect()
}

/// The instance keeps the lowest `widths[j]` bits of block `j`, the most significant first.
#[test]
fn the_x25519_instance_is_the_generic_extractor() {
    for widths in [&[64, 64][..], &[43, 43, 42]] {
        let w = widths[0];
        let positions = |(j, width): (usize, &usize)| (0..*width).rev().map(move |t| j * w + t);
        let kept: Vec<_> = widths.iter().enumerate().flat_map(positions).collect();
        for case in 0..64 {
            let outputs = samples(widths.len() + 1, case);
            let weak = |d: &[u8; 32]| (0..w).map(|t| d[1 + t / 8] >> (t % 8) & 1 == 1).collect();
            let reduced: Vec<_> = outputs.iter().map(weak).collect();
            let key = u128::from_be_bytes(extract(&outputs).unwrap());
            let expected = bits(&format!("{key:0128b}"));
            assert_eq!(dext(&reduced, w, 2, &kept), Some(expected), "{case}");
        }
    }
}

/// Sample `i` has only bit `i` set, so each block shows which samples it is made of.
#[test]
fn groups_overlap_by_half() {
    let unit = bit_samples("100000 010000 001000 000100 000010 000001");
    for (c, blocks) in [
        (1, "100000 010000 001000 000100 000010 000001"),
        (2, "110000 011000 001100 000110 000011"),
        (3, "111000 001110"),
        (4, "111100 001111"),
        (5, "111110"),
    ] {
        let expected = bit_samples(blocks).concat();
        let count = expected.len();
        let all: Vec<_> = (0..count).collect();
        assert_eq!(dext(&unit, 6, c, &all), Some(expected), "c = {c}");
        assert_eq!(dext(&unit, 6, c, &[0, count]), None, "c = {c}");
    }
}

#[test]
fn bad_parameters_are_refused() {
    let good = bit_samples("10 11 00");
    assert_eq!(dext(&good, 2, 2, &[3, 0]), Some(bits("10")));
    for c in [0, 3, 4] {
        assert_eq!(dext(&good, 2, c, &[]), None, "c = {c}");
    }
    for ragged in ["1 11 00", "10 11 0", "10 110 00"] {
        assert_eq!(dext(&bit_samples(ragged), 2, 2, &[]), None, "{ragged}");
    }
    assert_eq!(dext(&[], 2, 1, &[]), None);
}

#[test]
fn skye_refuses_a_zero_or_a_repeat_at_every_position() {
    for count in [3, 4] {
        for i in 0..count {
            let mut zeroed = samples(count, 0);
            zeroed[i] = [0; 32];
            assert_eq!(extract(&zeroed), Err(Refusal::ZeroSample));
            for j in 0..i {
                let mut repeated = samples(count, 0);
                repeated[j] = repeated[i];
                assert_eq!(extract(&repeated), Err(Refusal::RepeatedSample));
            }
        }
    }
}

#[test]
fn the_first_cause_is_the_one_given() {
    for count in [0, 1, 2, 5] {
        assert_eq!(extract(&vec![[0; 32]; count]), Err(Refusal::SampleCount));
    }
    assert_eq!(extract(&[[0; 32]; 3]), Err(Refusal::ZeroSample));
}

#[test]
fn the_refusals_look_at_all_32_bytes() {
    for byte in 0..32 {
        let mut close = [[0; 32], [7; 32], [7; 32]];
        close[0][byte] = 1;
        close[1][byte] = 6;
        assert!(extract(&close).is_ok(), "byte {byte}");
    }
}
