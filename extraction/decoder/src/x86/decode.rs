//! From a function's bytes to terms of `X86.Instr`.

use crate::{Error, FORMS, Refusal, Slot};
use iced_x86::{Decoder, DecoderOptions, Formatter, GasFormatter, Instruction, OpKind, Register};
use std::collections::BTreeMap;
use std::ops::Range;

/// A function as it lies in an object file.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub backend: String,
    pub name: String,
    pub code: Vec<u8>,
    /// The offsets in `code` at which the linker writes. Where it writes the 32 bits of
    /// `tables + addend - offset` this has the addend, and for any other relocation `None`.
    pub relocations: BTreeMap<u64, Option<i64>>,
    pub tables: Vec<u8>,
}

/// One decoded instruction.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its `ip` is its offset in the function.
    pub instruction: Instruction,
    /// A term of `X86.Instr`, in which each `Int` has a sign and no `Nat` does.
    pub term: String,
}

/// Decodes every byte of a function.
pub fn decode(function: &Function) -> Result<Vec<Line>, Error> {
    let refuse = |instruction: &Instruction, refusal| {
        let mut text = String::new();
        GasFormatter::new().format(instruction, &mut text);
        Error::Instruction {
            function: format!("{}_{}", function.backend, function.name),
            offset: instruction.ip(),
            instruction: text,
            refusal,
        }
    };

    let mut lines = Vec::new();
    let mut decoder = Decoder::new(64, &function.code, DecoderOptions::NONE);
    while decoder.can_decode() {
        let instruction = decoder.decode();
        let displacement = decoder.get_constant_offsets(&instruction);
        let term = term(function, &instruction, displacement.displacement_offset())
            .map_err(|refusal| refuse(&instruction, refusal))?;
        lines.push(Line { instruction, term });
    }

    let starts_a_line = |at| lines.binary_search_by_key(&at, |line| line.instruction.ip());
    for Line { instruction, .. } in &lines {
        if instruction.op0_kind() == OpKind::NearBranch64 {
            starts_a_line(instruction.near_branch64())
                .map_err(|_| refuse(instruction, Refusal::Jump))?;
        }
    }
    Ok(lines)
}

/// `displacement` is where that field starts within the instruction.
fn term(
    function: &Function,
    instruction: &Instruction,
    displacement: usize,
) -> Result<String, Refusal> {
    if instruction.is_invalid() {
        return Err(Refusal::Invalid);
    }
    let extent = instruction.ip()..instruction.next_ip();
    if has_prefix(&function.code[extent.start as usize..extent.end as usize]) {
        return Err(Refusal::Prefix);
    }
    if instruction.has_op_mask() || instruction.zeroing_masking() || instruction.is_broadcast() {
        return Err(Refusal::Form);
    }
    let field = instruction
        .is_ip_rel_memory_operand()
        .then_some(extent.start + displacement as u64);
    let table = table_offset(function, extent, field)?;

    FORMS
        .iter()
        .filter(|form| form.codes.contains(&instruction.code()))
        .find_map(|form| {
            let mut slots = (0..).zip(form.slots);
            slots.try_fold(form.constructor.to_owned(), |term, (index, &slot)| {
                Some(term + " " + &argument(instruction, index, slot, table)?)
            })
        })
        .ok_or(Refusal::Form)
}

/// Whether there is any prefix but a single REX: a segment, a size override, `lock` or `rep`.
fn has_prefix(bytes: &[u8]) -> bool {
    let ([0x40..=0x4f, rest @ ..] | rest) = bytes;
    matches!(
        rest.first(),
        Some(0x26 | 0x2e | 0x36 | 0x3e | 0x40..=0x4f | 0x64..=0x67 | 0xf0 | 0xf2 | 0xf3)
    )
}

/// Where in the tables an instruction points once it is linked. `field` is the offset of its
/// rip-relative displacement, which is the only thing that may be relocated, and must be.
fn table_offset(
    function: &Function,
    extent: Range<u64>,
    field: Option<u64>,
) -> Result<Option<u64>, Refusal> {
    let relocations: Vec<_> = function.relocations.range(extent.clone()).collect();
    match (field, &relocations[..]) {
        (None, []) => Ok(None),
        (Some(_), []) => Err(Refusal::OutsideTables),
        // The linker writes `tables + addend - field`, and the processor adds the instruction's end.
        (Some(field), &[(&at, &Some(addend))]) if at == field => (extent.end - field)
            .checked_add_signed(addend)
            .filter(|&offset| offset < function.tables.len() as u64)
            .map(Some)
            .ok_or(Refusal::OutsideTables),
        _ => Err(Refusal::Relocation),
    }
}

/// Operand `index` as a Lean term, if it fits the slot.
fn argument(
    instruction: &Instruction,
    index: u32,
    slot: Slot,
    table: Option<u64>,
) -> Option<String> {
    let register = || number(instruction.op_register(index));
    let address = || address(instruction, table);
    Some(match (slot, instruction.op_kind(index)) {
        (Slot::Register, OpKind::Register) => register()?.to_string(),
        (Slot::Address, OpKind::Memory) => address()?,
        (Slot::Operand | Slot::VectorOperand, OpKind::Register) => {
            format!("(.reg {})", register()?)
        }
        (Slot::Operand | Slot::VectorOperand, OpKind::Memory) => format!("(.mem {})", address()?),
        (Slot::Operand, OpKind::Immediate8to64 | OpKind::Immediate32to64 | OpKind::Immediate64) => {
            format!("(.imm {:+})", instruction.immediate(index).cast_signed())
        }
        (Slot::Immediate, OpKind::Immediate8) => instruction.immediate8().to_string(),
        (Slot::Target, OpKind::NearBranch64) => instruction.near_branch64().to_string(),
        _ => return None,
    })
}

fn address(instruction: &Instruction, table: Option<u64>) -> Option<String> {
    if let Some(offset) = table {
        return Some(format!("(.table {offset})"));
    }
    let base = number(instruction.memory_base())?;
    let displacement = instruction.memory_displacement64().cast_signed();
    Some(match instruction.memory_index() {
        Register::None => format!("(.base {base} {displacement:+})"),
        index => {
            let (index, scale) = (number(index)?, instruction.memory_index_scale());
            format!("(.indexed {base} {index} {scale} {displacement:+})")
        }
    })
}

/// The model has no name for an absent register, nor for the second byte of one.
fn number(register: Register) -> Option<usize> {
    match register {
        Register::None | Register::AH | Register::CH | Register::DH | Register::BH => None,
        _ => Some(register.full_register().number()),
    }
}
