//! One call of ButterKnife, tuned for latency, and the exports that make just one.
//!
//! `x8` points at the tables. `Y_(j + 1)` ends in `v<j>`.

use crate::tables::*;
use crate::text::Text;

/// Entry `j` of `BRANCH` is in this register plus `j`.
const BRANCHES: usize = 16;
const LOW: usize = 24;
const HIGH: usize = 25;
pub const TWEAK: usize = 26;
/// The block, and in the end the fork state.
pub const TRUNK: usize = 27;
/// The round's subtweakey.
pub const KEY: usize = 28;
pub const TEMP: usize = 29;

pub fn constant(text: &mut Text, dst: usize, offset: usize) {
    op!(text, "ldr q{dst}, [x8, #{offset}]");
}

pub fn xor(text: &mut Text, dst: usize, left: usize, right: usize) {
    op!(text, "eor v{dst}.16b, v{left}.16b, v{right}.16b");
}

/// The braces are doubled for `format!`, and again for `global_asm!`.
fn look_up(text: &mut Text, dst: usize, table: usize, indices: usize) {
    op!(text, "tbl v{dst}.16b, {{{{v{table}.16b}}}}, v{indices}.16b");
}

/// `A(state ^ key)`. Cores fuse the two instructions if they stand together, on one register.
pub fn round(text: &mut Text, state: usize, key: usize) {
    op!(text, "aese v{state}.16b, v{key}.16b");
    op!(text, "aesmc v{state}.16b, v{state}.16b");
}

/// `<i>` for the number in `x<src>`. `TEMP` must hold `BIG_ENDIAN`.
pub fn big_endian(text: &mut Text, dst: usize, src: usize) {
    op!(text, "fmov d{dst}, x{src}");
    look_up(text, dst, dst, TEMP);
}

/// Finds the tables, and splits the key at `x<key>` into nibbles.
pub fn start(text: &mut Text, key: usize) {
    let tables = text.symbol("tables");
    op!(text, "skye_address x8, {tables}");
    op!(text, "ldr q{LOW}, [x{key}]");
    constant(text, TEMP, LOW_NIBBLES);
    op!(text, "ushr v{HIGH}.8h, v{LOW}.8h, #4");
    for nibbles in [LOW, HIGH] {
        op!(text, "and v{nibbles}.16b, v{nibbles}.16b, v{TEMP}.16b");
    }
}

/// `STK(r, 0) = h^r(tweak ^ L^r(key)) ^ RC(r, 0)`, into `KEY`.
pub fn subtweakey(text: &mut Text, r: usize) {
    for (rows, nibbles, sum) in [(L_LOW, LOW, TWEAK), (L_HIGH, HIGH, KEY)] {
        constant(text, TEMP, rows + 16 * r);
        look_up(text, TEMP, TEMP, nibbles);
        xor(text, KEY, sum, TEMP);
    }
    if !r.is_multiple_of(8) {
        constant(text, TEMP, H_POWER + 16 * (r % 8));
        look_up(text, KEY, KEY, TEMP);
    }
    constant(text, TEMP, ROUND_CONSTANT + 16 * r);
    xor(text, KEY, KEY, TEMP);
}

/// Loads what [`call`] needs for the branches after the first `skip`.
pub fn load_branches(text: &mut Text, skip: usize) {
    (skip..8).for_each(|j| constant(text, BRANCHES + j, BRANCH + 16 * j));
}

/// ButterKnife without its first `skip` branches. `key` puts a round's subtweakey into `KEY`.
pub fn call(text: &mut Text, skip: usize, key: fn(&mut Text, usize)) {
    for r in 0..16 {
        key(text, r);
        if r < 7 {
            round(text, TRUNK, KEY);
            continue;
        }
        if r == 15 {
            xor(text, KEY, KEY, TRUNK);
        }
        for y in skip..8 {
            // `aese` overwrites one operand, and at the fork that must be the key.
            xor(text, if r == 7 { y } else { TEMP }, KEY, BRANCHES + y);
            match r {
                7 => round(text, y, TRUNK),
                15 => xor(text, y, y, TEMP),
                _ => round(text, y, TEMP),
            }
        }
    }
}

/// The call whose tweak and block are the context at `x<gamma>`.
pub fn first_call(text: &mut Text, gamma: usize, skip: usize) {
    op!(text, "ldr q{TWEAK}, [x{gamma}]");
    op!(text, "ldr q{TRUNK}, [x{gamma}, #16]");
    load_branches(text, skip);
    call(text, skip, subtweakey);
}

fn store(text: &mut Text, out: usize, skip: usize) {
    (skip..8).for_each(|y| op!(text, "str q{y}, [x{out}, #{}]", 16 * (y - skip)));
}

pub fn butterknife(text: &mut Text) {
    start(text, 1);
    op!(text, "ldr q{TWEAK}, [x2]");
    op!(text, "ldr q{TRUNK}, [x3]");
    load_branches(text, 0);
    call(text, 0, subtweakey);
    store(text, 0, 0);
}

pub fn fexp_step(text: &mut Text) {
    start(text, 1);
    first_call(text, 2, 2);
    store(text, 0, 2);
}

pub fn chain_step(text: &mut Text) {
    start(text, 0);
    op!(text, "ldr q{TWEAK}, [x2]");
    constant(text, TEMP, BIG_ENDIAN);
    big_endian(text, TRUNK, 3);
    load_branches(text, 2);
    call(text, 2, subtweakey);
    op!(text, "str q2, [x0]");
    store(text, 1, 3);
}
