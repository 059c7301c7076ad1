//! ButterKnife's parts against libraries that know nothing of it.

use crate::support::seeded;
use deoxys::aead::Aead;
use deoxys::{DeoxysII128, KeyInit};
use skye_specs::aes::round;
use skye_specs::block::{Block, xor};
use skye_specs::butterknife::stk;
use std::array::from_fn;

#[test]
fn the_round_is_that_of_aes() {
    let every_byte_everywhere = (0..=255u8).map(|b| from_fn(|i| b.wrapping_add(7 * i as u8)));
    for state in every_byte_everywhere.chain((0..256).map(|case| seeded("state", case))) {
        let mut theirs = aes::Block::from(state);
        aes::hazmat::cipher_round(&mut theirs, &aes::Block::default());
        assert_eq!(theirs, round(state), "{state:02x?}");
    }
}

/// Deoxys-BC-256: 14 full rounds and a last subtweakey.
fn deoxys_bc(key: Block, tweak: Block, block: Block) -> Block {
    let state = (0..14).fold(block, |s, r| round(xor(s, stk(key, tweak, r, 0))));
    xor(state, stk(key, tweak, 14, 0))
}

/// Deoxys-II on one block, without associated data: the ciphertext, then the tag.
fn deoxys_ii(key: Block, nonce: [u8; 15], message: Block) -> Vec<u8> {
    let after = |first: u8| from_fn(|i| if i == 0 { first } else { nonce[i - 1] });
    let tag = deoxys_bc(key, after(0x10), deoxys_bc(key, [0; 16], message));
    let mut tweak = tag;
    tweak[0] |= 0x80;
    [xor(message, deoxys_bc(key, tweak, after(0))), tag].concat()
}

/// This covers `H`, the LFSR and `c_0 … c_14`. Only the vectors cover `c_15` and the branch number.
#[test]
fn the_trunks_schedule_is_that_of_deoxys() {
    for case in 0..32 {
        let (key, nonce) = (seeded("key", case), seeded("nonce", case));
        let message: Block = seeded("message", case);
        let theirs = DeoxysII128::new(&key.into()).encrypt(&nonce.into(), &message[..]);
        assert_eq!(deoxys_ii(key, nonce, message), theirs.unwrap(), "{case}");
    }
}
