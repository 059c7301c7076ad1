//! Finds in each format the relocations that give the tables' address.

use super::{Function, Part};
use crate::Error;
use crate::container::Relocation;
use crate::library::{self, Export};
use crate::manifest::ARM_BACKENDS;
use object::{Architecture, RelocationFlags, elf, macho, pe};
use std::collections::BTreeMap;

/// Every export of every back end, provided that the assembly defines nothing else.
pub fn exports(rlib: &[u8]) -> Result<Vec<Function>, Error> {
    let function = |export: Export| Function {
        relocations: parts(&export),
        backend: export.backend,
        name: export.name,
        code: export.code,
        tables: export.tables,
    };
    let exports = library::read(rlib, Architecture::Aarch64, ARM_BACKENDS)?;
    Ok(exports.into_iter().map(function).collect())
}

/// Two relocations at one place count as one of another kind.
fn parts(export: &Export) -> BTreeMap<u64, Option<Part>> {
    let mut parts = BTreeMap::new();
    for relocation in &export.relocations {
        // An addend within the instruction makes it differ from `TABLES`.
        let to_tables = relocation.target.as_ref() == Some(&export.tables_symbol)
            && relocation.addend == 0
            && relocation.offset >= 0;
        parts
            .entry(relocation.offset.max(0).cast_unsigned())
            .and_modify(|part| *part = None)
            .or_insert(part(relocation).filter(|_| to_tables));
    }
    parts
}

fn part(relocation: &Relocation) -> Option<Part> {
    use RelocationFlags::{Coff, Elf, MachO};
    match relocation.flags {
        Elf {
            r_type: elf::R_AARCH64_ADR_PREL_PG_HI21,
        }
        | MachO {
            r_type: macho::ARM64_RELOC_PAGE21,
            r_pcrel: true,
            r_length: 2,
        }
        | Coff {
            typ: pe::IMAGE_REL_ARM64_PAGEBASE_REL21,
        } => Some(Part::Page),
        Elf {
            r_type: elf::R_AARCH64_ADD_ABS_LO12_NC,
        }
        | MachO {
            r_type: macho::ARM64_RELOC_PAGEOFF12,
            r_pcrel: false,
            r_length: 2,
        }
        | Coff {
            typ: pe::IMAGE_REL_ARM64_PAGEOFFSET_12A,
        } => Some(Part::Low12),
        _ => None,
    }
}
