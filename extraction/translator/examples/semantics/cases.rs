//! Functions in the shipped protocols' subset, on what is easy to translate wrongly. Many of them panic
//! on some inputs.

use alloc::vec::Vec;
use core::mem;
use skye_primitives::bytes::{Part, concat, join, length_prefix, or_empty, sized, xor};
use skye_primitives::{Secret, Table, Verdict, wipe};

fn next(rest: &mut &[u8]) -> Option<u8> {
    let (first, after) = rest.split_first_chunk::<1>()?;
    *rest = after;
    Some(first[0])
}

fn number(value: u64) -> Vec<u8> {
    value.to_be_bytes().to_vec()
}

fn shown(value: Option<&[u8]>) -> Vec<u8> {
    match value {
        Some(bytes) => concat(&[&[1], bytes]),
        None => Vec::new(),
    }
}

struct Pair {
    left: u8,
    right: Option<u8>,
}

/// Operands and fields are evaluated in the order in which they are written.
pub fn order(input: &[u8]) -> Vec<u8> {
    let mut rest = input;
    let (before, taken, after) = (rest.len(), next(&mut rest), rest.len());
    let pair = Pair {
        right: next(&mut rest),
        left: rest.len() as u8,
    };
    let is_shorter = rest.len() > drop_two(&mut rest);
    let flags = [taken.is_some(), pair.right.is_some(), is_shorter];
    let bytes: Vec<u8> = flags.iter().map(|flag| u8::from(*flag)).collect();
    concat(&[&[before as u8, after as u8, pair.left], &bytes])
}

fn drop_two(rest: &mut &[u8]) -> usize {
    next(rest);
    next(rest);
    rest.len()
}

fn copy_until_zero(input: &[u8], out: &mut Vec<u8>) -> Result<u8, u8> {
    out.push(7);
    let mut rest = input;
    let first = next(&mut rest).ok_or(u8::from(true))?;
    for (i, byte) in rest.iter().enumerate() {
        if *byte == 0 {
            return Err(i as u8);
        }
        for _ in 0..i {
            out.push(*byte);
            if out.len() >= 9 {
                return Ok(*byte);
            }
        }
    }
    Ok(first)
}

/// What was written before an early return stays written.
pub fn early_returns(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    match copy_until_zero(input, &mut out) {
        Ok(code) => out.extend_from_slice(&[0, code]),
        Err(code) => out.extend_from_slice(&[1, code]),
    }
    out
}

enum Shape {
    Empty,
    Short(u8),
    Long { length: usize, last: u8 },
}

/// Branches that assign, give values and return, with names that other branches use too.
pub fn branches(input: &[u8]) -> Vec<u8> {
    let (mut low, mut high) = (u8::from(false), u8::from(true));
    let shape = if input.is_empty() {
        Shape::Empty
    } else if input.len() <= 2 {
        let byte = input[0];
        let byte = byte | 2;
        low = byte;
        Shape::Short(byte & 7)
    } else {
        let byte = input[input.len() - 1];
        if byte == 255 {
            return input.to_vec();
        }
        high = byte << 3;
        Shape::Long {
            last: byte,
            length: input.len(),
        }
    };
    let byte = match shape {
        Shape::Empty => low,
        Shape::Short(inner) => mem::replace(&mut high, inner),
        Shape::Long { length, last } => last & length as u8,
    };
    [low, high, byte].to_vec()
}

struct State {
    secret: Secret<4>,
    count: u64,
    log: Vec<u8>,
    spare: Option<u8>,
}

fn scramble(first: &mut [u8], second: &mut Vec<u8>) -> usize {
    first[0] = second.len() as u8;
    second.push(first[first.len() - 1]);
    first.len()
}

/// Fields, secrets, items and ranges as places.
pub fn places(input: &[u8]) -> Vec<u8> {
    let mut state = State {
        secret: Secret([5; 4]),
        count: 0,
        log: input.to_vec(),
        spare: Some(3),
    };
    let mut other = input.to_vec();
    state.count += scramble(&mut state.secret.0, &mut state.log) as u64;
    state.count += scramble(&mut state.log[1..], &mut other) as u64;
    wipe::bytes(&mut other[1..3]);
    let flags = [state.spare.take().is_some(), state.spare.is_some()];
    let last = [u8::from(flags[0]), u8::from(flags[1])];
    concat(&[
        &state.secret.0,
        &number(state.count),
        &state.log,
        &other,
        &last,
    ])
}

/// Overflow and subtraction below zero panic, and a cast keeps the low bits.
pub fn arithmetic(input: &[u8]) -> Vec<u8> {
    let mut word = u64::from_be_bytes(join(&[255; 7], &[input[0]; 1]));
    word += input.len() as u64;
    let mut size = input[0] as usize - input.len();
    for byte in input {
        size = size * 65_536 + *byte as usize;
    }
    let mut total: u64 = 0;
    for step in 2..input.len() as u64 {
        total += step;
    }
    let floor = total.saturating_sub(4);
    let ceiling = size.saturating_add(size) as u64;
    concat(&[
        &number(word),
        &[size as u8],
        &number(floor),
        &number(ceiling),
    ])
}

/// Cutting slices and arrays.
pub fn slices(input: &[u8]) -> Vec<u8> {
    let (pairs, odd) = input.as_chunks::<2>();
    let front = input.split_at_checked(3).map(|(first, _)| first);
    let prefix = length_prefix(input);
    let mixed = xor(prefix.part::<6, 2>(), &[2; 2]);
    let is_there = Verdict::equal(odd, &[0]) & !Verdict::equal(input, b"\0");
    let flags = [pairs.contains(&mixed), is_there.declassify()];
    concat(&[
        &[pairs.len() as u8, u8::from(flags[0]), u8::from(flags[1])],
        pairs.as_flattened(),
        &shown(front),
        or_empty(input.last_chunk::<3>()),
        or_empty(sized::<2>(input)),
        &mixed,
        &input[1..],
    ])
}

/// Tables, with repeated names.
pub fn tables(input: &[u8]) -> Vec<u8> {
    let mut table: Table<u8, u64> = Table::new();
    for (i, byte) in input.iter().enumerate() {
        table.append(*byte & 3, i as u64);
    }
    let mut out: Vec<u8> = Vec::new();
    if let Some(name) = table.discard_oldest() {
        out.push(name);
    }
    table.amend(&1, 9);
    table.discard(&2);
    out.push(table.len() as u8);
    let names: [u8; 4] = [0, 1, 2, 3];
    for name in names {
        if let Some(value) = table.named(&name) {
            let (low, high): (u64, u64) = (2, 5);
            out.extend_from_slice(&number((*value).min(high)));
            out.extend_from_slice(&number((*value).max(low)));
        }
    }
    out
}

/// Searches and options.
pub fn collections(input: &[u8]) -> Vec<u8> {
    let mut out: Vec<u8> = Vec::with_capacity(9);
    for i in 1..input.len() {
        out.push(input[i - 1] | i as u8);
    }
    let last = input.iter().rposition(|byte| *byte < 3);
    let first = input.iter().find(|byte| **byte >= 3).copied();
    let (at, found) = last.zip(first).unzip();
    let mut kept = input.to_vec();
    if let Some(place) = at {
        kept.remove(place);
        kept.retain(|byte| *byte != 1 && (*byte == 0 || *byte > 2));
    }
    let failure: Result<u8, u8> = found.ok_or(4);
    let Err(code) = failure.map_err(|code| code | 1) else {
        let value = failure.ok();
        return concat(&[&out, &kept, &[value.expect("no error")]]);
    };
    concat(&[&out, &[code, first.expect("a large byte")]])
}
