//! From a function's bytes to terms of `Arm.Instr`.

use super::forms::{FORMS, Form, general};
use crate::{Error, Refusal};
use std::collections::BTreeMap;

/// `adrp x0, …` and `add x0, x0, …` before linking. The two are one instruction of the model.
pub const TABLES: [u32; 2] = [0x9000_0000, 0x9100_0000];

/// A part of the tables' address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Page,
    Low12,
}

/// A function as it lies in an object file.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub backend: String,
    pub name: String,
    pub code: Vec<u8>,
    /// The offsets in `code` at which the linker writes, and `None` if it writes anything but a `Part`.
    pub relocations: BTreeMap<u64, Option<Part>>,
    pub tables: Vec<u8>,
}

/// One decoded instruction.
#[derive(Clone, Debug)]
pub struct Line {
    pub offset: u64,
    pub size: u64,
    /// `None` for [`TABLES`].
    pub form: Option<&'static Form>,
    /// A term of `Arm.Instr`, in which each `Int` has a sign and no `Nat` does.
    pub term: String,
}

/// Decodes every byte of a function.
pub fn decode(function: &Function) -> Result<Vec<Line>, Error> {
    let refuse = |offset, refusal| Error::Instruction {
        function: format!("{}_{}", function.backend, function.name),
        offset,
        instruction: function
            .word(offset)
            .map_or("…".to_owned(), |word| format!(".inst {word:#010x}")),
        refusal,
    };

    let (mut lines, mut offset) = (Vec::new(), 0);
    while offset < function.code.len() as u64 {
        let line = function
            .line(offset)
            .map_err(|refusal| refuse(offset, refusal))?;
        offset += line.size;
        lines.push(line);
    }

    for jump in lines
        .iter()
        .filter(|line| line.form.is_some_and(Form::jumps))
    {
        let lands = |line: &Line| jump.term.ends_with(&format!(" {}", line.offset));
        if !lines.iter().any(lands) {
            return Err(refuse(jump.offset, Refusal::Jump));
        }
    }
    Ok(lines)
}

impl Function {
    pub fn word(&self, offset: u64) -> Option<u32> {
        let bytes = self.code.get(offset as usize..)?.first_chunk()?;
        Some(u32::from_le_bytes(*bytes))
    }

    fn line(&self, offset: u64) -> Result<Line, Refusal> {
        let word = self.word(offset).ok_or(Refusal::Invalid)?;
        if self.relocations.range(offset..offset + 4).next().is_some() {
            return self.tables_line(offset, word).ok_or(Refusal::Relocation);
        }
        let decoded = FORMS
            .iter()
            .find_map(|form| Some((form, form.term(word, offset)?)));
        let (form, term) = decoded.ok_or(Refusal::Form)?;
        Ok(Line {
            offset,
            size: 4,
            form: Some(form),
            term,
        })
    }

    fn tables_line(&self, offset: u64, word: u32) -> Option<Line> {
        let register = general(word % 32)?;
        let [adrp, add] = TABLES.map(|bits| bits | register);
        let parts = [
            (&offset, &Some(Part::Page)),
            (&(offset + 4), &Some(Part::Low12)),
        ];
        let right = word == adrp
            && self.word(offset + 4)? == add | register << 5
            && self.relocations.range(offset..offset + 8).eq(parts);
        right.then(|| Line {
            offset,
            size: 8,
            form: None,
            term: format!(".tables {register}"),
        })
    }
}
