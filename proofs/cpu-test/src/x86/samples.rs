//! Makes up instructions: each code of each form, with each kind of operand that the decoder takes.

use super::Suite;
use crate::Error;
use crate::choices::edgy;
use fastrand::Rng;
use iced_x86::OpCodeOperandKind as Kind;
use iced_x86::{
    Code, Decoder, DecoderOptions, Encoder, EncodingKind, Instruction, OpKind, Register,
};
use skye_decoder::{FORMS, Form, Function, Line, Slot, decode};
use std::collections::HashSet;

/// How many samples there are of each shape, unless it has a count.
const PER_SHAPE: usize = 3;

/// The counts of shifts, and the choices of lanes.
const COUNTS: [u8; 14] = [0, 1, 2, 4, 7, 8, 15, 16, 31, 32, 63, 64, 65, 255];

const TABLE_SIZE: usize = 256;

/// What stands in the operand that can be memory.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Register,
    Base,
    Indexed,
    Table,
}

/// An encoding, and the constructors of its term.
type Shape<'a> = (Code, Vec<&'a str>);

fn shape(line: &Line) -> Shape<'_> {
    let words = line.term.split([' ', '(', ')']);
    let constructors = words.filter(|word| word.starts_with('.'));
    (line.instruction.code(), constructors.collect())
}

/// Checks that each line of `code` differs from some sample in its numbers alone.
pub fn check_coverage(samples: &[Line], code: &[Line]) -> Result<(), Error> {
    let shapes: HashSet<_> = samples.iter().map(shape).collect();
    match code.iter().find(|line| !shapes.contains(&shape(line))) {
        Some(line) => Err(Error::Uncovered(format!("`{}`", line.term))),
        None => Ok(()),
    }
}

/// All the samples, one after another as if they were a function.
pub fn function(rng: &mut Rng, suite: Suite) -> Result<Function, Error> {
    let mut samples = Vec::new();
    for form in FORMS {
        for &code in form.codes.iter().filter(|&&code| suite.has(code)) {
            let before = samples.len();
            for mode in [Mode::Register, Mode::Base, Mode::Indexed, Mode::Table] {
                samples.extend(of_shape(rng, form, code, mode));
            }
            if samples.len() == before {
                return Err(Error::Uncovered(format!("{code:?}")));
            }
        }
    }
    rng.shuffle(&mut samples);

    let mut function = empty();
    for sample in samples {
        let start = function.code.len() as u64;
        let moved = (sample.relocations.iter()).map(|(field, &addend)| (start + field, addend));
        function.relocations.extend(moved);
        function.code.extend(sample.code);
    }
    aim_jumps(rng, &mut function)?;
    Ok(function)
}

fn empty() -> Function {
    Function {
        backend: "cpu".to_owned(),
        name: "samples".to_owned(),
        tables: vec![0; TABLE_SIZE],
        ..Function::default()
    }
}

/// Nothing, if the encoding or the form does not allow the mode.
fn of_shape(rng: &mut Rng, form: &Form, code: Code, mode: Mode) -> Vec<Function> {
    let has_count =
        form.slots.contains(&Slot::Immediate) && code.op_code().op_kinds().contains(&Kind::imm8);
    let number = if has_count { COUNTS.len() } else { PER_SHAPE };
    let sample = |index: usize| {
        // The first sample uses one register for everything.
        let alias = (index == 0 && !has_count).then(|| rng.u32(5..16));
        let instruction = instruction(rng, code, mode, alias, COUNTS[index])?;
        let mut encoder = Encoder::new(64);
        encoder.encode(&instruction, 0).ok()?;
        let (mut sample, line) = alone(rng, encoder.take_buffer())?;
        if !(line.term.clone() + " ").starts_with(&format!("{} ", form.constructor)) {
            return None;
        }
        // An assembler has its habits. Flipped bits reach the other ways to write the same shape.
        let fields = encoder.get_constant_offsets();
        let head = sample.code.len() - fields.displacement_size() - fields.immediate_size();
        for _ in 0..4 * index {
            let mut bytes = sample.code.clone();
            bytes[rng.usize(..head)] ^= 1 << rng.u8(..8);
            match alone(rng, bytes) {
                Some((other, its_line)) if shape(&its_line) == shape(&line) => sample = other,
                _ => {}
            }
        }
        Some(sample)
    };
    (0..number).filter_map(sample).collect()
}

/// The bytes as a function, if the decoder takes them for one instruction.
fn alone(rng: &mut Rng, code: Vec<u8>) -> Option<(Function, Line)> {
    let mut function = empty();
    let mut decoder = Decoder::new(64, &code, DecoderOptions::NONE);
    let instruction = decoder.decode();
    if instruction.is_ip_rel_memory_operand() {
        let field = decoder.get_constant_offsets(&instruction);
        let addend = rng.i64(-4..TABLE_SIZE as i64 - 8);
        (function.relocations).insert(field.displacement_offset() as u64, Some(addend));
    }
    function.code = code;
    let [line] = decode(&function).ok()?.try_into().ok()?;
    Some((function, line))
}

