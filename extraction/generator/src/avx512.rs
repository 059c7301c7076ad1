//! The four exports of any length, with VAES at 512 bits.
//!
//! A batch is four counter calls. Their trunks share one register, and each call's eight branches
//! fill two, so output needs no transposing and the branches' subtweakeys stay in registers.
//! The first call, and the two after it if no more follow, are tuned for latency instead.
//!
//! `rdi` is the output, `rsi` the bytes still to put out, and `r8` the next trunk's counter.

use crate::tables::*;
use crate::text::{ANY_LENGTH, Label, Sink, Text};
use std::array::from_fn;
use std::ops::Range;

// The frame: `STK(r, 0)` for the trunk, `STK(0, 0) ^ K2`, and two calls' output.
const TRUNK_KEYS: usize = 0;
const FIRST_KEY: usize = 7 * 16;
const BUFFER: usize = 128;
const FRAME: usize = BUFFER + 256;

// Registers in a batch. Branch `4 h + l + 1` of call `b` is lane `l` of register `2 b + h`.
const FORK_OF: [usize; 4] = [8, 9, 10, 11];
const TRUNKS: usize = 12;
const TEMP: usize = 13;
/// A subtweakey of the lower four branches, XORed with that of the upper four.
const TO_UPPER: usize = 15;
/// The finished trunks, one in each lane.
const FORKS: usize = 31;

/// `STK(r, j)` for the lower or the upper four branches. Rounds 7 and 15 have the lower alone.
const fn branch_key(r: usize, half: usize) -> usize {
    14 + 2 * (r - 7) + half
}

/// So many steps of the trunks are made two batches early, so that no batch waits for its forks.
const LEAD: usize = 3;

// Registers before the first batch. Lane `l` of register `q` of these two belongs to round `4 q + l`.
const KEY_PART: [usize; 4] = [16, 17, 18, 19];
const SCHEDULE: [usize; 4] = [4, 5, 6, 7];
// The rest hold one block in every lane.
const TWEAK: usize = 8;
const K2: usize = 9;
/// The trunks of calls that run outside a batch.
const STATE: [usize; 2] = [10, 11];
const ROUND_KEY: usize = 12;
const LAST_KEY: usize = 14;
const NIBBLES: [usize; 2] = [20, 21];
/// The key's part of rounds 0 to 3, which cannot wait for a lane of the schedule to be picked.
const EARLY_KEY: [usize; 4] = [22, 23, 24, 25];
/// `h^1` to `h^3`.
const EARLY_MASK: [usize; 3] = [26, 27, 28];
/// What branches 1 and 2 add to a subtweakey.
const SEED_BRANCH: [usize; 2] = [29, 30];

/// How the instructions on one size of vector are spelt.
#[derive(Clone, Copy)]
struct Width {
    register: &'static str,
    xor: &'static str,
    mov: &'static str,
}

const ZMM: Width = Width {
    register: "%zmm",
    xor: "vpxorq",
    mov: "vmovdqu64",
};
const YMM: Width = Width {
    register: "%ymm",
    xor: "vpxor",
    mov: "vmovdqu",
};

fn table(text: &Text, offset: usize) -> String {
    format!("{}+{offset}(%rip)", text.symbol("tables"))
}

fn xor(text: &mut Text, dst: usize, left: usize, right: usize) {
    op!(text, "vpxorq %zmm{right}, %zmm{left}, %zmm{dst}");
}

fn with_table(text: &mut Text, mnemonic: &str, dst: usize, left: usize, offset: usize) {
    let right = table(text, offset);
    op!(text, "{mnemonic} {right}, %zmm{left}, %zmm{dst}");
}

fn round(text: &mut Text, dst: usize, state: usize, key: usize) {
    op!(text, "vaesenc %zmm{key}, %zmm{state}, %zmm{dst}");
}

fn copy(text: &mut Text, dst: usize, src: usize) {
    op!(text, "vmovdqu64 %zmm{src}, %zmm{dst}");
}

fn shuffle(text: &mut Text, dst: usize, src: usize, mask: usize) {
    op!(text, "vpshufb %zmm{mask}, %zmm{src}, %zmm{dst}");
}

fn splat(text: &mut Text, dst: usize, address: &str) {
    op!(text, "vbroadcasti32x4 {address}, %zmm{dst}");
}

