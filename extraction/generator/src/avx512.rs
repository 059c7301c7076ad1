//! The four exports of any length, with VAES at 512 bits.
//!
//! A batch is four counter calls. Their trunks share one register, and each call's eight branches
//! fill two, so output needs no transposing and the branches' subtweakeys stay in registers.
//!
//! `rdi` is the output, `rsi` the bytes still to put out, and `r8` the next trunk's counter.

use crate::tables::*;
use crate::text::{ANY_LENGTH, Sink, Text};
use std::array::from_fn;

// The frame: `STK(r, 0)` for the trunk, `STK(0, 0) ^ K2`, and two calls' output.
const TRUNK_KEYS: usize = 0;
const FIRST_KEY: usize = 7 * 16;
const BUFFER: usize = 128;
const FRAME: usize = BUFFER + 256;

// Registers in a batch. Branch `4 h + l + 1` of call `b` is lane `l` of register `2 b + h`.
const FORK_OF: [usize; 4] = [8, 9, 10, 11];
const TRUNKS: usize = 12;
const TEMP: usize = 13;

/// `STK(r, j)` for the lower or the upper four branches.
const fn branch_key(r: usize, half: usize) -> usize {
    14 + 2 * (r - 7) + half
}

// Registers before the first batch. Lane `l` of register `q` of these two belongs to round `4 q + l`.
const KEY_PART: [usize; 4] = [0, 1, 2, 3];
const SCHEDULE: [usize; 4] = [4, 5, 6, 7];
const FIRST_CALL: [usize; 2] = [8, 9];
const TWEAK: usize = 10;
const K2: usize = 11;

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

fn splat(text: &mut Text, dst: usize, address: &str) {
    op!(text, "vbroadcasti32x4 {address}, %zmm{dst}");
}

fn pick(text: &mut Text, dst: usize, src: usize, lanes: [usize; 4]) {
    let order = lanes.iter().rev().fold(0, |order, lane| 4 * order + lane);
    op!(text, "vshufi32x4 ${order}, %zmm{src}, %zmm{src}, %zmm{dst}");
}

/// `STK(r, 0)` in every lane.
fn subtweakey(text: &mut Text, dst: usize, r: usize) {
    pick(text, dst, SCHEDULE[r / 4], [r % 4; 4]);
}

/// `h^r(L^r(key)) ^ RC(r, 0)`, which all calls share. The key is at `rdx`.
fn key_part(text: &mut Text) {
    let (low, high) = (8, 9);
    splat(text, low, "(%rdx)");
    splat(text, TEMP, &table(text, LOW_NIBBLES));
    op!(text, "vpsrlw $4, %zmm{low}, %zmm{high}");
    for nibbles in [low, high] {
        op!(text, "vpandq %zmm{TEMP}, %zmm{nibbles}, %zmm{nibbles}");
    }
    for (q, part) in KEY_PART.into_iter().enumerate() {
        for (dst, rows, nibbles) in [(part, L_LOW, low), (TEMP, L_HIGH, high)] {
            let rows = table(text, rows + 64 * q);
            op!(text, "vmovdqu64 {rows}, %zmm{dst}");
            op!(text, "vpshufb %zmm{nibbles}, %zmm{dst}, %zmm{dst}");
        }
        xor(text, part, part, TEMP);
        with_table(text, "vpshufb", part, part, H_POWER + 64 * (q % 2));
        with_table(text, "vpxorq", part, part, ROUND_CONSTANT + 64 * q);
    }
}

/// Adds `h^r` of the tweak. The order of `h` is 8.
fn schedule(text: &mut Text) {
    for half in 0..2 {
        with_table(text, "vpshufb", TEMP, TWEAK, H_POWER + 64 * half);
        for q in [half, half + 2] {
            xor(text, SCHEDULE[q], KEY_PART[q], TEMP);
        }
    }
}

/// ButterKnife on the context at `rcx`.
fn first_call(text: &mut Text) {
    let key = 11;
    splat(text, TWEAK, "(%rcx)");
    splat(text, TRUNKS, "16(%rcx)");
    schedule(text);
    subtweakey(text, key, 0);
    xor(text, TRUNKS, TRUNKS, key);
    for r in 1..16 {
        subtweakey(text, key, r);
        if r < 7 {
            round(text, TRUNKS, TRUNKS, key);
            continue;
        }
        if r == 15 {
            xor(text, key, key, TRUNKS);
        }
        for (half, y) in FIRST_CALL.into_iter().enumerate() {
            with_table(text, "vpxorq", TEMP, key, BRANCH + 64 * half);
            round(text, y, if r == 7 { TRUNKS } else { y }, TEMP);
        }
        if r == 7 {
            trunk_round(text, 7);
        }
    }
}

/// Puts out a register, which is lost.
fn put(text: &mut Text, sink: Sink, register: &str, offset: usize) {
    let (xor, mov) = match register.starts_with('z') {
        true => ("vpxorq", "vmovdqu64"),
        false => ("vpxor", "vmovdqu"),
    };
    if sink == Sink::Xor {
        op!(text, "{xor} {offset}(%rdi), %{register}, %{register}");
    }
    match sink {
        Sink::Buffer => op!(text, "{mov} %{register}, {}(%rsp)", BUFFER + offset),
        _ => op!(text, "{mov} %{register}, {offset}(%rdi)"),
    }
}