/// A jump is left pointing at itself.
fn instruction(
    rng: &mut Rng,
    code: Code,
    mode: Mode,
    alias: Option<u32>,
    count: u8,
) -> Option<Instruction> {
    let mut instruction = Instruction::default();
    instruction.set_code(code);
    for (index, &kind) in (0..).zip(code.op_code().op_kinds()) {
        let number = alias.unwrap_or(rng.u32(..16));
        let evex = code.encoding() == EncodingKind::EVEX;
        let vector = alias.unwrap_or(number + if evex && rng.bool() { 16 } else { 0 });
        let (register, or_memory) = match kind {
            Kind::rax => (Register::RAX, false),
            Kind::r8_reg | Kind::r8_or_mem => {
                let high_bytes = if number < 4 { 0 } else { 4 };
                (Register::AL + number + high_bytes, kind == Kind::r8_or_mem)
            }
            Kind::r64_reg | Kind::r64_opcode => (Register::RAX + number, false),
            Kind::xmm_reg | Kind::xmm_rm | Kind::xmm_vvvv => (Register::XMM0 + vector, false),
            Kind::ymm_reg | Kind::ymm_rm | Kind::ymm_vvvv => (Register::YMM0 + vector, false),
            Kind::zmm_reg | Kind::zmm_rm | Kind::zmm_vvvv => (Register::ZMM0 + vector, false),
            Kind::zmm_or_mem => (Register::ZMM0 + vector, true),
            Kind::r64_or_mem => (Register::RAX + number, true),
            Kind::xmm_or_mem => (Register::XMM0 + vector, true),
            Kind::ymm_or_mem => (Register::YMM0 + vector, true),
            _ => (Register::None, kind == Kind::mem),
        };
        let (op_kind, immediate) = match kind {
            _ if or_memory && mode != Mode::Register => (OpKind::Memory, None),
            Kind::imm8 => (OpKind::Immediate8, Some(count.into())),
            Kind::imm8_const_1 => (OpKind::Immediate8, Some(1)),
            Kind::imm8sex64 => (OpKind::Immediate8to64, Some(edgy(rng))),
            Kind::imm32sex64 => (OpKind::Immediate32to64, Some(edgy(rng))),
            Kind::imm64 => (OpKind::Immediate64, Some(edgy(rng))),
            Kind::br64_1 | Kind::br64_4 => (OpKind::NearBranch64, None),
            _ => (OpKind::Register, None),
        };
        instruction.set_op_kind(index, op_kind);
        match (op_kind, immediate) {
            (OpKind::Register, _) => instruction.set_op_register(index, register),
            (OpKind::Memory, _) => set_address(rng, &mut instruction, mode, alias),
            (_, Some(value)) => instruction.set_immediate_u64(index, value),
            _ => {}
        }
    }
    let has_memory = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    (has_memory == (mode != Mode::Register)).then_some(instruction)
}

fn set_address(rng: &mut Rng, instruction: &mut Instruction, mode: Mode, alias: Option<u32>) {
    if mode == Mode::Table {
        instruction.set_memory_base(Register::RIP);
        instruction.set_memory_displ_size(8);
        return;
    }
    instruction.set_memory_base(Register::RAX + alias.unwrap_or(rng.u32(..16)));
    if mode == Mode::Indexed {
        // Any but `rsp`.
        let index = alias.unwrap_or(rng.u32(5..20) % 16);
        instruction.set_memory_index(Register::RAX + index);
        instruction.set_memory_index_scale(1 << rng.u8(..4));
    }
    let displacement = match rng.u8(..3) {
        0 => 0,
        // EVEX counts a short displacement in operands.
        1 if instruction.encoding() == EncodingKind::EVEX => 64 * i64::from(rng.i8(-32..32)),
        1 => i64::from(edgy(rng) as i8),
        _ => i64::from(edgy(rng) as i32),
    };
    instruction.set_memory_displacement64(displacement.cast_unsigned());
    instruction.set_memory_displ_size((displacement != 0).into());
}

/// Points each jump at a sample within its reach, other than itself and the next.
fn aim_jumps(rng: &mut Rng, function: &mut Function) -> Result<(), Error> {
    let lines = decode(function)?;
    for jump in lines.iter().map(|line| line.instruction) {
        if jump.op0_kind() != OpKind::NearBranch64 {
            continue;
        }
        let short = jump.is_jmp_short() || jump.is_jcc_short();
        let distances: Vec<_> = (lines.iter().map(|line| line.instruction.ip()))
            .filter(|target| !(jump.ip()..=jump.next_ip()).contains(target))
            .map(|target| target as i32 - jump.next_ip() as i32)
            .filter(|&distance| !short || i8::try_from(distance).is_ok())
            .collect();
        let distance = distances[rng.usize(..distances.len())].to_le_bytes();
        let (size, end) = (if short { 1 } else { 4 }, jump.next_ip() as usize);
        function.code[end - size..end].copy_from_slice(&distance[..size]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_without_a_sample_is_reported() {
        let all = decode(&function(&mut Rng::with_seed(1), Suite::Avx2).unwrap()).unwrap();
        assert!(check_coverage(&all, &all).is_ok());

        let mut fewer = all.clone();
        fewer.retain(|line| shape(line).1 != [".vbroadcasti128", ".table"]);
        let error = check_coverage(&fewer, &all).unwrap_err().to_string();
        assert!(error.contains(".vbroadcasti128"), "{error}");
    }
}