fn splat_counter(text: &mut Text, dst: usize) {
    op!(text, "vmovq %r8, %xmm{dst}");
    op!(text, "vpbroadcastq %xmm{dst}, %zmm{dst}");
}

fn pick(text: &mut Text, dst: usize, src: usize, lanes: [usize; 4]) {
    let order = lanes.iter().rev().fold(0, |order, lane| 4 * order + lane);
    op!(text, "vshufi32x4 ${order}, %zmm{src}, %zmm{src}, %zmm{dst}");
}

/// `STK(r, 0)` in every lane.
fn subtweakey(text: &mut Text, dst: usize, r: usize) {
    pick(text, dst, SCHEDULE[r / 4], [r % 4; 4]);
}

/// Loads the key at `rdx`, and splits its bytes.
fn nibbles(text: &mut Text) {
    let ([low, high], key) = (NIBBLES, EARLY_KEY[0]);
    splat(text, key, "(%rdx)");
    splat(text, TEMP, &table(text, LOW_NIBBLES));
    op!(text, "vpsrlw $4, %zmm{key}, %zmm{high}");
    op!(text, "vpandq %zmm{TEMP}, %zmm{key}, %zmm{low}");
    op!(text, "vpandq %zmm{TEMP}, %zmm{high}, %zmm{high}");
}

/// `L^r(key)`, with `load` for the rows of the tables from `r` on.
fn look_up(text: &mut Text, load: &str, dst: usize, r: usize) {
    for (dst, rows, nibbles) in [(dst, L_LOW, NIBBLES[0]), (TEMP, L_HIGH, NIBBLES[1])] {
        let rows = table(text, rows + 16 * r);
        op!(text, "{load} {rows}, %zmm{dst}");
        shuffle(text, dst, dst, nibbles);
    }
    xor(text, dst, dst, TEMP);
}

/// `h^r(L^r(key)) ^ RC(r, 0)`, which all calls share, for rounds `4 q` to `4 q + 3`.
fn key_part(text: &mut Text, q: usize) {
    let part = KEY_PART[q];
    look_up(text, "vmovdqu64", part, 4 * q);
    with_table(text, "vpshufb", part, part, H_POWER + 64 * (q % 2));
    with_table(text, "vpxorq", part, part, ROUND_CONSTANT + 64 * q);
}

/// Adds `h^r` of the tweak to that. The order of `h` is 8.
fn schedule(text: &mut Text, q: usize) {
    with_table(text, "vpshufb", TEMP, TWEAK, H_POWER + 64 * (q % 2));
    xor(text, SCHEDULE[q], KEY_PART[q], TEMP);
}

/// A register of branches, in a call that runs outside a batch.
struct Branches {
    output: usize,
    trunk: usize,
    width: Width,
    /// The operand that makes their subtweakeys from `STK(r, 0)`.
    constant: String,
}

impl Branches {
    /// Branch `first + 1` and those after it.
    fn adjacent(text: &Text, first: usize, width: Width, output: usize, trunk: usize) -> Self {
        let constant = table(text, BRANCH + 16 * first);
        Self {
            output,
            trunk,
            width,
            constant,
        }
    }

    /// Branch `j + 1` in every lane, for `K1` or `K2`.
    fn seed(text: &mut Text, j: usize, output: usize, trunk: usize) -> Self {
        splat(text, SEED_BRANCH[j], &table(text, BRANCH + 16 * j));
        let constant = format!("%zmm{}", SEED_BRANCH[j]);
        Self {
            output,
            trunk,
            width: ZMM,
            constant,
        }
    }
}

/// Rounds 4 to 15 of calls outside a batch. `prepare` makes the last two registers of the schedule.
fn late_rounds(
    text: &mut Text,
    trunks: &[usize],
    branches: &[Branches],
    prepare: fn(&mut Text, usize),
) {
    for r in 4..16 {
        if r == 5 || r == 9 {
            prepare(text, r / 4 + 1);
        }
        subtweakey(text, ROUND_KEY, r);
        if r >= 7 {
            branch_round(text, branches, r);
        }
        if r == 7 {
            xor(text, ROUND_KEY, ROUND_KEY, ROUND_KEY);
        }
        if r <= 7 {
            trunks.iter().for_each(|&s| round(text, s, s, ROUND_KEY));
        }
    }
}

