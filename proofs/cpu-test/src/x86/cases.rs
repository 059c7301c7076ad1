//! Makes up states for a sample, runs it on them, and records the results for `CpuTest/Case.lean`.

use super::machine::{Machine, Outcome, State};
use crate::Error;
use crate::choices::{CASES, Place, Relation, edgy, position};
use crate::lean::{PAGE, WINDOW};
use fastrand::Rng;
use iced_x86::{Code, Instruction, OpKind, Register};
use skye_decoder::{Function, Line};
use std::array;

const RSP: usize = 4;
const CF: u64 = 0;
const ZF: u64 = 6;

/// Appends the cases of one sample.
pub fn record(
    records: &mut Vec<u8>,
    machine: &mut Machine,
    rng: &mut Rng,
    function: &Function,
    line: &Line,
) -> Result<(), Error> {
    let instruction = &line.instruction;
    let unexpected = |what| Error::Unexpected(line.term.clone(), what);
    let size = operand_size(instruction);
    let cases = (CASES.into_iter()).filter(|&(place, _)| size > 0 || place == Place::Inside);
    for (number, (place, relation)) in (instruction.ip()..).zip(cases) {
        let (window, offset) = position(rng, place, size);
        let mut before = state(rng, instruction, number);
        rng.fill(&mut before.page[window..][..WINDOW]);

        let mut operand = set_operands(rng, instruction, relation, &mut before);
        if instruction.code() == Code::Retnq {
            let target = rng.u64(1..function.code.len() as u64) + before.pc;
            let target = machine.origin() + target % function.code.len() as u64;
            operand[..8].copy_from_slice(&target.to_le_bytes());
        }
        if let Ok(offset) = usize::try_from(offset) {
            let bytes = &operand[..size];
            (before.page[offset..].iter_mut().zip(bytes)).for_each(|(to, from)| *to = *from);
        }
        let address = machine.page().wrapping_add_signed(offset as i64);
        aim_registers(instruction, &mut before, address);
        let (code, tables) = link(function, instruction, machine.origin(), address);

        let writable = place != Place::ReadOnly;
        let (after, faulted) = match machine.run(&code, &before, writable)? {
            Outcome::Done(after) => (*after, false),
            Outcome::Fault => (before.clone(), true),
            Outcome::Illegal => return Err(unexpected("found an illegal instruction")),
        };
        let mut outside = after.page;
        outside[window..][..WINDOW].fill(0);
        if outside != [0; PAGE] {
            return Err(unexpected("wrote far from its operand"));
        }

        let (origin, page) = (machine.origin(), machine.page());
        let (writable, faulted) = (writable.into(), faulted.into());
        let header = [
            origin,
            tables,
            page,
            page + window as u64,
            writable,
            faulted,
        ];
        records.extend(header.map(u64::to_le_bytes).as_flattened());
        for state in [before, after] {
            let special = [state.pc, state.flags >> CF & 1, state.flags >> ZF & 1];
            records.extend(special.map(u64::to_le_bytes).as_flattened());
            records.extend(state.gpr.map(u64::to_le_bytes).as_flattened());
            let (count, size) = machine.suite.vectors();
            records.extend(state.vectors[..count].iter().flat_map(|x| &x[..size]));
            records.extend(&state.page[window..][..WINDOW]);
        }
    }
    Ok(())
}

/// How many bytes of memory the instruction touches, if any. This only serves to place them.
fn operand_size(instruction: &Instruction) -> usize {
    let in_memory = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    match instruction.code() {
        Code::Retnq => 8,
        _ if in_memory => instruction.memory_size().size(),
        _ => 0,
    }
}

fn bytes<const N: usize>(rng: &mut Rng) -> [u8; N] {
    let mut bytes = [0; N];
    rng.fill(&mut bytes);
    bytes
}

/// Random registers, but for CF and ZF, which are the low bits of `number`.
fn state(rng: &mut Rng, instruction: &Instruction, number: u64) -> State {
    let others = rng.u64(..) & !(1 << CF | 1 << ZF);
    State {
        pc: instruction.ip(),
        flags: others | (number & 1) << CF | (number >> 1 & 1) << ZF,
        gpr: array::from_fn(|_| rng.u64(..)),
        vectors: array::from_fn(|_| bytes(rng)),
        page: [0; PAGE],
    }
}

/// Gives the last two operands related values. Returns the one that belongs in memory.
fn set_operands(
    rng: &mut Rng,
    instruction: &Instruction,
    relation: Relation,
    state: &mut State,
) -> [u8; 64] {
    let mut second: [u64; 8] = array::from_fn(|_| edgy(rng));
    if instruction.op1_kind() != OpKind::Immediate8 {
        second[0] = instruction.try_immediate(1).unwrap_or(second[0]);
    }
    let first = array::from_fn(|word| relation(second[word], word, edgy(rng)));

    let mut memory = [0; 64];
    let operands = instruction.op_count().saturating_sub(2)..instruction.op_count();
    for (index, words) in operands.zip([first, second]) {
        let vector = array::from_fn(|i| words[i / 8].to_le_bytes()[i % 8]);
        match instruction.op_register(index).full_register() {
            register if register.is_gpr() => state.gpr[register.number()] = words[0],
            register if register.is_vector_register() => state.vectors[register.number()] = vector,
            _ => memory = vector,
        }
    }
    memory
}

/// Makes a memory operand point at `address`, or up to 8 bytes below if its base is also its index.
fn aim_registers(instruction: &Instruction, state: &mut State, address: u64) {
    if instruction.code() == Code::Retnq {
        state.gpr[RSP] = address;
    }
    let (base, index) = (instruction.memory_base(), instruction.memory_index());
    if !base.is_gpr() || operand_size(instruction) == 0 {
        return;
    }
    let rest = address.wrapping_sub(instruction.memory_displacement64());
    let scale = u64::from(instruction.memory_index_scale());
    state.gpr[base.number()] = match index {
        Register::None => rest,
        _ if index == base => rest / (1 + scale),
        _ => rest.wrapping_sub(state.gpr[index.number()].wrapping_mul(scale)),
    };
}

/// The instruction's bytes after linking, and an address for the tables that puts a rip-relative
/// operand at `address`. `R_X86_64_PC32` writes symbol + addend - place.
fn link(
    function: &Function,
    instruction: &Instruction,
    origin: u64,
    address: u64,
) -> (Vec<u8>, u64) {
    let (start, end) = (instruction.ip(), instruction.next_ip());
    let mut code = function.code[start as usize..end as usize].to_vec();
    let Some((&field, &Some(addend))) = function.relocations.range(start..end).next() else {
        return (code, 0);
    };
    let tables = (address - (end - field)).wrapping_add_signed(-addend);
    let value = (tables.wrapping_add_signed(addend)).wrapping_sub(origin + field) as u32;
    code[(field - start) as usize..][..4].copy_from_slice(&value.to_le_bytes());
    (code, tables)
}
