//! Witnesses for the entries of docs/assurance/findings.md that need no proof.

use crate::support::seeded;
use skye_specs::block::Block;
use skye_specs::chain::chain_step;
use skye_specs::papers::messaging::kdf3;
use skye_specs::primitives::curve25519::{x25519, x25519_base};

/// A key from a space of 256, so that a search is quick.
fn weak_key(guess: u8) -> Block {
    seeded("weak key", guess.into())
}

#[test]
fn with_a_constant_context_one_guess_tests_every_chain() {
    let victims = [41, 97, 150, 233].map(weak_key);
    let hits = |seen: &[Vec<u8>], attempt: &dyn Fn(Block) -> Vec<u8>| {
        let guesses = (0..=u8::MAX).map(weak_key);
        guesses.filter(|&key| seen.contains(&attempt(key))).count()
    };

    let paper = |key| kdf3(key, 80).1;
    assert_eq!(hits(&victims.map(paper), &paper), 4);

    let ours = |key, chain| chain_step(key, seeded("id", chain), 0).1.to_vec();
    let seen = [0, 1, 2, 3].map(|chain| ours(victims[chain], chain));
    assert_eq!(hits(&seen, &|key| ours(key, 0)), 1);
}

#[test]
fn no_bit_of_the_dropped_byte_is_clamped() {
    let (mut ever_set, mut always_set) = (0, u8::MAX);
    for case in 0..24 {
        let output = x25519(&seeded("a", case), &x25519_base(&seeded("b", case))).0;
        ever_set |= output[0];
        always_set &= output[0];
    }
    assert_eq!((ever_set, always_set), (u8::MAX, 0));
}