/// Adds `STK(r, j)` to the trunk's last round, to a branch's round, or with the fork state to its last.
fn branch_round(text: &mut Text, branches: &[Branches], r: usize) {
    for sharing in branches.chunk_by(|a, b| a.constant == b.constant) {
        let Width {
            register: v, xor, ..
        } = sharing[0].width;
        let constant = &sharing[0].constant;
        op!(text, "{xor} {constant}, {v}{ROUND_KEY}, {v}{TEMP}");
        for &Branches { output, trunk, .. } in sharing {
            let (state, key) = match r {
                7 => (trunk, TEMP),
                15 => {
                    op!(text, "{xor} {v}{trunk}, {v}{TEMP}, {v}{LAST_KEY}");
                    (output, LAST_KEY)
                }
                _ => (output, TEMP),
            };
            op!(text, "vaesenc {v}{key}, {v}{state}, {v}{output}");
        }
    }
}

/// ButterKnife on the context at `rcx`. `K1` becomes the tweak, and the output is in registers 0 and 1.
///
/// `K1` and `K2` each fill a register, since picking a lane afterwards takes longer than a round.
fn first_call(text: &mut Text) {
    let (state, k1) = (STATE[0], 2);
    let prepare = |text: &mut Text, q| {
        key_part(text, q);
        schedule(text, q);
    };
    splat(text, TWEAK, "(%rcx)");
    splat(text, state, "16(%rcx)");
    xor(text, state, state, TWEAK);
    splat(text, TEMP, &table(text, ROUND_CONSTANT));
    xor(text, EARLY_KEY[0], EARLY_KEY[0], TEMP);
    xor(text, state, state, EARLY_KEY[0]);
    for r in 1..4 {
        let (key, mask) = (EARLY_KEY[r], EARLY_MASK[r - 1]);
        look_up(text, "vbroadcasti32x4", key, r);
        if r == 3 {
            prepare(text, 1);
        }
        splat(text, mask, &table(text, H_POWER + 16 * r));
        shuffle(text, key, key, mask);
        // The key's part is the last to be ready, so the round constant joins the tweak's.
        splat(text, TEMP, &table(text, ROUND_CONSTANT + 16 * r));
        shuffle(text, ROUND_KEY, TWEAK, mask);
        xor(text, ROUND_KEY, ROUND_KEY, TEMP);
        xor(text, ROUND_KEY, ROUND_KEY, key);
        round(text, state, state, ROUND_KEY);
        xor(text, key, key, TEMP);
    }
    let branches = [
        Branches::seed(text, 0, k1, state),
        Branches::seed(text, 1, K2, state),
        Branches::adjacent(text, 2, ZMM, 0, state),
        Branches::adjacent(text, 6, YMM, 1, state),
    ];
    late_rounds(text, &[state], &branches, prepare);
    copy(text, TWEAK, k1);
}

/// Counter calls 0 and 1, into registers 0 to 3. A batch's subtweakeys would not pay for so few.
fn first_pair(text: &mut Text) {
    for (b, state) in STATE.into_iter().enumerate() {
        op!(text, "movq ${b}, %r8");
        splat_counter(text, state);
        with_table(text, "vpshufb", state, state, BIG_ENDIAN);
        for term in [EARLY_KEY[0], TWEAK, K2] {
            xor(text, state, state, term);
        }
    }
    for r in 1..4 {
        shuffle(text, ROUND_KEY, TWEAK, EARLY_MASK[r - 1]);
        xor(text, ROUND_KEY, ROUND_KEY, EARLY_KEY[r]);
        STATE.iter().for_each(|&s| round(text, s, s, ROUND_KEY));
    }
    schedule(text, 1);
    let branches =
        [0, 2, 1, 3].map(|y| Branches::adjacent(text, 4 * (y % 2), ZMM, y, STATE[y / 2]));
    late_rounds(text, &STATE, &branches, schedule);
}

/// Puts out a register, which stays as it is.
fn put(text: &mut Text, sink: Sink, width: Width, src: usize, offset: usize) {
    let Width {
        register: v,
        xor,
        mov,
    } = width;
    match sink {
        Sink::Write => op!(text, "{mov} {v}{src}, {offset}(%rdi)"),
        Sink::Xor => {
            op!(text, "{xor} {offset}(%rdi), {v}{src}, {v}{TEMP}");
            op!(text, "{mov} {v}{TEMP}, {offset}(%rdi)");
        }
        Sink::Buffer => op!(text, "{mov} {v}{src}, {}(%rsp)", BUFFER + offset),
    }
}

