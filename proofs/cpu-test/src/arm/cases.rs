//! Makes up states for a sample, runs it on them, and records the results for `CpuTest/Case.lean`.

use crate::Error;
use crate::choices::{CASES, Place, Relation, edgy, position};
use crate::lean::{PAGE, WINDOW};
use fastrand::Rng;
use skye_arm_runner::{CODE, DATA, DONE, FAULT, Message, TRAP};
use skye_decoder::arm::{Function, Line};
use std::array;

// In `nzcv`.
const C: u64 = 1;
const Z: u64 = 2;

/// Appends the cases of one sample.
pub fn record(
    records: &mut Vec<u8>,
    run: &mut impl FnMut(Message) -> Result<Message, Error>,
    rng: &mut Rng,
    function: &Function,
    line: &Line,
) -> Result<(), Error> {
    let unexpected = |what| Error::Unexpected(line.term.clone(), what);
    let word = function.word(line.offset).expect("it was decoded");
    let size = operand_size(line);
    let cases = (CASES.into_iter()).filter(|&(place, _)| size > 0 || place == Place::Inside);
    for (number, (place, relation)) in (line.offset / 4..).zip(cases) {
        let (window, offset) = position(rng, place, size);
        let mut before = Message {
            code: u64::from(TRAP) << 32 | u64::from(word),
            writable: (place != Place::ReadOnly).into(),
            pc: line.offset,
            // C and Z count through their four values.
            nzcv: rng.u64(..) & 0b1001 | (number % 4) << C,
            gpr: array::from_fn(|_| rng.u64(..)),
            vectors: array::from_fn(|_| [rng.u64(..), rng.u64(..)]),
            page: vec![0; PAGE],
            ..Message::default()
        };
        rng.fill(&mut before.page[window..][..WINDOW]);
        set_operands(rng, word, &line.term, relation, &mut before);
        aim_registers(
            &line.term,
            &mut before,
            DATA.wrapping_add_signed(offset as i64),
        );
        if line.term == ".ret" {
            let words = function.code.len() as u64 / 4;
            before.gpr[30] = CODE + 4 * ((line.offset / 4 + rng.u64(1..words)) % words);
        }
        let tables = CODE.wrapping_add_signed(rng.i32(..).into());
        if line.form.is_none() {
            before.code = link(function, line.offset, tables);
        }

        let after = run(before.clone())?;
        if ![DONE, FAULT].contains(&after.outcome) {
            return Err(unexpected("found an illegal instruction"));
        }
        let mut outside = after.page.clone();
        outside[window..][..WINDOW].fill(0);
        if outside != [0; PAGE] {
            return Err(unexpected("wrote far from its operand"));
        }

        let faulted = (after.outcome == FAULT).into();
        let header = [
            CODE,
            tables,
            DATA,
            DATA + window as u64,
            before.writable,
            faulted,
        ];
        records.extend(header.map(u64::to_le_bytes).as_flattened());
        for state in [before, after] {
            let special = [state.pc, !state.nzcv >> C & 1, state.nzcv >> Z & 1];
            let words = [&special, &state.gpr[..], state.vectors.as_flattened()].concat();
            records.extend(words.into_iter().flat_map(u64::to_le_bytes));
            records.extend(&state.page[window..][..WINDOW]);
        }
    }
    Ok(())
}

/// How many bytes of memory the instruction touches, if any. This only serves to place them.
fn operand_size(line: &Line) -> usize {
    match line.form.map(|form| form.constructor) {
        Some(".ldrb" | ".strb") => 1,
        Some(".ldr" | ".str") => 8,
        Some(".ldrq" | ".strq") => 16,
        _ => 0,
    }
}

/// The numbers that a constructor has in a term.
fn arguments(term: &str, constructor: &str) -> Option<Vec<i64>> {
    let (_, rest) = term.split_once(constructor)?;
    let (numbers, _) = rest.split_once(')')?;
    numbers.split_whitespace().map(|x| x.parse().ok()).collect()
}

/// Gives related values to the registers that most encodings have as their sources.
fn set_operands(rng: &mut Rng, word: u32, term: &str, relation: Relation, state: &mut Message) {
    let mut second = [edgy(rng), edgy(rng)];
    if let Some(immediate) = arguments(term, ".imm") {
        second[0] = immediate[0].cast_unsigned();
    }
    let first = array::from_fn(|half| relation(second[half], half, edgy(rng)));
    for (bit, value) in [(16, second), (5, first)] {
        let register = (word >> bit & 31) as usize;
        (state.gpr[register], state.vectors[register]) = (value[0], value);
    }
}

/// Makes a memory operand point at `address`, or one byte below if its base is also its index.
fn aim_registers(term: &str, state: &mut Message, address: u64) {
    if let Some(&[base, displacement]) = arguments(term, ".base").as_deref() {
        state.gpr[base as usize] = address.wrapping_add_signed(-displacement);
    }
    if let Some(&[base, index]) = arguments(term, ".indexed").as_deref() {
        let rest = address.wrapping_sub(state.gpr[index as usize]);
        state.gpr[base as usize] = if base == index { address / 2 } else { rest };
    }
}

/// `adrp` and `add`, as the linker fills them in.
fn link(function: &Function, offset: u64, tables: u64) -> u64 {
    let word = |at| u64::from(function.word(at).expect("it was decoded"));
    let pages = (tables >> 12).wrapping_sub((CODE + offset) >> 12);
    let adrp = word(offset) | (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5;
    let add = word(offset + 4) | (tables & 0xfff) << 10;
    add << 32 | adrp
}
