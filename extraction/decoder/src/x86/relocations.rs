//! Brings each format's rip-relative relocation to one form, that of ELF.

use crate::container::Relocation;
use crate::library::{self, Export};
use crate::{BACKENDS, Error, Function};
use object::{Architecture, RelocationFlags, elf, macho, pe};
use std::collections::BTreeMap;

/// Every export of every back end, provided that the assembly defines nothing else.
pub fn exports(rlib: &[u8]) -> Result<Vec<Function>, Error> {
    let function = |export: Export| Function {
        relocations: table_addends(&export),
        backend: export.backend,
        name: export.name,
        code: export.code,
        tables: export.tables,
    };
    let exports = library::read(rlib, Architecture::X86_64, BACKENDS)?;
    Ok(exports.into_iter().map(function).collect())
}

/// See [`Function::relocations`]. Two relocations at one place count as one of another kind.
fn table_addends(export: &Export) -> BTreeMap<u64, Option<i64>> {
    let mut addends = BTreeMap::new();
    for relocation in &export.relocations {
        let to_tables = relocation.target.as_ref() == Some(&export.tables_symbol);
        addends
            .entry(relocation.offset.max(0).cast_unsigned())
            .and_modify(|addend| *addend = None)
            .or_insert(addend(&export.code, relocation).filter(|_| to_tables));
    }
    addends
}

/// The addend, if the linker writes the 32 bits of `target + addend - place`.
fn addend(code: &[u8], relocation: &Relocation) -> Option<i64> {
    let field = code.get(usize::try_from(relocation.offset).ok()?..)?;
    let stored = i64::from(i32::from_le_bytes(*field.first_chunk()?));
    match relocation.flags {
        RelocationFlags::Elf {
            r_type: elf::R_X86_64_PC32,
        } if !relocation.implicit => Some(relocation.addend),
        // These count from the field's end. `SIGNED_n` adds `n` to both that and the stored addend.
        RelocationFlags::MachO {
            r_type:
                macho::X86_64_RELOC_SIGNED
                | macho::X86_64_RELOC_SIGNED_1
                | macho::X86_64_RELOC_SIGNED_2
                | macho::X86_64_RELOC_SIGNED_4,
            r_pcrel: true,
            r_length: 2,
        }
        | RelocationFlags::Coff {
            typ: pe::IMAGE_REL_AMD64_REL32,
        } => Some(stored - 4),
        _ => None,
    }
}