/// The first call's output after `K1` and `K2`.
fn put_head(text: &mut Text, sink: Sink) {
    put(text, sink, ZMM, 0, 0);
    put(text, sink, YMM, 1, 64);
}

/// Zeroes a part of the frame, and register 0.
fn wipe(text: &mut Text, part: Range<usize>) {
    xor(text, 0, 0, 0);
    for offset in part.step_by(64) {
        op!(text, "vmovdqu64 %zmm0, {offset}(%rsp)");
    }
}

fn advance(text: &mut Text, bytes: usize) {
    op!(text, "addq ${bytes}, %rdi");
    op!(text, "subq ${bytes}, %rsi");
}

/// Step `r` of the next four trunks. Step 0 makes their input, and step 7 their fork states.
fn trunk_round(text: &mut Text, r: usize) {
    match r {
        0 => {
            splat_counter(text, TRUNKS);
            op!(text, "addq $4, %r8");
            with_table(text, "vpaddq", TRUNKS, TRUNKS, BLOCK_OFFSET);
            with_table(text, "vpshufb", TRUNKS, TRUNKS, BIG_ENDIAN);
            splat(text, TEMP, &format!("{FIRST_KEY}(%rsp)"));
            return xor(text, TRUNKS, TRUNKS, TEMP);
        }
        7 => xor(text, TEMP, TEMP, TEMP),
        _ => splat(text, TEMP, &format!("{}(%rsp)", TRUNK_KEYS + 16 * r)),
    }
    round(text, if r == 7 { FORKS } else { TRUNKS }, TRUNKS, TEMP);
}