/// The first call's output after `K1` and `K2`.
fn put_head(text: &mut Text, sink: Sink) {
    pick(text, TEMP, FIRST_CALL[0], [2, 3, 2, 3]);
    put(text, sink, &format!("ymm{TEMP}"), 0);
    put(text, sink, &format!("zmm{}", FIRST_CALL[1]), 32);
}

fn advance(text: &mut Text, bytes: usize) {
    op!(text, "addq ${bytes}, %rdi");
    op!(text, "subq ${bytes}, %rsi");
}

/// Step `r` of the next four trunks. Step 0 makes their input, and step 7 their fork states.
fn trunk_round(text: &mut Text, r: usize) {
    match r {
        0 => {
            op!(text, "vmovq %r8, %xmm{TRUNKS}");
            op!(text, "addq $4, %r8");
            op!(text, "vpbroadcastq %xmm{TRUNKS}, %zmm{TRUNKS}");
            with_table(text, "vpaddq", TRUNKS, TRUNKS, BLOCK_OFFSET);
            with_table(text, "vpshufb", TRUNKS, TRUNKS, BIG_ENDIAN);
            splat(text, TEMP, &format!("{FIRST_KEY}(%rsp)"));
            return xor(text, TRUNKS, TRUNKS, TEMP);
        }
        7 => xor(text, TEMP, TEMP, TEMP),
        _ => splat(text, TEMP, &format!("{}(%rsp)", TRUNK_KEYS + 16 * r)),
    }
    round(text, TRUNKS, TRUNKS, TEMP);
}

/// The branches of the first `calls` fork states. With all four, the next trunks run among them.
///
/// Each call is one round behind the one before, so that its XORs meet other calls' AES rounds.
fn branches(text: &mut Text, sink: Sink, calls: usize) {
    for (b, &fork) in FORK_OF[..calls].iter().enumerate() {
        pick(text, fork, TRUNKS, [b; 4]);
    }
    for step in 0..8 + calls {
        if calls == 4 && step < 8 {
            trunk_round(text, step);
        }
        for y in 0..2 * calls {
            let (b, half) = (y / 2, y % 2);
            match 7 + step - b {
                7 => xor(text, y, FORK_OF[b], branch_key(7, half)),
                r @ 8..15 => round(text, y, y, branch_key(r, half)),
                15 => {
                    xor(text, TEMP, FORK_OF[b], branch_key(15, half));
                    round(text, y, y, TEMP);
                    put(text, sink, &format!("zmm{y}"), 64 * y);
                }
                _ => {}
            }
        }
    }
}

/// Puts out counter calls until fewer than 256 bytes are left. `K1` is the tweak.
fn counter_calls(text: &mut Text, sink: Sink) {
    schedule(text);
    let [first, second, ..] = SCHEDULE;
    op!(text, "vmovdqu64 %zmm{first}, {TRUNK_KEYS}(%rsp)");
    op!(text, "vmovdqu64 %zmm{second}, {}(%rsp)", TRUNK_KEYS + 64);
    op!(text, "vpxor %xmm{first}, %xmm{K2}, %xmm{K2}");
    op!(text, "vmovdqu %xmm{K2}, {FIRST_KEY}(%rsp)");
    (0..8).for_each(|r| trunk_round(text, r));
    for r in 7..16 {
        subtweakey(text, TEMP, r);
        for half in 0..2 {
            let key = branch_key(r, half);
            with_table(text, "vpxorq", key, TEMP, BRANCH + 64 * half);
        }
    }

    text.repeat(["jmp", "cmpq $512, %rsi", "jae"], |text| {
        branches(text, sink, 4);
        advance(text, 512);
    });
    let [few] = text.labels();
    op!(text, "cmpq $256, %rsi");
    text.jump("jb", few);
    branches(text, sink, 2);
    advance(text, 256);
    pick(text, TRUNKS, TRUNKS, from_fn(|lane| lane ^ 2));
    text.place(few);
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
    let [short, rest, done] = text.labels();
    op!(text, "skye_prologue {name}");
    op!(text, "subq ${allocated}, %rsp");
    op!(text, "skye_allocated {allocated}");
    op!(text, "lfence");
    key_part(text);

    if seeded {
        first_call(text);
        op!(text, "cmpq $96, %rsi");
        text.jump("jbe", short);
        put_head(text, sink);
        advance(text, 96);
        pick(text, TWEAK, FIRST_CALL[0], [0; 4]);
        pick(text, K2, FIRST_CALL[0], [1; 4]);
        op!(text, "movq $0, %r8");
    } else {
        splat(text, TWEAK, "(%rcx)");
        op!(text, "vmovdqu 16(%rcx), %xmm{K2}");
    }
    counter_calls(text, sink);
    op!(text, "cmpq $0, %rsi");
    text.jump("jbe", done);
    branches(text, Sink::Buffer, 2);
    if seeded {
        text.jump("jmp", rest);
        text.place(short);
        put_head(text, Sink::Buffer);
        text.place(rest);
    }
    put_rest(text, sink);

    text.place(done);
    xor(text, 0, 0, 0);
    for offset in (0..FRAME).step_by(64) {
        op!(text, "vmovdqu64 %zmm0, {offset}(%rsp)");
    }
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
