//! Finds the assembly's symbols in an rlib of ELF, Mach-O or COFF objects, for any instruction set.
//!
//! The symbols start with `skye_crypto_<version>_`. Rust's own are mangled, so none of them does.

mod sections;

use crate::Error;
use object::read::archive::ArchiveFile;
use object::{
    Architecture, BinaryFormat, File, Object, ObjectSection, ObjectSymbol, RelocationFlags,
    RelocationTarget, Section, Symbol,
};
use std::collections::BTreeMap;
use std::ops::Range;

pub use sections::Content;

const PREFIX: &str = "skye_crypto_";
/// Mach-O and COFF give a symbol no size, so a label with this suffix follows its last byte.
const END: &str = ".end";

/// A symbol of the assembly.
pub struct Definition {
    pub symbol: String,
    /// `None` if its section is neither plain code nor plain constants.
    pub content: Option<Content>,
    pub bytes: Vec<u8>,
    /// Each relocation that reaches into `bytes`.
    pub relocations: Vec<Relocation>,
}

/// A place at which the linker writes. Its meaning depends on the instruction set.
#[derive(Clone, Debug)]
pub struct Relocation {
    /// From the start of the symbol, and so negative if it reaches in from before.
    pub offset: i64,
    pub flags: RelocationFlags,
    /// As `object` reports it. See `implicit`.
    pub addend: i64,
    /// Whether the bytes at the place hold an addend too.
    pub implicit: bool,
    /// The symbol, if it is a single one that the same object file defines for good.
    pub target: Option<String>,
}

/// That of the first member. [`definitions`] requires it of all.
pub fn first_architecture(rlib: &[u8]) -> Result<Option<Architecture>, Error> {
    let Some(member) = ArchiveFile::parse(rlib)?.members().next() else {
        return Ok(None);
    };
    Ok(Some(File::parse(member?.data(rlib)?)?.architecture()))
}

/// The assembly's symbols, by their names without the prefix and the version.
pub fn definitions(
    rlib: &[u8],
    architecture: Architecture,
) -> Result<BTreeMap<String, Definition>, Error> {
    let mut definitions = BTreeMap::new();
    for member in ArchiveFile::parse(rlib)?.members() {
        let member = member?;
        let file = File::parse(member.data(rlib)?)?;
        if file.architecture() != architecture {
            let name = String::from_utf8_lossy(member.name());
            return Err(Error::Architecture(name.into_owned(), architecture));
        }
        for symbol in file.symbols().filter(|symbol| !symbol.is_undefined()) {
            let Some(versioned) = symbol.name()?.strip_prefix(PREFIX) else {
                continue;
            };
            if versioned.ends_with(END) && symbol.is_local() {
                continue;
            }
            let name = versioned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
            let definition = definition(&file, &symbol)?;
            if let Some(first) = definitions.insert(name.to_owned(), definition) {
                return Err(Error::Duplicate(first.symbol));
            }
        }
    }
    Ok(definitions)
}

fn is_final(symbol: &Symbol) -> bool {
    !(symbol.is_undefined() || symbol.is_weak() || symbol.is_local())
}

fn definition(file: &File, symbol: &Symbol) -> Result<Definition, Error> {
    let name = symbol.name()?.to_owned();
    if !is_final(symbol) {
        return Err(Error::Replaceable(name));
    }
    let outside = || Error::Extent(name.clone());
    let section = file.section_by_index(symbol.section_index().ok_or_else(outside)?)?;
    let extent = extent(file, symbol, &name).ok_or_else(outside)?;
    let bytes = section.data_range(extent.start, extent.end - extent.start)?;
    let bytes = bytes.ok_or_else(outside)?.to_vec();

    // Apple's linker cuts a section at every symbol, and may drop or move each piece.
    let splits = |other: &Symbol| {
        other.section_index() == symbol.section_index()
            && (extent.start + 1..extent.end).contains(&other.address())
    };
    if file.format() == BinaryFormat::MachO && file.symbols().any(|other| splits(&other)) {
        return Err(Error::Split(name));
    }
    Ok(Definition {
        symbol: name,
        content: sections::content(&section),
        bytes,
        relocations: relocations(file, &section, extent),
    })
}

/// The addresses of a symbol's bytes, if it has any.
fn extent(file: &File, symbol: &Symbol, name: &str) -> Option<Range<u64>> {
    let end = if file.format() == BinaryFormat::Elf {
        symbol.address().checked_add(symbol.size())?
    } else {
        let label = format!("{name}{END}");
        let mut labels = file.symbols().filter(|other| other.name() == Ok(&label));
        let end = labels.next().filter(|_| labels.next().is_none())?;
        (end.section_index() == symbol.section_index()).then_some(end.address())?
    };
    Some(symbol.address()..end).filter(|extent| !extent.is_empty())
}

fn relocations(file: &File, section: &Section, extent: Range<u64>) -> Vec<Relocation> {
    let start = extent.start.wrapping_sub(section.address());
    let length = i128::from(extent.end - extent.start);
    let within = |(at, relocation): (u64, object::Relocation)| {
        // `object` gives no size for the rarer kinds, of which the widest has 16 bytes. On AArch64 a
        // relocation changes one instruction, whatever the size of its field.
        let width = match (relocation.size(), file.architecture()) {
            (0, Architecture::Aarch64) => 4,
            (0, _) => 16,
            (bits, _) => i128::from(bits.div_ceil(8)),
        };
        let offset = i128::from(at) - i128::from(start);
        (-width < offset && offset < length).then(|| Relocation {
            offset: offset as i64,
            flags: relocation.flags(),
            addend: relocation.addend(),
            implicit: relocation.has_implicit_addend(),
            target: target(file, &relocation),
        })
    };
    section.relocations().filter_map(within).collect()
}

fn target(file: &File, relocation: &object::Relocation) -> Option<String> {
    let (RelocationTarget::Symbol(index), None) = (relocation.target(), relocation.subtractor())
    else {
        return None;
    };
    let symbol = file.symbol_by_index(index).ok().filter(is_final)?;
    symbol.name().ok().map(String::from)
}
