//! Follows the stack pointer through a function, for its unwind information.
//!
//! Jasmin copies `rsp` to a scratch register before it makes a frame, and copies it back afterwards.
//! Windows could describe little else, so anything else is refused.

use crate::error::Error;
use crate::parse::{Function, Line};

const RSP: &str = "%rsp";

/// Each scratch register, with its narrower names.
const SCRATCH: [[&str; 4]; 9] = [
    ["%rax", "%eax", "%ax", "%al"],
    ["%rcx", "%ecx", "%cx", "%cl"],
    ["%rdx", "%edx", "%dx", "%dl"],
    ["%rsi", "%esi", "%si", "%sil"],
    ["%rdi", "%edi", "%di", "%dil"],
    ["%r8", "%r8d", "%r8w", "%r8b"],
    ["%r9", "%r9d", "%r9w", "%r9b"],
    ["%r10", "%r10d", "%r10w", "%r10b"],
    ["%r11", "%r11d", "%r11w", "%r11b"],
];

/// Lines throughout which one register points at the return address.
pub struct Stretch<'a> {
    pub register: &'a str,
    pub lines: &'a [Line<'a>],
}

/// The function's body in order. The first stretch is that of `rsp`.
pub fn stretches<'a>(function: &'a Function<'a>) -> Result<Vec<Stretch<'a>>, Error> {
    let refuse = |found: String| Error::Unwind {
        export: function.export.into(),
        found,
    };
    let (mut stretches, mut register, mut start) = (Vec::new(), RSP, 0);
    for (index, line) in function.body.iter().enumerate() {
        let Line::Instruction(text) = line else {
            continue;
        };
        let next = after(text, register).ok_or_else(|| refuse((*text).into()))?;
        if next != register {
            let lines = &function.body[start..=index];
            stretches.push(Stretch { register, lines });
            (register, start) = (next, index + 1);
        }
    }
    let lines = &function.body[start..];
    stretches.push(Stretch { register, lines });

    for Stretch { lines, .. } in &stretches {
        for line in *lines {
            if let Line::Jump { mnemonic, label } = line
                && !lines.contains(&Line::Label(*label))
            {
                return Err(refuse(format!("{mnemonic} to label {label}")));
            }
        }
    }
    Ok(stretches)
}

/// The register that points at the return address after `instruction`, if `register` did before.
fn after<'a>(instruction: &'a str, register: &'a str) -> Option<&'a str> {
    let (mnemonic, operands) = instruction.split_once('\t').unwrap_or((instruction, ""));
    let operands: Vec<_> = operands.split(", ").collect();
    let names = |wide: &str| SCRATCH.iter().find(|names| names[0] == wide);
    let may_change = |operand: &&str| match SCRATCH.iter().find(|names| names.contains(operand)) {
        Some(names) => names[0] != register,
        None if *operand == RSP => register != RSP,
        // Of the other registers, only the vectors need not be saved.
        None => !operand.starts_with('%') || operand.contains("mm"),
    };
    match (mnemonic.trim_end(), &operands[..]) {
        ("movq", &[RSP, copy]) if register == RSP => names(copy).map(|_| copy),
        ("movq", &[copy, RSP]) if copy == register => Some(RSP),
        ("ret", _) => (register == RSP).then_some(RSP),
        ("pushq" | "popq", _) => None,
        _ => operands.iter().all(may_change).then_some(register),
    }
}
