//! A strict reader of what jasminc prints for x86-64 Linux.

use crate::error::Error;
use crate::manifest::EXPORTS;

/// Jasmin's label for the start of all tables.
pub const TABLES: &str = "glob_data";

pub struct Program<'a> {
    pub functions: Vec<Function<'a>>,
    /// The operands of each `.byte` line.
    pub tables: Vec<&'a str>,
    pub compiler: &'a str,
}

pub struct Function<'a> {
    pub export: &'a str,
    pub body: Vec<Line<'a>>,
}

#[derive(PartialEq)]
pub enum Line<'a> {
    Label(u32),
    Jump { mnemonic: &'a str, label: u32 },
    Instruction(&'a str),
}

/// The lines of the input, trimmed, and how many have been read.
struct Cursor<'a> {
    lines: Vec<&'a str>,
    read: usize,
}

impl<'a> Cursor<'a> {
    /// Moves past the next line if `form` accepts it.
    fn take<T>(&mut self, form: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let value = form(self.lines.get(self.read)?)?;
        self.read += 1;
        Some(value)
    }

    fn many<T>(&mut self, form: impl Fn(&'a str) -> Option<T>) -> Vec<T> {
        std::iter::from_fn(|| self.take(&form)).collect()
    }

    fn expect<T>(
        &mut self,
        expected: &'static str,
        form: impl Fn(&'a str) -> Option<T>,
    ) -> Result<T, Error> {
        self.take(form).ok_or_else(|| self.unexpected(expected))
    }

    fn exactly(&mut self, lines: &[&'static str]) -> Result<(), Error> {
        lines
            .iter()
            .try_for_each(|text| self.expect(text, |line| (line == *text).then_some(())))
    }

    fn unexpected(&self, expected: &'static str) -> Error {
        match self.lines.get(self.read) {
            Some(&line) => Error::Unexpected {
                line: self.read + 1,
                expected,
                found: line.into(),
            },
            None => Error::Truncated(expected),
        }
    }
}

pub fn program(text: &str) -> Result<Program<'_>, Error> {
    let mut cursor = Cursor {
        lines: text.lines().map(str::trim).collect(),
        read: 0,
    };
    cursor.exactly(&[".att_syntax", ".text", ".p2align\t5"])?;
    check_exports(cursor.many(|line| line.strip_prefix(".global\tskye_")))?;

    let mut functions = Vec::new();
    while let Some(export) = cursor.take(function_header) {
        let entry = format!("skye_{export}:");
        cursor.expect("the function's label", |line| (line == entry).then_some(()))?;
        let body = cursor.many(|line| body_line(export, line));
        functions.push(Function { export, body });
    }
    cursor.expect("an instruction, a label or .data", |line| {
        (line == ".data").then_some(())
    })?;
    check_exports(functions.iter().map(|function| function.export).collect())?;

    cursor.exactly(&[".p2align\t5", "glob_data:"])?;
    let tables = cursor.many(table_line).into_iter().flatten().collect();
    let compiler = cursor.expect("bytes or .ident", ident)?;
    cursor.exactly(&[".section\t\".note.GNU-stack\", \"\", %progbits"])?;
    if cursor.read < cursor.lines.len() {
        return Err(cursor.unexpected("the end of the input"));
    }
    Ok(Program {
        functions,
        tables,
        compiler,
    })
}

fn check_exports(found: Vec<&str>) -> Result<(), Error> {
    if found.len() == EXPORTS.len() && EXPORTS.iter().all(|export| found.contains(export)) {
        Ok(())
    } else {
        Err(Error::Exports(
            found.into_iter().map(String::from).collect(),
        ))
    }
}

fn function_header(line: &str) -> Option<&str> {
    line.strip_prefix(".type\tskye_")?
        .strip_suffix(", %function")
}

/// A label of this function, a jump to one, or an instruction that names no symbol but the tables.
fn body_line<'a>(export: &str, line: &'a str) -> Option<Line<'a>> {
    let label = |text: &str| text.strip_prefix(&format!("Lskye_{export}$"))?.parse().ok();
    if let Some(name) = line.strip_suffix(':') {
        return label(name).map(Line::Label);
    }
    let (mnemonic, operands) = line.split_once('\t').unwrap_or((line, ""));
    let mnemonic = mnemonic.trim_end();
    if !is_word(mnemonic) || mnemonic.starts_with("call") {
        None
    } else if mnemonic.starts_with('j') {
        label(operands).map(|label| Line::Jump { mnemonic, label })
    } else {
        let known = operands.is_empty() || operands.split(", ").all(is_operand);
        known.then_some(Line::Instruction(line))
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
}

/// A place in the tables, or registers and numbers alone.
fn is_operand(text: &str) -> bool {
    if let Some(place) = text.strip_prefix(TABLES) {
        let offset = place
            .strip_prefix(" + ")
            .and_then(|rest| rest.strip_suffix("(%rip)"));
        return offset.is_some_and(|offset| offset.parse::<u32>().is_ok());
    }
    text.split(['(', ')', ','])
        .all(|atom| match atom.strip_prefix('%') {
            Some(register) => is_word(register) && register != "rip",
            None => atom.is_empty() || atom.trim_start_matches('$').parse::<i128>().is_ok(),
        })
}

/// A row of bytes, or the name of one table, which no instruction uses and which is dropped.
fn table_line(line: &str) -> Option<Option<&str>> {
    match line.strip_prefix(".byte\t") {
        Some(row) => row
            .split(',')
            .all(|byte| byte.trim().parse::<u8>().is_ok())
            .then_some(Some(row)),
        None => (line.starts_with("G$") && line.ends_with(':')).then_some(None),
    }
}

fn ident(line: &str) -> Option<&str> {
    let name = line.strip_prefix(".ident\t\"")?.strip_suffix('"')?;
    (name.starts_with("Jasmin Compiler ") && !name.contains(['{', '}'])).then_some(name)
}
