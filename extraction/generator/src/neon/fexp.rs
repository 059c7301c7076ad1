//! FExp of any length: batches of eight counter calls, then single calls, then a part of one.
//!
//! `x0` is the output, `x1` the bytes still to put out, and `x4` the next call's counter.

use super::LANDING_PAD;
use super::butterknife::*;
use crate::tables::{BIG_ENDIAN, BRANCH};
use crate::text::{Sink, Text};

// The frame: `STK(r, 0)`, the first with `K2` added, and a batch's fork states or one call's output.
const KEYS: usize = 0;
const BUFFER: usize = 256;
const FRAME: usize = BUFFER + 128;

/// In a batch, call `b` has its branch in `v<b>`, and its fork state in this register plus `b`.
const FORKS: usize = 16;
/// The entry of `BRANCH` that a batch is working on.
const COLUMN: usize = 30;
const K2: usize = 31;

fn stored_key(text: &mut Text, r: usize) {
    op!(text, "ldr q{KEY}, [sp, #{}]", KEYS + 16 * r);
}

/// Puts out `v<y>`, which is lost, at `offset` from `x<out>`.
fn put(text: &mut Text, sink: Sink, y: usize, out: usize, offset: usize) {
    if sink == Sink::Xor {
        op!(text, "ldr q{TEMP}, [x{out}, #{offset}]");
        xor(text, y, y, TEMP);
    }
    match sink {
        Sink::Buffer => op!(text, "str q{y}, [sp, #{}]", BUFFER + offset),
        _ => op!(text, "str q{y}, [x{out}, #{offset}]"),
    }
}

/// A call's output after its first `skip` branches.
fn put_call(text: &mut Text, sink: Sink, skip: usize) {
    (skip..8).for_each(|y| put(text, sink, y, 0, 16 * (y - skip)));
}

fn advance(text: &mut Text, bytes: usize) {
    op!(text, "add x0, x0, #{bytes}");
    op!(text, "sub x1, x1, #{bytes}");
}

/// One branch of eight calls at a time, so that they share each subtweakey.
fn batch(text: &mut Text, sink: Sink) {
    constant(text, TEMP, BIG_ENDIAN);
    for b in 0..8 {
        big_endian(text, FORKS + b, 4);
        op!(text, "add x4, x4, #1");
    }
    for r in 0..7 {
        stored_key(text, r);
        (0..8).for_each(|b| round(text, FORKS + b, KEY));
    }
    (0..8).for_each(|b| op!(text, "str q{}, [sp, #{}]", FORKS + b, BUFFER + 16 * b));

    let [column] = text.labels();
    op!(text, "movz x9, #0");
    text.place(column);
    const { assert!(BRANCH == 0) };
    op!(text, "ldr q{COLUMN}, [x8, x9]");
    op!(text, "add x10, x0, x9");
    // A load copies a fork state without taking a vector unit's time.
    (0..8).for_each(|b| op!(text, "ldr q{b}, [sp, #{}]", BUFFER + 16 * b));
    for r in 7..16 {
        stored_key(text, r);
        xor(text, KEY, KEY, COLUMN);
        for b in 0..8 {
            if r < 15 {
                round(text, b, KEY);
            } else {
                xor(text, TEMP, KEY, FORKS + b);
                xor(text, b, b, TEMP);
                put(text, sink, b, 10, 128 * b);
            }
        }
    }
    op!(text, "add x9, x9, #16");
    op!(text, "cmp x9, #128");
    text.jump("b.lo", column);
}

fn single_call(text: &mut Text, sink: Sink) {
    constant(text, TEMP, BIG_ENDIAN);
    big_endian(text, TRUNK, 4);
    op!(text, "add x4, x4, #1");
    call(text, 0, stored_key);
    put_call(text, sink, 0);
}

/// Puts out counter calls until fewer than 128 bytes are left. `K1` is the tweak.
fn counter_calls(text: &mut Text, sink: Sink) {
    for r in 0..16 {
        subtweakey(text, r);
        if r == 0 {
            xor(text, KEY, KEY, K2);
        }
        op!(text, "str q{KEY}, [sp, #{}]", KEYS + 16 * r);
    }
    text.repeat(["b", "cmp x1, #1024", "b.hs"], |text| {
        batch(text, sink);
        advance(text, 1024);
    });
    load_branches(text, 0);
    text.repeat(["b", "cmp x1, #128", "b.hs"], |text| {
        single_call(text, sink);
        advance(text, 128);
    });
}

/// Puts out the rest from the buffer, by lanes and then by bytes.
fn put_rest(text: &mut Text, sink: Sink) {
    op!(text, "and x2, x1, #-16");
    op!(text, "add x3, sp, #{BUFFER}");
    op!(text, "movz x9, #0");
    for (end, size, suffix, [new, old], xor) in [
        ("x2", 16, "", ["q0", "q1"], "v0.16b, v0.16b, v1.16b"),
        ("x1", 1, "b", ["w10", "w11"], "x10, x10, x11"),
    ] {
        text.repeat(["b", &format!("cmp x9, {end}"), "b.lo"], |text| {
            op!(text, "ldr{suffix} {new}, [x3, x9]");
            if sink == Sink::Xor {
                op!(text, "ldr{suffix} {old}, [x0, x9]");
                op!(text, "eor {xor}");
            }
            op!(text, "str{suffix} {new}, [x0, x9]");
            op!(text, "add x9, x9, #{size}");
        });
    }
}

/// `fexp` if `seeded`, or else `fexp_stream`.
pub fn export(text: &mut Text, name: &str, seeded: bool, sink: Sink) {
    let [short, rest, done] = text.labels();
    op!(text, "skye_prologue {name}");
    op!(text, "{LANDING_PAD}");
    op!(text, "skye_landed");
    op!(text, "sub sp, sp, #{FRAME}");
    op!(text, "skye_allocated {FRAME}");
    start(text, 2);

    if seeded {
        first_call(text, 3, 0);
        op!(text, "cmp x1, #96");
        text.jump("b.ls", short);
        put_call(text, sink, 2);
        advance(text, 96);
        op!(text, "movi v{TEMP}.2d, #0");
        xor(text, TWEAK, 0, TEMP);
        xor(text, K2, 1, TEMP);
        op!(text, "movz x4, #0");
    } else {
        op!(text, "ldr q{TWEAK}, [x3]");
        op!(text, "ldr q{K2}, [x3, #16]");
    }
    counter_calls(text, sink);
    op!(text, "cmp x1, #0");
    text.jump("b.ls", done);
    single_call(text, Sink::Buffer);
    if seeded {
        text.jump("b", rest);
        text.place(short);
        put_call(text, Sink::Buffer, 2);
        text.place(rest);
    }
    put_rest(text, sink);

    text.place(done);
    op!(text, "movi v0.2d, #0");
    for offset in (0..FRAME).step_by(16) {
        op!(text, "str q0, [sp, #{offset}]");
    }
    op!(text, "skye_epilogue");
    op!(text, "add sp, sp, #{FRAME}");
    op!(text, "skye_end_epilogue {FRAME}");
}