/// The branches of the first `calls` fork states. With all four, the next trunks run among them.
///
/// The last two calls are one round behind the first two, so that each pair's XORs meet AES rounds.
fn branches(text: &mut Text, sink: Sink, calls: usize) {
    for (b, &fork) in FORK_OF[..calls].iter().enumerate() {
        pick(text, fork, FORKS, [b; 4]);
    }
    for step in 0..11 {
        if calls == 4 && step < 8 {
            trunk_round(text, (LEAD + step) % 8);
        }
        for (b, &fork) in FORK_OF[..calls].iter().enumerate() {
            let (lower, upper) = (2 * b, 2 * b + 1);
            match 7 + step - b / 2 {
                7 => {
                    xor(text, lower, fork, branch_key(7, 0));
                    xor(text, upper, lower, TO_UPPER);
                }
                r @ 8..15 => {
                    round(text, lower, lower, branch_key(r, 0));
                    round(text, upper, upper, branch_key(r, 1));
                }
                15 => {
                    for (y, key) in [(lower, branch_key(15, 0)), (upper, TO_UPPER)] {
                        xor(text, fork, fork, key);
                        round(text, y, y, fork);
                    }
                }
                16 => {
                    for y in [lower, upper] {
                        put(text, sink, ZMM, y, 64 * y);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Puts out counter calls until fewer than 256 bytes are left. `K1` is the tweak.
fn counter_calls(text: &mut Text, sink: Sink) {
    (0..4).for_each(|q| schedule(text, q));
    let [first, second, ..] = SCHEDULE;
    op!(text, "vmovdqu64 %zmm{first}, {TRUNK_KEYS}(%rsp)");
    op!(text, "vmovdqu64 %zmm{second}, {}(%rsp)", TRUNK_KEYS + 64);
    op!(text, "vpxor %xmm{first}, %xmm{K2}, %xmm{K2}");
    op!(text, "vmovdqu %xmm{K2}, {FIRST_KEY}(%rsp)");
    (0..8 + LEAD).for_each(|step| trunk_round(text, step % 8));
    for r in 7..16 {
        subtweakey(text, TEMP, r);
        for half in 0..if r == 7 || r == 15 { 1 } else { 2 } {
            let key = branch_key(r, half);
            with_table(text, "vpxorq", key, TEMP, BRANCH + 64 * half);
        }
    }
    xor(text, TO_UPPER, branch_key(8, 0), branch_key(8, 1));

    text.repeat(["jmp", "cmpq $512, %rsi", "jae"], |text| {
        branches(text, sink, 4);
        advance(text, 512);
    });
    wipe(text, 0..BUFFER);
    let [few] = text.labels();
    op!(text, "cmpq $256, %rsi");
    text.jump("jb", few);
    branches(text, sink, 2);
    advance(text, 256);
    pick(text, FORKS, FORKS, from_fn(|lane| lane ^ 2));
    text.place(few);
}

/// Puts out the whole 32-byte pieces of fewer than 256 bytes from registers 0 to 3, which spares
/// them the wait for the buffer. What is left goes there.
///
/// Each branch multiplies the checker's paths, so longer outputs, which gain little, do without.
fn put_pieces(text: &mut Text, sink: Sink, done: Label) {
    for bytes in [128, 64, 32] {
        let [fewer] = text.labels();
        op!(text, "cmpq ${bytes}, %rsi");
        text.jump("jb", fewer);
        for y in 0..bytes / 64 {
            put(text, sink, ZMM, y, 64 * y);
            copy(text, y, y + bytes / 64);
        }
        if bytes == 32 {
            put(text, sink, YMM, 0, 0);
            text.jump("jbe", done);
            pick(text, 0, 0, from_fn(|lane| lane ^ 2));
        }
        advance(text, bytes);
        text.place(fewer);
    }
    op!(text, "cmpq $0, %rsi");
    text.jump("jbe", done);
    put(text, Sink::Buffer, YMM, 0, 0);
}

/// Puts out the rest from the buffer, by lanes and then by bytes.
fn put_rest(text: &mut Text, sink: Sink) {
    op!(text, "movq %rsi, %rdx");
    op!(text, "andq $-16, %rdx");
    op!(text, "movq $0, %rax");
    for (end, size, mov, xor, register) in [
        ("rdx", 16, "vmovdqu", "vpxor (%rdi,%rax), %xmm0,", "%xmm0"),
        ("rsi", 1, "movb", "xorb (%rdi,%rax),", "%cl"),
    ] {
        text.repeat(["jmp", &format!("cmpq %{end}, %rax"), "jb"], |text| {
            op!(text, "{mov} {BUFFER}(%rsp,%rax), {register}");
            if sink == Sink::Xor {
                op!(text, "{xor} {register}");
            }
            op!(text, "{mov} {register}, (%rdi,%rax)");
            op!(text, "addq ${size}, %rax");
        });
    }
}

/// `fexp` if `seeded`, or else `fexp_stream`.
fn export(text: &mut Text, name: &str, seeded: bool, sink: Sink) {
    // With the return address, a multiple of 16.
    let allocated = FRAME + 8;
    let [short, long, rest, done] = text.labels();
    op!(text, "skye_prologue {name}");
    op!(text, "subq ${allocated}, %rsp");
    op!(text, "skye_allocated {allocated}");
    op!(text, "lfence");
    nibbles(text);

    if seeded {
        first_call(text);
        op!(text, "cmpq $96, %rsi");
        text.jump("jbe", short);
        put_head(text, sink);
        advance(text, 96);
        op!(text, "cmpq $256, %rsi");
        text.jump("jae", long);
        first_pair(text);
        put_pieces(text, sink, done);
        text.jump("jmp", rest);
        text.place(short);
        put_head(text, Sink::Buffer);
        text.jump("jmp", rest);
        text.place(long);
        key_part(text, 0);
        op!(text, "movq $0, %r8");
    } else {
        (0..4).for_each(|q| key_part(text, q));
        splat(text, TWEAK, "(%rcx)");
        op!(text, "vmovdqu 16(%rcx), %xmm{K2}");
    }
    counter_calls(text, sink);
    op!(text, "cmpq $0, %rsi");
    text.jump("jbe", done);
    branches(text, Sink::Buffer, 2);
    text.place(rest);
    put_rest(text, sink);
    wipe(text, BUFFER..FRAME);

    text.place(done);
    op!(text, "addq ${allocated}, %rsp");
    op!(text, "skye_freed {allocated}");
}

pub fn assembly() -> String {
    let mut text = Text::new("avx512");
    for (name, seeded, sink) in ANY_LENGTH {
        text.function(name, |text, symbol| export(text, symbol, seeded, sink));
    }
    text.finish()
}
