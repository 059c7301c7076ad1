//! Makes up instructions: each form, with random and extreme bits in its fields.

use crate::Error;
use fastrand::Rng;
use skye_decoder::arm::{FORMS, Form, Function, Line, Part, TABLES, decode};
use std::collections::HashMap;

/// How many samples there are of each shape.
const PER_SHAPE: usize = 6;
/// Enough to meet every shape of a form that often.
const TRIES: usize = 4000;

/// An encoding, and the constructors of its term.
fn shape(line: &Line) -> (Option<u32>, Vec<String>) {
    let words = line.term.split([' ', '(', ')']);
    let constructors = words.filter(|word| word.starts_with('.'));
    (
        line.form.map(|form| form.bits),
        constructors.map(String::from).collect(),
    )
}

/// Checks that each line of `code` differs from some sample in its numbers alone.
pub fn check_coverage(samples: &[Line], code: &[Line]) -> Result<(), Error> {
    let shapes: Vec<_> = samples.iter().map(shape).collect();
    match code.iter().find(|line| !shapes.contains(&shape(line))) {
        Some(line) => Err(Error::Uncovered(format!("`{}`", line.term))),
        None => Ok(()),
    }
}

fn of_words(words: &[u32]) -> Function {
    Function {
        backend: "cpu".to_owned(),
        name: "arm".to_owned(),
        code: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        ..Function::default()
    }
}

/// The first bit of a jump's distance, and all of them.
fn distance(form: &Form) -> (u32, u32) {
    let first = if form.constructor == ".b" { 0 } else { 5 };
    (first, form.free() >> first << first)
}

/// The first tries have extreme fields, one register for everything, and the stack pointer.
fn fields(rng: &mut Rng, attempt: usize) -> u32 {
    const REGISTERS: u32 = 1 | 1 << 5 | 1 << 16;
    let random = rng.u32(..);
    match attempt {
        0 => 0,
        1 => !REGISTERS,
        2 => random & !(31 * REGISTERS) | (rng.u32(1..18) * REGISTERS),
        3 => random & !(15 << 10) | 31 << 5 | 31,
        _ => random,
    }
}

/// A jump is left pointing at itself.
fn of_form(rng: &mut Rng, form: &'static Form) -> Result<Vec<u32>, Error> {
    let free = form.free() & !(if form.jumps() { distance(form).1 } else { 0 });
    let mut counts = HashMap::<_, usize>::new();
    let mut words = Vec::new();
    for attempt in 0..TRIES {
        let word = form.bits | fields(rng, attempt) & free;
        let Ok(lines) = decode(&of_words(&[word])) else {
            continue;
        };
        let count = counts.entry(shape(&lines[0])).or_default();
        if lines[0].form.is_some_and(|found| found.bits == form.bits) && *count < PER_SHAPE {
            *count += 1;
            words.push(word);
        }
    }
    match words.is_empty() {
        true => Err(Error::Uncovered(format!("{form:x?}"))),
        false => Ok(words),
    }
}

/// All the samples, one after another as if they were a function.
pub fn function(rng: &mut Rng) -> Result<Function, Error> {
    let mut samples = Vec::new();
    for form in FORMS {
        samples.extend(of_form(rng, form)?.into_iter().map(|word| (form, word)));
    }
    rng.shuffle(&mut samples);

    // Each jump goes to a sample other than itself and the next.
    let count = samples.len();
    let aim = |(index, (form, word)): (usize, (&Form, u32))| {
        let target = (index + rng.usize(2..count)) % count;
        let (first, mask) = distance(form);
        let steps = (target as u32).wrapping_sub(index as u32);
        if form.jumps() {
            word | steps << first & mask
        } else {
            word
        }
    };
    let mut words: Vec<_> = samples.into_iter().enumerate().map(aim).collect();

    let mut relocations = Vec::new();
    for register in [0, 8, 17, 30] {
        let offset = 4 * words.len() as u64;
        relocations.extend([(offset, Some(Part::Page)), (offset + 4, Some(Part::Low12))]);
        words.extend([TABLES[0] | register, TABLES[1] | register << 5 | register]);
    }
    Ok(Function {
        relocations: relocations.into_iter().collect(),
        ..of_words(&words)
    })
}
