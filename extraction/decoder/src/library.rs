//! Matches the assembly's symbols with the manifest, for any instruction set.
//!
//! Each back end has `…_<back end>_<export>` for each of its own exports, and `…_<back end>_tables`.

use crate::Error;
use crate::container::{self, Content, Relocation};
use crate::manifest::exports_of;
use object::Architecture;

/// An export, with its relocations as the object file has them.
pub struct Export {
    pub backend: String,
    pub name: String,
    pub code: Vec<u8>,
    pub relocations: Vec<Relocation>,
    pub tables: Vec<u8>,
    /// The `target` of a relocation that points into `tables`.
    pub tables_symbol: String,
}

/// Every export of these back ends, provided that the assembly defines nothing else.
pub fn read(
    rlib: &[u8],
    architecture: Architecture,
    backends: &[&str],
) -> Result<Vec<Export>, Error> {
    let mut definitions = container::definitions(rlib, architecture)?;
    let mut take = |name: String, content: Content| {
        let definition = definitions.remove(&name).ok_or(Error::Missing(name))?;
        if definition.content != Some(content) {
            return Err(Error::SectionFlags(definition.symbol));
        }
        Ok(definition)
    };

    let mut exports = Vec::new();
    for &backend in backends {
        let tables = take(format!("{backend}_tables"), Content::Constants)?;
        if !tables.relocations.is_empty() {
            return Err(Error::RelocatedTables(tables.symbol));
        }
        for &name in exports_of(backend) {
            let export = take(format!("{backend}_{name}"), Content::Code)?;
            exports.push(Export {
                backend: backend.to_owned(),
                name: name.to_owned(),
                code: export.bytes,
                relocations: export.relocations,
                tables: tables.bytes.clone(),
                tables_symbol: tables.symbol.clone(),
            });
        }
    }
    match definitions.pop_first() {
        Some((_, other)) => Err(Error::Additional(other.symbol)),
        None => Ok(exports),
    }
}
