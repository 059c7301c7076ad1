//! Finds the exports and their tables in the crate's rlib.
//!
//! The symbols are `skye_crypto_<version>_<back end>_<export>` and `…_<back end>_tables`. Rust's
//! own symbols are mangled, so none of them starts that way.

use crate::manifest::{BACKENDS, EXPORTS};
use crate::{Error, Function};
use object::read::archive::ArchiveFile;
use object::{
    Architecture, File, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags,
    RelocationTarget, Section, SectionFlags, SymbolIndex, elf,
};
use std::collections::BTreeMap;

const PREFIX: &str = "skye_crypto_";

/// A symbol of the assembly.
struct Definition {
    symbol: String,
    /// The member of the archive, and the place in its symbol table.
    identity: (usize, SymbolIndex),
    section_flags: u64,
    bytes: Vec<u8>,
    /// Each relocation that reaches into `bytes`, at the first byte that it can change.
    relocations: Vec<(u64, Relocation)>,
}

/// Every export of every back end, provided that the assembly defines nothing else.
pub fn exports(rlib: &[u8]) -> Result<Vec<Function>, Error> {
    let mut definitions = definitions(rlib)?;
    let mut take = |name: String, flags: u64| {
        let definition = definitions.remove(&name).ok_or(Error::Missing(name))?;
        if definition.section_flags != flags {
            return Err(Error::SectionFlags(definition.symbol));
        }
        Ok(definition)
    };

    let mut functions = Vec::new();
    for &backend in BACKENDS {
        let tables = take(format!("{backend}_tables"), elf::SHF_ALLOC.0)?;
        if !tables.relocations.is_empty() {
            return Err(Error::RelocatedTables(tables.symbol));
        }
        for &name in EXPORTS {
            let flags = elf::SHF_ALLOC.0 | elf::SHF_EXECINSTR.0;
            let export = take(format!("{backend}_{name}"), flags)?;
            functions.push(Function {
                backend: backend.to_owned(),
                name: name.to_owned(),
                relocations: table_addends(&export, &tables),
                code: export.bytes,
                tables: tables.bytes.clone(),
            });
        }
    }
    match definitions.pop_first() {
        Some((_, other)) => Err(Error::Additional(other.symbol)),
        None => Ok(functions),
    }
}

/// See [`Function::relocations`]. Two relocations at one place count as one of another kind.
fn table_addends(export: &Definition, tables: &Definition) -> BTreeMap<u64, Option<i64>> {
    let pc32 = RelocationFlags::Elf {
        r_type: elf::R_X86_64_PC32,
    };
    let (member, symbol) = tables.identity;
    let mut addends = BTreeMap::new();
    for (offset, relocation) in &export.relocations {
        let to_tables = relocation.flags() == pc32
            && !relocation.has_implicit_addend()
            && export.identity.0 == member
            && relocation.target() == RelocationTarget::Symbol(symbol);
        addends
            .entry(*offset)
            .and_modify(|addend| *addend = None)
            .or_insert(to_tables.then(|| relocation.addend()));
    }
    addends
}

/// The assembly's symbols, by their names without the prefix and the version.
fn definitions(rlib: &[u8]) -> Result<BTreeMap<String, Definition>, Error> {
    let mut definitions = BTreeMap::new();
    for (index, member) in ArchiveFile::parse(rlib)?.members().enumerate() {
        let member = member?;
        let file = File::parse(member.data(rlib)?)?;
        if file.architecture() != Architecture::X86_64 {
            let name = String::from_utf8_lossy(member.name());
            return Err(Error::Architecture(name.into_owned()));
        }
        for symbol in file.symbols().filter(|symbol| !symbol.is_undefined()) {
            let Some(versioned) = symbol.name()?.strip_prefix(PREFIX) else {
                continue;
            };
            let name = versioned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
            let definition = definition(&file, index, &symbol)?;
            if let Some(first) = definitions.insert(name.to_owned(), definition) {
                return Err(Error::Duplicate(first.symbol));
            }
        }
    }
    Ok(definitions)
}

fn definition(file: &File, member: usize, symbol: &object::Symbol) -> Result<Definition, Error> {
    let name = symbol.name()?.to_owned();
    if symbol.is_weak() || symbol.is_local() {
        return Err(Error::Replaceable(name));
    }
    let extent = || Error::Extent(name.clone());
    let section = file.section_by_index(symbol.section_index().ok_or_else(extent)?)?;
    let SectionFlags::Elf { sh_flags, .. } = section.flags() else {
        return Err(Error::SectionFlags(name));
    };
    let (start, size) = (symbol.address(), symbol.size());
    let bytes = section.data_range(start, size)?;
    let bytes = bytes.filter(|bytes| !bytes.is_empty()).ok_or_else(extent)?;
    Ok(Definition {
        symbol: name,
        identity: (member, symbol.index()),
        section_flags: sh_flags.0,
        bytes: bytes.to_vec(),
        relocations: relocations(&section, start, size),
    })
}

fn relocations(section: &Section, start: u64, size: u64) -> Vec<(u64, Relocation)> {
    let reaches = |(at, relocation): &(u64, Relocation)| {
        // `object` gives no size for the rarer kinds, of which the widest has 16 bytes.
        let width = match relocation.size() {
            0 => 16,
            bits => u64::from(bits / 8),
        };
        *at < start + size && start < at.saturating_add(width)
    };
    (section.relocations().filter(reaches))
        .map(|(at, relocation)| (at.saturating_sub(start), relocation))
        .collect()
}
